/* Which variables are worth remembering at each block. Forgetting one can only raise a false alarm,
 * so a mistake here cannot make a wrong allocation pass. */
#include "oracles/checker/checker.h"

#include "core/support/set.h"

typedef struct {
    const SwChecker *checker;
    SwPairs reads, writes, params; /* variable and block; a read is one not preceded by a write */
    SwSet written;
} Survey;

static void survey_read(Survey *survey, SwVar var, uint32_t block) {
    if (var != SW_NONE && !sw_set_has(&survey->written, var))
        SW_PUSH(survey->checker->arena, survey->reads, (SwPair){var, block});
}

static void survey_source_block(Survey *survey, const SwBlock *original, uint32_t block) {
    const SwFunction *source = survey->checker->source;
    SwArena *arena = survey->checker->arena;
    for (uint32_t i = 0; i < original->param_count; i++)
        SW_PUSH(arena, survey->params, (SwPair){sw_params(source, original)[i], block});
    for (uint32_t at = original->first_inst; at < sw_block_end(original); at++) {
        const SwOperand *operands = sw_defs(source, &source->insts[at]);
        int defs = source->insts[at].def_count;
        for (int i = defs + source->insts[at].use_count; i-- > defs;)
            survey_read(survey, operands[i].var, block);
        for (int i = 0; i < defs; i++)
            sw_set_add(&survey->written, operands[i].var);
    }
    for (uint32_t i = 0; i < survey->written.count; i++)
        SW_PUSH(arena, survey->writes, (SwPair){survey->written.members[i], block});
}

/* Returns each block's predecessors. */
static SwLists survey_blocks(Survey *survey) {
    const SwChecker *checker = survey->checker;
    const SwFunction *fn = checker->allocated;
    SwPairs arrivals = {0};
    for (uint32_t number = 0; number < fn->block_count; number++) {
        const SwBlock *block = &fn->blocks[number];
        survey->written.count = 0;
        if (checker->source_block[number] != SW_NONE)
            survey_source_block(survey, &checker->source->blocks[checker->source_block[number]],
                                number);
        for (uint32_t edge = block->first_edge; edge < block->first_edge + block->edge_count;
             edge++) {
            SW_PUSH(checker->arena, arrivals, (SwPair){fn->edges[edge].to, number});
            if (checker->source_edge[edge] == SW_NONE)
                continue;
            const SwEdge *passed = &checker->source->edges[checker->source_edge[edge]];
            for (uint32_t i = 0; i < passed->arg_count; i++)
                survey_read(survey, sw_args(checker->source, passed)[i], number);
        }
    }
    return sw_group(checker->arena, &arrivals, fn->block_count);
}

static void stamp(uint32_t *marks, SwList blocks, SwVar var) {
    for (uint32_t i = 0; i < blocks.count; i++)
        marks[blocks.at[i]] = var;
}

bool sw_find_needs(const SwChecker *checker, SwLists *needs) {
    SwArena *arena = checker->arena;
    uint32_t var_count = checker->source->var_count;
    uint32_t block_count = checker->allocated->block_count;
    Survey survey = {.checker = checker, .written = sw_set_new(arena, var_count)};
    SwLists preds = survey_blocks(&survey);
    SwLists reads = sw_group(arena, &survey.reads, var_count);
    SwLists writes = sw_group(arena, &survey.writes, var_count);
    SwLists params = sw_group(arena, &survey.params, var_count);
    uint32_t *writes_var = sw_new_ids(arena, block_count);
    uint32_t *takes_var = sw_new_ids(arena, block_count);
    SwSet needy = sw_set_new(arena, block_count);
    SwPairs pairs = {0};
    for (SwVar var = 0; var < var_count; var++) {
        stamp(writes_var, sw_list(&writes, var), var);
        stamp(takes_var, sw_list(&params, var), var);
        needy.count = 0;
        for (uint32_t i = reads.start[var]; i < reads.start[var + 1]; i++)
            sw_set_add(&needy, reads.items[i]);
        for (uint32_t done = 0; done < needy.count; done++) {
            uint32_t block = needy.members[done];
            SwList from = sw_list(&preds, block);
            SW_PUSH(arena, pairs, (SwPair){block, var});
            for (uint32_t i = 0; takes_var[block] != var && i < from.count; i++)
                if (writes_var[from.at[i]] != var)
                    sw_set_add(&needy, from.at[i]);
        }
        if (pairs.count > SW_MAX_LIVE_PAIRS)
            return sw_refuse_live_pairs(checker);
    }
    *needs = sw_group(arena, &pairs, block_count);
    return true;
}
