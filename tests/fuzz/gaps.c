#include "fuzz/edit/draft.h"
#include "fuzz/gap/ladder.h"
#include "tests/fuzz/campaigns.h"

static Loss loss_of(const SwProgram *program, const SwAllocator *allocator) {
    GapSetup setup = small_setup((const SwAllocator *[]){allocator, NULL});
    Finding finding = {0};
    const Loss *loss = measure_losses(test_arena(), program, &setup, &finding);
    cr_assert_not_null(loss, "%s", finding.message);
    return *loss;
}

Test(gaps, every_rung_is_its_own) {
    for (unsigned i = 0; i < LADDERS * RUNGS; i++)
        cr_assert_eq(step_on_rung(i / RUNGS, i % RUNGS), i);
}

/* When an allocator stops losing, hunt again and replace its case. */
Test(gaps, each_allocator_loses_on_its_saved_case) {
    for (const SwAllocator *const *allocator = sw_allocators; *allocator; allocator++) {
        const char *text =
            test_read(sw_format(test_arena(), "corpus/gaps/%s.sir", (*allocator)->name));
        Loss loss = loss_of(test_parse(text), *allocator);
        cr_expect(loss.lower == loss.best && loss.cost > 2 * loss.best, "%s",
                  loss_text(test_arena(), (*allocator)->name, loss));
    }
}

static void assert_hunts(const char *engine, const char *kept_inputs) {
    const char *log = test_path("log");
    GPid hunt = START(log, "build/spillway", "fuzz", "--objective=gap", "--allocator=briggs",
                      "--seed=1", "--engine", engine, "--dir", test_path("dir"));
    AWAIT(count_entries(test_path(kept_inputs)) >= 6);
    kill(hunt, SIGINT);
    cr_assert_eq(wait_for_command(hunt), 0, "%s", test_read(log));
    const char *text = test_read(test_path("dir/gaps/briggs.sir"));
    Loss loss = loss_of(test_parse(text), sw_allocator_find("briggs"));
    cr_assert_gt(loss.cost, loss.best);
    assert_contains(text, loss_text(test_arena(), "briggs", loss));
    assert_contains(test_read(log), "gaps/briggs.sir");
}

Test(gaps, libfuzzer_finds_one) { assert_hunts("libfuzzer", "dir/gap/corpus"); }

Test(gaps, afl_finds_one) { assert_hunts("afl", "dir/gap/work/afl/job0/queue"); }

Test(gaps, a_replay_does_not_deny_a_gap) {
    Outcome outcome = SPILLWAY_FAST("fuzz", "--harness=gap", "--replay", "corpus/gaps/split.sir");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "0 findings");
    cr_assert_null(strstr(outcome.out, "No allocator"));
}

Test(gaps, reduce_keeps_one) {
    const char *path = test_path("large.sir");
    assert_status(SPILLWAY_FAST("gen", "--regs=4", "--pressure=5", "--instructions=25",
                                "--avoid=call,float", "-o", path),
                  0);
    Outcome reduced =
        SPILLWAY_FAST("reduce", "--objective=gap", "--min-gap=10", "--allocator=briggs", path);
    assert_status(reduced, 0);
    const SwProgram *small = test_parse(reduced.out);
    cr_assert_leq(program_instructions(small), 15);
    cr_assert_geq(loss_gap(loss_of(small, sw_allocator_find("briggs"))), 0.1);
    Outcome none =
        SPILLWAY("reduce", "--objective=gap", "corpus/examples/lecture.sir", "--regs=all");
    assert_status(none, 2);
    assert_contains(none.err, "no such gap");
}

#define UNSOLVED "reduce", "--objective=gap", "--timeout=0", "--time=0"

Test(gaps, a_better_allocation_shows_one_without_the_solver) {
    Outcome outcome = SPILLWAY(UNSOLVED, "--allocator=briggs", "corpus/gaps/briggs.sir");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "is possible: a gap of at least");
}

Test(gaps, reduce_denies_only_what_the_bound_rules_out) {
    Outcome open =
        SPILLWAY(UNSOLVED, "--min-gap=9999999", "--allocator=briggs", "corpus/gaps/briggs.sir");
    assert_status(open, 2);
    assert_contains(open.err, "not known");
    Outcome closed = SPILLWAY("reduce", "--objective=gap", "--min-gap=9999999",
                              "--allocator=briggs", "corpus/gaps/briggs.sir");
    assert_status(closed, 2);
    assert_contains(closed.err, "no such gap");
}

Test(gaps, a_search_that_weighed_nothing_denies_nothing) {
    Outcome outcome =
        SPILLWAY_FAST("fuzz", "--objective=gap", "--time=0", "--dir", test_path("dir"),
                      "--allocator=exec:echo '{\"version\": 1, \"declined\": \"never\"}'");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "Nothing is known");
}

Test(gaps, llvms_allocators_are_not_tried_on_our_programs) {
    const char *source = test_file("f.c", "long f(long a, long b) { return a * b; }\n");
    const char *const allocators[] = {"briggs,LLVM-basic", "./after.mir"};
    for (size_t i = 0; i < SW_COUNT(allocators); i++) {
        const char *name = allocators[i];
        Outcome outcomes[] = {
            SPILLWAY_FAST("reduce", "--target=riscv64", "--allocator", name, source),
            SPILLWAY_FAST("reduce", "--target=riscv64", "--allocator", name, "--objective=gap",
                          source),
            SPILLWAY_FAST("fuzz", "--target=riscv64", "--allocator", name, "--time=0"),
            SPILLWAY_FAST("fuzz", "--objective=gap", "--allocator", name, "--time=0"),
            SPILLWAY_FAST("fuzz", "--native", "--allocator", name, "--time=0")};
        for (size_t j = 0; j < SW_COUNT(outcomes); j++) {
            assert_status(outcomes[j], 2);
            assert_contains(outcomes[j].err, "that LLVM was given");
        }
    }
    Outcome misnamed = SPILLWAY(UNSOLVED, "corpus/gaps/briggs.sir", "-o", test_path("small.MIR"));
    assert_status(misnamed, 2);
    assert_contains(misnamed.err, ".sir text");
}
