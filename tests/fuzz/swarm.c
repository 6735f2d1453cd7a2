#include "fuzz/gen/swarm.h"
#include "core/target/target.h"
#include "fuzz/gen/census.h"
#include "fuzz/harness/harness.h"
#include "tests/support/support.h"

#include <glib.h>

static const GenOptions usual = {.target = &sw_sw1600};

static void assert_valid_and_exits(const SwProgram *program, uint64_t seed) {
    SwError error = {0};
    cr_assert(sw_validate(test_arena(), program, &error), "%lu: %s", seed, error.message);
    SwRun run = sw_run(test_arena(), program, &(SwRunOptions){0});
    cr_assert_eq(run.end, SW_RUN_EXITED, "%lu: %s", seed, run.message);
}

static SwProgram *stretched_program(const GenOptions *options, Stretch stretch, uint64_t seed) {
    uint8_t bytes[MAX_SWARM_BYTES];
    size_t size = draw_swarm(bytes, &(Series){PACE_NEAR}, &(Random){seed});
    write_stretch(bytes, 0, stretch);
    write_stretch(bytes, 1, (Stretch){0});
    return generate_swarm(test_arena(), options, bytes, size);
}

Test(swarm, every_allocator_passes) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        SwProgram *program = generate_swarm_from_seed(test_arena(), &usual, PACE_NEAR, seed);
        assert_valid_and_exits(program, seed);
        Trial trial = {setup_allocators(test_arena(), &(Setup){0}, seed)};
        Finding finding = {0};
        cr_assert(judge_case(test_arena(), program, &trial, &finding), "seed %lu, %s: %s", seed,
                  finding.allocator, finding.message);
        sw_arena_reset(test_arena());
    }
}

/* One byte repeated takes every tail to its end. The stretches are left to another test. */
Test(swarm, uniform_bytes_give_a_valid_program_that_exits) {
    uint8_t bytes[MAX_SWARM_BYTES / 6];
    for (int value = 0; value < 256; value++) {
        memset(bytes, value, sizeof bytes);
        memcpy(bytes, SWARM_MARK, GENE_BYTES);
        memset(bytes + GENE_BYTES, 0, GENE_BYTES);
        size_t size = SW_MAX(sizeof bytes - value % 80, (size_t)SWARM_GENES * GENE_BYTES);
        assert_valid_and_exits(generate_swarm(test_arena(), &usual, bytes, size), value);
        sw_arena_reset(test_arena());
    }
}

Test(swarm, an_avoided_shape_never_occurs) {
    for (Shape shape = 0; shape <= (Shape)AVOIDABLE_SHAPES; shape++) {
        bool all = shape == (Shape)AVOIDABLE_SHAPES;
        GenOptions options = {&sw_sw1600, all ? shape_bit(shape) - 1 : shape_bit(shape)};
        for (StretchKind kind = 0; kind < STRETCH_END; kind++) {
            uint64_t seed = shape * STRETCH_END + kind;
            SwProgram *program = stretched_program(&options, (Stretch){kind, 40}, seed);
            assert_valid_and_exits(program, seed);
            Shapes shapes = shapes_count(test_arena(), program);
            for (Shape each = 0; each < (Shape)AVOIDABLE_SHAPES; each++)
                cr_assert(!shapes.count[each] || !(options.avoid & shape_bit(each)), "%lu: %s",
                          seed, shape_names[each]);
            sw_arena_reset(test_arena());
        }
    }
}

Test(swarm, follows_a_target_that_lacks_registers) {
    SwTarget bare = sw_sw1600;
    bare.zero[SW_INT] = bare.zero[SW_FLOAT] = bare.frame_pointer = SW_NO_REG;
    bare.dividend = bare.divisor = bare.quotient = bare.callee_address = SW_NO_REG;
    bare.result[SW_FLOAT] = SW_NO_REG;
    bare.reg_count[SW_INT] = 6; /* up to the second argument register */
    for (uint64_t seed = 0; seed < 200; seed++) {
        bare.arg_count = seed % 3;
        bare.reg_count[SW_FLOAT] = seed % 2 ? 6 : 0;
        assert_valid_and_exits(
            generate_swarm_from_seed(test_arena(), &(GenOptions){&bare}, PACE_NEAR, seed), seed);
        sw_arena_reset(test_arena());
    }
}

