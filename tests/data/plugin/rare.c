/* The example plug-in, crashing on the one rare shape that $RARE names. It is built with no
 * coverage, so nothing leads a search there. */
#include <spillway.h>

#define spillway_plugin example
#include "docs/examples/linear_scan.c" /* NOLINT(bugprone-suspicious-include) */
#undef spillway_plugin

#include <string.h>

static bool has_wide_block(const SwFunction *fn, uint32_t edges, uint32_t parameters) {
    for (const SwBlock *block = fn->blocks; block < fn->blocks + fn->block_count; block++)
        if (block->edge_count > edges || block->param_count > parameters)
            return true;
    return false;
}

static bool has_crowded_block(SwArena *arena, const SwFunction *fn, uint32_t values) {
    const SwVarList *live = sw_live_in(arena, fn);
    for (uint32_t block = 0; block < fn->block_count; block++)
        if (live[block].count > values)
            return true;
    return false;
}

static uint32_t object_bytes(const SwFunction *fn) {
    uint32_t bytes = 0;
    for (uint32_t i = 0; i < fn->object_count; i++)
        bytes += fn->objects[i].size;
    return bytes;
}

/* Whether some callee's address is made more than that many calls before its own. */
static bool has_old_callee(SwArena *arena, const SwFunction *fn, uint32_t age) {
    uint32_t *born = sw_alloc(arena, fn->var_count, sizeof *born);
    uint32_t calls = 1;
    for (const SwInst *inst = fn->insts; inst < fn->insts + fn->inst_count; inst++) {
        if (inst->op == SW_OP_CALL && inst->ref == SW_NONE) {
            uint32_t birth = born[sw_uses(fn, inst)->var];
            if (birth && calls - birth > age)
                return true;
        }
        calls += inst->op == SW_OP_CALL;
        for (uint32_t i = 0; i < inst->def_count; i++)
            born[sw_defs(fn, inst)[i].var] = calls;
    }
    return false;
}

static bool is_rare(SwArena *arena, const SwFunction *fn, const char *shape) {
    return (!strcmp(shape, "instructions") && fn->inst_count > 4096) ||
           (!strcmp(shape, "blocks") && fn->block_count > 1024) ||
           (!strcmp(shape, "successors") && has_wide_block(fn, 256, UINT32_MAX)) ||
           (!strcmp(shape, "parameters") && has_wide_block(fn, UINT32_MAX, 64)) ||
           (!strcmp(shape, "pressure") && has_crowded_block(arena, fn, 256)) ||
           (!strcmp(shape, "objects") && fn->object_count > 64) ||
           (!strcmp(shape, "frame") && object_bytes(fn) > 4096 && object_bytes(fn) <= 8192) ||
           (!strcmp(shape, "arguments") && fn->outgoing_bytes > 4096) ||
           (!strcmp(shape, "callee") && has_old_callee(arena, fn, 8));
}

static const char *allocate_or_crash(SwArena *arena, const SwProblem *problem,
                                     SwAllocation *allocation) {
    const char *shape = getenv("RARE");
    if (shape && is_rare(arena, problem->function, shape))
        abort();
    return example.allocate(arena, problem, allocation);
}

const SwPlugin spillway_plugin = {.version = SW_PLUGIN_VERSION, .allocate = allocate_or_crash};
