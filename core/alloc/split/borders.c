/* Moves the borders between the parts of a split piece. They start at the rarest joints, but many
 * of those may cost more moves than one that they all lead to. So each part's register in turn
 * spreads as far as pays, by one minimum cut. */
#include "core/alloc/split/hints.h"

#include "core/support/min_cut.h"

/* Each takes time in proportion to the whole piece. */
enum { MOST_REGISTERS = 4 };

/* A node is an interval, by its place in the piece. It is on if it changes to `reg`. */
typedef struct {
    const SwHinter *hinter;
    SwList intervals, joints;
    SwRegSet *taken; /* by node */
    double scale;    /* from savings to the cut's units */
    SwReg reg;
    SwCut cut;
} Spreader;

static int64_t units_of(const Spreader *spreader, float saving) {
    return (int64_t)((double)saving * spreader->scale);
}

static bool may_change(const Spreader *spreader, uint32_t interval) {
    return spreader->hinter->intervals.at[interval].hint != spreader->reg &&
           !sw_has_reg(spreader->taken[spreader->hinter->place[interval]], spreader->reg);
}

/* The interval may change, and saves a move if it is in register `other`. */
static void pull(Spreader *spreader, uint32_t interval, SwReg other, int64_t saving) {
    SwReg own = spreader->hinter->intervals.at[interval].hint;
    if (other != SW_NO_REG)
        sw_cut_charge(&spreader->cut, spreader->hinter->place[interval],
                      saving * ((other == own) - (other == spreader->reg)));
}

static void add_joint(Spreader *spreader, SwSegmentLink joint) {
    const SwHinter *hinter = spreader->hinter;
    SwReg from = hinter->intervals.at[joint.from].hint;
    SwReg to = hinter->intervals.at[joint.to].hint;
    int64_t saving =
        units_of(spreader, sw_move_saving(hinter->plan, hinter->plan->ways[joint.edge].frequency));
    if (may_change(spreader, joint.from) && may_change(spreader, joint.to)) {
        uint32_t a = hinter->place[joint.from];
        uint32_t b = hinter->place[joint.to];
        sw_cut_connect(&spreader->cut, a, b, (uint64_t)saving);
        if (from == to)
            sw_cut_connect(&spreader->cut, b, a, (uint64_t)saving);
        else
            sw_cut_charge(&spreader->cut, b, -saving);
    } else if (may_change(spreader, joint.from)) {
        pull(spreader, joint.from, to, saving);
    } else if (may_change(spreader, joint.to)) {
        pull(spreader, joint.to, from, saving);
    }
}

static void spread(Spreader *spreader) {
    const SwHinter *hinter = spreader->hinter;
    SwInterval *all = hinter->intervals.at;
    sw_cut_start(&spreader->cut, spreader->intervals.count, 2 * spreader->joints.count, false);
    for (uint32_t i = 0; i < spreader->joints.count; i++)
        add_joint(spreader, hinter->joints.at[spreader->joints.at[i]]);
    for (uint32_t i = 0; i < spreader->intervals.count; i++) {
        uint32_t id = spreader->intervals.at[i];
        for (uint32_t at = may_change(spreader, id) ? all[id].first_affinity : SW_NONE;
             at != SW_NONE; at = hinter->affinities.at[at].next)
            pull(spreader, id, sw_wanted_reg(hinter, &hinter->affinities.at[at]),
                 units_of(spreader, hinter->affinities.at[at].saving));
    }
    if (!sw_cut_solve(&spreader->cut))
        return;
    for (uint32_t i = 0; i < spreader->intervals.count; i++)
        if (sw_cut_is_on(&spreader->cut, i))
            all[spreader->intervals.at[i]].hint = spreader->reg;
}

void sw_move_borders(SwArena *arena, const SwHinter *hinter, uint32_t piece) {
    const double busiest_move = 1e11; /* in the cut's units */
    Spreader spreader = {.hinter = hinter,
                         .intervals = sw_list(&hinter->intervals_of, piece),
                         .joints = sw_list(&hinter->joints_of, piece),
                         .cut = {.arena = arena}};
    spreader.taken = SW_NEW_RAW(arena, SwRegSet, spreader.intervals.count);
    SwRegSet regs = 0;
    float busiest = 0;
    for (uint32_t i = 0; i < spreader.intervals.count; i++) {
        const SwInterval *interval = &hinter->intervals.at[spreader.intervals.at[i]];
        spreader.taken[i] = sw_regs_along(&hinter->taken, interval);
        regs |= sw_reg_bit(interval->hint);
        busiest = SW_MAX(busiest, hinter->plan->frequencies[interval->block]);
    }
    spreader.scale = busiest_move / sw_move_saving(hinter->plan, busiest);
    regs &= hinter->shunned ? ~hinter->shunned[piece] : regs;
    for (int count = 0; regs && count < MOST_REGISTERS; count++) {
        spreader.reg = sw_take_reg(&regs);
        spread(&spreader);
    }
}
