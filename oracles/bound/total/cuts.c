/* Two values of one state share no register. So if a path of arcs joins them, whichever way each
 * arc points, then every register of the first is left somewhere along it: a step with an arc drops
 * the register, or a step against an arc finds it written. For each place, that is
 *
 *     x[first] <= sum of (x[from] - x[to] + w) over steps with arcs + sum of w over steps against
 *
 * No step's term is negative, so the rows that a point breaks are found as shortest paths. This is
 * what forces the move in `next = i + 1; use i; loop(next)`. */
#include "core/support/heap.h"
#include "core/support/set.h"
#include "core/support/union_find.h"
#include "oracles/bound/total/model.h"

#define LEAST_VIOLATION 0.05
#define MOST_PATHS 40    /* from one value, at one time */
#define STEP_LENGTH 1e-6 /* so that the shortest of the equally broken rows is found */

typedef struct {
    SwTotalModel *model;
    const double *point;
    SwArena *arena;
    SwLists arcs;     /* by node: those at either end */
    double *distance; /* by node */
    uint32_t *via;    /* by node: the arc that reached it */
    bool *is_closed;  /* by arc */
    SwSet reached;
    SwHeap queue;
} PathSearch;

static double value_at(const PathSearch *search, SwUnknown unknown) {
    return unknown >= SW_ONE ? unknown == SW_ONE : search->point[unknown];
}

static double count_at(const PathSearch *search, uint32_t node, uint32_t place) {
    return value_at(search, search->model->nodes.at[node].counts[place]);
}

static double step_length(const PathSearch *search, const SwArc *arc, uint32_t start,
                          uint32_t place) {
    double length = value_at(search, sw_writes(arc, place));
    if (start == arc->from)
        length += count_at(search, arc->from, place) - count_at(search, arc->to, place);
    return SW_MAX(length, 0) + STEP_LENGTH;
}

static void step_from(PathSearch *search, uint32_t node, uint32_t place, double limit) {
    SwList arcs = sw_list(&search->arcs, node);
    for (uint32_t i = 0; i < arcs.count; i++) {
        const SwArc *arc = &search->model->arcs.at[arcs.at[i]];
        uint32_t next = arc->from + arc->to - node;
        double distance = search->distance[node] + step_length(search, arc, node, place);
        if (search->is_closed[arcs.at[i]] ||
            distance >= (sw_set_has(&search->reached, next) ? search->distance[next] : limit))
            continue;
        sw_set_add(&search->reached, next);
        search->distance[next] = distance;
        search->via[next] = arcs.at[i];
        sw_heap_push(search->arena, &search->queue, distance, next);
    }
}

/* The nearest other node that needs room in the same state, if its row is broken; else SW_NONE. */
static uint32_t find_rival(PathSearch *search, uint32_t first, uint32_t place) {
    const SwNode *nodes = search->model->nodes.at;
    uint32_t state = nodes[first].state;
    double limit = count_at(search, first, place) - LEAST_VIOLATION;
    search->reached.count = search->queue.count = 0;
    sw_set_add(&search->reached, first);
    search->distance[first] = 0;
    step_from(search, first, place, limit);
    while (search->queue.count) {
        SwHeapItem nearest = sw_heap_pop(&search->queue);
        if (nodes[nearest.id].state == state ||
            (nodes[nearest.id].is_early && nodes[nearest.id].state == state + 1))
            return nearest.id;
        if (nearest.key == search->distance[nearest.id])
            step_from(search, nearest.id, place, limit);
    }
    return SW_NONE;
}

static void add_row(const PathSearch *search, uint32_t first, uint32_t rival, uint32_t place) {
    SwTotalModel *model = search->model;
    for (uint32_t node = rival; node != first;) {
        const SwArc *arc = &model->arcs.at[search->via[node]];
        sw_linear_term(&model->linear, sw_writes(arc, place), 1);
        if (node == arc->to) {
            sw_linear_term(&model->linear, model->nodes.at[arc->from].counts[place], 1);
            sw_linear_term(&model->linear, model->nodes.at[arc->to].counts[place], -1);
        }
        node = arc->from + arc->to - node;
    }
    sw_linear_term(&model->linear, model->nodes.at[first].counts[place], -1);
    sw_linear_at_least(&model->linear, 0);
}

