/* Two kinds of change, each of which stays if it saves moves. For one web and one register, a
 * minimum cut finds the best set of the web's segments to take that register where it is free. And
 * for one move, its two registers are exchanged among all the segments that stand in the way. */
#include "core/support/min_cut.h"
#include "core/support/set.h"
#include "core/support/union_find.h"
#include "oracles/bound/spill/affinities.h"

#define PASSES 3
/* Limits the work, in visits to a segment for each that there is, and in all. */
#define EFFORT 400
#define MOST_EFFORT 3000000
#define HASTY_EFFORT 300000

typedef struct {
    SwArena *arena;
    const SwHomes *homes;
    const SwAffinity *list;
    SwLists webs;     /* of segments */
    SwLists touching; /* by segment: its affinities */
    SwLists present;  /* by time: the segments */
    uint32_t *node;   /* by end: its node in the cut, or SW_NONE */
    SwCut cut;
    SwPairs undo; /* segments, and their earlier homes */
    int64_t gain;
    int64_t effort;
} Rehoming;

static uint32_t other_end(const SwAffinity *affinity, uint32_t end) {
    return affinity->ends[affinity->ends[0] == end];
}

/* The weight of the moves that the segment saves by being there. */
static int64_t saving(const Rehoming *work, uint32_t seg, SwReg reg) {
    SwList touching = sw_list(&work->touching, seg);
    int64_t sum = 0;
    for (uint32_t i = 0; reg != SW_NO_REG && i < touching.count; i++) {
        const SwAffinity *affinity = &work->list[touching.at[i]];
        sum += work->homes->of_end[other_end(affinity, seg)] == reg ? affinity->weight : 0;
    }
    return sum;
}

static void change(Rehoming *work, uint32_t seg, SwReg reg) {
    SwReg old = work->homes->of_end[seg];
    work->gain += saving(work, seg, reg) - saving(work, seg, old);
    SW_PUSH(work->arena, work->undo, (SwPair){seg, old});
    sw_move_home(work->homes, seg, reg);
}

static void take_back(Rehoming *work) {
    while (work->undo.count) {
        SwPair last = work->undo.at[--work->undo.count];
        sw_move_home(work->homes, last.key, (SwReg)last.item);
    }
}

/* ---- The cut ---- */

static void add_affinity(Rehoming *work, uint32_t seg, const SwAffinity *affinity, SwReg reg) {
    uint32_t other = other_end(affinity, seg);
    SwReg theirs = work->homes->of_end[other];
    bool is_saved = theirs != SW_NO_REG && theirs == work->homes->of_end[seg];
    int64_t weight = affinity->weight;
    if (work->node[other] == SW_NONE) {
        sw_cut_charge(&work->cut, work->node[seg], weight * (is_saved - (theirs == reg)));
    } else if (is_saved || seg < other) {
        sw_cut_charge(&work->cut, work->node[seg], is_saved ? 0 : -weight);
        sw_cut_connect(&work->cut, work->node[other], work->node[seg], (uint64_t)weight);
    }
}

static void solve_cut(Rehoming *work, SwList web, SwReg reg) {
    uint32_t nodes = 0;
    uint32_t connections = 0;
    for (uint32_t i = 0; i < web.count; i++) {
        work->node[web.at[i]] =
            sw_has_reg(sw_free_homes(work->homes, web.at[i]), reg) ? nodes++ : SW_NONE;
        connections += sw_list(&work->touching, web.at[i]).count;
    }
    sw_cut_start(&work->cut, nodes, connections, false);
    for (uint32_t i = 0; i < web.count; i++) {
        SwList touching = sw_list(&work->touching, web.at[i]);
        for (uint32_t j = 0; work->node[web.at[i]] != SW_NONE && j < touching.count; j++)
            add_affinity(work, web.at[i], &work->list[touching.at[j]], reg);
    }
    sw_cut_solve(&work->cut);
}

/* Two of the chosen segments may clash, and then only the first changes. */
static void expand(Rehoming *work, SwList web, SwReg reg) {
    work->effort -= web.count;
    solve_cut(work, web, reg);
    for (uint32_t i = 0; i < web.count; i++) {
        uint32_t seg = web.at[i];
        if (work->node[seg] != SW_NONE && sw_cut_is_on(&work->cut, work->node[seg]) &&
            sw_has_reg(sw_free_homes(work->homes, seg), reg))
            change(work, seg, reg);
        work->node[seg] = SW_NONE;
    }
}

static bool keep_if_better(Rehoming *work) {
    bool is_better = work->gain > 0;
    if (!is_better)
        take_back(work);
    work->undo.count = 0;
    work->gain = 0;
    return is_better;
}

/* The registers at the two ends of each move that is left, and one that is free there. */
static SwRegSet worth_trying(const Rehoming *work, SwList web) {
    const SwReg *of_end = work->homes->of_end;
    SwRegSet regs = 0;
    for (uint32_t i = 0; i < web.count; i++) {
        SwList touching = sw_list(&work->touching, web.at[i]);
        for (uint32_t j = 0; j < touching.count; j++) {
            SwReg theirs = of_end[other_end(&work->list[touching.at[j]], web.at[i])];
            if (theirs == of_end[web.at[i]] && theirs != SW_NO_REG)
                continue;
            SwRegSet free = sw_free_homes(work->homes, web.at[i]);
            regs |= sw_reg_bit(theirs) | (free & regs ? 0 : sw_reg_bit(sw_first_reg(free)));
        }
    }
    return regs;
}