/* Even a plug-in that takes a tenth of a second over a case meets them all within seconds. */
Test(swarm, the_first_hundred_cases_of_a_program_pass_the_usual_thresholds) {
    static const uint32_t past[MEASURE_COUNT] = {[MEASURE_INSTRUCTIONS] = 4096,
                                                 [MEASURE_BLOCKS] = 1024,
                                                 [MEASURE_VARIABLES] = 4096,
                                                 [MEASURE_BLOCK_LENGTH] = 1024,
                                                 [MEASURE_SUCCESSORS] = 1024,
                                                 [MEASURE_PREDECESSORS] = 1024,
                                                 [MEASURE_PARAMETERS] = 1024,
                                                 [MEASURE_LOOP_DEPTH] = 256,
                                                 [MEASURE_INT_PRESSURE] = 1024,
                                                 [MEASURE_FLOAT_PRESSURE] = 1024,
                                                 [MEASURE_OPERANDS] = 32,
                                                 [MEASURE_USES] = 1024,
                                                 [MEASURE_DEFINITIONS] = 1024,
                                                 [MEASURE_CALLS] = 1024,
                                                 [MEASURE_RETURNS] = 256,
                                                 [MEASURE_TRAPS] = 64,
                                                 [MEASURE_SYMBOLS] = 1024,
                                                 [MEASURE_OBJECTS] = 1024,
                                                 [MEASURE_OBJECT_BYTES] = 1 << 20,
                                                 [MEASURE_ALIGNMENT] = 8,
                                                 [MEASURE_ARGUMENT_BYTES] = 4096,
                                                 [MEASURE_DISPLACEMENT] = 4096,
                                                 [MEASURE_LIFE] = 1024,
                                                 [MEASURE_CONSTANT_LIFE] = 1024,
                                                 [MEASURE_CALLEE_LIFE] = 1024,
                                                 [MEASURE_DIVISOR_LIFE] = 1024,
                                                 [MEASURE_POINTER_LIFE] = 1024,
                                                 [MEASURE_CONDITION_LIFE] = 1024,
                                                 [MEASURE_INDEX_LIFE] = 1024,
                                                 [MEASURE_ARRAY_SIZE_LIFE] = 1024};
    Census census = {0};
    for (uint64_t seed = 0; seed < 100; seed++) {
        SW_SCRATCH(arena, test_arena());
        census_add(test_arena(), &census,
                   generate_swarm_from_seed(arena, &usual, PACE_PROGRAM, seed));
    }
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        cr_expect_gt(census.most[measure], past[measure], "%s: %u", measure_names[measure],
                     census.most[measure]);
}

Test(swarm, amounts_stay_within_their_limits) {
    uint8_t bytes[MAX_SWARM_BYTES] = SWARM_MARK;
    write_stretch(bytes, 0, (Stretch){STRETCH_LENGTH, UINT16_MAX});
    write_stretch(bytes, 1, (Stretch){STRETCH_INT_PRESSURE, UINT16_MAX});
    cr_assert_eq(read_stretch(bytes, 0).amount, stretch_limit(STRETCH_LENGTH));
    cr_assert_lt(read_stretch(bytes, 1).amount, 10);
    write_stretch(bytes, 0, (Stretch){STRETCH_END, 100});
    cr_assert_eq(read_stretch(bytes, 0).amount, 0);
}

/* How many of 200 turns change `input`, rather than draw a new case in its place. */
static uint32_t count_changes(uint32_t amount) {
    uint8_t input[MAX_SWARM_BYTES];
    size_t size = draw_swarm(input, &(Series){PACE_NEAR}, &(Random){1});
    write_stretch(input, 0, (Stretch){STRETCH_LENGTH, amount});
    Mutator mutator = {harnesses, &(Setup){0}};
    uint32_t changes = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        uint8_t copy[MAX_SWARM_BYTES];
        Bytes bytes = {memcpy(copy, input, size), size};
        cr_assert(harness_mutate(test_arena(), &mutator, &bytes, sizeof copy, seed));
        size_t features = (size_t)(SWARM_GENES - 1) * GENE_BYTES;
        changes += !memcmp(copy + features, input + features, GENE_BYTES);
    }
    return changes;
}

Test(swarm, a_large_input_is_changed_less_often) {
    cr_assert_gt(count_changes(1), 30);
    cr_assert_lt(count_changes(4000), 4);
}

/* Stored corpora hold such bytes, and benchmarks name programs by their seeds. */
Test(swarm, leaves_other_inputs_their_meaning) {
    g_autofree char *digest = g_compute_checksum_for_string(
        G_CHECKSUM_SHA1, SPILLWAY("gen", "--seed=1", "--instructions=3000").out, -1);
    cr_assert_str_eq(digest, "a20a0c3503d442f887c5d21d22791ee8319fe726");
}

