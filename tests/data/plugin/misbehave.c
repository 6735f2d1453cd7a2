/* The example plug-in, going wrong in whichever way $MISBEHAVE names. Most faults strike only in a
 * function that divides, so that there is something to find and to reduce. */
#include <spillway.h>

#define spillway_plugin example
#include "docs/examples/linear_scan.c" /* NOLINT(bugprone-suspicious-include) */
#undef spillway_plugin

#include <stdio.h>
#include <string.h>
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

static void end_badly(void) {
    static volatile int *volatile nowhere;
    if (asked("segfault"))
        *nowhere = 1;
    if (asked("abort"))
        abort();
    if (asked("exit"))
        exit(0);
    if (asked("recurse"))
        recurse(1);
    while (asked("hang"))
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
    const char *refusal = allocate(arena, problem, allocation);
    if (refusal || !has_op(fn, SW_OP_DIVL, SW_OP_REMWU))
        return refusal;
    if (asked("chatter"))
        printf("thinking about %s\n", fn->name);
    if (asked("unsupported"))
        abort();
    end_badly();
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
