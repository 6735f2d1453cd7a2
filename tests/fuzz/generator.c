#include "core/support/arena.h"
#include "fuzz/gen/generate.h"
#include "fuzz/random.h"
#include "oracles/interp/run.h"
#include "tests/support/support.h"

static const GenOptions usual = {.target = &sw_sw1600, .instructions = 120};

static void assert_valid_and_exits(SwArena *arena, const SwProgram *program) {
    SwError error = {0};
    cr_assert(sw_validate(arena, program, &error), "%s", error.message);
    SwRun run = sw_run(arena, program, &(SwRunOptions){0});
    cr_assert_eq(run.end, SW_RUN_EXITED, "%s", run.message);
}

Test(generator, every_byte_string_gives_a_valid_program_that_exits) {
    Random random = {1};
    uint8_t bytes[400];
    for (size_t size = 0; size < sizeof bytes; size++) {
        for (size_t i = 0; i < size; i++)
            bytes[i] = (uint8_t)random_next(&random);
        SwArena *arena = test_arena();
        assert_valid_and_exits(arena, generate(arena, &(GenOptions){&sw_sw1600}, bytes, size));
        sw_arena_reset(arena);
    }
}

/* One byte repeated gives one statement repeated, and so the deepest nesting. */
Test(generator, uniform_bytes_give_a_valid_program_that_exits) {
    uint8_t bytes[160];
    for (int value = 0; value < 256; value++) {
        memset(bytes, value, sizeof bytes);
        SwArena *arena = test_arena();
        GenOptions options = {&sw_sw1600, .pressure = 5};
        assert_valid_and_exits(arena, generate(arena, &options, bytes, sizeof bytes));
        sw_arena_reset(arena);
    }
}

Test(generator, every_shape_is_common) {
    enum { PROGRAMS = 400 };
    uint32_t with[SHAPE_COUNT] = {0};
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        Shapes shapes = shapes_count(test_arena(), generate_from_seed(test_arena(), &usual, seed));
        for (Shape shape = 0; shape < SHAPE_COUNT; shape++)
            with[shape] += shapes.count[shape] > 0;
        sw_arena_reset(test_arena());
    }
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++)
        cr_expect_geq(with[shape], PROGRAMS / 50, "%s: %u", shape_names[shape], with[shape]);
}

Test(generator, an_avoided_shape_never_occurs) {
    for (Shape shape = 0; shape < (Shape)AVOIDABLE_SHAPES; shape++)
        for (uint64_t seed = 0; seed < 8; seed++) {
            GenOptions options = {&sw_sw1600, shape_bit(shape), .instructions = 500};
            SwProgram *program = generate_from_seed(test_arena(), &options, seed);
            cr_assert_eq(shapes_count(test_arena(), program).count[shape], 0, "%s",
                         shape_names[shape]);
            assert_valid_and_exits(test_arena(), program);
            sw_arena_reset(test_arena());
        }
}

Test(generator, every_shape_can_be_avoided_at_once) {
    GenOptions options = {&sw_sw1600, ~(ShapeSet)0, .instructions = 400};
    SwProgram *program = generate_from_seed(test_arena(), &options, 1);
    Shapes shapes = shapes_count(test_arena(), program);
    for (Shape shape = 0; shape < (Shape)AVOIDABLE_SHAPES; shape++)
        cr_assert_eq(shapes.count[shape], 0, "%s", shape_names[shape]);
    assert_valid_and_exits(test_arena(), program);
}

Test(generator, follows_a_target_that_lacks_registers) {
    SwTarget bare = sw_sw1600;
    bare.zero[SW_INT] = bare.zero[SW_FLOAT] = bare.frame_pointer = SW_NO_REG;
    bare.dividend = bare.divisor = bare.quotient = bare.callee_address = SW_NO_REG;
    bare.result[SW_FLOAT] = SW_NO_REG;
    bare.reg_count[SW_INT] = 6; /* up to the second argument register */
    for (uint64_t seed = 0; seed < 30; seed++) {
        bare.arg_count = seed % 3;
        bare.reg_count[SW_FLOAT] = seed % 2 ? 6 : 0;
        GenOptions options = {&bare, .instructions = 300};
        assert_valid_and_exits(test_arena(), generate_from_seed(test_arena(), &options, seed));
    }
}

Test(generator, reaches_the_pressure_in_both_files) {
    static const uint32_t targets[] = {1, 5, 30, 120};
    for (size_t i = 0; i < SW_COUNT(targets); i++)
        for (uint64_t seed = 0; seed < 10; seed++) {
            GenOptions options = {&sw_sw1600, .pressure = targets[i], .instructions = 600};
            Shapes shapes =
                shapes_count(test_arena(), generate_from_seed(test_arena(), &options, seed));
            for (SwClass cls = 0; cls < SW_CLASSES; cls++) {
                cr_assert_geq(shapes.pressure[cls], targets[i]);
                cr_assert_leq(shapes.pressure[cls], targets[i] + 24);
            }
        }
}

static uint32_t opcode_distance(const SwFunction *a, const SwFunction *b) {
    int balance[SW_OP_COUNT] = {0};
    for (uint32_t i = 0; i < a->inst_count; i++)
        balance[a->insts[i].op]++;
    for (uint32_t i = 0; i < b->inst_count; i++)
        balance[b->insts[i].op]--;
    uint32_t distance = 0;
    for (int op = 0; op < SW_OP_COUNT; op++)
        distance += (uint32_t)abs(balance[op]);
    return distance;
}

