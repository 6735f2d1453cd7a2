/* Decides when each value is in which slots. Stays that an edge joins share a slot, the busiest
 * edges first, unless that would put two values in it at once. The edge must then store or copy. */
#include "core/support/heap.h"
#include "core/support/set.h"
#include "core/support/union_find.h"
#include "oracles/bound/witness.h"

typedef struct {
    SwArena *arena;
    SwPlan plan;
    const SwValues *values;
    const SwSpans *spans;
    uint32_t *on_entry, *on_exit; /* by value: the slots that something will read */
    SwStays stays;
    uint32_t *group, *size, *next; /* by stay: a forest, and a ring through each tree */
} Planner;

/* The first span, or with `last` the last, that the value spends in memory alone; or SW_NONE. */
static uint32_t absence(const Planner *planner, uint32_t value, bool last) {
    uint32_t found = SW_NONE;
    if (sw_is_constant(planner->plan.model, value))
        return SW_NONE;
    for (uint32_t span = sw_first_span(planner->spans, value);
         span <= sw_last_span(planner->spans, value) && (last || found == SW_NONE); span++)
        if (planner->spans->is_live[span] && !sw_is_taken(planner->plan, span))
            found = span;
    return found;
}

/* The most slots that any one edge wants of the value. */
static uint32_t wanted_beyond(const Planner *planner, uint32_t value) {
    SwList links = sw_list(&planner->values->links_out, value);
    uint32_t most = absence(planner, value, true) == sw_last_span(planner->spans, value);
    for (uint32_t i = 0, sum = 0, edge = SW_NONE; i < links.count; i++) {
        SwLink link = planner->values->links.at[links.at[i]];
        sum = (link.edge == edge ? sum : 0) + planner->on_entry[link.to];
        edge = link.edge;
        most = SW_MAX(most, sum);
    }
    return most;
}

/* Returns whether that changed the slots on entry. */
static bool count_slots(const Planner *planner, uint32_t value) {
    const SwModel *model = planner->plan.model;
    uint32_t old = planner->on_entry[value];
    uint32_t in = sw_value_of(planner->plan.solution, model->slots_in[value]);
    uint32_t out = sw_value_of(planner->plan.solution, model->slots_out[value]);
    planner->on_exit[value] =
        SW_MIN(SW_MIN(out, SW_MOST_COUNTED_SLOTS), wanted_beyond(planner, value));
    uint32_t wanted = SW_MAX(planner->on_exit[value], absence(planner, value, false) != SW_NONE);
    planner->on_entry[value] = sw_is_made(planner->spans, value) ? 0 : SW_MIN(in, wanted);
    return planner->on_entry[value] != old;
}

/* The solution may keep slots that nothing reads, where that costs nothing. */
static void count_useful_slots(const Planner *planner) {
    const SwValues *values = planner->values;
    SwSet pending = sw_set_new(planner->arena, values->list.count);
    for (uint32_t value = 0; value < values->list.count; value++)
        sw_set_add(&pending, value);
    while (pending.count) {
        uint32_t value = pending.members[--pending.count];
        SwList links = sw_list(&values->links_in, value);
        if (!count_slots(planner, value))
            continue;
        for (uint32_t i = 0; i < links.count; i++)
            if (values->links.at[links.at[i]].from != SW_NONE)
                sw_set_add(&pending, values->links.at[links.at[i]].from);
    }
}

/* A result is stored just after its instruction, and a source just before. */
static uint32_t gap_at(const Planner *planner, uint32_t mention) {
    return planner->spans->mentions.items[mention] + 1 + planner->spans->makes[mention];
}

/* The last gap in which the value is sure to be in a register, and known to be; or SW_NONE. */
static uint32_t last_chance(const Planner *planner, uint32_t value) {
    const SwSpans *spans = planner->spans;
    uint32_t gap = SW_NONE;
    bool is_current = !sw_is_made(spans, value);
    for (uint32_t i = spans->mentions.start[value]; i < spans->mentions.start[value + 1]; i++) {
        is_current |= spans->makes[i];
        bool is_there = !spans->makes[i] || !sw_is_constant(planner->plan.model, value) ||
                        sw_is_taken(planner->plan, i + value + 1) ||
                        (planner->plan.model->may_be_stored[value] &&
                         sw_is_taken(planner->plan, sw_keep_choice(planner->plan.model, i)));
        if (is_current && is_there)
            gap = gap_at(planner, i);
    }
    return gap;
}

/* Stores come as late as they can, which leaves their slots to others for longest. */
static void add_stays(Planner *planner, uint32_t value) {
    uint32_t leaves = absence(planner, value, false);
    SwStay stay = {.value = value, .until = SW_NONE};
    if (!planner->on_exit[value] && leaves != SW_NONE)
        stay.until = gap_at(planner, sw_mention_after(value, absence(planner, value, true)));
    for (uint32_t i = 0; i < SW_MAX(planner->on_exit[value], leaves != SW_NONE); i++) {
        if (i >= planner->on_entry[value])
            stay.from = i == 0 && leaves != SW_NONE
                            ? gap_at(planner, sw_mention_after(value, leaves - 1))
                            : last_chance(planner, value);
        if (stay.from != SW_NONE)
            SW_PUSH(planner->arena, planner->stays.list, stay);
    }
    planner->stays.first[value + 1] = planner->stays.list.count;
}

/* ---- Sharing slots ---- */

