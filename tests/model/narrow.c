/* Narrow classes on a target with two files. */
#include "core/ir/build.h"
#include "core/target/target.h"
#include "oracles/bound/bound.h"
#include "tests/support/support.h"

static const char tail_call[] =
    "sir 2\ntarget riscv64\n\nfunction @f {\nentry:\n"
    "  %p:$x10, %a:$x11, %b:$x12 = params\n"
    "  opaque \"call\" %a:$x10 clobbers call\n"
    "  %c:{$x12, $x13} tied 0, %d:{$x11, $x12} early = opaque \"two\" %b, %a:{$x9, $x11}\n"
    "  opaque.br \"tail\" %p:{$x6, $x7, $x10, $x11, $x12}, %a:$x10, %c:$x11, %d:$x12\n}\n";

Test(narrow, text_round_trips_and_needs_version_2) {
    cr_assert_str_eq(sw_print(test_arena(), test_parse(tail_call)), tail_call);
    SwError error;
    const char *old = test_replace(tail_call, "sir 2", "sir 1");
    cr_assert_null(sw_parse(test_arena(), old, strlen(old), NULL, &error));
    assert_contains(error.message, "needs the version line 'sir 2'");
    assert_contains(sw_print(test_arena(), test_parse("sir 2\nfunction @f {\nret\n}")), "sir 1\n");
}

Test(narrow, every_allocator_obeys_at_any_register_count) {
    const SwFunction *fn = sw_program_function(test_parse(tail_call), "f");
    for (uint8_t count = 4; count <= 28; count += 8) {
        SwProblem problem = sw_problem(test_arena(), fn, (SwRegLimit){{count, count}});
        SwError error = {0};
        SwBound bound;
        cr_assert(
            sw_bound(test_arena(), &problem, &(SwBoundSettings){.seconds = 60}, &bound, &error),
            "%s", error.message);
        cr_assert_not_null(bound.allocated);
        for (const SwAllocator *const *each = sw_allocators; each == sw_allocators || each[-1];
             each++) {
            const SwFunction *allocated =
                sw_allocate(test_arena(), *each ? *each : &sw_optimal, &problem, &error);
            cr_assert(allocated && sw_check(test_arena(), fn, allocated, problem.regs, &error),
                      "%u: %s", count, error.message);
            cr_assert_leq(bound.lower, sw_cost(&problem, allocated).spill_cost);
        }
    }
}

/* With four registers, the first source may leave the set. */
Test(narrow, the_optimum_is_proved_with_narrow_classes) {
    const SwFunction *fn = sw_program_function(test_parse(tail_call), "f");
    for (uint8_t count = 4; count <= 28; count += 24) {
        SwProblem problem = sw_problem(test_arena(), fn, (SwRegLimit){{count, count}});
        SwBound bound;
        cr_assert(sw_bound(test_arena(), &problem, &(SwBoundSettings){.seconds = 60}, &bound,
                           &(SwError){0}));
        cr_assert(bound.certified > 0 && bound.kind == SW_BOUND_CERTIFIED, "%u", count);
    }
}

Test(narrow, a_register_outside_the_class_is_rejected) {
    SwProgram *program = sw_build_program(test_arena(), &sw_riscv64).program;
    SwBuilder builder = sw_build_function(test_arena(), program, "f");
    SwOperand callee = sw_var_operand(sw_build_var(&builder, SW_INT, "p"));
    sw_build_enter(&builder, sw_build_block(&builder, NULL), NULL, 0);
    sw_build_inst(&builder, (SwInst){.op = SW_OP_PARAMS, .def_count = 1, .ref = SW_NONE}, &callee);
    sw_build_inst(&builder,
                  (SwInst){.op = SW_OP_OPAQUE_BR, .use_count = 1, .ref = SW_NONE, .name = "tail"},
                  &callee);
    sw_build_narrow(&builder, 0, sw_reg_bit(6) | sw_reg_bit(7));
    SwProblem problem = sw_problem(test_arena(), sw_build_finish(&builder), (SwRegLimit){0});
    SwError error = {0};
    const SwAllocator *split = sw_allocators[0];
    const SwFunction *careless = sw_apply(
        test_arena(), &problem, split->allocate(split, test_arena(), &problem, &error), &error);
    cr_assert_not(sw_check(test_arena(), problem.function, careless, problem.regs, &error));
    cr_assert_str_eq(error.rule, "class");
    assert_contains(error.message, "$x10 is outside the class of %p");
}
