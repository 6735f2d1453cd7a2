/* A problem as JSON. A key whose value would be false, empty or absent is left out of instructions
 * and operands, which are most of the text. */
#include "core/ir/ir.h"
#include "core/ir/prices.h"
#include "core/plugin/protocol.h"
#include "core/support/error.h"
#include "core/support/set.h"
#include "core/target/target.h"

#include <glib.h>

static const char *const class_names[SW_CLASSES] = {"int", "float"};

static json_t *text_json(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

static json_t *flag_json(bool flag) { return flag ? json_true() : NULL; }

static json_t *reg_json(const SwTarget *target, SwReg reg) {
    return reg == SW_NO_REG ? NULL : json_sprintf("$%s", target->reg_names[reg]);
}

static json_t *set_json(const SwTarget *target, SwRegSet set) {
    json_t *json = json_array();
    while (set)
        json_array_append_new(json, reg_json(target, sw_take_reg(&set)));
    return json;
}

static json_t *class_json(const SwProblem *problem, SwClass cls) {
    const SwTarget *target = problem->function->program->target;
    json_t *json = json_array();
    for (uint32_t i = 0; i < target->reg_count[cls]; i++)
        if (sw_has_reg(problem->regs, target->order[cls][i]))
            json_array_append_new(json, reg_json(target, target->order[cls][i]));
    return json;
}

static json_t *vars_json(const SwVar *vars, uint32_t count) {
    json_t *json = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(json, json_integer(vars[i]));
    return json;
}

static json_t *operands_json(const SwFunction *fn, const SwOperand *operands, uint32_t count) {
    json_t *json = json_array();
    for (const SwOperand *operand = operands; operand < operands + count; operand++)
        json_array_append_new(json,
                              json_pack("{so* so* so* so*}", "var",
                                        operand->var == SW_NONE ? NULL : json_integer(operand->var),
                                        "fixed", reg_json(fn->program->target, operand->reg),
                                        "early", flag_json(operand->early), "tied",
                                        operand->tied ? json_integer(operand->tied - 1) : NULL));
    return json;
}

static json_t *inst_json(const SwFunction *fn, uint32_t id) {
    const SwInst *inst = &fn->insts[id];
    unsigned traits = sw_inst_traits(inst);
    return json_pack(
        "{si ss so* so so so* so* so* so* so* so*}", "id", id, "op", sw_op_name(inst->op), "name",
        inst->name ? text_json(inst->name) : NULL, "results",
        operands_json(fn, sw_defs(fn, inst), inst->def_count), "sources",
        operands_json(fn, sw_uses(fn, inst), inst->use_count), "clobbers",
        inst->clobbers ? set_json(fn->program->target, inst->clobbers) : NULL, "copy",
        flag_json(sw_inst_is_copy(fn, inst)), "remat", flag_json(sw_inst_is_remat(fn, inst)),
        "reads_memory", flag_json(traits & SW_READS_MEMORY), "writes_memory",
        flag_json(traits & SW_WRITES_MEMORY), "may_trap", flag_json(traits & SW_MAY_TRAP));
}

static double frequency(const SwProblem *problem, uint64_t count) {
    return (double)count / (double)SW_MAX(problem->frequencies.unit, 1);
}

static json_t *edge_json(const SwProblem *problem, uint32_t id) {
    const SwEdge *edge = &problem->function->edges[id];
    return json_pack("{si si so sf}", "id", id, "to", edge->to, "arguments",
                     vars_json(sw_args(problem->function, edge), edge->arg_count), "frequency",
                     frequency(problem, problem->frequencies.edges[id]));
}

static json_t *block_json(const SwProblem *problem, uint32_t id, SwVarList live) {
    const SwFunction *fn = problem->function;
    const SwBlock *block = &fn->blocks[id];
    json_t *insts = json_array();
    json_t *edges = json_array();
    for (uint32_t i = 0; i < block->inst_count; i++)
        json_array_append_new(insts, inst_json(fn, block->first_inst + i));
    for (uint32_t i = 0; i < block->edge_count; i++)
        json_array_append_new(edges, edge_json(problem, block->first_edge + i));
    return json_pack("{so sf so so so so}", "name", text_json(block->name), "frequency",
                     frequency(problem, problem->frequencies.blocks[id]), "parameters",
                     vars_json(sw_params(fn, block), block->param_count), "live_in",
                     vars_json(live.vars, live.count), "instructions", insts, "edges", edges);
}

static json_t *prices_json(SwPrices weights) {
    const double unit = SW_WEIGHT_UNIT;
    return json_pack("{sf sf sf sf sf}", "load", weights.load / unit, "store", weights.store / unit,
                     "remat", weights.remat / unit, "move", weights.move / unit, "size",
                     weights.size / unit);
}

json_t *sw_plugin_request(SwArena *arena, const SwProblem *problem, SwError *error) {
    const SwFunction *fn = problem->function;
    const SwTarget *target = fn->program->target;
    const SwVarList *live = sw_live_in(arena, fn);
    if (!live) {
        sw_refuse(error, 0, "its blocks have more than %u live variables in all",
                  SW_MAX_LIVE_PAIRS);
        return NULL;
    }
    json_t *vars = json_array();
    json_t *blocks = json_array();
    for (SwVar var = 0; var < fn->var_count; var++)
        json_array_append_new(vars, json_pack("{so ss}", "name", text_json(fn->vars[var].name),
                                              "class", class_names[fn->vars[var].cls]));
    for (SwVar var = 0; var < fn->var_count; var++)
        if (fn->vars[var].vector)
            json_object_set_new(json_array_get(vars, var), "vector", json_true());
    for (uint32_t block = 0; block < fn->block_count; block++)
        json_array_append_new(blocks, block_json(problem, block, live[block]));
    return json_pack("{si so ss s{so so} so so so so}", "version", 1, "function",
                     text_json(fn->name), "target", target->name, "registers", class_names[SW_INT],
                     class_json(problem, SW_INT), class_names[SW_FLOAT],
                     class_json(problem, SW_FLOAT), "preserved",
                     set_json(target, sw_target_preserved(target)), "weights",
                     prices_json(sw_prices(problem)), "variables", vars, "blocks", blocks);
}
