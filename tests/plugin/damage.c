/* Whatever a plug-in answers, the frame pass and the checker must come to a verdict. */
#include "fuzz/gen/generate.h"
#include "fuzz/judge.h"
#include "fuzz/random.h"
#include "tests/plugin/plugins.h"

static void damage_edit(const SwFunction *fn, SwEdit *edit, Random *random) {
    uint32_t field = random_below(random, 5);
    if (field == 0)
        edit->point = random_below(random, fn->inst_count + fn->edge_count + 1);
    else if (field == 1)
        edit->kind = (SwEditKind)random_below(random, 4);
    else if (field == 2)
        edit->to = random_below(random, SW_REGS + 8);
    else
        edit->from = random_below(random, field == 3 ? SW_REGS + 8 : fn->inst_count + 1);
}

static void damage(SwArena *arena, const SwFunction *fn, SwAllocation *allocation, Random *random) {
    uint32_t at = random_below(random, fn->inst_count - 1);
    uint32_t way = random_below(random, 6);
    if (way == 0 && fn->operand_count) {
        allocation->regs[random_below(random, fn->operand_count)] = (SwReg)random_below(random, 70);
    } else if (way == 1) {
        allocation->deleted[at] ^= 1;
    } else if (way == 2) {
        allocation->order = SW_NEW(arena, uint32_t, fn->inst_count);
        for (uint32_t i = 0; i < fn->inst_count; i++)
            allocation->order[i] = i == at ? i + 1 : i == at + 1 ? at : i;
    } else {
        sw_allocation_add(arena, allocation, (SwEdit){at, random_below(random, 3), 0, at});
        damage_edit(fn, &allocation->edits[random_below(random, allocation->edit_count)], random);
        damage_edit(fn, &allocation->edits[allocation->edit_count - 1], random);
    }
}

static SwAllocation *allocate_badly(const SwAllocator *self, SwArena *arena,
                                    const SwProblem *problem, SwError *error) {
    const SwAllocator *briggs = sw_allocator_find("briggs");
    SwAllocation *allocation = briggs->allocate(briggs, arena, problem, error);
    damage(arena, problem->function, allocation, (Random *)self->settings);
    return allocation;
}

Test(damaged_answers, are_rejected_or_else_run_alike) {
    enum { CASES = 1500 };
    Random random = {1};
    const SwAllocator careless = {"careless", allocate_badly, &random};
    const Trial trial = {.allocators = (const SwAllocator *const[]){&careless, NULL}};
    SwArena *arena = sw_arena_new(NULL);
    uint32_t rejected = 0;
    for (uint64_t seed = 0; seed < CASES; seed++) {
        GenOptions options = {.target = &sw_sw1600, .pressure = 3, .instructions = 20};
        Finding finding = {0};
        rejected += !judge_case(arena, generate_from_seed(arena, &options, seed), &trial, &finding);
        cr_assert_str_neq(finding.judge, "interpreter", "seed %lu: %s", seed, finding.message);
        sw_arena_reset(arena);
    }
    sw_arena_free(arena);
    cr_assert(rejected > CASES / 2 && rejected < CASES, "%u", rejected);
}
