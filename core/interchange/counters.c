/* Shows that each loop counts through the same values whatever the other one does. */
#include "core/interchange/nest.h"

static unsigned param_varies(const Nest *nest, SwVar param) {
    if (!nest->vars[param].is_counter)
        return WITH_DATA;
    return nest->vars[param].block == nest->loops[OUTER].header ? WITH_OUTER : WITH_INNER;
}

static unsigned result_varies(const Nest *nest, const SwInst *inst) {
    unsigned varies = sw_inst_traits(inst) & (SW_READS_MEMORY | SW_MAY_TRAP) ? WITH_DATA : 0;
    for (int i = 0; i < inst->use_count; i++)
        varies |= nest_varies(nest, sw_uses(nest->fn, inst)[i].var);
    return varies;
}

static void find_variation(const Nest *nest) {
    const SwFunction *fn = nest->fn;
    for (uint32_t b = 0; b < nest->blocks.count; b++) {
        const SwBlock *block = &fn->blocks[nest->blocks.at[b]];
        for (uint32_t i = 0; i < block->param_count; i++) {
            SwVar param = sw_params(fn, block)[i];
            nest->vars[param].varies = (uint8_t)param_varies(nest, param);
        }
        for (uint32_t at = block->first_inst; at < sw_block_end(block); at++) {
            const SwInst *inst = &fn->insts[at];
            for (int i = 0; i < inst->def_count; i++)
                if (sw_defs(fn, inst)[i].var != SW_NONE)
                    nest->vars[sw_defs(fn, inst)[i].var].varies =
                        (uint8_t)result_varies(nest, inst);
        }
    }
}

/* Whether `next` is `param` plus or less an invariant. */
static bool is_step(const Nest *nest, SwVar param, SwVar next) {
    if (!nest_defines(nest, next) || nest->vars[next].inst == SW_NONE)
        return false;
    const SwInst *inst = &nest->fn->insts[nest->vars[next].inst];
    bool adds = inst->op == SW_OP_ADDL || inst->op == SW_OP_ADDW || inst->op == SW_OP_LDI;
    if (!adds && inst->op != SW_OP_SUBL && inst->op != SW_OP_SUBW)
        return false;
    SwVar first = inst->use_count > 0 ? sw_uses(nest->fn, inst)[0].var : SW_NONE;
    SwVar second = inst->use_count > 1 ? sw_uses(nest->fn, inst)[1].var : SW_NONE;
    return (first == param && !nest_varies(nest, second)) ||
           (adds && second == param && !nest_varies(nest, first));
}

/* Returns whether some parameter would be a counter, but that it starts from a value that varies.
 */
static bool mark_counters(const Nest *nest, int loop) {
    const SwBlock *header = nest_header(nest, loop);
    bool drifts = false;
    for (uint32_t i = 0; i < header->param_count; i++) {
        SwVar param = sw_params(nest->fn, header)[i];
        bool steps = is_step(nest, param, nest_arg(nest, nest->loops[loop].back, i));
        bool restarts =
            loop == OUTER || !nest_varies(nest, nest_arg(nest, nest->loops[loop].entry, i));
        nest->vars[param].is_counter = steps && restarts;
        drifts |= steps && !restarts;
    }
    return drifts;
}

static unsigned choice_varies(const Nest *nest, uint32_t edge) {
    return nest_varies(nest, sw_uses(nest->fn, nest_branch(nest, edge))->var);
}

const char *sw_nest_counters(Nest *nest) {
    find_variation(nest);
    mark_counters(nest, OUTER);
    bool drifts = mark_counters(nest, INNER);
    find_variation(nest);
    unsigned inner = choice_varies(nest, nest->loops[INNER].exit);
    if (inner & WITH_OUTER || (inner != WITH_INNER && drifts) ||
        (nest->skip != SW_NONE && choice_varies(nest, nest->skip)))
        return "the inner loop's bounds change from one outer turn to the next";
    if (inner != WITH_INNER)
        return "not counted: the inner loop's test does not follow from a counter alone";
    if (choice_varies(nest, nest->loops[OUTER].exit) != WITH_OUTER)
        return "not counted: the outer loop's test does not follow from a counter alone";
    return NULL;
}