/* Steps `*other`, which starts as SW_NONE, through the stays that overlap this one. */
static bool next_overlap(const Planner *planner, uint32_t number, uint32_t *other) {
    const SwStay *stays = planner->stays.list.at;
    const uint32_t *block =
        planner->values->first + planner->values->list.at[stays[number].value].block;
    *other = *other == SW_NONE ? planner->stays.first[block[0]] : *other + 1;
    for (; *other < planner->stays.first[block[1]]; ++*other)
        if (*other != number && stays[*other].from < stays[number].until &&
            stays[number].from < stays[*other].until)
            return true;
    return false;
}

static bool try_to_join(const Planner *planner, uint32_t a, uint32_t b) {
    a = sw_find(planner->group, a);
    b = sw_find(planner->group, b);
    if (a == b)
        return true;
    uint32_t small = planner->size[a] < planner->size[b] ? a : b;
    uint32_t large = a + b - small;
    for (uint32_t i = 0, stay = small; i < planner->size[small]; i++, stay = planner->next[stay])
        for (uint32_t other = SW_NONE; next_overlap(planner, stay, &other);)
            if (sw_find(planner->group, other) == large)
                return false;
    uint32_t after = planner->next[small];
    planner->next[small] = planner->next[large];
    planner->next[large] = after;
    planner->group[small] = large;
    planner->size[large] += planner->size[small];
    return true;
}

/* Two stays of one block that begin at its top overlap, so no source is given to two of them. */
static void join_link(const Planner *planner, SwLink link) {
    const uint32_t *first = planner->stays.first;
    if (!planner->stays.list.at)
        return;
    for (uint32_t to = first[link.to]; to < first[link.to] + planner->on_entry[link.to]; to++)
        for (uint32_t from = first[link.from]; from < first[link.from + 1]; from++)
            if (planner->stays.list.at[from].until == SW_NONE && try_to_join(planner, from, to))
                break;
}

static void join_stays(const Planner *planner) {
    const SwValues *values = planner->values;
    const uint64_t *frequencies = planner->plan.model->problem->frequencies.edges;
    SwHeap links = {0};
    for (uint32_t i = 0; i < values->links.count; i++)
        if (values->links.at[i].from != SW_NONE && planner->on_entry[values->links.at[i].to])
            sw_heap_push(planner->arena, &links, -(double)frequencies[values->links.at[i].edge], i);
    while (links.count)
        join_link(planner, values->links.at[sw_heap_pop(&links).id]);
}

static void note_slots(const Planner *planner, uint32_t block, uint32_t from, uint32_t until,
                       SwSet *busy) {
    const uint32_t *first = planner->stays.first;
    const uint32_t *values = planner->values->first;
    for (uint32_t i = first[values[block]]; i < first[values[block + 1]]; i++) {
        SwStay other = planner->stays.list.at[i];
        if (sw_is_slot(other.slot) && other.from <= until && from <= other.until)
            sw_set_add(busy, other.slot - sw_slot(0));
    }
}

/* The stays that so much as meet this one in a gap or on an edge. To load one value from a slot and
 * store another in it there could take a spare register. */
static void note_neighbours(const Planner *planner, SwStay stay, SwSet *busy) {
    const SwValues *values = planner->values;
    uint32_t number = values->list.at[stay.value].block;
    const SwBlock *block = &values->fn->blocks[number];
    SwList edges = sw_list(&values->in_edges, number);
    note_slots(planner, number, stay.from, stay.until, busy);
    for (uint32_t i = 0; !stay.from && i < edges.count; i++)
        note_slots(planner, values->edge_from[edges.at[i]], SW_NONE, SW_NONE, busy);
    for (uint32_t i = 0; stay.until == SW_NONE && i < block->edge_count; i++)
        note_slots(planner, sw_edges(values->fn, block)[i].to, 0, 0, busy);
}

/* Gives the group the lowest slot that none of its neighbours has. */
static void choose_slot(Planner *planner, uint32_t root, SwSet *busy) {
    SwStay *stays = planner->stays.list.at;
    busy->count = 0;
    for (uint32_t i = 0, stay = root; i < planner->size[root]; i++, stay = planner->next[stay])
        note_neighbours(planner, stays[stay], busy);
    uint32_t number = 0;
    while (sw_set_has(busy, number))
        number++;
    planner->stays.slot_count = SW_MAX(planner->stays.slot_count, number + 1);
    for (uint32_t i = 0, stay = root; i < planner->size[root]; i++, stay = planner->next[stay])
        stays[stay].slot = sw_slot(number);
}

SwStays sw_plan_stays(SwArena *arena, SwPlan plan) {
    uint32_t count = plan.model->values->list.count;
    Planner planner = {.arena = arena,
                       .plan = plan,
                       .values = plan.model->values,
                       .spans = plan.model->spans,
                       .on_entry = SW_NEW(arena, uint32_t, count),
                       .on_exit = SW_NEW(arena, uint32_t, count),
                       .stays.first = SW_NEW(arena, uint32_t, count + 1)};
    count_useful_slots(&planner);
    for (uint32_t value = 0; value < count; value++)
        add_stays(&planner, value);
    count = planner.stays.list.count;
    planner.group = sw_new_forest(arena, count);
    planner.next = sw_new_forest(arena, count);
    planner.size = SW_NEW(arena, uint32_t, count);
    for (uint32_t stay = 0; stay < count; stay++)
        planner.size[stay] = 1;
    join_stays(&planner);
    SwSet busy = sw_set_new(arena, count + 1);
    for (uint32_t stay = 0; stay < count; stay++)
        if (planner.group[stay] == stay)
            choose_slot(&planner, stay, &busy);
    return planner.stays;
}
