/* Staying in a register saves a load only if the value does so all the way from one reference to
 * the next, which may be blocks apart. So each claim gets a share of the saving, in proportion to
 * its part of the expected length of that way. Claims of different values can then be compared
 * within a block. */
#include "core/alloc/split/contest.h"

#define HORIZON 600.0F
#define SWEEPS 2

/* Smaller chances count as none, which also keeps the arithmetic clear of slow subnormal numbers.
 */
#define NEGLIGIBLE 1e-6F

enum { AHEAD, BEHIND, VIEWS };

/* What lies beyond one end of a claim: the chance of getting to a reference, and the length that
 * that adds, both averaged over the runs of its block. */
typedef struct {
    float chance, length;
} Outlook;

/* A claim, or the reference that a copy stands for. */
typedef struct {
    Outlook outlooks[VIEWS];
    float toll; /* its length, as those beyond see it; negative if it can never be resident */
    float per_run;
    uint32_t first_way; /* the first that leaves its block, if it is an entry claim */
} Stop;

/* A passage: in each view, the stop that looks along it, its share of that stop's runs, and what it
 * has added to that stop's outlook. */
typedef struct {
    uint32_t stops[VIEWS];
    float shares[VIEWS];
    Outlook added[VIEWS];
    double travel_before, references_before; /* along the earlier ways, times their frequencies */
    bool closes_loop;
} Way;

/* The stops and ways are those of one value at a time. */
typedef struct {
    SwContest *contest;
    double *price_before;   /* by crowded row */
    uint32_t *walls_before; /* likewise: the rows that have no register */
    Stop *stops;
    Way *ways;
} Appraiser;

/* A long way is less likely to be taken in a register, and then neither saves nor costs. */
static inline void look(Stop *stops, Way *way, int view) {
    const Stop *next = &stops[way->stops[!view]];
    Outlook beyond = next->outlooks[view];
    float length = beyond.length + next->toll;
    float reach = beyond.chance * HORIZON;
    float share = next->toll < 0 || beyond.chance < NEGLIGIBLE ? 0 : way->shares[view];
    if (length > reach && share > 0)
        share *= reach / length;
    Outlook *outlook = &stops[way->stops[view]].outlooks[view];
    outlook->chance += share * beyond.chance - way->added[view].chance;
    outlook->length += share * length - way->added[view].length;
    way->added[view] = (Outlook){share * beyond.chance, share * length};
}

static void lay_stops(const Appraiser *appraiser, SwClaim *claims, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        SwClaim *claim = &claims[i];
        claim->length =
            (float)(appraiser->price_before[claim->high] - appraiser->price_before[claim->low]);
        bool walled = appraiser->walls_before[claim->high] != appraiser->walls_before[claim->low];
        appraiser->stops[i] = (Stop){
            {{(float)(claim->end != SW_TO_EXIT), 0}, {(float)(claim->start != SW_FROM_ENTRY), 0}},
            walled ? -1 : claim->length,
            claim->frequency ? 1 / (float)claim->frequency : 0,
            SW_NONE};
    }
    appraiser->stops[count] = (Stop){{{1, 0}, {1, 0}}, 0, 0, SW_NONE};
}

/* A first guess at what lies round a loop: the length travelled in it, for each reference or entry.
 * Sweeps alone would need as many turns as the loop makes to find that. */
static Outlook round_loop(const Way *first, const Way *last, uint64_t entries) {
    double events = last[1].references_before - first->references_before + (double)entries;
    float length = (float)((last[1].travel_before - first->travel_before) / SW_MAX(events, 1));
    return length > HORIZON ? (Outlook){HORIZON / length, HORIZON} : (Outlook){1, length};
}

static void note_travel(const Appraiser *appraiser, const SwRival *rival, const SwPassage *passage,
                        uint32_t number) {
    Way *way = &appraiser->ways[number];
    way[1].travel_before = way->travel_before;
    way[1].references_before = way->references_before;
    if (passage->from == SW_NONE)
        return;
    const SwClaim *from = &appraiser->contest->claims.at[passage->from];
    Stop *head = &appraiser->stops[from->head - rival->first_claim];
    head->first_way = SW_MIN(head->first_way, number);
    way[1].travel_before += (double)passage->frequency * from->length;
    way[1].references_before += from->start == SW_FROM_ENTRY ? 0 : (double)passage->frequency;
}

