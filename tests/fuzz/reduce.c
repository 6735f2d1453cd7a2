#include "fuzz/edit/draft.h"
#include "fuzz/gen/generate.h"
#include "fuzz/harness/triage.h"
#include "tests/fuzz/sabotage.h"
#include "tests/support/support.h"

static const SwProgram *large_program(uint64_t seed) {
    GenOptions options = {&sw_sw1600, .regs = {{6, 6}}, .pressure = 10, .instructions = 300};
    return generate_from_seed(test_arena(), &options, seed);
}

static bool reload_is_missed(void *context, SwArena *arena, const SwProgram *program) {
    (void)context;
    SwAllocator wrong = sabotaged("reload");
    Finding finding = {0};
    return !judge_allocation(arena, program, &wrong, NULL, &finding) &&
           !strcmp(finding.judge, "checker");
}

Test(reduce, a_wrong_allocation_shrinks_to_fifteen_instructions) {
    for (uint64_t seed = 0; seed < 5; seed++) {
        const SwProgram *small = reduce_program(test_arena(), large_program(seed),
                                                &(Interest){reload_is_missed, NULL, 600});
        cr_assert(reload_is_missed(NULL, test_arena(), small));
        cr_assert_leq(program_instructions(small), 15, "%s", sw_print(test_arena(), small));
    }
}

static bool has_irreducible_loop(void *context, SwArena *arena, const SwProgram *program) {
    (void)context;
    return shapes_count(arena, program).count[SHAPE_IRREDUCIBLE_LOOP] > 0;
}

Test(reduce, takes_any_predicate) {
    uint64_t seed = 0;
    while (!has_irreducible_loop(NULL, test_arena(), large_program(seed)))
        seed++;
    const SwProgram *small = reduce_program(test_arena(), large_program(seed),
                                            &(Interest){has_irreducible_loop, NULL, 600});
    cr_assert(has_irreducible_loop(NULL, test_arena(), small));
    cr_assert_leq(program_instructions(small), 7, "%s", sw_print(test_arena(), small));
    cr_assert_eq(small->symbol_count, 1);
    cr_assert_eq(small->regs.count[SW_INT], GEN_MIN_REGS);
}

Test(reduce, with_no_time_returns_the_program) {
    const SwProgram *program = large_program(1);
    cr_assert_eq(reduce_program(test_arena(), program, &(Interest){reload_is_missed, NULL, -1}),
                 program);
}

static Case case_for(const char *how, const SwProgram *program) {
    SwAllocator wrong = sabotaged(how);
    const SwAllocator **list = SW_NEW(test_arena(), const SwAllocator *, 2);
    list[0] = sw_copy(test_arena(), &wrong, 1, sizeof wrong);
    return (Case){.program = program, .trial = {list, THOROUGH_STEPS}, .thorough = true};
}

#define DIVIDES_AND_SWITCHES                                                                       \
    "function @f {\n %a, %b = params\n %c = addl %a, %b\n %d = divl %c, %b\n"                      \
    " switch %d, one, two\none:\n ret %a\ntwo:\n ret %d\n}\n"

Test(reduce, a_hang_is_a_finding_and_shrinks) {
    Case input = case_for("hang", test_function(DIVIDES_AND_SWITCHES)->program);
    Finding finding = {0};
    cr_assert_not(judge_isolated(test_arena(), harnesses, &input, 1, &finding));
    cr_assert_str_eq(finding.kind, "hang");
    cr_assert_str_eq(finding.allocator, "sabotaged");
    reduce_failure(test_arena(), harnesses, &input, &finding, 3, 600);
    cr_assert_str_eq(finding.kind, "hang");
    cr_assert_eq(program_instructions(input.program), 3);
}

Test(reduce, a_memory_blow_up_is_a_finding) {
    Case input = case_for("memory", test_function(DIVIDES_AND_SWITCHES)->program);
    Finding finding = {0};
    cr_assert_not(judge_isolated(test_arena(), harnesses, &input, 600, &finding));
    cr_assert_str_eq(finding.kind, "memory");
}

static bool has_needle(void *context, Bytes bytes) {
    return memmem(bytes.at, bytes.size, context, strlen(context));
}

Test(reduce, bytes_shrink_to_what_matters) {
    char text[] = "first line\nhay needle hay\nlast line\n";
    Bytes bytes = {(uint8_t *)text, strlen(text)};
    reduce_bytes(test_arena(), &bytes, has_needle, "needle", 600);
    cr_assert(bytes.size == 6 && has_needle("needle", bytes));
}

Test(reduce, the_command_shrinks_a_failing_file_and_refuses_a_passing_one) {
    const char *path = test_file("wide.sir", "sir 1\nfunction @f {\n %a, %b, %c = params\n"
                                             " %x = mull %a, %b\n %y = subl %x, %c\n"
                                             " %z = opaque \"three\" %x, %y, %c\n ret %z\n}\n");
    const char *output = test_path("small.sir");
    Outcome reduced = SPILLWAY("reduce", path, "--regs", "2", "-o", output, "--json");
    assert_status(reduced, 0);
    cr_assert_null(strstr(test_read(output), "mull"));
    cr_assert_eq(json_integer_value(json_object_get(test_json(reduced), "before")), 5);
    assert_contains(test_read(output), "\"three\"");
    Outcome passing = SPILLWAY("reduce", path);
    assert_status(passing, 2);
    assert_contains(passing.err, "nothing to reduce");
}
