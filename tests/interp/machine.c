/* Allocated code: one sound program, and a wrong version of it for each rule of the machine. */
#include "oracles/interp/eval.h"
#include "tests/interp/runs.h"

static const char source[] =
    "extern @putchar\n"
    "data @g size 8 align 8\n"
    "function @twice {\n%x = params\n%y = addl %x, %x\nret %y\n}\n"
    "function @main {\n"
    "object &cell size 8 align 8\n"
    "%a = const 33\n%b = const 3\n%f = addr @twice\n%c = call %f(%a)\ncall @putchar(%c)\n"
    "%q = divl %a, %b\n%r = selne %q, %q, %b\nstl %r, &cell\n%p = addr @g\nstl %b, 0(%p)\n"
    "%h = fconst 1.5\n%i = faddd %h, %h\n%s = ldl &cell\nret %s\n}";

static const char allocated[] =
    "extern @putchar\n"
    "data @g size 8 align 8\n"
    "function @twice frame 0 {\nentry:\n0: $16 = params\n1: $0 = addl $16, $16\n2: ret $0\n}\n"
    "function @main frame 48 {\n"
    "object &cell size 8 align 8 at 32\n"
    "entry:\n"
    "prologue $30 = ldi -48($30)\n"
    "prologue stl $26, 0($30)\n"
    "prologue stl $9, 8($30)\n"
    "0: params\n"
    "1: $16 = const 33\n"
    "+ stl $16, 16($30)\n"
    "2: $9 = const 3\n"
    "3: deleted\n"
    "+ $27 = addr @twice\n"
    "4: $0 = call $27($16)\n"
    "+ $16 = mov $0\n"
    "5: call @putchar($16)\n"
    "+ $24 = ldl 16($30)\n"
    "+ $25 = mov $9\n"
    "6: $27 = divl $24, $25\n"
    "+ $0 = mov $9\n"
    "7: $0 = selne $27, $27, $0\n"
    "8: stl $0, &cell($30)\n"
    "9: $1 = addr @g\n"
    "10: stl $9, 0($1)\n"
    "11: $f0 = fconst 1.5\n"
    "12: $f1 = faddd $f0, $f0\n"
    "13: $0 = ldl &cell($30)\n"
    "epilogue $9 = ldl 8($30)\n"
    "epilogue $26 = ldl 0($30)\n"
    "epilogue $30 = ldi 48($30)\n"
    "14: ret $0\n}";

static void assert_finding(const char *before_text, const char *after_text, const char *rule,
                           const char *cause) {
    SwRun before = run_text(before_text), after = run_text(after_text);
    SwError error = {0};
    cr_assert_not(sw_compare_runs(&before, &after, &error), "nothing found for \"%s\"", cause);
    cr_expect_str_eq(error.rule, rule, "%s", error.message);
    assert_contains(error.message, cause);
}

/* The reason why the comparison is inconclusive, or NULL. */
static const char *assert_no_finding(SwRun before, SwRun after) {
    SwError error = {0};
    cr_assert(sw_compare_runs(&before, &after, &error), "%s", error.message);
    return sw_runs_inconclusive(&before, &after);
}

Test(interp_machine, a_sound_allocation_agrees_and_its_traffic_is_counted) {
    SwRun before = run_text(source), after = run_text(allocated);
    cr_expect_null(assert_no_finding(before, after));
    cr_expect_eq(result_of(after), 11);
    cr_expect_str_eq(after.output, "B");
    cr_expect_eq(before.steps, 18);
    cr_expect_eq(after.steps, 18 - 1 + 12);
    cr_expect_eq(after.time, before.time);
    cr_expect_arr_eq(&after.traffic,
                     (&(SwTraffic){.loads = 3, .stores = 3, .remats = 1, .moves = 3}),
                     sizeof(SwTraffic));
}

