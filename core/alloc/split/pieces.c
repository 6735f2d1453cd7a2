/* Finds the pieces of each live range, and splits those that get no register. */
#include "core/alloc/split/hints.h"

#include "core/support/rank.h"
#include "core/support/union_find.h"

/* ---- Finding ---- */

static void find_intervals(SwHinter *hinter) {
    const SwPlan *plan = hinter->plan;
    const SwSegment *segments = plan->segments.at;
    SwInterval *intervals = SW_NEW_RAW(plan->arena, SwInterval, plan->segments.count + 1);
    uint32_t *interval_of = SW_NEW_RAW(plan->arena, uint32_t, plan->segments.count);
    uint32_t count = SW_NO_INTERVAL + 1;
    for (uint32_t id = 0; id < plan->segments.count; id++) {
        const SwSegment *segment = &segments[id];
        uint32_t end = segment->resident ? segment->to : segment->from;
        uint8_t exits = segment->resident && segment->end == SW_TO_EXIT ? SW_EXITS : 0;
        if (segment->start == SW_FROM_USE && segments[segment->previous].resident) {
            SwInterval *interval = &intervals[interval_of[id] = interval_of[segment->previous]];
            interval->points.end = end;
            interval->ends |= exits;
            continue;
        }
        bool is_needed = segment->resident | (segment->lead != 0);
        intervals[count] =
            (SwInterval){.points = {segment->from - segment->lead, end},
                         .block = segment->block,
                         .first_affinity = SW_NONE,
                         .ends = exits | (segment->start == SW_FROM_ENTRY ? SW_ENTERS : 0),
                         .cls = segment->cls,
                         .hint = SW_NO_REG};
        interval_of[id] = is_needed ? count : SW_NO_INTERVAL;
        count += is_needed;
    }
    intervals[SW_NO_INTERVAL] = (SwInterval){.first_affinity = SW_NONE, .hint = SW_NO_REG};
    hinter->intervals.at = intervals;
    hinter->intervals.count = count;
    hinter->interval_of = interval_of;
}

/* A constant that was parted from a variable still wants its register. */
static bool is_part_of(const SwPlan *plan, SwVar value, SwVar whole) {
    const SwFunction *fn = plan->fn;
    return value >= fn->var_count &&
           plan->webs.of_var[sw_defs(fn, &fn->insts[plan->remat_def[value]])->var] == whole;
}

static void find_joints(SwHinter *hinter) {
    const SwPlan *plan = hinter->plan;
    SwSegmentLink *joints = SW_NEW_RAW(plan->arena, SwSegmentLink, plan->links.count);
    uint32_t count = 0;
    for (uint32_t id = 0; id < plan->links.count; id++) {
        SwSegmentLink link = plan->links.at[id];
        const SwSegment *from = &plan->segments.at[link.from];
        const SwSegment *to = &plan->segments.at[link.to];
        bool is_joint = from->resident & to->resident;
        joints[count] = (SwSegmentLink){hinter->interval_of[link.from],
                                        hinter->interval_of[link.to], link.edge};
        if (from->value != to->value && is_joint) {
            SW_PUSH(plan->arena, hinter->copies, joints[count]);
            is_joint = is_part_of(plan, from->value, to->value);
        }
        count += is_joint;
    }
    hinter->joints = (SwLinks){joints, count, count};
}

static void join(uint32_t *parent, uint32_t a, uint32_t b) { parent[SW_MAX(a, b)] = SW_MIN(a, b); }

/* In the forest, each interval's parent comes before it. */
void sw_find_pieces(SwHinter *hinter) {
    find_intervals(hinter);
    find_joints(hinter);
    SW_SCRATCH(scratch, hinter->plan->arena);
    SwInterval *intervals = hinter->intervals.at;
    uint32_t *parent = sw_new_forest(scratch, hinter->intervals.count);
    for (uint32_t i = 0; i < hinter->joints.count; i++)
        join(parent, sw_find(parent, hinter->joints.at[i].from),
             sw_find(parent, hinter->joints.at[i].to));
    SwPairs members = {SW_NEW_RAW(scratch, SwPair, hinter->intervals.count), 0, 0};
    uint32_t count = 0;
    for (uint32_t id = SW_NO_INTERVAL + 1; id < hinter->intervals.count; id++) {
        intervals[id].piece = count;
        intervals[id].piece = intervals[parent[id]].piece;
        count += parent[id] == id;
        members.at[members.count++] = (SwPair){intervals[id].piece, id};
    }
    hinter->intervals_of = sw_group(hinter->plan->arena, &members, count);
}

