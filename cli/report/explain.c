/* An explanation as the JSON that html/explain.js draws. */

#include "cli/report/cost.h"
#include "cli/report/gap.h"
#include "cli/report/page.h"
#include "oracles/explain/causes.h"

static json_t *round_json(const SwProblem *problem, const SwRound *round) {
    json_t *nodes = json_array();
    for (uint32_t i = 0; i < round->nodes.count; i++) {
        const SwRoundNode *node = &round->nodes.at[i];
        json_t *json =
            json_pack("{si si si si sf sb so so}", "var", node->var, "members", node->members,
                      "room", node->capacity, "rank", node->weight.rank, "weight",
                      node->weight.cost * sw_cost_value(problem, 1), "forced", node->forced, "reg",
                      id_json(node->reg == SW_NO_REG ? SW_NONE : node->reg), "later",
                      ids_json(node->later.at, node->later.count));
        json_array_append_new(nodes, json);
    }
    return json_pack("{so}", "nodes", nodes);
}

static json_t *reliefs_json(const SwSwccSegment *segment) {
    json_t *reliefs = json_array();
    for (uint32_t i = 0; i < segment->relief_count; i++) {
        const SwSwccRelief *relief = &segment->reliefs[i];
        json_array_append_new(reliefs,
                              json_pack("{ss si si so}", "what", sw_swcc_relief_text(relief->kind),
                                        "inst", relief->inst, "until", relief->until, "var",
                                        id_json(relief->value)));
    }
    return reliefs;
}

static json_t *fat_points_json(const SwSwccSegment *segment) {
    uint32_t counts[SW_CLASSES] = {0};
    for (uint32_t i = 0; i < segment->fat_point_count; i++)
        counts[segment->fat_points[i].cls]++;
    return json_pack("[ii]", counts[SW_INT], counts[SW_FLOAT]);
}

static json_t *segment_json(const SwSwccSegment *segment) {
    return json_pack("{si si si s[ii] s[ii] s[ii] so so}", "block", segment->block, "first",
                     segment->first_inst, "count", segment->inst_count, "demand",
                     segment->demand[SW_INT], segment->demand[SW_FLOAT], "reserved",
                     segment->reserved[SW_INT], segment->reserved[SW_FLOAT], "grant",
                     sw_reg_count(segment->grant & sw_class_regs(SW_INT)),
                     sw_reg_count(segment->grant & sw_class_regs(SW_FLOAT)), "left",
                     fat_points_json(segment), "reliefs", reliefs_json(segment));
}

static bool add_decisions(const SwExplanation *explanation, json_t *page, SwError *error) {
    if (!explanation->rounds.count && !explanation->segments.count)
        return true;
    json_t *list = json_array();
    json_object_set_new(page, explanation->rounds.count ? "rounds" : "segments", list);
    if (explanation->rounds.count)
        json_object_set_new(page, "rule", json_string(sw_spill_rule_names[explanation->rule]));
    for (uint32_t i = 0; i < explanation->segments.count; i++)
        json_array_append_new(list, segment_json(&explanation->segments.at[i]));
    for (uint32_t i = 0; i < explanation->rounds.count; i++) {
        const SwRound *round = &explanation->rounds.at[i];
        json_t *json = round->is_kept ? round_json(explanation->problem, round) : json_null();
        json_array_append_new(list, json);
        if (!lay_out_round(explanation->arena, round, json, error))
            return false;
    }
    return true;
}

static json_t *insts_json(const SwExplanation *explanation) {
    const SwFunction *fn = explanation->problem->function;
    json_t *insts = json_array();
    for (uint32_t number = 0; number < fn->block_count; number++) {
        const SwBlock *block = &fn->blocks[number];
        for (uint32_t at = block->first_inst; at < sw_block_end(block); at++) {
            const SwInstPressure *each = &explanation->pressures[at];
            json_t *json = json_pack("{si so s[ii] s[bb]}", "block", number, "text",
                                     inst_json(explanation->arena, fn, block, &fn->insts[at]),
                                     "live", each->live[SW_INT], each->live[SW_FLOAT], "overflows",
                                     each->overflows[SW_INT], each->overflows[SW_FLOAT]);
            json_array_append_new(insts, json);
        }
    }
    return insts;
}

static json_t *ranges_json(SwResidences ranges) {
    json_t *list = json_array();
    for (uint32_t i = ranges.count; i-- > 0;) {
        SwResidence range = ranges.at[i];
        json_array_append_new(
            list, json_pack("[iIii]", range.var, (json_int_t)range.loc, range.first, range.last));
    }
    return list;
}

