#include "cli/report/page.h"

#include "cli/report/quote.h"
#include "core/ir/ir.h"
#include "core/ir/source_map.h"
#include "core/support/map.h"
#include "core/text/print.h"
#include "oracles/cost.h"
#include "oracles/explain/trace.h"
#include "oracles/gap/colors.h"

json_t *id_json(uint32_t id) { return id == SW_NONE ? json_null() : json_integer(id); }

json_t *ids_json(const uint32_t *ids, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(list, id_json(ids[i]));
    return list;
}

json_t *inst_json(SwArena *arena, const SwFunction *fn, const SwBlock *block, const SwInst *inst) {
    SwText text = sw_text_new(arena);
    sw_print_inst(&text, fn, block, inst);
    return cli_json_text(text.chars);
}

static void add_blocks(const SwProblem *problem, json_t *blocks, json_t *edges) {
    const SwFunction *fn = problem->function;
    const SwFrequencies *frequencies = &problem->frequencies;
    double unit = (double)frequencies->unit;
    for (uint32_t number = 0; number < fn->block_count; number++) {
        const SwBlock *block = &fn->blocks[number];
        json_array_append_new(blocks,
                              json_pack("{so sf}", "name", cli_json_text(block->name), "frequency",
                                        (double)frequencies->blocks[number] / unit));
        for (uint32_t e = block->first_edge; e < block->first_edge + block->edge_count; e++)
            json_array_append_new(edges,
                                  json_pack("{si si sf}", "from", number, "to", fn->edges[e].to,
                                            "frequency", (double)frequencies->edges[e] / unit));
    }
}

/* The function's source lines, numbered from the first that it names. */
typedef struct {
    SwArena *arena;
    SwMap numbers;
    SW_VEC(SwSourceLine) lines;
} LineTable;

static uint32_t number_line(LineTable *table, SwSourceLine line) {
    if (!line.line)
        return SW_NONE;
    const char *key = sw_format(table->arena, "%u:%s", line.line, line.file);
    uint32_t *number = sw_map_at(table->arena, &table->numbers, key, strlen(key));
    if (*number == SW_NONE) {
        *number = table->lines.count;
        SW_PUSH(table->arena, table->lines, line);
    }
    return *number;
}

static LineTable line_table(SwArena *arena, const SwFunction *fn) {
    LineTable table = {.arena = arena};
    for (uint32_t at = 0; at < fn->inst_count; at++)
        number_line(&table, sw_line_of(fn, at));
    return table;
}

static void add_source(SwArena *arena, const SwFunction *fn, json_t *outline) {
    LineTable table = line_table(arena, fn);
    if (!table.lines.count)
        return;
    g_autoptr(GHashTable) files = quoted_files_new();
    json_t *lines = json_array();
    json_t *names = json_array();
    for (uint32_t i = 0; i < table.lines.count; i++)
        json_array_append_new(lines, quote_json(files, table.lines.at[i]));
    for (SwVar var = 0; var < fn->var_count; var++)
        json_array_append_new(
            names, sw_source_name(fn, var) ? cli_json_text(sw_source_name(fn, var)) : json_null());
    json_object_update_new(outline, json_pack("{so so}", "lines", lines, "names", names));
}

json_t *outline_json(const SwProblem *problem) {
    const SwFunction *fn = problem->function;
    g_autoptr(SwArena) arena = cli_arena();
    json_t *blocks = json_array();
    json_t *edges = json_array();
    json_t *vars = json_array();
    add_blocks(problem, blocks, edges);
    json_t *webs = ids_json(sw_find_webs(arena, fn), fn->var_count);
    for (SwVar var = 0; var < fn->var_count; var++)
        json_array_append_new(vars, cli_json_text(sw_var_label(arena, fn, var)));
    json_t *outline =
        json_pack("{so so so so}", "blocks", blocks, "edges", edges, "vars", vars, "webs", webs);
    add_source(arena, fn, outline);
    return outline;
}

static const char *kind_of(const SwInst *inst, const SwCost *cost) {
    bool is_edit = inst->role == SW_ROLE_EDIT;
    if (cost->loads)
        return is_edit ? "load" : "restore";
    if (cost->stores)
        return is_edit ? "store" : "save";
    if (cost->remats)
        return "remat";
    return cost->moves ? "move" : "frame";
}

json_t *listing_json(const SwProblem *problem, const SwFunction *allocated) {
    g_autoptr(SwArena) arena = cli_arena();
    const SwBlockOrigin *origins = sw_block_origins(arena, problem->function, allocated);
    const SwVar *carried = sw_trace_values(arena, problem->function, allocated, NULL, NULL);
    LineTable table = line_table(arena, problem->function);
    json_t *listing = json_array();
    for (uint32_t number = 0; number < allocated->block_count; number++) {
        const SwBlock *block = &allocated->blocks[number];
        SwBlockOrigin origin = origins[number];
        uint64_t frequency = sw_origin_frequency(problem, origin);
        json_t *lines = json_array();
        json_t *where = table.lines.count ? json_array() : NULL;
        for (uint32_t at = block->first_inst; at < sw_block_end(block); at++) {
            const SwInst *inst = &allocated->insts[at];
            SwCost cost = sw_inst_cost(problem, allocated, inst, frequency);
            json_t *line = inst_json(arena, allocated, block, inst);
            if (inst->role != SW_ROLE_SOURCE)
                line = json_pack("[sofo]", kind_of(inst, &cost), line,
                                 sw_cost_value(problem, cost.total_cost), id_json(carried[at]));
            json_array_append_new(lines, line);
            if (where)
                json_array_append_new(where,
                                      id_json(number_line(&table, sw_line_of(allocated, at))));
        }
        json_array_append_new(listing,
                              json_pack("{si so so so*}", "block", origin.block, "edge",
                                        id_json(origin.edge), "lines", lines, "where", where));
    }
    return listing;
}