static void lay_ways(const Appraiser *appraiser, const SwRival *rival) {
    uint32_t count = rival->end_claim - rival->first_claim;
    for (uint32_t i = rival->first_passage; i < rival->end_passage; i++) {
        const SwPassage *passage = &appraiser->contest->passages.at[i];
        Way *way = &appraiser->ways[i - rival->first_passage];
        Outlook guess = {0, 0};
        if (rival->loops)
            note_travel(appraiser, rival, passage, i - rival->first_passage);
        way->closes_loop = passage->closes_loop;
        if (passage->closes_loop) {
            const SwPlan *plan = appraiser->contest->plan;
            uint32_t first = appraiser->stops[passage->to - rival->first_claim].first_way;
            uint32_t header =
                plan->segments.at[appraiser->contest->claims.at[passage->to].segment].block;
            guess = round_loop(first == SW_NONE ? way : &appraiser->ways[first], way,
                               plan->entries[header]);
        }
        for (int view = 0; view < VIEWS; view++) {
            uint32_t claim = view == AHEAD ? passage->from : passage->to;
            way->stops[view] = claim == SW_NONE ? count : claim - rival->first_claim;
            Stop *stop = &appraiser->stops[way->stops[view]];
            way->shares[view] = (float)passage->frequency * stop->per_run;
            way->added[view] =
                (Outlook){way->shares[view] * guess.chance, way->shares[view] * guess.length};
            stop->outlooks[view].chance += way->added[view].chance;
            stop->outlooks[view].length += way->added[view].length;
        }
    }
}

/* The store is saved only if the value is never spilled, so its claims share that too. */
static void share_savings(const Appraiser *appraiser, const SwRival *rival) {
    SwClaim *claims = appraiser->contest->claims.at + rival->first_claim;
    uint32_t count = rival->end_claim - rival->first_claim;
    float stores = 0;
    float weighted_length = 0;
    for (uint32_t i = 0; i < count; i++) {
        stores += claims[i].start == SW_FROM_DEF ? (float)claims[i].frequency : 0;
        weighted_length += (float)claims[i].frequency * claims[i].length;
    }
    float store_price = (float)rival->store_price;
    float store_density = weighted_length > 0 ? store_price * stores / weighted_length : 0;
    for (uint32_t i = 0; i < count; i++) {
        const Stop *stop = &appraiser->stops[i];
        if (stop->toll <= 0)
            continue;
        Outlook ahead = stop->outlooks[AHEAD];
        Outlook behind = stop->outlooks[BEHIND];
        float chance =
            SW_MAX(ahead.chance + behind.chance - 1, 0.1F * ahead.chance * behind.chance);
        float share = stop->toll / (stop->toll + ahead.length + behind.length);
        float store = SW_MIN(store_density * stop->toll, store_price * share);
        claims[i].worth = (float)rival->load_price * chance * share + store;
    }
}

/* The passages lie in an order in which only loops lead backwards. */
static void appraise_rival(const Appraiser *appraiser, const SwRival *rival) {
    uint32_t ways = rival->end_passage - rival->first_passage;
    lay_stops(appraiser, appraiser->contest->claims.at + rival->first_claim,
              rival->end_claim - rival->first_claim);
    lay_ways(appraiser, rival);
    for (int sweep = 0; sweep < (rival->loops ? SWEEPS : 1); sweep++) {
        for (uint32_t i = 0; i < ways; i++) {
            if (sweep || !appraiser->ways[ways - 1 - i].closes_loop)
                look(appraiser->stops, &appraiser->ways[ways - 1 - i], AHEAD);
            if (sweep || !appraiser->ways[i].closes_loop)
                look(appraiser->stops, &appraiser->ways[i], BEHIND);
        }
    }
    share_savings(appraiser, rival);
}

void sw_appraise(SwContest *contest) {
    Appraiser appraiser = {contest, SW_NEW(contest->arena, double, contest->rows.count + 1),
                           SW_NEW(contest->arena, uint32_t, contest->rows.count + 1),
                           SW_NEW_RAW(contest->arena, Stop, contest->most_claims + 1),
                           SW_NEW(contest->arena, Way, contest->most_passages + 1)};
    for (uint32_t row = 0; row < contest->rows.count; row++) {
        appraiser.price_before[row + 1] = appraiser.price_before[row] + contest->rows.at[row].price;
        appraiser.walls_before[row + 1] =
            appraiser.walls_before[row] + !contest->rows.at[row].capacity;
    }
    for (uint32_t n = 0; n < contest->rivals.count; n++)
        appraise_rival(&appraiser, &contest->rivals.at[n]);
}
