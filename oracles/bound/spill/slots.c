/* Slot assignment. Intervals that an edge joins are coalesced into one slot, the most frequent
 * edges first, unless they interfere. The edge must then store or copy. */
#include "core/support/heap.h"
#include "core/support/set.h"
#include "core/support/union_find.h"
#include "oracles/bound/spill/witness.h"

typedef struct {
    SwArena *arena;
    SwSolution solution;
    const SwValues *values;
    const SwValueSegments *segments;
    uint32_t *on_entry, *on_exit; /* by value: the slots that something will read */
    SwSlotIntervals intervals;
    uint32_t *group, *size, *next; /* by interval: a forest, and a ring through each tree */
} SlotAllocator;

/* The first segment, or with `last` the last, that the value spends in memory alone; or SW_NONE. */
static uint32_t spilled_seg(const SlotAllocator *slots, uint32_t value, bool last) {
    uint32_t found = SW_NONE;
    const SwModel *model = slots->solution.model;
    if (sw_is_constant(model, value) ||
        (sw_has_recipe(model, value) &&
         !sw_value_of(slots->solution.columns, model->slots_out[value])))
        return SW_NONE;
    for (uint32_t seg = sw_first_seg(slots->segments, value);
         seg <= sw_last_seg(slots->segments, value) && (last || found == SW_NONE); seg++)
        if (slots->segments->is_live[seg] && !sw_is_taken(slots->solution, seg))
            found = seg;
    return found;
}

/* The most slots that any one successor needs the value in. */
static uint32_t slots_live_out(const SlotAllocator *slots, uint32_t value) {
    SwList links = sw_list(&slots->values->links_out, value);
    uint32_t most = spilled_seg(slots, value, true) == sw_last_seg(slots->segments, value);
    for (uint32_t i = 0, sum = 0, edge = SW_NONE; i < links.count; i++) {
        SwLink link = slots->values->links.at[links.at[i]];
        sum = (link.edge == edge ? sum : 0) + slots->on_entry[link.to];
        edge = link.edge;
        most = SW_MAX(most, sum);
    }
    return most;
}

/* Returns whether that changed the slots on entry. */
static bool count_slots(const SlotAllocator *slots, uint32_t value) {
    const SwModel *model = slots->solution.model;
    uint32_t old = slots->on_entry[value];
    uint32_t in = sw_value_of(slots->solution.columns, model->slots_in[value]);
    uint32_t out = sw_value_of(slots->solution.columns, model->slots_out[value]);
    slots->on_exit[value] =
        SW_MIN(SW_MIN(out, SW_MOST_COUNTED_SLOTS), slots_live_out(slots, value));
    uint32_t needed = SW_MAX(slots->on_exit[value], spilled_seg(slots, value, false) != SW_NONE);
    slots->on_entry[value] = sw_is_defined(slots->segments, value) ? 0 : SW_MIN(in, needed);
    return slots->on_entry[value] != old;
}

/* The solution may keep slots that nothing reads, where that costs nothing. */
static void count_useful_slots(const SlotAllocator *slots) {
    const SwValues *values = slots->values;
    SwSet pending = sw_set_new(slots->arena, values->list.count);
    for (uint32_t value = 0; value < values->list.count; value++)
        sw_set_add(&pending, value);
    while (pending.count) {
        uint32_t value = pending.members[--pending.count];
        SwList links = sw_list(&values->links_in, value);
        if (!count_slots(slots, value))
            continue;
        for (uint32_t i = 0; i < links.count; i++)
            if (values->links.at[links.at[i]].from != SW_NONE)
                sw_set_add(&pending, values->links.at[links.at[i]].from);
    }
}

/* A result is stored just after its instruction, and a source just before. */
static uint32_t gap_at(const SlotAllocator *slots, uint32_t ref) {
    return slots->segments->refs.items[ref] + 1 + slots->segments->is_def[ref];
}

/* The last gap in which the checker knows the value to be in a register; or SW_NONE. */
static uint32_t last_store_gap(const SlotAllocator *slots, uint32_t value) {
    const SwValueSegments *segments = slots->segments;
    uint32_t gap = SW_NONE;
    bool is_current = !sw_is_defined(segments, value);
    for (uint32_t i = segments->refs.start[value]; i < segments->refs.start[value + 1]; i++) {
        is_current |= segments->is_def[i];
        bool is_there = !segments->is_def[i] || !sw_is_constant(slots->solution.model, value) ||
                        sw_is_taken(slots->solution, i + value + 1) ||
                        (slots->solution.model->may_be_stored[value] &&
                         sw_is_taken(slots->solution, sw_keep_choice(slots->solution.model, i)));
        if (is_current && is_there)
            gap = gap_at(slots, i);
    }
    return gap;
}