Test(generator, a_changed_byte_changes_little) {
    Random random = {2};
    uint8_t bytes[GENE_BYTES * 64];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)random_next(&random);
    GenOptions options = {&sw_sw1600, .pressure = 8};
    const SwFunction *first =
        generate(test_arena(), &options, bytes, sizeof bytes)->symbols->function;
    uint32_t total = 0, trials = 0;
    for (size_t i = (size_t)HEADER_GENES * GENE_BYTES; i < sizeof bytes; i += 3, trials++) {
        bytes[i] ^= 0x55;
        SwProgram *changed = generate(test_arena(), &options, bytes, sizeof bytes);
        total += opcode_distance(first, changed->symbols->function);
        bytes[i] ^= 0x55;
    }
    cr_assert_gt(first->inst_count, 200);
    cr_assert(total > 0 && total < 4 * trials, "%u over %u", total, trials);
}

/* What a wrong register does: one instruction's result is another number. */
Test(generator, values_reach_what_a_run_shows) {
    uint32_t seen = 0, trials = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        ShapeSet joins = shape_bit(SHAPE_BLOCK_PARAMETER) | shape_bit(SHAPE_REDEFINITION);
        GenOptions options = {&sw_sw1600, joins, .pressure = 6, .instructions = 80};
        SwProgram *program = generate_from_seed(test_arena(), &options, seed);
        SwRun right = sw_run(test_arena(), program, &(SwRunOptions){0});
        SwFunction *fn = program->symbols->function;
        for (SwInst *inst = fn->insts; inst < fn->insts + fn->inst_count; inst++) {
            if (inst->op != SW_OP_ADDL)
                continue;
            inst->op = SW_OP_EQV;
            SwRun wrong = sw_run(test_arena(), program, &(SwRunOptions){0});
            inst->op = SW_OP_ADDL;
            seen += !sw_compare_runs(&right, &wrong, &(SwError){0});
            trials++;
        }
    }
    cr_assert(trials > 100 && seen > trials * 0.8, "%u of %u", seen, trials);
}

Test(generator, shapes_are_counted_from_the_program) {
    Shapes shapes = shapes_count(test_arena(), test_function("function @f {\n"
                                                             "  %n = params\n"
                                                             "  %dead = addl %n, 1\n"
                                                             "  br outer(%n, %n)\n"
                                                             "outer(%a, %b):\n"
                                                             "  br inner\n"
                                                             "inner:\n"
                                                             "  %n = subl %n, 1\n"
                                                             "  bgt %n, inner, latch\n"
                                                             "latch:\n"
                                                             "  beq %a, outer(%b, %a), fork\n"
                                                             "fork:\n"
                                                             "  beq %a, left, right\n"
                                                             "left:\n"
                                                             "  beq %b, right, right\n"
                                                             "right:\n"
                                                             "  beq %b, left, end\n"
                                                             "lost:\n"
                                                             "  trap\n"
                                                             "end:\n"
                                                             "  ret %never\n"
                                                             "}\n")
                                                   ->program);
    const uint32_t expected[SHAPE_COUNT] = {
        [SHAPE_REDEFINITION] = 1,      [SHAPE_BLOCK_PARAMETER] = 2, [SHAPE_IRREDUCIBLE_LOOP] = 1,
        [SHAPE_UNREACHABLE_BLOCK] = 1, [SHAPE_UNDEFINED_VALUE] = 1, [SHAPE_LOOP] = 2,
        [SHAPE_NESTED_LOOP] = 1,       [SHAPE_SELF_LOOP] = 1,       [SHAPE_CRITICAL_EDGE] = 7,
        [SHAPE_DUPLICATE_EDGE] = 1,    [SHAPE_PERMUTING_EDGE] = 1,  [SHAPE_EXTRA_EXIT] = 1,
        [SHAPE_DEAD_RESULT] = 1};
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++)
        cr_expect_eq(shapes.count[shape], expected[shape], "%s: %u", shape_names[shape],
                     shapes.count[shape]);
    cr_assert_eq(shapes.pressure[SW_INT], 4);
}

Test(generator, the_command_is_repeatable_and_meets_its_size) {
    Outcome first = SPILLWAY("gen", "--seed", "7", "--instructions", "2000", "--regs", "5,6");
    assert_status(first, 0);
    SwProgram *program = test_parse(first.out);
    cr_assert(program->regs.count[SW_INT] == 5 && program->regs.count[SW_FLOAT] == 6);
    uint32_t size = sw_program_function(program, "main")->inst_count;
    cr_assert(size > 1900 && size < 2100, "%u", size);
    const char *path = test_path("again.sir");
    assert_status(SPILLWAY_FAST("gen", "--seed=7", "--instructions=2000", "--regs=5,6", "-o", path),
                  0);
    cr_assert_str_eq(test_read(path), first.out);
    cr_assert_str_neq(SPILLWAY_FAST("gen", "--seed=8").out, SPILLWAY_FAST("gen", "--seed=7").out);
}

Test(generator, the_command_counts_shapes) {
    json_t *stats = test_json(SPILLWAY("gen", "--stats", "--count=30", "--avoid=call", "--json"));
    json_int_t calls = -1, loops = 0;
    json_unpack(stats, "{s{s{sI} s{sI}}}", "shapes", "call", "programs", &calls, "loop", "programs",
                &loops);
    cr_assert(calls == 0 && loops > 0);
}

Test(generator, the_command_refuses_what_it_cannot_make) {
    assert_status(SPILLWAY("gen", "--regs", "3"), 2);
    assert_status(SPILLWAY("gen", "--instructions", "5000000"), 2);
    assert_status(SPILLWAY("gen", "--avoid", "loop"), 2);
}