/* The relaxed form limits the number of a value's slots as if any slot would do. */
static bool takes_cuts(const SwTotalModel *model, uint32_t place, SwClass cls) {
    return model->places.at[place].cls == cls && (model->places.at[place].regs || model->is_strict);
}

/* The next solution will likely have its move where the path is coldest, so the search for more
 * rows goes on as if it had. Returns the frequency there. */
static uint64_t close_coldest(const PathSearch *search, uint32_t first, uint32_t rival) {
    const SwArc *arcs = search->model->arcs.at;
    uint32_t coldest = search->via[rival];
    for (uint32_t node = rival; node != first;) {
        uint32_t arc = search->via[node];
        coldest = arcs[arc].frequency < arcs[coldest].frequency ? arc : coldest;
        node = arcs[arc].from + arcs[arc].to - node;
    }
    search->is_closed[coldest] = true;
    return arcs[coldest].frequency;
}

/* A path that one place needs a row for gets one in all, or the value would only change places. */
static bool cut_from(PathSearch *search, uint32_t first) {
    SwTotalModel *model = search->model;
    SwClass cls = model->states.at[model->nodes.at[first].state].cls;
    uint32_t rival = SW_NONE;
    for (uint32_t place = 0; rival == SW_NONE && place < model->places.count; place++)
        if (takes_cuts(model, place, cls))
            rival = find_rival(search, first, place);
    if (rival == SW_NONE)
        return false;
    model->linear.scale = (float)sw_edit_price(model->problem, model->problem->weights.move,
                                               close_coldest(search, first, rival));
    for (uint32_t place = 0; place < model->places.count; place++)
        if (takes_cuts(model, place, cls))
            add_row(search, first, rival, place);
    return true;
}

/* Returns the forest of the nodes that arcs connect. */
static uint32_t *index_arcs(PathSearch *search) {
    const SwTotalModel *model = search->model;
    uint32_t *webs = sw_new_forest(search->arena, model->nodes.count);
    SwPairs ends = {0};
    for (uint32_t i = 0; i < model->arcs.count; i++) {
        SwArc arc = model->arcs.at[i];
        if (arc.from == SW_NONE)
            continue;
        SW_PUSH(search->arena, ends, (SwPair){arc.from, i});
        SW_PUSH(search->arena, ends, (SwPair){arc.to, i});
        webs[sw_find(webs, arc.to)] = sw_find(webs, arc.from);
    }
    search->arcs = sw_group(search->arena, &ends, model->nodes.count);
    return webs;
}

static bool has_rival(const SwTotalModel *model, uint32_t *webs, uint32_t node) {
    uint32_t state = model->nodes.at[node].state;
    for (uint32_t other = model->states.at[state].first; other < sw_rivals_end(model, state);
         other++)
        if (other != node && sw_find(webs, other) == sw_find(webs, node))
            return true;
    return false;
}

bool sw_add_cuts(SwTotalModel *model, const double *point) {
    SW_SCRATCH(scratch, model->arena);
    PathSearch search = {model,
                         point,
                         scratch,
                         .distance = SW_NEW(scratch, double, model->nodes.count),
                         .via = SW_NEW(scratch, uint32_t, model->nodes.count),
                         .is_closed = SW_NEW(scratch, bool, model->arcs.count),
                         .reached = sw_set_new(scratch, model->nodes.count)};
    uint32_t *webs = index_arcs(&search);
    uint32_t *paths = SW_NEW(scratch, uint32_t, model->values->list.count);
    uint32_t rows = model->linear.rows.count;
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        uint32_t *found = &paths[model->nodes.at[node].value];
        if (*found || !has_rival(model, webs, node))
            continue;
        while (*found < MOST_PATHS && cut_from(&search, node))
            ++*found;
    }
    return model->linear.rows.count > rows;
}