/* Stores come as late as they can, which leaves their slots to others for longest. */
static void add_intervals(SlotAllocator *slots, uint32_t value) {
    uint32_t leaves = spilled_seg(slots, value, false);
    SwSlotInterval interval = {.value = value, .until = SW_NONE};
    if (!slots->on_exit[value] && leaves != SW_NONE)
        interval.until = gap_at(slots, sw_ref_after(value, spilled_seg(slots, value, true)));
    for (uint32_t i = 0; i < SW_MAX(slots->on_exit[value], leaves != SW_NONE); i++) {
        if (i >= slots->on_entry[value])
            interval.from = i == 0 && leaves != SW_NONE
                                ? gap_at(slots, sw_ref_after(value, leaves - 1))
                                : last_store_gap(slots, value);
        if (interval.from != SW_NONE)
            SW_PUSH(slots->arena, slots->intervals.list, interval);
    }
    slots->intervals.first[value + 1] = slots->intervals.list.count;
}

/* ---- Sharing slots ---- */

/* Steps `*other`, which starts as SW_NONE, through the intervals that overlap this one. */
static bool next_overlap(const SlotAllocator *slots, uint32_t number, uint32_t *other) {
    const SwSlotInterval *intervals = slots->intervals.list.at;
    const uint32_t *block =
        slots->values->first + slots->values->list.at[intervals[number].value].block;
    *other = *other == SW_NONE ? slots->intervals.first[block[0]] : *other + 1;
    for (; *other < slots->intervals.first[block[1]]; ++*other)
        if (*other != number && intervals[*other].from < intervals[number].until &&
            intervals[number].from < intervals[*other].until)
            return true;
    return false;
}

static bool try_coalesce(const SlotAllocator *slots, uint32_t a, uint32_t b) {
    a = sw_find(slots->group, a);
    b = sw_find(slots->group, b);
    if (a == b)
        return true;
    uint32_t small = slots->size[a] < slots->size[b] ? a : b;
    uint32_t large = a + b - small;
    for (uint32_t i = 0, interval = small; i < slots->size[small];
         i++, interval = slots->next[interval])
        for (uint32_t other = SW_NONE; next_overlap(slots, interval, &other);)
            if (sw_find(slots->group, other) == large)
                return false;
    uint32_t after = slots->next[small];
    slots->next[small] = slots->next[large];
    slots->next[large] = after;
    slots->group[small] = large;
    slots->size[large] += slots->size[small];
    return true;
}

/* Two intervals that start at a block's entry overlap, so no source is coalesced with both. */
static void coalesce_link(const SlotAllocator *slots, SwLink link) {
    const uint32_t *first = slots->intervals.first;
    if (!slots->intervals.list.at)
        return;
    for (uint32_t to = first[link.to]; to < first[link.to] + slots->on_entry[link.to]; to++)
        for (uint32_t from = first[link.from]; from < first[link.from + 1]; from++)
            if (slots->intervals.list.at[from].until == SW_NONE && try_coalesce(slots, from, to))
                break;
}

/* A tied pair that is folded must have one slot, so it comes before any edge. */
static void coalesce_folded(const SlotAllocator *slots) {
    const SwModel *model = slots->solution.model;
    const uint32_t *first = slots->intervals.first;
    for (uint32_t i = 0; slots->intervals.list.at && i < model->folds.count; i++) {
        SwFold fold = model->folds.at[i];
        if (fold.source != SW_NONE && fold.result != SW_NONE &&
            !sw_is_taken(slots->solution, fold.choice) &&
            first[fold.source] < first[fold.source + 1] &&
            first[fold.result] < first[fold.result + 1])
            try_coalesce(slots, first[fold.source], first[fold.result]);
    }
}

static void coalesce_intervals(const SlotAllocator *slots) {
    const SwValues *values = slots->values;
    const uint64_t *frequencies = slots->solution.model->problem->frequencies.edges;
    SwHeap links = {0};
    for (uint32_t i = 0; i < values->links.count; i++)
        if (values->links.at[i].from != SW_NONE && slots->on_entry[values->links.at[i].to])
            sw_heap_push(slots->arena, &links, -(double)frequencies[values->links.at[i].edge], i);
    while (links.count)
        coalesce_link(slots, values->links.at[sw_heap_pop(&links).id]);
}