/* ---- Splitting ---- */

static void index_joints(SwHinter *hinter) {
    const SwPlan *plan = hinter->plan;
    SW_SCRATCH(scratch, plan->arena);
    SwPairs pairs = {SW_NEW_RAW(scratch, SwPair, hinter->joints.count), hinter->joints.count, 0};
    for (uint32_t id = 0; id < pairs.count; id++)
        pairs.at[id] = (SwPair){hinter->intervals.at[hinter->joints.at[id].from].piece, id};
    hinter->joints_of = sw_group(plan->arena, &pairs, hinter->intervals_of.key_count);
    hinter->place = SW_NEW_RAW(plan->arena, uint32_t, hinter->intervals.count);
}

/* One piece, as a forest over the places in its list of intervals. An interval stays whole, since
 * assign.c moves a value within one only if it must. */
typedef struct {
    SwHinter *hinter;
    SwArena *arena;
    SwList intervals, joints;
    uint32_t *parent;
    SwRegSet *free; /* by root */
} Splitter;

static void join_if_free(const Splitter *splitter, const SwSegmentLink *joint) {
    uint32_t a = sw_find(splitter->parent, splitter->hinter->place[joint->from]);
    uint32_t b = sw_find(splitter->parent, splitter->hinter->place[joint->to]);
    SwRegSet common = splitter->free[a] & splitter->free[b];
    if (!common)
        return;
    join(splitter->parent, a, b);
    splitter->free[SW_MIN(a, b)] = common;
}

/* As in Kruskal's algorithm. The edges of a tangle count as one, since no single one can be cut. */
static void join_busiest_first(const Splitter *splitter) {
    const SwSegmentLink *joints = splitter->hinter->joints.at;
    SwRanked *ranked = SW_NEW_RAW(splitter->arena, SwRanked, splitter->joints.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < splitter->joints.count; i++) {
        uint32_t id = splitter->joints.at[i];
        const SwWay *way = &splitter->hinter->plan->ways[joints[id].edge];
        if (way->is_tangled)
            join_if_free(splitter, &joints[id]);
        else
            ranked[count++] = (SwRanked){way->frequency, id};
    }
    sw_rank(splitter->arena, ranked, count);
    for (uint32_t i = 0; i < count; i++)
        join_if_free(splitter, &joints[ranked[i].id]);
}

/* Turns the forest into the number of each interval's part, and returns the parts' intervals. */
static SwLists number_parts(const Splitter *splitter) {
    SwList all = splitter->intervals;
    uint32_t *part = splitter->parent;
    SwPairs members = {SW_NEW_RAW(splitter->arena, SwPair, all.count), all.count, 0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        part[i] = part[i] == i ? count++ : part[part[i]];
        members.at[i] = (SwPair){part[i], all.at[i]};
    }
    return sw_group(splitter->arena, &members, count);
}

static SwLists joints_between(const Splitter *splitter, uint32_t part_count) {
    const SwHinter *hinter = splitter->hinter;
    SwPairs ends = {0};
    for (uint32_t i = 0; i < splitter->joints.count; i++) {
        const SwSegmentLink *joint = &hinter->joints.at[splitter->joints.at[i]];
        uint32_t from = splitter->parent[hinter->place[joint->from]];
        uint32_t to = splitter->parent[hinter->place[joint->to]];
        if (from == to)
            continue;
        SW_PUSH(splitter->arena, ends, (SwPair){from, splitter->joints.at[i]});
        SW_PUSH(splitter->arena, ends, (SwPair){to, splitter->joints.at[i]});
    }
    return sw_group(splitter->arena, &ends, part_count);
}

SwParts sw_split_piece(SwArena *arena, SwHinter *hinter, uint32_t piece, SwRegSet regs) {
    if (!hinter->place)
        index_joints(hinter);
    SwList intervals = sw_list(&hinter->intervals_of, piece);
    Splitter splitter = {hinter,
                         arena,
                         intervals,
                         sw_list(&hinter->joints_of, piece),
                         sw_new_forest(arena, intervals.count),
                         SW_NEW_RAW(arena, SwRegSet, intervals.count)};
    for (uint32_t i = 0; i < intervals.count; i++) {
        hinter->place[intervals.at[i]] = i;
        splitter.free[i] =
            regs & ~sw_regs_along(&hinter->taken, &hinter->intervals.at[intervals.at[i]]);
    }
    join_busiest_first(&splitter);
    SwLists parts = number_parts(&splitter);
    return (SwParts){parts, joints_between(&splitter, parts.key_count)};
}
