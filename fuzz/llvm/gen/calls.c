/* Calls, and returns. */
#include "fuzz/llvm/gen/state.h"

enum { MAX_ARGUMENTS = 14, MAX_SETJMPS = 3 };

/* What follows `call` or `invoke`, for a new function or through a pointer. */
static const char *call_text(Composer *gen, const char *convention, const char *result) {
    Operand arguments[MAX_ARGUMENTS];
    uint32_t count = up_to(gen, MAX_ARGUMENTS + 1) - 1;
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = any_operand(gen);
        if (arguments[i].type.scalable && i > 1)
            arguments[i] = operand_of(gen, int_type(64));
    }
    const char *types = type_list(gen, arguments, count);
    const char *callee = new_name(gen, "@g");
    if (one_in(gen, 5))
        callee = define(gen, "inttoptr %s to %s", typed(gen, operand_of(gen, int_type(64))),
                        pointer_to(gen, sw_format(gen->arena, "%s (%s)", result, types)));
    else
        sw_text_printf(&gen->declarations, "declare %s %s %s(%s)\n", convention, result, callee,
                       types);
    return sw_format(gen->arena, "%s %s %s(%s)", convention, result, callee,
                     typed_list(gen, arguments, count));
}

static void call_or_invoke(Composer *gen, bool unwinds) {
    const char *convention =
        sometimes(gen, WITH_CONVENTIONS, 2) ? choose(gen, gen->machine->conventions)->text : "ccc";
    Outputs results = {.count = one_in(gen, 3) ? 0 : one_in(gen, 6) ? 2 : 1};
    for (uint32_t i = 0; i < results.count; i++) {
        results.variables[i] = any_variable(gen);
        results.values[i].type = gen->variables.at[results.variables[i]];
        results.count = results.values[i].type.scalable ? 1 : results.count;
    }
    const char *type = results_type(gen, &results);
    const char *text = call_text(gen, convention, type);
    Block *next = unwinds ? create_block(gen) : NULL;
    if (next) {
        const char *pad = add_edge_to(gen, landing_pad(gen));
        text = sw_format(gen->arena, "%s to %s unwind %s", text, add_edge_to(gen, next), pad);
    }
    const char *name =
        put_call(gen, type, sw_format(gen->arena, "%s %s", next ? "invoke" : "call", text));
    if (next)
        begin_block(gen, next);
    take_results(gen, &results, name);
}

void write_call(Composer *gen) { call_or_invoke(gen, false); }

void write_invoke(Composer *gen) { call_or_invoke(gen, true); }

/* The checker keeps an image of every live value for each. */
void write_setjmp(Composer *gen) {
    if (gen->setjmps++ >= MAX_SETJMPS)
        return;
    const char *name = new_name(gen, "@setjmp");
    const char *pointer = type_name(gen, pointer_type());
    sw_text_printf(&gen->declarations, "declare i32 %s(%s) returns_twice\n", name, pointer);
    Operand result = {int_type(32),
                      define(gen, "call i32 %s(%s @data) returns_twice", name, pointer)};
    write_variable(gen, any_variable(gen), result);
}

void write_return(Composer *gen) {
    uint32_t latest = gen->latest;
    for (uint32_t variable = 0; variable < gen->lasting; variable++)
        store(gen, read_variable(gen, variable), true);
    Operand result = {gen->result, NULL};
    if (sometimes(gen, WITH_CALLS, 5))
        result.text = define(gen, "tail call %s",
                             call_text(gen, gen->convention, type_name(gen, gen->result)));
    else
        result = convert(gen, read_variable(gen, latest), gen->result);
    put(gen, "ret %s", typed(gen, result));
}
