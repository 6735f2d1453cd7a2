#include "fuzz/finding.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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
    return finding_set(finding, judge, error->rule ? error->rule : KIND_REFUSED, "%s",
                       error->message);
}

bool finding_from_stage(Finding *finding, SwStage stage, const SwError *error) {
    static const char *const judges[] = {"allocator", "validator", "checker"};
    return finding_from_error(finding, judges[stage], error);
}

void finding_blame(Finding *finding, const char *allocator) {
    snprintf(finding->allocator, sizeof finding->allocator, "%s", allocator);
}

/* A plug-in's name may be a long path or command, whose end says the most. */
Signature finding_signature(const Finding *finding) {
    enum { NAME_CHARS = 63 };
    const char *name = finding->allocator + strspn(finding->allocator, "./");
    name += strlen(name) > NAME_CHARS ? strlen(name) - NAME_CHARS : 0;
    Signature signature;
    snprintf(signature.text, sizeof signature.text, "%.63s%s%s-%s%s%s%s%s", name,
             name[0] ? "-" : "", finding->judge, finding->kind, finding->pass[0] ? "-" : "",
             finding->pass, finding->setting[0] ? "-" : "", finding->setting);
    for (char *c = signature.text; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '-')
            *c = '_';
    return signature;
}
