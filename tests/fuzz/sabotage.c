#include "tests/fuzz/sabotage.h"

#include "core/ir/opcodes.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool has_op(const SwFunction *fn, SwOp first, SwOp last) {
    for (uint32_t i = 0; i < fn->inst_count; i++)
        if (fn->insts[i].op >= first && fn->insts[i].op <= last)
            return true;
    return false;
}

static void drop_last_reload(SwAllocation *allocation) {
    for (uint32_t i = allocation->edit_count; i-- > 0;) {
        SwEdit *edit = &allocation->edits[i];
        if (edit->kind == SW_EDIT_MOVE && sw_is_slot(edit->from)) {
            memmove(edit, edit + 1, (--allocation->edit_count - i) * sizeof *edit);
            return;
        }
    }
}

static void overrun(SwArena *arena) {
    char *block = sw_alloc(arena, 8, 1);
    block[8] = 1;
    abort();
}

/* This ruins the records of glibc's malloc, which then aborts while it holds its lock. */
static void trample(void) {
    enum { BYTES = 5000 };
    char *volatile blocks[] = {malloc(BYTES), malloc(BYTES), malloc(BYTES)};
    free(blocks[1]);
    for (size_t i = 0; i < 32; i++)
        ((volatile char *)blocks[1])[i] = -1; /* NOLINT(clang-analyzer-unix.Malloc) */
    free(blocks[0]);
    free(blocks[2]);
}

/* Up to the end of the stack, over every return address. */
static void smash(void) {
    uint32_t first = 0;
    for (volatile uint32_t *volatile at = &first;; at++)
        *at = 1;
}

/* Only a sanitizer notices. */
static void overread(SwArena *arena) { (void)((volatile char *)sw_alloc(arena, 8, 1))[8]; }

static SwAllocation *allocate(const SwAllocator *self, SwArena *arena, const SwProblem *problem,
                              SwError *error) {
    const char *how = self->settings;
    bool divides = has_op(problem->function, SW_OP_DIVL, SW_OP_REMWU);
    bool two = !strcmp(how, "two");
    if ((two || !strcmp(how, "crash")) && has_op(problem->function, SW_OP_SWITCH, SW_OP_SWITCH))
        overrun(arena);
    if (divides && !strcmp(how, "smash"))
        smash();
    if (divides && !strcmp(how, "trample"))
        trample();
    if (divides && !strcmp(how, "overread"))
        overread(arena);
    while (divides && !strcmp(how, "hang"))
        pause();
    while (divides && !strcmp(how, "memory"))
        memset(sw_alloc(arena, 1 << 24, 1), 1, 1 << 24);
    SwAllocation *allocation = sw_allocators[0]->allocate(sw_allocators[0], arena, problem, error);
    if (allocation && (two || !strcmp(how, "reload")))
        drop_last_reload(allocation);
    return allocation;
}

SwAllocator sabotaged(const char *how) { return (SwAllocator){"sabotaged", allocate, how}; }
