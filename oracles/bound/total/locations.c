/* A copy is one location of one node. Copies that must be the same location are joined into a
 * range, and Z3 colours the ranges: differently within a state, and so that each arc keeps as many
 * locations as the solution says. */
#include "oracles/bound/total/locations.h"

#include "core/support/map.h"
#include "core/support/set.h"
#include "core/support/union_find.h"
#include "oracles/solver/context.h"

enum { REG_BITS = 6, SLOT_BITS = 10, MAX_CONFLICTS = 20000 };

typedef struct {
    SwArena *arena;
    const SwTotalModel *model;
    const uint32_t *solution;
    uint32_t *first; /* of the copies, by node and place, and one more */
    uint32_t *ranges;
    bool *is_joined; /* by arc and place: its ends have the same ranges */
    SwRegSet usable;
    Z3_context z3;
    Z3_solver solver;
    Z3_ast *colors; /* by range */
    SwMap parted;   /* the pairs of ranges that are known to differ */
    bool has_clash;
} Coloring;

typedef struct {
    uint32_t first, count;
} Copies;

static Copies copies_of(const Coloring *coloring, uint32_t node, uint32_t place) {
    const uint32_t *first = coloring->first + (size_t)node * coloring->model->places.count + place;
    return (Copies){first[0], first[1] - first[0]};
}

static uint32_t kept_on(const Coloring *coloring, const SwArc *arc, uint32_t place) {
    uint32_t count = copies_of(coloring, arc->to, place).count;
    uint32_t writes = sw_value_of(coloring->solution, sw_writes(arc, place));
    return arc->from == SW_NONE ? 0 : count - SW_MIN(count, writes);
}

/* ---- Ranges ---- */

static uint32_t number_copies(Coloring *coloring) {
    const SwTotalModel *model = coloring->model;
    uint32_t *next = coloring->first =
        SW_NEW(coloring->arena, uint32_t, (size_t)model->nodes.count * model->places.count + 1);
    for (uint32_t node = 0; node < model->nodes.count; node++)
        for (uint32_t place = 0; place < model->places.count; place++, next++)
            next[1] = *next + sw_value_of(coloring->solution, model->nodes.at[node].counts[place]);
    return *next;
}

/* The order of a node's copies is free until its first arc has joined them. */
static void join_ranges(Coloring *coloring) {
    const SwTotalModel *model = coloring->model;
    bool *is_ordered = SW_NEW(coloring->arena, bool, model->nodes.count);
    bool *is_joined = coloring->is_joined =
        SW_NEW(coloring->arena, bool, (size_t)model->arcs.count * model->places.count);
    for (uint32_t number = 0; number < model->arcs.count; number++) {
        const SwArc *arc = &model->arcs.at[number];
        for (uint32_t place = 0; place < model->places.count; place++, is_joined++) {
            Copies to = copies_of(coloring, arc->to, place);
            uint32_t kept = kept_on(coloring, arc, place);
            *is_joined = kept && kept == copies_of(coloring, arc->from, place).count &&
                         (to.count == 1 || (!is_ordered[arc->to] && arc->to > arc->from));
            for (uint32_t i = 0; *is_joined && i < kept; i++)
                coloring->ranges[sw_find(coloring->ranges, to.first + i)] =
                    sw_find(coloring->ranges, copies_of(coloring, arc->from, place).first + i);
        }
        is_ordered[arc->to] = true;
    }
}

static SwRegSet usable_in(const Coloring *coloring, SwPlace place) {
    if (place.saved == SW_ZERO)
        return place.regs;
    SwRegSet regs = 0;
    for (uint32_t count = sw_value_of(coloring->solution, place.saved); count; count--)
        regs |= sw_reg_bit(sw_take_reg(&place.regs));
    return regs;
}

/* ---- The question ---- */

static void require(const Coloring *coloring, Z3_ast claim) {
    Z3_solver_assert(coloring->z3, coloring->solver, claim);
}

/* Its location's number among those of the place. */
static Z3_ast color_of(const Coloring *coloring, uint32_t copy, uint32_t place) {
    Z3_context z3 = coloring->z3;
    Z3_ast *color = &coloring->colors[sw_find(coloring->ranges, copy)];
    if (*color)
        return *color;
    SwRegSet regs = usable_in(coloring, coloring->model->places.at[place]);
    Z3_sort sort = Z3_mk_bv_sort(z3, regs ? REG_BITS : SLOT_BITS);
    *color = Z3_mk_fresh_const(z3, "color", sort);
    if (regs)
        require(coloring,
                Z3_mk_bvult(z3, *color, Z3_mk_unsigned_int(z3, sw_reg_count(regs), sort)));
    return *color;
}

