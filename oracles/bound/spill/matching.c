/* Bipartite matching of requests to registers, by augmenting paths. */
#include "core/support/set.h"
#include "oracles/bound/spill/witness.h"

typedef struct {
    SwRegRequest *owner[SW_REGS];
    SwRegSet taken, tried;
} Matching;

static void assign(Matching *matching, SwRegRequest *request, SwReg reg) {
    request->reg = reg;
    matching->owner[reg] = request;
    matching->taken |= sw_reg_bit(reg);
}

static bool augment(Matching *matching, SwRegRequest *request) {
    SwRegSet empty = request->allowed & ~matching->taken;
    if (empty) {
        SwRegSet best =
            empty & request->preferred ? empty & request->preferred : empty & request->fallback;
        assign(matching, request, sw_first_reg(best ? best : empty));
        return true;
    }
    SwRegSet others = request->allowed & ~matching->tried;
    matching->tried |= others;
    while (others) {
        SwReg reg = sw_take_reg(&others);
        if (augment(matching, matching->owner[reg])) {
            assign(matching, request, reg);
            return true;
        }
    }
    return false;
}

bool sw_match_regs(SwRegRequest *requests, uint32_t count) {
    Matching matching = {0};
    for (SwRegRequest *request = requests; request < requests + count; request++) {
        if (sw_has_reg(request->allowed & ~matching.taken, request->reg))
            assign(&matching, request, request->reg);
        else
            request->reg = SW_NO_REG;
    }
    for (SwRegRequest *request = requests; request < requests + count; request++) {
        matching.tried = 0;
        if (request->reg == SW_NO_REG && !augment(&matching, request))
            return false;
    }
    return true;
}