static json_t *spills_json(const SwExplanation *explanation) {
    static const char *const kinds[] = {"none", "unsaved", "clobbers", "pressure"};
    const SwProblem *problem = explanation->problem;
    json_t *spills = json_array();
    for (uint32_t i = 0; i < explanation->spills.count; i++) {
        const SwWeb *web = &explanation->spills.at[i];
        json_t *json = json_pack("{so si si si sf sf s{ss si si si} so?}", "vars",
                                 ids_json(web->vars.at, web->vars.count), "loads", web->own.loads,
                                 "stores", web->own.stores, "remats", web->own.remats, "cost",
                                 sw_cost_value(problem, web->own.spill_cost), "best_cost",
                                 sw_cost_value(problem, web->best.spill_cost), "cause", "kind",
                                 kinds[web->cause.kind], "inst", web->cause.inst, "live",
                                 web->cause.live, "room", web->cause.capacity, "note",
                                 web->note ? cli_json_text(web->note) : NULL);
        json_array_append_new(spills, json);
    }
    return spills;
}

/* By source instruction: its place in the allocated function. */
static json_t *rows_json(const SwExplanation *explanation) {
    uint32_t count = explanation->problem->function->inst_count;
    uint32_t *rows = sw_new_ids(explanation->arena, count);
    for (uint32_t at = 0; at < explanation->own.allocated->inst_count; at++)
        if (explanation->places[at] != SW_NONE)
            rows[explanation->places[at]] = at;
    return ids_json(rows, count);
}

static json_t *registers_json(const SwProblem *problem) {
    const SwTarget *target = problem->function->program->target;
    json_t *names = json_array();
    for (SwReg reg = 0; reg < SW_REGS; reg++)
        json_array_append_new(names, target->reg_names[reg]
                                         ? json_sprintf("$%s", target->reg_names[reg])
                                         : json_null());
    return json_pack("{so s[ii]}", "names", names, "room", sw_capacity(problem, SW_INT, 0),
                     sw_capacity(problem, SW_FLOAT, 0));
}

static json_t *side_json(const SwProblem *problem, const SwEvaluation *judged) {
    return json_pack("{sf sf so}", "cost", sw_cost_value(problem, judged->cost.spill_cost),
                     "save_cost", sw_cost_value(problem, judged->cost.save_cost), "listing",
                     listing_json(problem, judged->allocated));
}

static void add_causes(const SwExplanation *explanation, const char *allocator, json_t *page) {
    SwAllocatorGap result = {.name = allocator,
                             .bound = explanation->optimum.interval,
                             .avoidable = sw_find_avoidable(
                                 explanation->arena, explanation->problem, SW_OBJECTIVE_SPILL,
                                 explanation->own.allocated, explanation->optimum.best.allocated)};
    sw_add_to_totals(&result.totals, explanation->problem, &explanation->own);
    SwFunctionGap function = {.allocators = {&result, 1, 1}};
    json_object_set_new(page, "avoidable", avoidable_json(result.avoidable));
    json_object_set_new(page, "waste", waste_json((SwFunctionGaps){&function, 1, 1}, allocator));
}

json_t *explain_json(SwExplainer *explainer, const char *path, const SwAllocator *allocator,
                     SwError *error) {
    const SwProblem *problem = explainer->problem;
    SwExplanation explanation;
    json_auto_t *page = json_object();
    if (!sw_explain(explainer, allocator, &explanation, error) ||
        !add_decisions(&explanation, page, error))
        return NULL;
    json_object_set_new(page, "remat", json_boolean(!explainer->settings->no_remat));
    json_object_set_new(page, "insts", insts_json(&explanation));
    if (!lay_out_cfg(&explanation, page, error))
        return NULL;
    json_t *rest = json_pack(
        "{so so so so so so so sb so so so so so}", "ranges", ranges_json(explanation.ranges),
        "spills", spills_json(&explanation), "rows", rows_json(&explanation), "file",
        cli_json_text(path), "name", cli_json_text(problem->function->name), "allocator",
        cli_json_text(allocator->name), "weights", weights_json(sw_prices(problem)), "profiled",
        explainer->settings->profile, "registers", registers_json(problem), "source",
        outline_json(problem), "bound", interval_json(&explanation.optimum.interval), "own",
        side_json(problem, &explanation.own), "best",
        side_json(problem, &explanation.optimum.best));
    json_object_update_new(page, rest);
    json_object_set_new(page, "reordered", json_boolean(explanation.reordered));
    json_object_set_new(page, "remat", json_boolean(!explainer->settings->no_remat));
    add_causes(&explanation, allocator->name, page);
    return json_incref(page);
}
