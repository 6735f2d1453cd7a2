/* The example plug-in, going wrong in whichever way $MISBEHAVE names. Most faults strike only in a
 * function that divides, so that there is something to find and to reduce. */
#include <spillway.h>

#define spillway_plugin example
#include "docs/examples/linear_scan.c" /* NOLINT(bugprone-suspicious-include) */
#undef spillway_plugin

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static bool asked(const char *way) {
    const char *chosen = getenv("MISBEHAVE");
    return chosen && !strcmp(chosen, way);
}

static bool has_op(const SwFunction *fn, SwOp first_op, SwOp last_op) {
    for (uint32_t i = 0; i < fn->inst_count; i++)
        if (fn->insts[i].op >= first_op && fn->insts[i].op <= last_op)
            return true;
    return false;
}

static uint32_t recurse(uint32_t depth) {
    volatile uint32_t frame[64] = {depth};
    return depth ? recurse(depth + 1) + frame[0] : 0;
}

static void leave_straggler(void) {
    pid_t child = fork();
    while (!child)
        pause();
    FILE *file = fopen("straggler", "w");
    fprintf(file, "%d\n", child);
    fclose(file);
}

/* As Rust does: the stack is the same for every panic by the time that it aborts. */
static void panic(int line, const char *message) {
    fprintf(stderr,
            "\nthread '<unnamed>' (7) panicked at src/lib.rs:%d:5:\n%s\nnote: run with...\n", line,
            message);
    fputs("\nthread '<unnamed>' (7) panicked at library/core/src/panicking.rs:225:5:\n"
          "panic in a function that cannot unwind\naborting.\n",
          stderr);
    abort();
}

static long count_page_faults(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
}

static void end_badly(const SwFunction *fn) {
    static volatile int *volatile nowhere;
    if (asked("segfault"))
        *nowhere = 1;
    if (asked("abort"))
        abort();
    if (asked("exit"))
        exit(0);
    if (asked("recurse"))
        recurse(1);
    assert(!asked("assert"));
    if (asked("panic") && has_op(fn, SW_OP_MULL, SW_OP_MULL))
        panic(10, "no register for a product");
    if (asked("panic"))
        panic(20, "no register for a quotient");
    if (asked("spawn") || asked("spawn-and-hang"))
        leave_straggler();
    while (asked("hang") || asked("spawn-and-hang"))
        pause();
}

static void spoil(SwArena *arena, const SwFunction *fn, SwAllocation *allocation) {
    if (asked("null"))
        allocation->regs = NULL;
    if (asked("wild-edit"))
        sw_allocation_add(arena, allocation, (SwEdit){UINT32_MAX, SW_EDIT_MOVE, 0, 1});
    if (asked("wild-order"))
        allocation->order = sw_alloc(arena, fn->inst_count, sizeof(uint32_t));
    if (asked("delete"))
        memset(allocation->deleted, 7, fn->inst_count - 1);
    if (asked("no-edits") || asked("cheat"))
        allocation->edit_count = 0;
    for (uint32_t i = 0; asked("cheat") && i < fn->operand_count; i++)
        fn->operands[i].reg = SW_NO_REG;
}

static const char *misbehave(SwArena *arena, const SwProblem *problem, SwAllocation *allocation) {
    const SwFunction *fn = problem->function;
    long faults = count_page_faults();
    const char *refusal = allocate(arena, problem, allocation);
    if (asked("count-faults"))
        fprintf(stderr, "faults: %ld\n", count_page_faults() - faults);
    if (refusal || !(has_op(fn, SW_OP_DIVL, SW_OP_REMWU) || getenv("MISBEHAVE_ALWAYS")))
        return refusal;
    if (asked("chatter"))
        printf("thinking about %s\n", fn->name);
    if (asked("unsupported"))
        abort();
    end_badly(fn);
    spoil(arena, fn, allocation);
    return asked("decline") ? "division is hard" : NULL;
}

/* Writable, unlike a real plug-in's, so that one library can play every part. */
SwPlugin declaration __asm__("spillway_plugin") = {SW_PLUGIN_VERSION, NULL, misbehave};

__attribute__((constructor)) static void declare(void) {
    if (asked("load"))
        abort();
    if (asked("version"))
        declaration.version++;
    if (asked("unsupported"))
        declaration.unsupported = "Division, switch";
    if (asked("unknown-shape"))
        declaration.unsupported = "long-division";
}
