/* Gives each segment that is in a register a home, so that few moves are needed. The heaviest group
 * of segments that affinities connect takes the register that saves the most, wherever that is
 * free, and the rest form new groups. */
#include "core/support/heap.h"
#include "core/support/set.h"
#include "core/support/union_find.h"
#include "oracles/bound/spill/affinities.h"

typedef struct {
    SwArena *arena;
    SwHomes chosen;
    SwRegSet callee_saved;
    uint32_t *forest, *group_of; /* by end */
    SW_VEC(SwIds) groups;        /* of affinities, the heaviest first */
    SwHeap queue;
} Homes;

/* The registers that the end has, or could take. */
static SwRegSet options_of(const Homes *homes, uint32_t end) {
    if (homes->chosen.of_end[end] != SW_NO_REG)
        return sw_reg_bit(homes->chosen.of_end[end]);
    return sw_free_homes(&homes->chosen, end);
}

/* The registers that would still save this move. */
static SwRegSet options_for(const Homes *homes, const SwAffinity *affinity) {
    const uint32_t *ends = affinity->ends;
    if (homes->chosen.of_end[ends[0]] != SW_NO_REG && homes->chosen.of_end[ends[1]] != SW_NO_REG)
        return 0;
    return options_of(homes, ends[0]) & options_of(homes, ends[1]);
}

static void settle(const Homes *homes, uint32_t end, SwReg reg) {
    if (homes->chosen.of_end[end] == SW_NO_REG && sw_has_reg(options_of(homes, end), reg))
        sw_move_home(&homes->chosen, end, reg);
}

/* Of equally good registers, the one that others are least likely to want. */
static SwReg least_wanted(const Homes *homes, SwRegSet regs) {
    SwRegSet scratch = regs & ~homes->callee_saved;
    regs = scratch ? scratch : regs;
    return sw_first_reg(
        regs & ~homes->chosen.affinities.popular ? regs & ~homes->chosen.affinities.popular : regs);
}

static SwReg best_for(const Homes *homes, SwIds group) {
    int64_t gains[SW_REGS] = {0};
    for (uint32_t i = 0; i < group.count; i++) {
        const SwAffinity *affinity = &homes->chosen.affinities.list.at[group.at[i]];
        for (SwRegSet rest = options_for(homes, affinity); rest;)
            gains[sw_take_reg(&rest)] += affinity->weight;
    }
    SwRegSet best = 0;
    int64_t most = 0;
    for (SwReg reg = 0; reg < SW_REGS; reg++) {
        best = gains[reg] > most ? 0 : best;
        most = SW_MAX(most, gains[reg]);
        best |= gains[reg] == most && most > 0 ? sw_reg_bit(reg) : 0;
    }
    return least_wanted(homes, best);
}

static uint32_t open_end(const Homes *homes, const SwAffinity *affinity, int side) {
    return affinity->ends[homes->chosen.of_end[affinity->ends[side]] == SW_NO_REG ? side : !side];
}

/* Queues the affinities that can still be honoured, in connected groups. */
static void regroup(Homes *homes, SwIds ids) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < ids.count; i++) {
        const SwAffinity *affinity = &homes->chosen.affinities.list.at[ids.at[i]];
        for (int side = 0; side < 2; side++) {
            homes->forest[affinity->ends[side]] = affinity->ends[side];
            homes->group_of[affinity->ends[side]] = SW_NONE;
        }
        if (options_for(homes, affinity))
            ids.at[count++] = ids.at[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        const SwAffinity *affinity = &homes->chosen.affinities.list.at[ids.at[i]];
        uint32_t root = sw_find(homes->forest, open_end(homes, affinity, 0));
        homes->forest[root] = sw_find(homes->forest, open_end(homes, affinity, 1));
    }
    for (uint32_t i = 0; i < count; i++) {
        const SwAffinity *affinity = &homes->chosen.affinities.list.at[ids.at[i]];
        uint32_t *group = &homes->group_of[sw_find(homes->forest, open_end(homes, affinity, 0))];
        if (*group == SW_NONE) {
            *group = homes->groups.count;
            SW_PUSH(homes->arena, homes->groups, (SwIds){0});
            sw_heap_push(homes->arena, &homes->queue, -(double)affinity->weight, *group);
        }
        SW_PUSH(homes->arena, homes->groups.at[*group], ids.at[i]);
    }
}

static void settle_group(Homes *homes, SwIds group) {
    SwReg reg = best_for(homes, group);
    for (uint32_t i = 0; i < group.count; i++) {
        const SwAffinity *affinity = &homes->chosen.affinities.list.at[group.at[i]];
        if (sw_has_reg(options_for(homes, affinity), reg)) {
            settle(homes, affinity->ends[0], reg);
            settle(homes, affinity->ends[1], reg);
        }
    }
    regroup(homes, group);
}

SwReg *sw_choose_homes(SwArena *arena, SwSolution solution, SwRegSet usable) {
    SW_SCRATCH(scratch, arena);
    SwAffinities affinities = sw_find_segment_affinities(scratch, solution, usable);
    uint32_t count = affinities.segment_count;
    Homes homes = {.arena = scratch,
                   .chosen = {affinities, SW_NEW(arena, SwReg, count + SW_REGS),
                              SW_NEW(scratch, SwRegSet, affinities.time_count)},
                   .callee_saved = solution.model->values->fn->program->target->callee_saved,
                   .forest = SW_NEW(scratch, uint32_t, count + SW_REGS),
                   .group_of = SW_NEW(scratch, uint32_t, count + SW_REGS)};
    for (uint32_t end = 0; end < count + SW_REGS; end++)
        homes.chosen.of_end[end] = end < count ? SW_NO_REG : (SwReg)(end - count);
    regroup(&homes,
            (SwIds){sw_new_forest(scratch, affinities.list.count), affinities.list.count, 0});
    while (homes.queue.count)
        settle_group(&homes, homes.groups.at[sw_heap_pop(&homes.queue).id]);
    for (uint32_t seg = 0; seg < count; seg++)
        settle(&homes, seg, least_wanted(&homes, options_of(&homes, seg)));
    sw_improve_homes(scratch, &homes.chosen, solution.is_hasty);
    return homes.chosen.of_end;
}
