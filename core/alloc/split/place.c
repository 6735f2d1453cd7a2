/* With the other values held still, the best loads and stores for one value are two minimum cuts.
 * In both the nodes are those of its claims that have a choice. A load is paid where a claim that
 * is not resident meets a use or a resident one; a store where a chain that is saved meets a
 * definition or an unsaved one. */
#include "core/alloc/split/contest.h"

/* In place of a node, for a claim that has no choice. */
#define OFF SW_NONE
#define ON (SW_NONE - 1)

/* `frequency` is paid if `from` is off and `to` is on. */
static inline void connect(SwCut *cut, uint32_t from, uint32_t to, uint64_t frequency) {
    if (from == ON || to == OFF || (from == OFF && to == ON))
        return;
    if (from == OFF)
        sw_cut_charge(cut, to, (int64_t)frequency);
    else if (to == ON)
        sw_cut_charge(cut, from, -(int64_t)frequency);
    else
        sw_cut_connect(cut, from, to, frequency);
}

static inline bool is_on(const SwCut *cut, uint32_t node) {
    return node == ON || (node != OFF && sw_cut_is_on(cut, node));
}

/* A claim that has nothing in its way is always resident if it reaches a use or starts at a
 * reference. assign.c relies on that: it could not store a result and load it again in one parallel
 * move. */
void sw_place_loads(SwContest *contest, const SwRival *rival, bool eager) {
    SwClaim *claims = contest->claims.at;
    SwCut *cut = &contest->cut;
    uint32_t count = 0;
    bool matters = eager; /* to other values */
    for (SwClaim *claim = claims + rival->first_claim; claim < claims + rival->end_claim; claim++) {
        if (claim->low == claim->high) {
            claim->node = claim->end == SW_TO_USE || claim->start != SW_FROM_ENTRY ? ON : count++;
        } else {
            claim->node = sw_claim_fits(contest, claim) ? count++ : OFF;
            matters |= claim->node != OFF;
        }
    }
    if (!matters)
        return;
    sw_cut_start(cut, count, rival->end_passage - rival->first_passage, eager);
    for (SwClaim *claim = claims + rival->first_claim; claim < claims + rival->end_claim; claim++)
        if (claim->end == SW_TO_USE)
            connect(cut, claim->node, ON, claim->frequency);
    for (uint32_t i = rival->first_passage; count && i < rival->end_passage; i++) {
        const SwPassage *passage = &contest->passages.at[i];
        if (passage->from != SW_NONE)
            connect(cut, claims[passage->from].node,
                    passage->to == SW_NONE ? ON : claims[passage->to].node, passage->frequency);
    }
    sw_cut_solve(cut);
    for (SwClaim *claim = claims + rival->first_claim; claim < claims + rival->end_claim; claim++)
        if (claim->resident != is_on(cut, claim->node))
            sw_set_resident(contest, claim, !claim->resident);
}

static double count_cost(const SwContest *contest, const SwRival *rival) {
    const SwClaim *claims = contest->claims.at;
    uint64_t loads = 0;
    uint64_t stores = 0;
    for (const SwClaim *claim = claims + rival->first_claim; claim < claims + rival->end_claim;
         claim++) {
        loads += claim->end == SW_TO_USE && !claim->resident ? claim->frequency : 0;
        stores += claim->start == SW_FROM_DEF && claim->saved ? claim->frequency : 0;
    }
    for (uint32_t i = rival->first_passage; i < rival->end_passage; i++) {
        const SwPassage *passage = &contest->passages.at[i];
        const SwClaim *from = passage->from == SW_NONE ? NULL : &claims[passage->from];
        const SwClaim *to = passage->to == SW_NONE ? NULL : &claims[passage->to];
        if (from && !from->resident && (!to || to->resident))
            loads += passage->frequency;
        if (to && to->saved && (!from || !claims[from->head].saved))
            stores += passage->frequency;
    }
    return (double)loads * rival->load_price + (double)stores * rival->store_price;
}

/* Saves further chains where that moves the stores to cheaper places. Among equals, storing early
 * needs fewer instructions and no blocks on edges. */
static void move_stores(SwContest *contest, const SwRival *rival) {
    SwClaim *claims = contest->claims.at;
    SwCut *cut = &contest->cut;
    uint32_t count = 0;
    for (SwClaim *claim = claims + rival->first_claim; claim < claims + rival->end_claim; claim++)
        claim->node = claim->start == SW_FROM_USE ? claims[claim->head].node
                      : claim->saved              ? ON
                                                  : count++;
    sw_cut_start(cut, count, rival->end_passage - rival->first_passage, true);
    for (SwClaim *claim = claims + rival->first_claim; claim < claims + rival->end_claim; claim++)
        if (claim->start == SW_FROM_DEF)
            connect(cut, OFF, claim->node, SW_MAX(claim->frequency, 1));
    for (uint32_t i = rival->first_passage; i < rival->end_passage; i++) {
        const SwPassage *passage = &contest->passages.at[i];
        if (passage->to != SW_NONE)
            connect(cut, passage->from == SW_NONE ? OFF : claims[passage->from].node,
                    claims[passage->to].node, passage->frequency);
    }
    sw_cut_solve(cut);
    for (SwClaim *claim = claims + rival->first_claim; claim < claims + rival->end_claim; claim++)
        claim->saved = claim->start != SW_FROM_USE && is_on(cut, claim->node);
}

void sw_place_stores(SwContest *contest, SwRival *rival) {
    SwClaim *claims = contest->claims.at;
    bool spilled = false;
    for (SwClaim *claim = claims + rival->first_claim; claim < claims + rival->end_claim; claim++) {
        claim->saved = false;
        claims[claim->head].saved |= !claim->resident;
        spilled |= !claim->resident;
    }
    if (spilled && rival->store_price && rival->first_passage < rival->end_passage)
        move_stores(contest, rival);
    rival->cost = spilled ? count_cost(contest, rival) : 0;
}