Test(census, measures_a_function) {
    Census census = {0};
    census_add(test_arena(), &census,
               test_function("function @f {\n"
                             "  object &a size 24 align 8\n"
                             "  object &b size 3 align 1\n"
                             "  %p, %d = params\n"
                             "  %f = addr @f\n"
                             "  br loop(%d)\n"
                             "loop(%n):\n"
                             "  %x = ldl -40(%p)\n"
                             "  %q = divl %x, %d\n"
                             "  call %f(%q, %q)\n"
                             "  switch %n, loop(%q), loop(%x), done\n"
                             "done:\n"
                             "  call @f(%p, %d)\n"
                             "  trap\n"
                             "}\n")
                   ->program);
    const uint32_t expected[MEASURE_COUNT] = {
        [MEASURE_INSTRUCTIONS] = 9, [MEASURE_BLOCKS] = 3,
        [MEASURE_VARIABLES] = 6,    [MEASURE_BLOCK_LENGTH] = 4,
        [MEASURE_SUCCESSORS] = 3,   [MEASURE_PREDECESSORS] = 3,
        [MEASURE_PARAMETERS] = 1,   [MEASURE_LOOP_DEPTH] = 1,
        [MEASURE_INT_PRESSURE] = 6, [MEASURE_OPERANDS] = 3,
        [MEASURE_USES] = 3,         [MEASURE_DEFINITIONS] = 1,
        [MEASURE_CALLS] = 2,        [MEASURE_RECURSIVE_CALLS] = 1,
        [MEASURE_TRAPS] = 1,        [MEASURE_SYMBOLS] = 1,
        [MEASURE_OBJECTS] = 2,      [MEASURE_OBJECT_BYTES] = 27,
        [MEASURE_ALIGNMENT] = 8,    [MEASURE_DISPLACEMENT] = 40,
        [MEASURE_LIFE] = 7,         [MEASURE_CONSTANT_LIFE] = 4,
        [MEASURE_CALLEE_LIFE] = 4,  [MEASURE_DIVISOR_LIFE] = 4,
        [MEASURE_POINTER_LIFE] = 3, [MEASURE_INDEX_LIFE] = 4};
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        cr_expect_eq(census_percentile(&census, measure, 50), expected[measure], "%s: %u",
                     measure_names[measure], census.most[measure]);
}

static json_int_t measured(json_t *census, const char *measure, const char *key) {
    json_int_t value = -1;
    cr_assert_eq(json_unpack(census, "{s{s{sI}}}", "measures", measure, key, &value), 0);
    return value;
}

Test(census, generated_code_has_all_that_the_corpus_has_and_is_mostly_small) {
    assert_contains(SPILLWAY_FAST("gen", "--stats", "--count=20000").out, "further in: nothing.");
    assert_contains(SPILLWAY_FAST("gen", "--stats", "--count=9", "--instructions=50").out,
                    " life-of-callee");
    json_t *census = test_json(SPILLWAY_FAST("gen", "--stats", "--count=1000", "--json"));
    cr_assert_lt(measured(census, "instructions", "median"), 64);
}

/* Another clang, or a better importer, moves the figures a little. */
Test(census, the_recorded_one_is_the_corpus_as_it_stands) {
    json_t *recorded = json_object_get(test_json(SPILLWAY("gen", "--stats", "--json")), "real");
    json_t *now = json_object_get(
        test_json(RUN("sh", "-c", "build/spillway gen --stats --json corpus/programs/*.c")),
        "real");
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        const char *name = measure_names[measure];
        json_int_t then = measured(recorded, name, "max");
        cr_expect_leq(llabs(measured(now, name, "max") - then), then / 4 + 2,
                      "%s has moved; corpus/programs/README.md says how to record it again", name);
    }
}

Test(census, the_command_writes_a_swarm_case_and_refuses_a_size_for_it) {
    Outcome outcome = SPILLWAY("gen", "--swarm", "--seed=5");
    cr_assert_str_eq(
        outcome.out,
        sw_print(test_arena(), generate_swarm_from_seed(test_arena(), &usual, PACE_BUILT_IN, 5)));
    assert_status(SPILLWAY("gen", "--swarm", "--instructions=9"), 2);
    assert_status(SPILLWAY("gen", "corpus/programs/lu.c"), 2);
    assert_status(SPILLWAY("gen", "--stats", "missing.sir"), 2);
}
