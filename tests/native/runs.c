#include "tests/native/runs.h"

#include "oracles/native/trial.h"

SwProgram *allocated_program(const SwProgram *source) {
    SwProgram *program = sw_program_copy(test_arena(), source);
    for (SwSymbol *symbol = program->symbols; symbol < program->symbols + program->symbol_count;
         symbol++) {
        if (!symbol->function)
            continue;
        SwError error;
        SwProblem problem = sw_problem(test_arena(), symbol->function, source->regs);
        symbol->function = sw_allocate(test_arena(), sw_allocators[0], &problem, &error);
        cr_assert(symbol->function && sw_check(test_arena(), problem.function, symbol->function,
                                               problem.regs, &error),
                  "%s", error.message);
    }
    return program;
}

char *assembly_of(const SwProgram *source, SwDialect dialect) {
    SwError error;
    char *text = sw_emit(test_arena(), allocated_program(source), dialect, &error);
    cr_assert_not_null(text, "%s", error.message);
    return text;
}

const char *agreed_output(const SwProgram *source) {
    const char *program = test_path("program");
    const char *text = assembly_of(source, SW_DIALECT_ALPHA);
    Outcome built = RUN("alpha-linux-gnu-gcc", test_file("program.s", text), "-lm", "-o", program);
    assert_status(built, 0);
    cr_assert_str_empty(built.err, "%.2000s", built.err);
    SwRun interpreted = sw_run(test_arena(), source, NULL);
    cr_assert_eq(interpreted.end, SW_RUN_EXITED, "%s", interpreted.message);
    Outcome native = QEMU(program);
    const char *difference = sw_native_difference(
        test_arena(),
        &(SwProcess){.code = native.status, .output = {native.out, strlen(native.out)}},
        &(SwProcess){.code = (int)(interpreted.result & 0xFF),
                     .output = {interpreted.output, interpreted.output_length}});
    cr_assert_null(difference, "%s", difference);
    return native.out;
}