static Z3_ast same(const Coloring *coloring, uint32_t one, uint32_t other, uint32_t place) {
    return Z3_mk_eq(coloring->z3, color_of(coloring, one, place), color_of(coloring, other, place));
}

/* With a `condition`, the copies differ only if it holds. */
static void part(Coloring *coloring, Copies one, Copies other, uint32_t place, Z3_ast condition) {
    for (uint32_t i = one.first; i < one.first + one.count; i++) {
        for (uint32_t j = other.first; j < other.first + other.count; j++) {
            uint32_t key[] = {sw_find(coloring->ranges, i), sw_find(coloring->ranges, j)};
            uint32_t *known = sw_map_at(coloring->arena, &coloring->parted, key, sizeof key);
            coloring->has_clash |= !condition && i != j && key[0] == key[1];
            if (key[0] == key[1] || *known != SW_NONE)
                continue;
            *known = 0;
            Z3_ast differ = Z3_mk_not(coloring->z3, same(coloring, i, j, place));
            require(coloring, condition ? Z3_mk_implies(coloring->z3, condition, differ) : differ);
        }
    }
}

static void part_from_state(Coloring *coloring, uint32_t node, uint32_t state, uint32_t place) {
    SwMoment moment = coloring->model->states.at[state];
    Copies copies = copies_of(coloring, node, place);
    for (uint32_t other = moment.first;
         copies.count && other < moment.first + moment.count && other <= node; other++)
        part(coloring, copies, copies_of(coloring, other, place), place, NULL);
}

static void require_kept(const Coloring *coloring, const SwArc *arc, uint32_t place) {
    uint32_t kept = kept_on(coloring, arc, place);
    if (!kept)
        return;
    Copies from = copies_of(coloring, arc->from, place);
    Copies to = copies_of(coloring, arc->to, place);
    Z3_ast *pairs = SW_NEW(coloring->arena, Z3_ast, (size_t)from.count * to.count);
    for (uint32_t i = 0; i < from.count * to.count; i++)
        pairs[i] = same(coloring, from.first + i / to.count, to.first + i % to.count, place);
    require(coloring, Z3_mk_atleast(coloring->z3, from.count * to.count, pairs, kept));
}

static void state_place(Coloring *coloring, uint32_t place) {
    const SwTotalModel *model = coloring->model;
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        part_from_state(coloring, node, model->nodes.at[node].state, place);
        if (model->nodes.at[node].is_early)
            part_from_state(coloring, node, model->nodes.at[node].state - 1, place);
    }
    for (uint32_t i = 0; i < model->arcs.count; i++)
        if (!coloring->is_joined[(size_t)i * model->places.count + place])
            require_kept(coloring, &model->arcs.at[i], place);
}

static bool is_read_for_a_write(const Coloring *coloring, const SwArc *arc) {
    for (uint32_t place = 0; place < coloring->model->places.count; place++)
        if (kept_on(coloring, arc, place) < copies_of(coloring, arc->to, place).count)
            return true;
    return false;
}

/* Edits form no cycle if none overwrites what another reads. */
static void avoid_cycles(Coloring *coloring, SwPassage passage, uint32_t place, Z3_ast condition) {
    const SwArc *first = coloring->model->arcs.at + passage.first;
    for (const SwArc *writer = first; writer < first + passage.count; writer++) {
        Copies written = copies_of(coloring, writer->to, place);
        if (kept_on(coloring, writer, place) == written.count)
            continue;
        for (const SwArc *reader = first; reader < first + passage.count; reader++)
            if (reader->from != writer->from && is_read_for_a_write(coloring, reader))
                part(coloring, written, copies_of(coloring, reader->from, place), place, condition);
    }
}

/* Returns the condition under which the point's edits form no cycle, or NULL if there are none. */
static Z3_ast state_point(Coloring *coloring, SwPassage passage) {
    const SwTotalModel *model = coloring->model;
    uint32_t readers = 0;
    for (uint32_t i = passage.first; !passage.is_inst && i < passage.first + passage.count; i++)
        readers += is_read_for_a_write(coloring, &model->arcs.at[i]);
    if (readers < 2)
        return NULL;
    Z3_ast condition = Z3_mk_fresh_const(coloring->z3, "acyclic", Z3_mk_bool_sort(coloring->z3));
    for (uint32_t place = 0; place < model->places.count; place++)
        if (sw_reg_count(usable_in(coloring, model->places.at[place])) != 1)
            avoid_cycles(coloring, passage, place, condition);
    return condition;
}