static void note_slots(const SlotAllocator *slots, uint32_t block, uint32_t from, uint32_t until,
                       SwSet *busy) {
    const uint32_t *first = slots->intervals.first;
    const uint32_t *values = slots->values->first;
    for (uint32_t i = first[values[block]]; i < first[values[block + 1]]; i++) {
        SwSlotInterval other = slots->intervals.list.at[i];
        if (sw_is_slot(other.slot) && other.from <= until && from <= other.until)
            sw_set_add(busy, other.slot - sw_slot(0));
    }
}

/* Adds the slots of the intervals that even meet this one, in a gap or on an edge. To load one
 * value from a slot and store another in it there could take a spare register. */
static void note_neighbours(const SlotAllocator *slots, SwSlotInterval interval, SwSet *busy) {
    const SwValues *values = slots->values;
    uint32_t number = values->list.at[interval.value].block;
    const SwBlock *block = &values->fn->blocks[number];
    SwList edges = sw_list(&values->in_edges, number);
    note_slots(slots, number, interval.from, interval.until, busy);
    for (uint32_t i = 0; !interval.from && i < edges.count; i++)
        note_slots(slots, values->edge_from[edges.at[i]], SW_NONE, SW_NONE, busy);
    for (uint32_t i = 0; interval.until == SW_NONE && i < block->edge_count; i++)
        note_slots(slots, sw_edges(values->fn, block)[i].to, 0, 0, busy);
}

/* Gives the group the lowest slot that none of its neighbours has. */
static void choose_slot(SlotAllocator *slots, uint32_t root, SwSet *busy) {
    SwSlotInterval *intervals = slots->intervals.list.at;
    busy->count = 0;
    for (uint32_t i = 0, interval = root; i < slots->size[root];
         i++, interval = slots->next[interval])
        note_neighbours(slots, intervals[interval], busy);
    uint32_t number = 0;
    while (sw_set_has(busy, number))
        number++;
    slots->intervals.slot_count = SW_MAX(slots->intervals.slot_count, number + 1);
    for (uint32_t i = 0, interval = root; i < slots->size[root];
         i++, interval = slots->next[interval])
        intervals[interval].slot = sw_slot(number);
}

SwSlotIntervals sw_slot_intervals(SwArena *arena, SwSolution solution) {
    uint32_t count = solution.model->values->list.count;
    SlotAllocator slots = {.arena = arena,
                           .solution = solution,
                           .values = solution.model->values,
                           .segments = solution.model->segments,
                           .on_entry = SW_NEW(arena, uint32_t, count),
                           .on_exit = SW_NEW(arena, uint32_t, count),
                           .intervals.first = SW_NEW(arena, uint32_t, count + 1)};
    count_useful_slots(&slots);
    for (uint32_t value = 0; value < count; value++)
        add_intervals(&slots, value);
    count = slots.intervals.list.count;
    slots.group = sw_new_forest(arena, count);
    slots.next = sw_new_forest(arena, count);
    slots.size = SW_NEW(arena, uint32_t, count);
    for (uint32_t interval = 0; interval < count; interval++)
        slots.size[interval] = 1;
    coalesce_folded(&slots);
    coalesce_intervals(&slots);
    SwSet busy = sw_set_new(arena, count + 1);
    for (uint32_t interval = 0; interval < count; interval++)
        if (slots.group[interval] == interval)
            choose_slot(&slots, interval, &busy);
    return slots.intervals;
}

static bool is_copied(const SwSlotIntervals *intervals, SwLink link) {
    const SwSlotInterval *list = intervals->list.at;
    uint32_t to = intervals->first[link.to];
    bool has_slot = false;
    if (!list || to == intervals->first[link.to + 1] || list[to].from)
        return false;
    for (uint32_t i = intervals->first[link.from]; i < intervals->first[link.from + 1]; i++) {
        if (list[i].until == SW_NONE && list[i].slot == list[to].slot)
            return false;
        has_slot |= list[i].until == SW_NONE;
    }
    return has_slot;
}

bool sw_charge_slot_copies(SwModel *model, const uint32_t *solution) {
    SW_SCRATCH(scratch, model->arena);
    const SwProblem *problem = model->problem;
    SwSlotIntervals intervals =
        sw_slot_intervals(scratch, (SwSolution){model, .columns = solution});
    bool has_copies = false;
    for (uint32_t i = 0; i < model->values->links.count; i++) {
        SwLink link = model->values->links.at[i];
        if (link.from == SW_NONE || !is_copied(&intervals, link))
            continue;
        has_copies = true;
        sw_linear_charge(
            &model->linear, model->slots_in[link.to],
            sw_edit_price(problem, problem->weights.store, problem->frequencies.edges[link.edge]));
    }
    return has_copies && !model->linear.overflowed;
}
