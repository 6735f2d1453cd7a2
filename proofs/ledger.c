#include "proofs/ledger.h"

#include <glib.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void give_up(const char *format, ...) {
    va_list args;
    va_start(args, format);
    fputs("proofs: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    exit(2);
}

static void write_script(void *context, const char *name, const char *script) {
    Ledger *ledger = context;
    char *file = sw_format(ledger->arena, "%05u-%s%.150s.smt2", ++ledger->scripts,
                           ledger->control ? "control-" : "", name);
    g_strcanon(file, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-", '_');
    GError *error = NULL;
    if (!g_file_set_contents_full(sw_format(ledger->arena, "%s/%s", ledger->folder, file), script,
                                  -1, G_FILE_SET_CONTENTS_NONE, 0666, &error))
        give_up("%s", error->message);
}

void ledger_close(Ledger *ledger) {
    if (ledger->z3)
        sw_smt_close(&ledger->smt);
    ledger->z3 = NULL;
}

void ledger_restart(Ledger *ledger, SwSmtKind kind) {
    ledger_close(ledger);
    ledger->smt = sw_smt_open(kind, ledger->effort);
    ledger->smt.scribe = ledger->folder ? write_script : NULL;
    ledger->smt.scribe_context = ledger;
    ledger->z3 = ledger->smt.z3;
}

static bool is_chosen(const Ledger *ledger, const char *name) {
    return !ledger->only || strstr(name, ledger->only);
}

bool ledger_wants(const Ledger *ledger, const char *name) {
    if (ledger->control)
        return !ledger->control_refuted && is_chosen(ledger, ledger->control);
    return is_chosen(ledger, name);
}

void ledger_record(Ledger *ledger, const char *name, SwSmtAnswer answer) {
    if (ledger->control) {
        ledger->control_refuted |= answer == SW_SMT_REFUTED;
    } else if (answer != SW_SMT_PROVED) {
        ledger->failed++;
        printf("FAILED, %s: %s\n", answer == SW_SMT_REFUTED ? "refuted" : "unknown", name);
    } else {
        ledger->proved++;
    }
}

bool ledger_claim(Ledger *ledger, const char *name, Z3_ast claim) {
    if (!ledger_wants(ledger, name))
        return false;
    clock_t start = clock();
    SwSmtAnswer answer = sw_smt_decide(&ledger->smt, name, claim);
    ledger_record(ledger, name, answer);
    if (ledger->verbose && !ledger->control)
        printf("%9.1f ms  %s\n", 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC, name);
    return answer == SW_SMT_REFUTED && !ledger->control;
}

void ledger_begin_control(Ledger *ledger, const char *name) {
    ledger->control = name;
    ledger->control_refuted = false;
}

void ledger_end_control(Ledger *ledger) {
    if (ledger->control_refuted) {
        ledger->refuted++;
        if (ledger->verbose)
            printf("     refuted  %s\n", ledger->control);
    } else if (is_chosen(ledger, ledger->control)) {
        ledger->failed++;
        printf("FAILED, control not refuted: %s\n", ledger->control);
    }
    ledger->control = NULL;
}
