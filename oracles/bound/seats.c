/* Bipartite matching of claims to registers, by augmenting paths. */
#include "core/support/set.h"
#include "oracles/bound/witness.h"

typedef struct {
    SwClaim *sitter[SW_REGS];
    SwRegSet taken, tried;
} Room;

static void sit(Room *room, SwClaim *claim, SwReg reg) {
    claim->reg = reg;
    room->sitter[reg] = claim;
    room->taken |= sw_reg_bit(reg);
}

static bool find_seat(Room *room, SwClaim *claim) {
    SwRegSet empty = claim->allowed & ~room->taken;
    if (empty) {
        SwRegSet best = empty & claim->liked ? empty & claim->liked : empty & claim->next_best;
        sit(room, claim, sw_first_reg(best ? best : empty));
        return true;
    }
    SwRegSet others = claim->allowed & ~room->tried;
    room->tried |= others;
    while (others) {
        SwReg reg = sw_take_reg(&others);
        if (find_seat(room, room->sitter[reg])) {
            sit(room, claim, reg);
            return true;
        }
    }
    return false;
}

bool sw_seat(SwClaim *claims, uint32_t count) {
    Room room = {0};
    for (SwClaim *claim = claims; claim < claims + count; claim++) {
        if (sw_has_reg(claim->allowed & ~room.taken, claim->reg))
            sit(&room, claim, claim->reg);
        else
            claim->reg = SW_NO_REG;
    }
    for (SwClaim *claim = claims; claim < claims + count; claim++) {
        room.tried = 0;
        if (claim->reg == SW_NO_REG && !find_seat(&room, claim))
            return false;
    }
    return true;
}
