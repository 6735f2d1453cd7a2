#include "oracles/solver/certify.h"

#include <math.h>

/* Larger duals are taken as 0. Every sum and product is checked for overflow besides. */
#define MAX_DUAL 0x1p62

/* True duals are fractions with small denominators, so one of these usually recovers them whole. */
static const int64_t denominators[] = {1, 12, 720720};

static SwWide multiplier(double dual, int64_t denominator) {
    if (!(dual > 0 && dual < MAX_DUAL))
        return 0;
    int64_t whole = (int64_t)dual;
    return (SwWide)whole * denominator + llround((dual - (double)whole) * (double)denominator);
}

static bool add_product(SwWide *sum, SwWide a, int64_t b) {
    SwWide product = 0;
    return !__builtin_mul_overflow(a, (SwWide)b, &product) &&
           !__builtin_add_overflow(*sum, product, sum);
}

/* Fills in `exact` and `reduced`; false if they overflow. */
static bool weigh_rows(const SwLinear *linear, const double *duals, SwCertificate *certificate) {
    SwWide *reduced = certificate->reduced;
    bool fits = true;
    certificate->exact = (SwWide)linear->constant * certificate->denominator;
    for (uint32_t i = 0; i < linear->columns.count; i++)
        reduced[i] = (SwWide)linear->columns.at[i].cost * certificate->denominator;
    for (uint32_t number = 0; duals && number < linear->rows.count; number++) {
        SwRow row = linear->rows.at[number];
        SwWide y = multiplier(duals[number], certificate->denominator);
        fits &= add_product(&certificate->exact, y, row.least);
        for (uint32_t i = row.first; y && i < row.first + row.count; i++)
            fits &=
                add_product(&reduced[linear->terms.at[i].column], -y, linear->terms.at[i].factor);
    }
    for (uint32_t i = 0; i < linear->columns.count; i++)
        if (reduced[i] < 0)
            fits &= add_product(&certificate->exact, reduced[i], linear->columns.at[i].most);
    return fits;
}

/* The least cost that can occur and is not below `exact`. */
static int64_t round_up(const SwLinear *linear, const SwCertificate *certificate) {
    SwWide step = sw_linear_step(linear);
    SwWide unit = step * certificate->denominator;
    SwWide steps = certificate->exact / certificate->denominator;
    if (steps < -SW_MAX_PRICE || steps > SW_MAX_PRICE)
        return steps < 0 ? INT64_MIN : SW_MAX_PRICE;
    SwWide above = certificate->exact - (SwWide)linear->constant * certificate->denominator;
    steps = above / unit + (above % unit > 0);
    return (int64_t)SW_MIN(linear->constant + steps * step, SW_MAX_PRICE);
}

static SwCertificate attempt(SwArena *arena, const SwLinear *linear, const double *duals,
                             int64_t denominator) {
    SwCertificate certificate = {.reduced = SW_NEW(arena, SwWide, linear->columns.count),
                                 .denominator = denominator};
    bool fits = weigh_rows(linear, duals, &certificate);
    certificate.lower = fits ? round_up(linear, &certificate) : INT64_MIN;
    return certificate;
}

SwCertificate sw_certify(SwArena *arena, const SwLinear *linear, const double *duals) {
    SwCertificate best = attempt(arena, linear, NULL, 1);
    for (size_t i = 0; duals && i < SW_COUNT(denominators); i++) {
        SwCertificate next = attempt(arena, linear, duals, denominators[i]);
        if (next.lower > best.lower)
            best = next;
    }
    return best;
}

int64_t sw_certify_roughly(SwArena *arena, const SwLinear *linear, const double *duals) {
    return attempt(arena, linear, duals, denominators[SW_COUNT(denominators) - 1]).lower;
}

uint32_t *sw_certain_values(SwArena *arena, const SwLinear *linear,
                            const SwCertificate *certificate, int64_t cost) {
    uint32_t *values = sw_new_ids(arena, linear->columns.count);
    if (certificate->lower == INT64_MIN)
        return values;
    SwWide capacity = ((SwWide)cost - 1) * certificate->denominator - certificate->exact;
    for (uint32_t i = 0; i < linear->columns.count; i++) {
        if (certificate->reduced[i] > capacity)
            values[i] = 0;
        else if (certificate->reduced[i] < -capacity)
            values[i] = linear->columns.at[i].most;
    }
    return values;
}