/* ---- The answer ---- */

/* Gives up one wish of each conflict. */
static bool solve(const Coloring *coloring, Z3_ast *wishes, uint32_t count) {
    Z3_context z3 = coloring->z3;
    for (;; count--) {
        Z3_lbool answer = Z3_solver_check_assumptions(z3, coloring->solver, count, wishes);
        if (answer != Z3_L_FALSE || !count)
            return answer == Z3_L_TRUE;
        Z3_ast_vector core = Z3_solver_get_unsat_core(z3, coloring->solver);
        if (!Z3_ast_vector_size(z3, core))
            return false;
        Z3_ast dropped = Z3_ast_vector_get(z3, core, 0);
        for (uint32_t i = 0; i < count; i++)
            wishes[i] = wishes[i] == dropped ? wishes[count - 1] : wishes[i];
    }
}

static SwLoc location_of(const Coloring *coloring, Z3_model answer, uint32_t copy, uint32_t place,
                         SwMap *slots) {
    uint32_t key[] = {place, 0};
    Z3_ast color = coloring->colors[sw_find(coloring->ranges, copy)];
    if (color)
        Z3_get_numeral_uint(coloring->z3, sw_z3_value(coloring->z3, answer, color), &key[1]);
    SwRegSet regs = coloring->model->places.at[place].regs;
    for (uint32_t skipped = 0; regs && skipped < key[1]; skipped++)
        sw_take_reg(&regs);
    if (regs)
        return sw_first_reg(regs);
    uint32_t *slot = sw_map_at(coloring->arena, slots, key, sizeof key);
    *slot = SW_MIN(*slot, slots->count - 1);
    return sw_slot(*slot);
}

static void read_answer(const Coloring *coloring, SwArena *arena, SwLocations *locations) {
    const SwTotalModel *model = coloring->model;
    Z3_model answer = Z3_solver_get_model(coloring->z3, coloring->solver);
    Z3_model_inc_ref(coloring->z3, answer);
    SwPairs pairs = {0};
    SwMap slots = {0};
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        for (uint32_t place = 0; place < model->places.count; place++) {
            Copies copies = copies_of(coloring, node, place);
            for (uint32_t i = copies.first; i < copies.first + copies.count; i++) {
                SwPair pair = {node, location_of(coloring, answer, i, place, &slots)};
                SW_PUSH(coloring->arena, pairs, pair);
            }
        }
    }
    Z3_model_dec_ref(coloring->z3, answer);
    *locations = (SwLocations){sw_group(arena, &pairs, model->nodes.count), 0, slots.count};
    for (uint32_t place = 0; place < model->places.count; place++)
        locations->usable |= usable_in(coloring, model->places.at[place]) & model->problem->regs;
}

static bool color(Coloring *coloring) {
    const SwTotalModel *model = coloring->model;
    for (uint32_t place = 0; place < model->places.count && !coloring->has_clash; place++)
        if (sw_reg_count(usable_in(coloring, model->places.at[place])) != 1)
            state_place(coloring, place);
    Z3_ast *wishes = SW_NEW(coloring->arena, Z3_ast, model->passages.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < model->passages.count && !coloring->has_clash; i++)
        count += (wishes[count] = state_point(coloring, model->passages.at[i])) != NULL;
    return !coloring->has_clash && solve(coloring, wishes, count);
}

bool sw_choose_locations(SwArena *arena, const SwTotalModel *model, const uint32_t *solution,
                         SwLocations *locations) {
    SW_SCRATCH(scratch, arena);
    Coloring coloring = {scratch, model, solution, .z3 = sw_z3_context()};
    uint32_t copies = number_copies(&coloring);
    coloring.ranges = sw_new_forest(scratch, copies);
    coloring.colors = SW_NEW(scratch, Z3_ast, copies);
    join_ranges(&coloring);
    coloring.solver = sw_z3_finite_solver(coloring.z3, MAX_CONFLICTS);
    bool is_colored = color(&coloring);
    if (is_colored)
        read_answer(&coloring, arena, locations);
    Z3_solver_dec_ref(coloring.z3, coloring.solver);
    Z3_del_context(coloring.z3);
    return is_colored;
}