Test(interp_machine, wrong_allocations_are_found) {
    static const char *const cases[][4] = {
        {"epilogue $9 = ldl 8($30)\n", "", "run-machine", "callee-saved register $9"},
        {"epilogue $26 = ldl 0($30)\n", "", "run-machine", "link $26"},
        {"ldi 48($30)", "ldi 32($30)", "run-machine", "comes back off by -16"},
        {"ldi -48($30)", "ldi -64($30)", "run-machine", "offset -16 of the frame"},
        {"3: deleted", "3: deleted\n+ $30 = ldi -8($30)", "run-machine", "not a multiple of 16"},
        {"3: deleted", "3: deleted\n+ $30 = ldi 16($30)", "run-machine",
         "16 bytes from the frame's end"},
        {"+ stl $16, 16", "+ stl $16, 48", "run-machine", "offset 48 of the frame is not a slot"},
        {"+ stl $16, 16", "+ stl $16, 32", "run-machine", "offset 32 of the frame is not a slot"},
        {"+ stl $16, 16", "+ stl $16, 20", "run-machine", "offset 20 of the frame is not a slot"},
        {"+ stl $16, 16", "+ stw $16, 16", "run-machine", "not 8 bytes wide"},
        {"prologue $30 = ldi -48($30)", "prologue stl $9, -40($30)", "run-machine",
         "below the stack pointer"},
        {"ldl &cell($30)", "ldl &cell($1)", "run-machine", "base register"},
        {"7: $0 =", "7: $1 =", "run-machine", "tied result"},
        {"12: $f1 =", "12: $f0 =", "run-machine", "early result"},
        {"divl $24, $25", "divl $24, $9", "run-machine", "helper's registers"},
        {"call $27(", "call $9(", "run-machine", "callee's address"},
        {"ldl 16($30)", "ldl 24($30)", "run-poison", "instruction 6 (divl)"},
        {"+ $24 = ldl 16($30)", "+ $24 = mov $16", "run-poison", "instruction 6 (divl)"},
        {"10: stl $9", "10: stl $25", "run-poison", "instruction 10 (stl)"},
        {"+ $16 = mov $0\n", "", "run-poison", "in putchar"},
        {"addl $16, $16", "addl $16, $27", "run-poison", "@twice"},
        {"+ $16 = mov $0", "+ $16 = mov $9", "run-output", "from byte 0"},
        {"8: stl $0", "8: stl $9", "run-result", "is 3 after allocation, and 11 before"},
        {"10: stl $9", "10: stl $0", "run-memory", "memory"},
        {"+ $25 = mov $9", "+ $25 = mov $31", "run-end", "divides by zero"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++)
        assert_finding(source, test_replace(allocated, cases[i][0], cases[i][1]), cases[i][2],
                       cases[i][3]);
}

Test(interp_machine, copying_poison_is_legal) {
    char *text = test_replace(allocated, "2: $9 = const 3\n",
                              "2: $9 = const 3\n+ $3 = ldl 24($30)\n+ stl $3, 24($30)\n+ $3 = xor "
                              "$3, $9\n+ $9 = xor $3, $9\n+ $3 = xor $3, $9\n+ $9 = mov $3\n");
    cr_expect_null(assert_no_finding(run_text(source), run_text(text)));
}

Test(interp_machine, an_undefined_original_or_a_limit_is_inconclusive) {
    SwRun undefined = run_text(test_replace(source, "%a = const 33", "%a = undef"));
    assert_contains(undefined.poison.place, "@twice");
    assert_contains(assert_no_finding(undefined, run_text(allocated)), "undefined");
    SwRunOptions brief = {.max_steps = 16};
    assert_contains(assert_no_finding(run_with(source, brief), run_with(allocated, brief)),
                    "limit");
}

Test(interp_machine, a_fault_before_the_first_undefined_value_is_still_found) {
    char *late = test_replace(source, "ret %s", "br end\nend:\n%u = undef\nret %u");
    assert_finding(late, test_replace(allocated, "10: stl $9", "10: stl $25"), "run-poison", "stl");
}

/* An addition has moved up past `passed`, and reads $1, which nothing has set. In the original it
 * reads `operand`. Returns the rule that the comparison finds broken, or "". */
static const char *rule_after_moving_up(const char *const passed[2], const char *operand) {
    const char *head = "extern @putchar\nextern @exit\ndata @g size 8 align 8\n";
    SwRun before = run_text(
        sw_format(test_arena(),
                  "%sfunction @main {\n%%c = const 2\n%%g = addr @g\n%s\n%%y = addl %s, 1\nret\n}",
                  head, passed[0], operand));
    SwRun after = run_text(
        sw_format(test_arena(),
                  "%sfunction @main frame 16 {\nentry:\nprologue $30 = ldi -16($30)\nprologue stl "
                  "$26, 0($30)\n"
                  "0: params\n1: $16 = const 2\n2: $3 = addr @g\n4: $2 = addl $1, 1\n3: %s\n"
                  "epilogue $26 = ldl 0($30)\nepilogue $30 = ldi 16($30)\n5: ret\n}",
                  head, passed[1]));
    assert_contains(after.poison.place, "instruction 4");
    SwError error = {0};
    return sw_compare_runs(&before, &after, &error) ? ""
                                                    : sw_format(test_arena(), "%s", error.rule);
}

Test(interp_machine, an_undefined_use_may_move_up_past_a_trap_or_a_call) {
    static const char *const passed[][2] = {{"%x = ldl 0(%c)", "$4 = ldl 0($16)"},
                                            {"%x = ldl 0(%g)", "$4 = ldl 0($3)"},
                                            {"call @exit(%c)", "call @exit($16)"},
                                            {"call @putchar(%c)", "call @putchar($16)"}};
    for (size_t i = 0; i < SW_COUNT(passed); i++)
        cr_expect_str_eq(rule_after_moving_up(passed[i], "%u"), "", "%s", passed[i][0]);
}

Test(interp_machine, a_lost_value_is_still_found_where_its_use_has_moved_up) {
    static const char *const passed[][2] = {{"%x = addl %c, 1", "$4 = addl $16, 1"},
                                            {"%x = ldl 0(%g)", "$4 = ldl 0($3)"},
                                            {"call @putchar(%c)", "call @putchar($16)"}};
    for (size_t i = 0; i < SW_COUNT(passed); i++)
        cr_expect_str_eq(rule_after_moving_up(passed[i], "%c"), "run-poison", "%s", passed[i][0]);
}

static void damage(SwFunction *fn, uint64_t random) {
    SwInst *inst = &fn->insts[(random >> 8) % fn->inst_count];
    uint32_t value = random >> 32;
    switch (random % 6) {
    case 0:
        inst->imm = (int)(value % 256) - 128;
        break;
    case 1:
        inst->op = value % SW_OP_COUNT;
        break;
    case 2:
        inst->role = value % 4;
        break;
    case 3:
        fn->frame_bytes = value % 8 * 16;
        break;
    default:
        fn->operands[(random >> 8) % fn->operand_count].reg ^= value % 32;
    }
}

/* The sanitizers watch each run. */
Test(interp_machine, damaged_code_ends_in_an_orderly_way) {
    int ends[SW_RUN_BROKEN + 1] = {0};
    for (uint64_t seed = 0; seed < 2000; seed++) {
        SwProgram *program = program_of(allocated);
        damage(sw_program_function(program, "main"), sw_mix(sw_mix(0, seed), 0));
        if (sw_validate(test_arena(), program, &(SwError){0}))
            ends[sw_run(test_arena(), program, &(SwRunOptions){.max_steps = 1000}).end]++;
    }
    cr_expect(ends[SW_RUN_EXITED] && ends[SW_RUN_TRAPPED] && ends[SW_RUN_BROKEN]);
}

Test(interp_machine, a_loop_of_edits_alone_is_stopped) {
    const char *text =
        "function @main frame 0 {\nentry:\n0: params\n1: br edge\nedge:\n+ br end\nend:\n0: ret\n}";
    SwProgram *program = program_of(text);
    sw_program_function(program, "main")->edges[1].to = 1;
    assert_stopped(sw_run(test_arena(), program, &(SwRunOptions){0}), SW_RUN_BROKEN,
                   "another edge");
}

Test(interp_machine, an_array_moves_the_machine_s_stack_pointer) {
    const char *text = "function @main frame 16 {\nentry:\nprologue $30 = ldi -16($30)\n"
                       "prologue stl $15, 0($30)\nprologue $15 = mov $30\n0: params\n1: $1 = "
                       "getsp\n2: $0 = const 20\n"
                       "3: $2 = alloca $0\n4: setsp $1\nepilogue $15 = ldl 0($30)\nepilogue $30 = "
                       "ldi 16($30)\n5: ret $0\n}";
    cr_expect_eq(result_of(run_text(text)), 20);
    assert_stopped(run_text(test_replace(text, "setsp $1", "deleted")), SW_RUN_BROKEN,
                   "offset -32");
}
