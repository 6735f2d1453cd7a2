/* With the other values held still, the best loads and stores for one value are two minimum cuts.
 * In both the nodes are its claims. A load is paid where a claim that is not resident meets a use
 * or a resident one; a store where a chain that is saved meets a definition or an unsaved one. */
#include "core/alloc/split/contest.h"

static void charge_passages(SwContest *contest, const SwRival *rival, bool for_stores) {
    for (uint32_t i = rival->first_passage; i < rival->end_passage; i++) {
        SwPassage passage = contest->passages.at[i];
        if (for_stores && passage.from != SW_NONE)
            passage.from = contest->claims.at[passage.from].head;
        uint32_t from = passage.from - rival->first_claim;
        uint32_t to = passage.to - rival->first_claim;
        if (passage.from != SW_NONE && passage.to != SW_NONE)
            sw_cut_connect(&contest->cut, from, to, passage.frequency);
        else if (for_stores && passage.to != SW_NONE)
            sw_cut_charge(&contest->cut, to, (int64_t)passage.frequency);
        else if (!for_stores && passage.from != SW_NONE)
            sw_cut_charge(&contest->cut, from, -(int64_t)passage.frequency);
    }
}

/* A claim that reaches a use with nothing in its way is always resident. assign.c relies on that:
 * it could not store a result and load it again in one parallel move. */
void sw_place_loads(SwContest *contest, SwRival *rival, bool eager) {
    SwClaim *claims = contest->claims.at + rival->first_claim;
    uint32_t count = rival->end_claim - rival->first_claim;
    SwCut *cut = &contest->cut;
    sw_cut_start(cut, count, eager);
    for (uint32_t i = 0; i < count; i++) {
        if (!sw_claim_fits(contest, &claims[i]))
            sw_cut_charge(cut, i, SW_CUT_NEVER);
        else if (claims[i].end == SW_TO_USE)
            sw_cut_charge(cut, i,
                          claims[i].low == claims[i].high ? -SW_CUT_NEVER
                                                          : -(int64_t)claims[i].frequency);
    }
    charge_passages(contest, rival, false);
    sw_cut_solve(cut);
    for (uint32_t i = 0; i < count; i++)
        sw_set_resident(contest, &claims[i], sw_cut_is_on(cut, i));
}

static double count_cost(const SwContest *contest, const SwRival *rival) {
    const SwClaim *claims = contest->claims.at;
    double loads = 0;
    double stores = 0;
    for (const SwClaim *claim = claims + rival->first_claim; claim < claims + rival->end_claim;
         claim++) {
        loads += claim->end == SW_TO_USE && !claim->resident ? (double)claim->frequency : 0;
        stores += claim->start == SW_FROM_DEF && claim->saved ? (double)claim->frequency : 0;
    }
    for (uint32_t i = rival->first_passage; i < rival->end_passage; i++) {
        const SwPassage *passage = &contest->passages.at[i];
        const SwClaim *from = passage->from == SW_NONE ? NULL : &claims[passage->from];
        const SwClaim *to = passage->to == SW_NONE ? NULL : &claims[passage->to];
        if (from && !from->resident && (!to || to->resident))
            loads += (double)passage->frequency;
        if (to && to->saved && (!from || !claims[from->head].saved))
            stores += (double)passage->frequency;
    }
    return loads * rival->load_price + stores * rival->store_price;
}

void sw_place_stores(SwContest *contest, SwRival *rival) {
    SwClaim *claims = contest->claims.at + rival->first_claim;
    uint32_t count = rival->end_claim - rival->first_claim;
    bool spilled = false;
    for (uint32_t i = 0; i < count; i++) {
        claims[i].saved = false;
        contest->claims.at[claims[i].head].saved |= !claims[i].resident;
        spilled |= !claims[i].resident;
    }
    if (spilled && rival->store_price && rival->first_passage < rival->end_passage) {
        /* Among equals, storing early needs fewer instructions and no blocks on edges. */
        SwCut *cut = &contest->cut;
        sw_cut_start(cut, count, true);
        for (uint32_t i = 0; i < count; i++) {
            if (claims[i].saved)
                sw_cut_charge(cut, i, -SW_CUT_NEVER);
            else if (claims[i].start == SW_FROM_DEF)
                sw_cut_charge(cut, i, (int64_t)SW_MAX(claims[i].frequency, 1));
        }
        charge_passages(contest, rival, true);
        sw_cut_solve(cut);
        for (uint32_t i = 0; i < count; i++)
            claims[i].saved = claims[i].start != SW_FROM_USE && sw_cut_is_on(cut, i);
    }
    rival->cost = spilled ? count_cost(contest, rival) : 0;
}
