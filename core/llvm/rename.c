/* A local search by Kempe chains: two registers change places in a web, and in all that this forces
 * to follow. To an allocator all registers are alike, but on x86-64 half need a prefix. */
#include "core/llvm/webs.h"
#include "core/support/set.h"
#include "core/target/target.h"

/* In half bytes: a move's length, and what it is worth not to run one once in each call. */
enum { MOVE_BYTES = 6, MOVE_RUN = 200 };

/* These keep the search linear. A chain may look at so many neighbours, and at so many for each of
 * its first web's. */
enum { ROUNDS = 3, MOST_STEPS = 400, STEPS_PER_NEIGHBOUR = 4 };

/* rax to rdi, rbx and rbp, as sw_x86_64 numbers them; and xmm0 to xmm7. */
#define SHORT_REGS (0x61FULL | 0xFFULL << 32)

typedef struct {
    const SwProblem *problem;
    const SwLlvmWebs *webs;
    SwLlvmWeb *list;
    SwLists moves_of;
    SwSet chain;
    SwRegSet pair; /* the two registers */
} Renamer;

static SwReg swapped(const Renamer *renamer, uint32_t web) {
    return sw_first_reg(renamer->pair & ~sw_reg_bit(renamer->list[web].reg));
}

static bool may_swap(const Renamer *renamer, uint32_t web) {
    return sw_has_reg(renamer->list[web].allowed, swapped(renamer, web));
}

static uint32_t partner(const Renamer *renamer, uint32_t move, uint32_t web) {
    const uint32_t *ends = renamer->webs->moves.at[move].ends;
    return ends[ends[0] == web];
}

/* `with_partners` takes along those that a move would otherwise have to join again. */
static bool find_chain(Renamer *renamer, uint32_t start, bool with_partners) {
    const SwGraph *graph = &renamer->webs->interference;
    size_t steps = MOST_STEPS + (size_t)STEPS_PER_NEIGHBOUR * sw_list(graph, start).count;
    renamer->chain.count = 0;
    sw_set_add(&renamer->chain, start);
    for (uint32_t done = 0; done < renamer->chain.count; done++) {
        uint32_t web = renamer->chain.members[done];
        SwList others = sw_list(graph, web);
        SwList moves = sw_list(&renamer->moves_of, web);
        if (!may_swap(renamer, web) || others.count + moves.count > steps)
            return false;
        steps -= others.count + moves.count;
        for (uint32_t i = 0; i < others.count; i++)
            if (sw_has_reg(renamer->pair, renamer->list[others.at[i]].reg))
                sw_set_add(&renamer->chain, others.at[i]);
        for (uint32_t i = 0; with_partners && i < moves.count; i++) {
            uint32_t other = partner(renamer, moves.at[i], web);
            if (renamer->list[other].reg == renamer->list[web].reg && may_swap(renamer, other))
                sw_set_add(&renamer->chain, other);
        }
    }
    return true;
}

static double move_price(const Renamer *renamer, uint32_t move) {
    double calls = (double)SW_MAX(renamer->problem->frequencies.blocks[0], 1);
    return MOVE_BYTES + MOVE_RUN * (double)renamer->webs->moves.at[move].frequency / calls;
}

static double gain_of_chain(const Renamer *renamer) {
    double gain = 0;
    for (uint32_t i = 0; i < renamer->chain.count; i++) {
        uint32_t web = renamer->chain.members[i];
        SwReg from = renamer->list[web].reg;
        SwReg to = swapped(renamer, web);
        SwList moves = sw_list(&renamer->moves_of, web);
        gain += (double)renamer->list[web].prefixes *
                (sw_has_reg(SHORT_REGS, to) - sw_has_reg(SHORT_REGS, from));
        for (uint32_t k = 0; k < moves.count; k++) {
            uint32_t other = partner(renamer, moves.at[k], web);
            SwReg there = renamer->list[other].reg;
            if (!sw_set_has(&renamer->chain, other))
                gain += move_price(renamer, moves.at[k]) * ((there == to) - (there == from));
        }
    }
    return gain;
}

static bool try_register(Renamer *renamer, uint32_t web, SwReg reg) {
    renamer->pair = sw_reg_bit(renamer->list[web].reg) | sw_reg_bit(reg);
    int ways = sw_list(&renamer->moves_of, web).count ? 2 : 1;
    for (int way = 0; way < ways; way++) {
        if (!find_chain(renamer, web, !way) || gain_of_chain(renamer) < 0.5)
            continue;
        for (uint32_t i = 0; i < renamer->chain.count; i++)
            renamer->list[renamer->chain.members[i]].reg =
                swapped(renamer, renamer->chain.members[i]);
        return true;
    }
    return false;
}

static bool improve(Renamer *renamer, uint32_t web) {
    const SwLlvmWeb *own = &renamer->list[web];
    SwList moves = sw_list(&renamer->moves_of, web);
    SwRegSet wishes[] = {0, own->prefixes && !sw_has_reg(SHORT_REGS, own->reg) ? SHORT_REGS : 0};
    for (uint32_t i = 0; i < moves.count; i++)
        wishes[0] |= sw_reg_bit(renamer->list[partner(renamer, moves.at[i], web)].reg);
    for (size_t i = 0; i < SW_COUNT(wishes); i++)
        for (SwRegSet rest = wishes[i] & own->allowed & ~sw_reg_bit(own->reg); rest;)
            if (try_register(renamer, web, sw_take_reg(&rest)))
                return true;
    return false;
}

/* A web that newly took a callee-saved register could draw the saves into a hotter block. */
static void limit_registers(const Renamer *renamer) {
    const SwRegSet preserved = sw_target_preserved(renamer->problem->function->program->target);
    SwRegSet saved = 0;
    for (uint32_t web = 0; web < renamer->webs->list.count; web++)
        saved |= sw_reg_bit(renamer->list[web].reg) & preserved;
    for (uint32_t web = 0; web < renamer->webs->list.count; web++) {
        SwLlvmWeb *own = &renamer->list[web];
        own->allowed &=
            renamer->problem->regs & (~preserved | (sw_has_reg(saved, own->reg) ? saved : 0));
    }
}

void sw_llvm_rename(SwArena *arena, const SwProblem *problem, const SwLlvmWebs *webs) {
    SwPairs ends = {0};
    for (uint32_t i = 0; i < webs->moves.count; i++)
        for (int end = 0; end < 2; end++)
            SW_PUSH(arena, ends, (SwPair){webs->moves.at[i].ends[end], i});
    Renamer renamer = {problem, webs, webs->list.at, sw_group(arena, &ends, webs->list.count),
                       .chain = sw_set_new(arena, webs->list.count)};
    limit_registers(&renamer);
    bool changed = true;
    for (int round = 0; changed && round < ROUNDS; round++) {
        changed = false;
        for (uint32_t web = 0; web < webs->list.count; web++)
            changed |= improve(&renamer, web);
    }
    for (uint32_t i = 0; i < webs->mentions.count; i++)
        *webs->mentions.at[i].place = renamer.list[webs->mentions.at[i].web].reg;
}
