#include "oracles/bound/values/recipes.h"

#include "core/support/set.h"

typedef struct {
    SwArena *arena;
    const SwValues *values;
    SwRecipe *recipes;
    SwSet results, sources; /* of values */
    SwSet blocks;           /* that have one of `results` */
    uint32_t *source_in;    /* by block */
    SwIds pending;
} RecipeFinder;

static uint32_t block_of(const RecipeFinder *finder, uint32_t value) {
    return finder->values->list.at[value].block;
}

static bool comes_only_from(const SwValues *values, uint32_t value, const SwSet *set) {
    SwList links = sw_list(&values->links_in, value);
    for (uint32_t i = 0; i < links.count; i++) {
        uint32_t from = values->links.at[links.at[i]].from;
        if (from == SW_NONE || !sw_set_has(set, from))
            return false;
    }
    return true;
}

static void push_successors(RecipeFinder *finder, uint32_t value) {
    SwList links = sw_list(&finder->values->links_out, value);
    for (uint32_t i = 0; i < links.count; i++)
        SW_PUSH(finder->arena, finder->pending, finder->values->links.at[links.at[i]].to);
}

/* The values that equal `origin` as it was when its block last ran. `within` may be NULL. */
static void find_equals(RecipeFinder *finder, uint32_t origin, const SwSet *within, SwSet *set) {
    set->count = 0;
    sw_set_add(set, origin);
    for (push_successors(finder, origin); finder->pending.count;) {
        uint32_t value = finder->pending.at[--finder->pending.count];
        uint32_t block = block_of(finder, value);
        if (sw_set_has(set, value) || block == block_of(finder, origin) ||
            (within && !sw_set_has(within, block)))
            continue;
        sw_set_add(set, value);
        push_successors(finder, value);
    }
    for (uint32_t i = 0; i < set->count; i++)
        SW_PUSH(finder->arena, finder->pending, set->members[i]);
    while (finder->pending.count) {
        uint32_t value = finder->pending.at[--finder->pending.count];
        if (value == origin || !sw_set_has(set, value) ||
            comes_only_from(finder->values, value, set))
            continue;
        sw_set_remove(set, value);
        push_successors(finder, value);
    }
}

static void follow_source(RecipeFinder *finder, uint32_t index, uint32_t origin) {
    for (uint32_t i = 0; i < finder->blocks.count; i++)
        finder->source_in[finder->blocks.members[i]] = SW_NONE;
    find_equals(finder, origin, &finder->blocks, &finder->sources);
    for (uint32_t i = 0; i < finder->sources.count; i++)
        finder->source_in[block_of(finder, finder->sources.members[i])] =
            finder->sources.members[i];
    for (uint32_t i = 0; i < finder->results.count; i++) {
        SwRecipe *recipe = &finder->recipes[finder->results.members[i]];
        recipe->sources[index] = finder->source_in[block_of(finder, finder->results.members[i])];
        if (recipe->sources[index] == SW_NONE)
            recipe->position = SW_NONE;
    }
}

static void follow_inst(RecipeFinder *finder, uint32_t position) {
    const SwInst *inst = sw_inst_at(finder->values, position);
    const uint32_t *operands = finder->values->of_operand + inst->first_operand;
    find_equals(finder, operands[0], NULL, &finder->results);
    finder->blocks.count = 0;
    for (uint32_t i = 0; i < finder->results.count; i++) {
        finder->recipes[finder->results.members[i]].position = position;
        sw_set_add(&finder->blocks, block_of(finder, finder->results.members[i]));
    }
    for (uint32_t i = 0; i < inst->use_count; i++)
        if (operands[1 + i] != SW_NONE)
            follow_source(finder, i, operands[1 + i]);
}

SwRecipe *sw_find_recipes(SwArena *arena, const SwValues *values, const SwLiberty *liberties) {
    SW_SCRATCH(scratch, arena);
    const SwFunction *fn = values->fn;
    RecipeFinder finder = {.arena = scratch,
                           .values = values,
                           .recipes = SW_NEW(arena, SwRecipe, values->list.count),
                           .results = sw_set_new(scratch, values->list.count),
                           .sources = sw_set_new(scratch, values->list.count),
                           .blocks = sw_set_new(scratch, fn->block_count),
                           .source_in = sw_new_ids(scratch, fn->block_count)};
    for (uint32_t value = 0; value < values->list.count; value++)
        finder.recipes[value] = (SwRecipe){SW_NONE, {SW_NONE, SW_NONE, SW_NONE}};
    for (uint32_t i = 0; i < values->reached.count; i++) {
        const SwBlock *block = &fn->blocks[values->reached.at[i]];
        for (uint32_t position = block->first_inst; position < sw_block_end(block); position++) {
            const SwInst *inst = sw_inst_at(values, position);
            if (inst->def_count && (liberties[inst->first_operand] & SW_MAY_REPEAT))
                follow_inst(&finder, position);
        }
    }
    return finder.recipes;
}
