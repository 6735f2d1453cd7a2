#include "fuzz/campaign/state.h"
#include "fuzz/gen/generate.h"
#include "fuzz/harness/harness.h"
#include "tests/fuzz/sabotage.h"
#include "tests/support/support.h"

static const GenOptions usual = {&sw_sw1600, .instructions = 80};

Test(judge, every_allocator_passes_on_generated_programs) {
    for (uint64_t seed = 0; seed < 150; seed++) {
        SwArena *arena = test_arena();
        Trial trial = {setup_allocators(arena, &(Setup){0}, seed), .wrong_ends = ~1U};
        Finding finding = {0};
        cr_assert(judge_case(arena, generate_from_seed(arena, &usual, seed), &trial, &finding),
                  "seed %lu, %s: %s", seed, finding.allocator, finding.message);
        sw_arena_reset(arena);
    }
}

Test(judge, names_the_allocator_and_the_judge) {
    SwAllocator wrong = sabotaged("reload");
    Trial trial = {(const SwAllocator *[]){sw_allocators[0], &wrong, NULL}};
    GenOptions crowded = {&sw_sw1600, .regs = {{4, 4}}, .pressure = 9, .instructions = 1};
    Finding finding = {0};
    cr_assert_not(
        judge_case(test_arena(), generate_from_seed(test_arena(), &crowded, 1), &trial, &finding));
    cr_assert_str_eq(finding.allocator, "sabotaged");
    cr_assert_str_eq(finding.judge, "checker");
}

Test(judge, a_generated_program_must_exit) {
    Trial trial = {sw_allocators, .wrong_ends = ~(1U << SW_RUN_EXITED)};
    const SwProgram *program = test_function("function @main {\n trap\n}\n")->program;
    Finding finding = {0};
    cr_assert_not(judge_case(test_arena(), program, &trial, &finding));
    cr_assert_str_eq(finding.judge, "generator");
    trial.wrong_ends = 0;
    cr_assert(judge_case(test_arena(), program, &trial, &finding));
}

Test(mutator, gives_other_valid_programs_that_allocate) {
    Random random = {1};
    uint32_t changed = 0;
    const SwProgram *program = NULL;
    for (uint64_t turn = 0; turn < 200; turn++) {
        if (turn % 20 == 0)
            program = generate_from_seed(test_arena(), &usual, turn);
        const char *before = sw_print(test_arena(), program);
        program = mutate_program(test_arena(), program, &random);
        char *text = sw_print(test_arena(), program);
        changed += strcmp(before, text) != 0;
        Bytes bytes = {(uint8_t *)text, strlen(text)};
        cr_assert_not_null(harness_parse(test_arena(), &sw_sw1600, bytes), "%s", text);
        Finding finding = {0};
        cr_assert(harness_run(test_arena(), harnesses, &(Setup){0}, bytes, &finding), "%s",
                  finding.message);
    }
    cr_assert_gt(changed, 150);
}

Test(mutator, keeps_genes_whole_and_within_their_room) {
    Random random = {1};
    uint8_t *bytes = sw_alloc(test_arena(), 128, 1);
    size_t size = 3, longest = 0;
    for (int turn = 0; turn < 2000; turn++) {
        size = mutate_genes(bytes, size, 128, &random);
        cr_assert(size % GENE_BYTES == 0 && size <= 128);
        longest = SW_MAX(longest, size);
    }
    cr_assert_eq(longest, 128);
}

static uint32_t replay_folder(const char *kind, const Harness *harness, bool thorough) {
    g_autoptr(GPtrArray) paths =
        list_folder(sw_format(test_arena(), "corpus/%s/%s", kind, harness->name));
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *text = NULL;
        gsize size = 0;
        cr_assert(g_file_get_contents(paths->pdata[i], &text, &size, NULL));
        Bytes bytes = {(uint8_t *)text, size};
        if (harness->input == INPUT_PROGRAM && g_str_has_suffix(paths->pdata[i], ".sir"))
            test_parse(text);
        Finding finding = {0};
        cr_expect(
            harness_run(test_arena(), harness, &(Setup){.thorough = thorough}, bytes, &finding),
            "%s: %s: %s", (char *)paths->pdata[i], finding.allocator, finding.message);
        sw_arena_reset(test_arena());
    }
    return paths->len;
}

Test(regressions, every_saved_case_passes) {
    uint32_t count = 0;
    for (const Harness *harness = harnesses; harness->name; harness++)
        if (harness->input != INPUT_LLVM) /* those name their LLVM: see llvm.c */
            count += replay_folder("regressions", harness, true);
    cr_assert_gt(count, 0);
}

Test(regressions, every_seed_passes) {
    uint32_t count = 0;
    for (const Harness *harness = harnesses; harness->name; harness++)
        count += replay_folder("seeds", harness, false);
    cr_assert_gt(count, 0);
}