static bool improve_web(Rehoming *work, SwList web) {
    bool has_improved = false;
    for (SwRegSet regs = worth_trying(work, web); regs && work->effort > 0;) {
        expand(work, web, sw_take_reg(&regs));
        has_improved |= keep_if_better(work);
    }
    return has_improved;
}

/* ---- Exchanges ---- */

static void gather(const Rehoming *work, SwSet *chain, uint32_t seg, const SwReg *pair) {
    const SwReg *of_end = work->homes->of_end;
    SwSpan span = work->homes->affinities.spans[seg];
    SwReg wanted = pair[of_end[seg] == pair[0]];
    for (uint32_t time = span.from; time <= span.until; time++) {
        SwList present = sw_list(&work->present, time);
        for (uint32_t i = 0; sw_has_reg(work->homes->busy[time], wanted) && i < present.count; i++)
            if (of_end[present.at[i]] == wanted)
                sw_set_add(chain, present.at[i]);
    }
}

/* Neighbours that would lose at least `weight` follow, if they can. */
static void gather_neighbours(const Rehoming *work, SwSet *chain, uint32_t seg, const SwReg *pair,
                              int64_t weight, uint32_t anchor) {
    const SwHomes *homes = work->homes;
    SwList touching = sw_list(&work->touching, seg);
    for (uint32_t i = 0; i < touching.count; i++) {
        uint32_t other = other_end(&work->list[touching.at[i]], seg);
        if (other < homes->affinities.segment_count && other != anchor &&
            homes->of_end[other] == homes->of_end[seg] &&
            work->list[touching.at[i]].weight >= weight &&
            sw_has_reg(homes->affinities.spans[other].allowed, pair[homes->of_end[seg] == pair[0]]))
            sw_set_add(chain, other);
    }
}

/* Gives the segment the register of `anchor`, by exchanging the two registers along a Kempe chain.
 */
static bool exchange(Rehoming *work, SwSet *chain, uint32_t seg, uint32_t anchor, int64_t weight) {
    const SwHomes *homes = work->homes;
    const SwReg pair[] = {homes->of_end[seg], homes->of_end[anchor]};
    if (seg >= homes->affinities.segment_count || pair[0] == pair[1] || pair[0] == SW_NO_REG ||
        pair[1] == SW_NO_REG)
        return false;
    chain->count = 0;
    sw_set_add(chain, seg);
    for (uint32_t done = 0; done < chain->count; done++, work->effort--) {
        uint32_t next = chain->members[done];
        if (next == anchor || !sw_has_reg(homes->affinities.spans[next].allowed,
                                          pair[homes->of_end[next] == pair[0]]))
            return false;
        gather(work, chain, next, pair);
        gather_neighbours(work, chain, next, pair, weight, anchor);
    }
    for (uint32_t i = 0; i < chain->count; i++)
        change(work, chain->members[i], pair[homes->of_end[chain->members[i]] == pair[0]]);
    return keep_if_better(work);
}

static bool exchange_all(Rehoming *work, SwSet *chain) {
    bool has_improved = false;
    for (uint32_t i = 0; i < work->homes->affinities.list.count && work->effort > 0; i++) {
        const SwAffinity *affinity = &work->list[i];
        const int64_t weights[] = {0, affinity->weight / 8, affinity->weight};
        for (size_t turn = 0; turn < 2 * SW_COUNT(weights); turn++)
            has_improved |= exchange(work, chain, affinity->ends[turn % 2],
                                     affinity->ends[1 - turn % 2], weights[turn / 2]);
    }
    return has_improved;
}

static void index_segments(Rehoming *work) {
    const SwAffinities *affinities = &work->homes->affinities;
    uint32_t count = affinities->segment_count;
    uint32_t *forest = sw_new_forest(work->arena, count);
    SwPairs touching = {0};
    SwPairs webs = {0};
    SwPairs present = {0};
    for (uint32_t i = 0; i < affinities->list.count; i++) {
        const uint32_t *ends = work->list[i].ends;
        SW_PUSH(work->arena, touching, (SwPair){ends[0], i});
        if (ends[1] >= count)
            continue;
        SW_PUSH(work->arena, touching, (SwPair){ends[1], i});
        forest[sw_find(forest, ends[0])] = sw_find(forest, ends[1]);
    }
    for (uint32_t seg = 0; seg < count; seg++) {
        SwSpan span = affinities->spans[seg];
        if (span.allowed)
            SW_PUSH(work->arena, webs, (SwPair){sw_find(forest, seg), seg});
        for (uint32_t time = span.from; span.allowed && time <= span.until; time++)
            SW_PUSH(work->arena, present, (SwPair){time, seg});
    }
    work->touching = sw_group(work->arena, &touching, count);
    work->webs = sw_group(work->arena, &webs, count);
    work->present = sw_group(work->arena, &present, affinities->time_count);
}

void sw_improve_homes(SwArena *arena, const SwHomes *homes, bool is_hasty) {
    uint32_t count = homes->affinities.segment_count;
    Rehoming work = {arena,
                     homes,
                     homes->affinities.list.at,
                     .node = sw_new_ids(arena, count + SW_REGS),
                     .cut.arena = arena,
                     .effort =
                         SW_MIN((int64_t)count * EFFORT, is_hasty ? HASTY_EFFORT : MOST_EFFORT)};
    SwSet chain = sw_set_new(arena, count);
    index_segments(&work);
    bool has_improved = true;
    for (int pass = 0; pass < PASSES && has_improved; pass++) {
        has_improved = false;
        for (uint32_t web = 0; web < count; web++)
            has_improved |= improve_web(&work, sw_list(&work.webs, web));
        has_improved |= exchange_all(&work, &chain);
    }
}
