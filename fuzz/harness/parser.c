/* The `.sir` reader: it refuses with a cause, or gives a valid program that survives printing. */
#include "fuzz/harness/harness.h"

#include <string.h>

static bool same_inst(const SwInst *a, const SwInst *b) {
    return a->op == b->op && a->def_count == b->def_count && a->use_count == b->use_count &&
           a->flags == b->flags && a->area == b->area && a->role == b->role && a->ref == b->ref &&
           a->origin == b->origin && a->imm == b->imm && a->clobbers == b->clobbers;
}

static bool same_operand(const SwOperand *a, const SwOperand *b) {
    return a->var == b->var && a->reg == b->reg && a->early == b->early && a->tied == b->tied;
}

static bool same_function(const SwFunction *a, const SwFunction *b) {
    bool same = a->inst_count == b->inst_count && a->operand_count == b->operand_count &&
                a->block_count == b->block_count && a->edge_count == b->edge_count &&
                a->var_count == b->var_count && a->object_count == b->object_count &&
                a->frame_bytes == b->frame_bytes && a->variadic == b->variadic;
    for (uint32_t i = 0; same && i < a->inst_count; i++)
        same = same_inst(&a->insts[i], &b->insts[i]);
    for (uint32_t i = 0; same && i < a->operand_count; i++)
        same = same_operand(&a->operands[i], &b->operands[i]);
    for (uint32_t i = 0; same && i < a->var_count; i++)
        same = a->vars[i].cls == b->vars[i].cls;
    for (uint32_t i = 0; same && i < a->edge_count; i++)
        same = !memcmp(&a->edges[i], &b->edges[i], sizeof(SwEdge));
    return same;
}

/* Equal text would not show what the printer leaves out both times. */
static bool same_functions(const SwProgram *a, const SwProgram *b) {
    bool same = a->symbol_count == b->symbol_count;
    for (uint32_t i = 0; same && i < a->symbol_count; i++) {
        const SwFunction *first = a->symbols[i].function;
        const SwFunction *second = b->symbols[i].function;
        same = first && second ? same_function(first, second) : first == second;
    }
    return same;
}

bool judge_parser(SwArena *arena, const Case *input, Finding *finding) {
    SwError error = {0};
    SwProgram *first =
        sw_parse(arena, (const char *)input->bytes.at, input->bytes.size, NULL, &error);
    if (!first)
        return (error.status == SW_BAD_INPUT && error.message[0]) ||
               finding_set(finding, "parser", "no-cause", "the text is refused with no cause");
    if (!sw_validate(arena, first, &error))
        return finding_set(finding, "parser", "accepts-invalid", "%s", error.message);
    const char *text = sw_print(arena, first);
    SwProgram *second = sw_parse(arena, text, strlen(text), NULL, &error);
    if (!second)
        return finding_set(finding, "parser", "refuses-printed", "line %u of the printed text: %s",
                           error.line, error.message);
    return (same_functions(first, second) && !strcmp(text, sw_print(arena, second))) ||
           finding_set(finding, "parser", "round-trip", "printing and reading changes the program");
}
