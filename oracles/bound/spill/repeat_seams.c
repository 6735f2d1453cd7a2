/* The model repeats instructions only on edges, so a block gets a seam wherever a repeat may pay.
 *
 * A repeat inside a block can be moved, for no more registers, to just before a use of its result,
 * just before a source's last use, or just after any other reference to a source. It can also be
 * moved across any instruction that is not tight: one at which all that is live fits in the
 * registers that need no save. */
#include "core/support/set.h"
#include "oracles/bound/spill/seams.h"
#include "oracles/bound/values/recipes.h"
#include "oracles/bound/values/segments.h"

enum { TIGHT = 1, NEEDS = 2, READS_SOURCE = 4, FOLLOWS_REPEATABLE = 8 };

typedef struct {
    SwArena *arena;
    const SwProblem *problem;
    const SwValues *values;
    SwValueSegments segments;
    uint8_t *events; /* by position */
} SeamFinder;

static const SwBlock *block_of(const SeamFinder *finder, uint32_t value) {
    return &finder->values->fn->blocks[finder->values->list.at[value].block];
}

/* It is live before each position from its start to its end, which may be the block's. */
static uint32_t start_of(const SeamFinder *finder, uint32_t value) {
    SwList refs = sw_list(&finder->segments.refs, value);
    return finder->values->list.at[value].live_in ? block_of(finder, value)->first_inst
                                                  : refs.at[0] + 1;
}

static uint32_t end_of(const SeamFinder *finder, uint32_t value) {
    SwList refs = sw_list(&finder->segments.refs, value);
    if (finder->values->list.at[value].live_out)
        return sw_block_end(block_of(finder, value));
    return refs.count ? refs.at[refs.count - 1] : block_of(finder, value)->first_inst;
}

static void mark_tight(const SeamFinder *finder, SwClass cls) {
    const SwValues *values = finder->values;
    const SwFunction *fn = values->fn;
    SwRegSet regs =
        finder->problem->regs & sw_class_regs(cls) & ~sw_checker_convention(fn).preserved;
    int32_t *changes = SW_NEW(finder->arena, int32_t, fn->inst_count + 1);
    for (uint32_t value = 0; value < values->list.count; value++) {
        uint32_t end = SW_MIN(end_of(finder, value) + 1, sw_block_end(block_of(finder, value)));
        if (values->list.at[value].cls != cls)
            continue;
        changes[start_of(finder, value)]++;
        changes[end]--;
    }
    int32_t live = 0;
    for (uint32_t position = 0; position < fn->inst_count; position++) {
        const SwInst *inst = sw_inst_at(values, position);
        SwRegSet named =
            sw_checker_fixed_regs(sw_defs(fn, inst), inst->def_count + inst->use_count);
        live += changes[position];
        if (live && live + inst->def_count > (int32_t)sw_reg_count(regs & ~named & ~inst->clobbers))
            finder->events[position] |= TIGHT;
    }
}

/* The last position before which the recipe holds. */
static uint32_t window_end(const SeamFinder *finder, uint32_t value, const SwRecipe *recipe) {
    uint32_t end = end_of(finder, value);
    for (uint32_t i = 0; i < SW_MOST_REPEAT_SOURCES; i++)
        if (recipe->sources[i] != SW_NONE)
            end = SW_MIN(end, end_of(finder, recipe->sources[i]));
    return end;
}

/* For a result. Otherwise it may as well be made where it is, and held. */
static bool may_pay(const SeamFinder *finder, uint32_t value, const SwRecipe *recipe) {
    uint32_t end = window_end(finder, value, recipe);
    for (uint32_t position = recipe->position + 1; position < end; position++)
        if (finder->events[position] & TIGHT)
            return true;
    return end == sw_block_end(block_of(finder, value));
}

static void mark_refs(const SeamFinder *finder, uint32_t value, uint32_t from, uint32_t until,
                      uint8_t event) {
    SwList refs = sw_list(&finder->segments.refs, value);
    for (uint32_t i = 0; i < refs.count; i++)
        if (refs.at[i] >= from && refs.at[i] < until)
            finder->events[refs.at[i]] |= event;
}

static void mark_window(const SeamFinder *finder, uint32_t value, const SwRecipe *recipe) {
    uint32_t start = start_of(finder, value);
    uint32_t end = window_end(finder, value, recipe);
    if (!finder->values->list.at[value].live_in)
        finder->events[start] |= FOLLOWS_REPEATABLE;
    if (end < sw_block_end(block_of(finder, value)))
        finder->events[end] |= NEEDS;
    mark_refs(finder, value, start, end, NEEDS);
    for (uint32_t i = 0; i < SW_MOST_REPEAT_SOURCES; i++)
        if (recipe->sources[i] != SW_NONE)
            mark_refs(finder, recipe->sources[i], start, end, READS_SOURCE);
}

static void place_seams(const SeamFinder *finder, const SwBlock *block, SwSeamKind *wanted) {
    uint8_t since = 0;
    for (uint32_t position = block->first_inst; position < sw_block_end(block); position++) {
        uint8_t here = finder->events[position];
        bool is_wanted = (here & FOLLOWS_REPEATABLE) || ((here & NEEDS) && (since & TIGHT)) ||
                         ((here & TIGHT) && (since & READS_SOURCE));
        wanted[position] = is_wanted ? SW_PLAIN_SEAM : SW_NO_SEAM;
        since = is_wanted ? here : since | here;
    }
}

/* Only the files that a repeat reads or writes matter. */
static void mark_all_tight(const SeamFinder *finder, const SwRecipe *recipes) {
    const SwValue *list = finder->values->list.at;
    bool matters[SW_CLASSES] = {0};
    for (uint32_t value = 0; value < finder->values->list.count; value++) {
        if (recipes[value].position == SW_NONE)
            continue;
        matters[list[value].cls] = true;
        for (uint32_t i = 0; i < SW_MOST_REPEAT_SOURCES; i++)
            if (recipes[value].sources[i] != SW_NONE)
                matters[list[recipes[value].sources[i]].cls] = true;
    }
    for (SwClass cls = 0; cls < SW_CLASSES; cls++)
        if (matters[cls])
            mark_tight(finder, cls);
}

SwSeamKind *sw_find_repeat_seams(SwArena *arena, const SwProblem *problem, const SwValues *values,
                                 SwLiberty *liberties) {
    SW_SCRATCH(scratch, arena);
    const SwFunction *fn = values->fn;
    const SeamFinder finder = {scratch, problem, values, sw_find_segments(scratch, values),
                               SW_NEW(scratch, uint8_t, fn->inst_count)};
    const SwRecipe *recipes = sw_find_recipes(scratch, values, liberties);
    mark_all_tight(&finder, recipes);
    for (uint32_t value = 0; value < values->list.count; value++)
        if (recipes[value].position != SW_NONE && !values->list.at[value].live_in &&
            !may_pay(&finder, value, &recipes[value]))
            liberties[sw_inst_at(values, recipes[value].position)->first_operand] &=
                (SwLiberty)~SW_MAY_REPEAT;
    for (uint32_t value = 0; value < values->list.count; value++)
        if (recipes[value].position != SW_NONE &&
            (liberties[sw_inst_at(values, recipes[value].position)->first_operand] & SW_MAY_REPEAT))
            mark_window(&finder, value, &recipes[value]);
    SwSeamKind *wanted = SW_NEW(arena, SwSeamKind, fn->inst_count);
    for (uint32_t number = 0; number < fn->block_count; number++)
        place_seams(&finder, &fn->blocks[number], wanted);
    return wanted;
}
