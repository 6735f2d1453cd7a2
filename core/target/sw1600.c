/* The SW1600. Its registers and calling convention are taken from later SW64 cores. */
#include "core/spillway.h"

#define F(n) (32 + (n))
#define BIT(reg) ((SwRegSet)1 << (reg))
#define SPAN(first, last) ((BIT(last) << 1) - BIT(first))

#define ALLOCATABLE (SPAN(0, 28) | SPAN(F(0), F(30)))
#define CALLEE_SAVED (SPAN(9, 15) | SPAN(F(2), F(9)))

const SwTarget sw_sw1600 = {
    .name = "sw1600",
    .reg_names = {"0",   "1",   "2",   "3",   "4",   "5",   "6",   "7",   "8",   "9",   "10",
                  "11",  "12",  "13",  "14",  "15",  "16",  "17",  "18",  "19",  "20",  "21",
                  "22",  "23",  "24",  "25",  "26",  "27",  "28",  "29",  "30",  "31",  "f0",
                  "f1",  "f2",  "f3",  "f4",  "f5",  "f6",  "f7",  "f8",  "f9",  "f10", "f11",
                  "f12", "f13", "f14", "f15", "f16", "f17", "f18", "f19", "f20", "f21", "f22",
                  "f23", "f24", "f25", "f26", "f27", "f28", "f29", "f30", "f31"},
    /* Small sets mix temporaries, argument registers and callee-saved ones. The frame pointer and
     * the link come last, so that every small set has its full size in every function. */
    /* clang-format off */
    .order = {{0, 1, 9, 2,  16, 17, 10, 11,  3, 18, 4, 12,  19, 5, 13, 14,
               20, 21, 6, 7, 8, 22, 23, 24, 25, 27, 28, 15, 26},
              {F(0), F(1), F(2), F(10),  F(16), F(17), F(3), F(4),  F(11), F(18), F(12), F(5),
               F(19), F(13), F(6), F(7),  F(20), F(21), F(14), F(15), F(8), F(9),
               F(22), F(23), F(24), F(25), F(26), F(27), F(28), F(29), F(30)}},
    /* clang-format on */
    .reg_count = {29, 31},
    .callee_saved = CALLEE_SAVED,
    .call_clobbers = ALLOCATABLE & ~CALLEE_SAVED,
    .zero = {31, F(31)},
    .stack_pointer = 30,
    .frame_pointer = 15,
    .link = 26,
    .callee_address = 27,
    .args = {{16, 17, 18, 19, 20, 21}, {F(16), F(17), F(18), F(19), F(20), F(21)}},
    .arg_count = 6,
    .result = {0, F(0)},
    .dividend = 24,
    .divisor = 25,
    .quotient = 27,
    .divide_clobbers = BIT(23) | BIT(24) | BIT(25) | BIT(27) | BIT(28),
    .switch_clobbers = BIT(28),
    .probe_clobbers = BIT(23) | BIT(28),
    .short_displacements = true,
};
