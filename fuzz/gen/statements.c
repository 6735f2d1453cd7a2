/* From each gene after the header to its statement. */
#include "fuzz/gen/state.h"

enum { MAX_DEPTH = 12, USUAL_SHARES = 256 };

/* A gene's first byte picks a row. The shares add up to 256 before the rows that only swarm cases
 * have. */
static const struct {
    Statement *statement;
    uint32_t share;
    ShapeSet needs;
} statements[STATEMENT_KINDS] = {
    {gen_arithmetic, 44, 0},
    {gen_float_arithmetic, 28, NEEDS(FLOAT) | NEEDS(EARLY_RESULT)},
    {gen_conversion, 6, NEEDS(FLOAT) | NEEDS(EARLY_RESULT)},
    {gen_select, 12, NEEDS(TIED_RESULT)},
    {gen_division, 6, NEEDS(DIVISION)},
    {gen_swap, 10, 0},
    {gen_constant, 6, 0},
    {gen_temporaries, 16, 0},
    {gen_dead_result, 5, 0},
    {gen_global_access, 8, 0},
    {gen_stack_access, 10, 0},
    {gen_variable_array, 3, NEEDS(VARIABLE_ARRAY)},
    {gen_opaque, 18, NEEDS(OPAQUE)},
    {gen_call, 14, NEEDS(CALL)},
    {gen_library_call, 6, NEEDS(CALL) | NEEDS(LIBRARY_CALL)},
    {gen_branch, 18, NEEDS_JOINS},
    {gen_switch, 5, NEEDS_JOINS | NEEDS(SWITCH)},
    {gen_loop, 17, NEEDS_JOINS},
    {gen_irreducible_loop, 6, NEEDS_JOINS | NEEDS(IRREDUCIBLE_LOOP)},
    {gen_loop_nest, 1, NEEDS_JOINS},
    {gen_jump_out, 7, NEEDS_JOINS},
    {gen_exit, 4, 0},
    {gen_unreachable, 3, NEEDS_JOINS | NEEDS(UNREACHABLE_BLOCK)},
    {gen_partly_defined, 3, NEEDS_JOINS | NEEDS(UNDEFINED_VALUE)},
    {gen_any_instruction, 14, 0},
    {gen_long_life, 18, 0},
    {gen_keepsake, 18, 0},
    {gen_object, 8, 0},
    {gen_identity_call, 8, NEEDS(CALL)},
    {gen_tangle, 6, NEEDS_JOINS},
    {gen_cold_path, 5, 0},
};

/* From a few kinds to all of them, and some far more often than usual. */
void choose_shares(Plan *plan, Gene *gene) {
    uint32_t odds = gene ? 1 + draw(gene, 5) : 1;
    for (size_t row = 0; row < STATEMENT_KINDS; row++) {
        uint32_t share = statements[row].share;
        if (gene && (!one_in(gene, odds) || statements[row].needs & plan->avoid))
            share = row == 0;
        else if (gene && one_in(gene, 4))
            share = 2 * share + 16;
        plan->shares[row] = share;
        plan->share_sum += share;
    }
    plan->share_sum = gene ? plan->share_sum : USUAL_SHARES;
}

static void gen_statement(Gen *gen, Gene gene) {
    const Plan *plan = gen->plan;
    size_t row = 0;
    for (uint32_t pick = draw(&gene, plan->share_sum); pick >= plan->shares[row]; row++)
        pick -= plan->shares[row];
    statements[statements[row].needs & plan->avoid ? 0 : row].statement(gen, &gene);
}

void gen_sequence(Gen *gen, uint32_t length) {
    uint32_t outer_end = gen->end;
    uint32_t outer_kept[ROLE_COUNT];
    for (Role role = 0; role < ROLE_COUNT; role++)
        outer_kept[role] = gen->kept[role].count;
    if (gen->depth++ < MAX_DEPTH)
        gen->end = gen->next + SW_MIN(length, outer_end - gen->next);
    else
        gen->end = gen->next;
    gen_stretches(gen);
    while (gen->next < gen->end && gen->builder.insts.count + 2 * gen->loan_count < gen->capacity) {
        repay_loans(gen, false);
        gen_statement(gen, gene_at(gen->plan, HEADER_GENES + gen->next++));
        gen_stretches(gen);
    }
    repay_loans(gen, true);
    for (Role role = 0; role < ROLE_COUNT; role++)
        gen->kept[role].count = outer_kept[role];
    gen->depth--;
    gen->end = outer_end;
}
