#include "oracles/solver/search.h"

#include "oracles/solver/certify.h"

static void tell(SwSearch *search) {
    if (!search->stopped)
        search->stopped = !search->listener(search->context, &search->answer);
}

void sw_search_begin(SwSearch *search) {
    search->answer = (SwAnswer){INT64_MIN, INT64_MIN, NULL, INT64_MAX};
    search->stopped = false;
    sw_search_raise(search, sw_certify(search->arena, search->linear, NULL).lower, true);
    uint32_t *greedy = SW_NEW(search->arena, uint32_t, search->linear->columns.count);
    for (uint32_t i = 0; i < search->linear->columns.count; i++)
        greedy[i] = search->linear->columns.at[i].cost < 0 ? search->linear->columns.at[i].most : 0;
    if (!search->linear->rows.count)
        sw_search_offer(search, greedy);
}

void sw_search_raise(SwSearch *search, int64_t lower, bool is_certified) {
    SwAnswer *answer = &search->answer;
    if (lower <= (is_certified ? answer->certified : answer->lower))
        return;
    answer->lower = SW_MAX(answer->lower, lower);
    if (is_certified)
        answer->certified = lower;
    tell(search);
}

void sw_search_offer(SwSearch *search, const uint32_t *solution) {
    int64_t cost = 0;
    if (!sw_linear_evaluate(search->linear, solution, &cost) || cost >= search->answer.cost)
        return;
    search->answer.solution = solution;
    search->answer.cost = cost;
    tell(search);
}

double sw_search_seconds_left(const SwSearch *search) {
    return search->deadline - sw_cpu_seconds();
}

bool sw_search_is_over(const SwSearch *search) {
    return search->stopped || sw_is_optimum(search->answer) || sw_search_seconds_left(search) <= 0;
}
