/* The gap harness builds this file without optimisation, which would merge the blocks. */
#include "fuzz/gap/ladder.h"

#define CASE(n)                                                                                    \
    case n:                                                                                        \
        return n;
#define CASES_4(n) CASE(4 * (n)) CASE(4 * (n) + 1) CASE(4 * (n) + 2) CASE(4 * (n) + 3)
#define CASES_16(n) CASES_4(4 * (n)) CASES_4(4 * (n) + 1) CASES_4(4 * (n) + 2) CASES_4(4 * (n) + 3)
#define CASES_64(n)                                                                                \
    CASES_16(4 * (n)) CASES_16(4 * (n) + 1) CASES_16(4 * (n) + 2) CASES_16(4 * (n) + 3)
#define CASES_256(n)                                                                               \
    CASES_64(4 * (n)) CASES_64(4 * (n) + 1) CASES_64(4 * (n) + 2) CASES_64(4 * (n) + 3)

unsigned step_on_rung(unsigned ladder, unsigned rung) {
    switch (ladder % LADDERS * RUNGS + rung % RUNGS) {
        CASES_256(0)
        CASES_256(1)
    }
    return 0;
}
