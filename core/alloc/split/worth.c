/* Staying in a register saves a load only if the value does so all the way from one reference to
 * the next, which may be blocks apart. So each claim gets a share of the saving, in proportion to
 * its part of the expected length of that way. Claims of different values can then be compared
 * within a block. */
#include "core/alloc/split/contest.h"

enum { HORIZON = 200, SWEEPS = 10 };

/* What lies beyond one end of a claim: the chance of getting to a reference, and the length that
 * that adds, both averaged over the runs of its block. */
typedef struct {
    float chance, length;
} Outlook;

/* One way of looking, forwards or backwards. The arrays are by claim. */
typedef struct {
    SwLists ways; /* the passages at that end */
    Outlook *outlooks;
    bool forwards;
} View;

typedef struct {
    SwContest *contest;
    View ahead, behind;
    float
        *toll; /* a claim's length, as those beyond see it; negative if it can never be resident */
} Appraiser;

static const Outlook at_reference = {1, 0};

/* A long way is less likely to be taken in a register, and then neither saves nor costs. */
static Outlook through(Outlook beyond, float toll) {
    if (toll < 0)
        return (Outlook){0, 0};
    float length = beyond.length + toll;
    float reach = beyond.chance * HORIZON;
    float kept = length > reach ? reach / length : 1;
    return (Outlook){beyond.chance * kept, length * kept};
}

static void look(const Appraiser *appraiser, const View *view, uint32_t claim) {
    const SwContest *contest = appraiser->contest;
    SwList ways = sw_list(&view->ways, claim);
    if (!ways.count || !contest->claims.at[claim].frequency)
        return;
    Outlook sum = {0};
    for (uint32_t i = 0; i < ways.count; i++) {
        const SwPassage *passage = &contest->passages.at[ways.at[i]];
        uint32_t next = view->forwards ? passage->to : passage->from;
        Outlook outlook =
            next == SW_NONE ? at_reference : through(view->outlooks[next], appraiser->toll[next]);
        sum.chance += (float)passage->frequency * outlook.chance;
        sum.length += (float)passage->frequency * outlook.length;
    }
    float runs = (float)contest->claims.at[claim].frequency;
    view->outlooks[claim] = (Outlook){sum.chance / runs, sum.length / runs};
}

static View new_view(const SwContest *contest, bool forwards) {
    uint32_t count = contest->passages.count;
    SwPairs ends = {SW_NEW(contest->arena, SwPair, count), 0, count};
    for (uint32_t n = 0; n < contest->rivals.count; n++) {
        const SwRival *rival = &contest->rivals.at[n];
        for (uint32_t i = rival->first_passage; i < rival->end_passage; i++) {
            uint32_t claim = forwards ? contest->passages.at[i].from : contest->passages.at[i].to;
            if (claim != SW_NONE)
                ends.at[ends.count++] = (SwPair){claim, i};
        }
    }
    View view = {sw_group(contest->arena, &ends, contest->claims.count),
                 SW_NEW(contest->arena, Outlook, contest->claims.count), forwards};
    for (uint32_t i = 0; i < contest->claims.count; i++)
        view.outlooks[i] = at_reference;
    return view;
}

static void measure_claims(const Appraiser *appraiser, int round) {
    SwContest *contest = appraiser->contest;
    double *price_before = SW_NEW(contest->arena, double, contest->row_count + 1);
    uint32_t *walls_before = SW_NEW(contest->arena, uint32_t, contest->row_count + 1);
    for (uint32_t row = 0; row < contest->row_count; row++) {
        if (round)
            contest->price[row] *= contest->room[row] > 0 ? 0.3F : 1;
        price_before[row + 1] = price_before[row] + contest->price[row];
        walls_before[row + 1] = walls_before[row] + !contest->capacity[row];
    }
    for (uint32_t i = 0; i < contest->claims.count; i++) {
        SwClaim *claim = &contest->claims.at[i];
        claim->length = (float)(price_before[claim->high] - price_before[claim->low]);
        appraiser->toll[i] = claim->length * (!round ? 1 : claim->resident ? 0.7F : 1.4F);
        if (walls_before[claim->high] != walls_before[claim->low])
            appraiser->toll[i] = -1;
    }
}

/* The store is saved only if the value is never spilled, so its claims share that too. */
static void appraise_rival(const Appraiser *appraiser, const SwRival *rival) {
    SwClaim *claims = appraiser->contest->claims.at;
    double stores = 0;
    double weighted_length = 0;
    for (uint32_t i = rival->first_claim; i < rival->end_claim; i++) {
        stores += claims[i].start == SW_FROM_DEF ? (double)claims[i].frequency : 0;
        weighted_length += (double)claims[i].frequency * claims[i].length;
    }
    double store_density = weighted_length > 0 ? rival->store_price * stores / weighted_length : 0;
    for (uint32_t i = rival->first_claim; i < rival->end_claim; i++) {
        if (claims[i].low == claims[i].high)
            continue;
        Outlook ahead = appraiser->ahead.outlooks[i];
        Outlook behind = appraiser->behind.outlooks[i];
        double chance =
            SW_MAX(ahead.chance + behind.chance - 1, 0.1 * ahead.chance * behind.chance);
        double share = claims[i].length / (claims[i].length + ahead.length + behind.length);
        double store = SW_MIN(store_density * claims[i].length, rival->store_price * share);
        claims[i].worth =
            appraiser->toll[i] < 0 ? 0 : (float)(rival->load_price * chance * share + store);
    }
}

void sw_appraise(SwContest *contest, int round) {
    Appraiser appraiser = {contest, new_view(contest, true), new_view(contest, false),
                           SW_NEW(contest->arena, float, contest->claims.count)};
    measure_claims(&appraiser, round);
    for (uint32_t n = 0; n < contest->rivals.count; n++) {
        const SwRival *rival = &contest->rivals.at[n];
        for (int sweep = 0; sweep < SWEEPS && rival->first_passage < rival->end_passage; sweep++) {
            for (uint32_t i = rival->end_claim; i-- > rival->first_claim;)
                look(&appraiser, &appraiser.ahead, i);
            for (uint32_t i = rival->first_claim; i < rival->end_claim; i++)
                look(&appraiser, &appraiser.behind, i);
        }
        appraise_rival(&appraiser, rival);
    }
}
