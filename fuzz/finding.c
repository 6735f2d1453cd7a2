#include "fuzz/finding.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

bool finding_set(Finding *finding, const char *judge, const char *kind, const char *format, ...) {
    snprintf(finding->judge, sizeof finding->judge, "%s", judge);
    snprintf(finding->kind, sizeof finding->kind, "%s", kind);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding->message, sizeof finding->message, format, arguments);
    va_end(arguments);
    return false;
}

bool finding_from_error(Finding *finding, const char *judge, const SwError *error) {
    bool has_rule = error->status == SW_FINDING && error->rule;
    return finding_set(finding, judge, has_rule ? error->rule : KIND_REFUSED, "%s", error->message);
}

void finding_blame(Finding *finding, const char *allocator) {
    snprintf(finding->allocator, sizeof finding->allocator, "%s", allocator);
}

Signature finding_signature(const Finding *finding) {
    Signature signature;
    snprintf(signature.text, sizeof signature.text, "%s%s%s-%s", finding->allocator,
             finding->allocator[0] ? "-" : "", finding->judge, finding->kind);
    for (char *c = signature.text; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '-')
            *c = '_';
    return signature;
}
