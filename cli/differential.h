/* A program's runs before allocation, which `check` and `fuzz --native` compare the others with. */
#ifndef SW_CLI_DIFFERENTIAL_H
#define SW_CLI_DIFFERENTIAL_H

#include "cli/input.h"
#include "oracles/native/trial.h"

typedef struct {
    SwRunOptions run_options;
    SwRun before;
    bool interprets; /* the interpreter ran it to its end */
    bool is_native;
    SwCSource c_source;
    SwNativeTrial native;
} Reference;

/* Interprets the input's main. With `native_seconds`, it also prepares for native runs of that
 * length. On failure `interprets` and `is_native` tell which comparisons can still be made. Call
 * reference_end in either case. */
bool reference_begin(SwArena *arena, const Input *input, const Options *options,
                     double native_seconds, Reference *reference, SwError *error);
void reference_end(Reference *reference);

/* The value of --native-timeout. */
double option_native_seconds(struct argp_state *state, const char *text);

/* Whether `spillway fuzz` was given --native; and that command. */
bool asks_for_native(int argc, char **argv);
int command_fuzz_native(int argc, char **argv);

#endif
