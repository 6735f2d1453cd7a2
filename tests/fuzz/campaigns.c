#include "tests/fuzz/campaigns.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void use_sabotage(const char *how) {
    g_autofree char *tools = g_canonicalize_filename("build/fuzz-sabotaged", NULL);
    g_setenv("SPILLWAY_FUZZ_TOOLS", tools, TRUE);
    g_setenv("SABOTAGE", how, TRUE);
}

static void die_with_parent(gpointer unused) {
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

GPid start_command(const char *const *argv, const char *log) {
    int output = open(log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    GPid process = 0;
    cr_assert(g_spawn_async_with_fds(NULL, (char **)argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
                                     die_with_parent, NULL, &process, -1, output, output, NULL));
    close(output);
    return process;
}

int wait_for_command(GPid process) {
    int status = 0;
    waitpid(process, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

uint32_t count_entries(const char *folder) {
    g_autoptr(GPtrArray) paths = list_folder(folder);
    return paths->len;
}

static const char *text_at(json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static json_int_t number_at(json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

/* The campaign has minutes, and stops at its first finding. */
#define FIRST_FINDING(...)                                                                         \
    only_finding(SPILLWAY("fuzz", "--json", "--seed=1", "--time=300", "--dir",                     \
                          test_path("a 'dir'"), __VA_ARGS__))

static json_t *only_finding(Outcome outcome) {
    assert_status(outcome, 1);
    json_t *findings = json_object_get(test_json(outcome), "findings");
    cr_assert_eq(json_array_size(findings), 1, "%s", outcome.out);
    return json_array_get(findings, 0);
}

static void assert_finds_and_reduces(const char *engine) {
    use_sabotage("reload");
    json_t *finding = FIRST_FINDING("--engine", engine, "--allocator=briggs", "--regs=5");
    cr_assert_str_eq(text_at(finding, "judge"), "checker");
    cr_assert_leq(number_at(finding, "instructions"), 15);
    const char *path = text_at(finding, "path");
    assert_contains(test_read(path), text_at(finding, "replay"));
    g_auto(GStrv) replay = NULL;
    cr_assert(g_shell_parse_argv(text_at(finding, "replay"), NULL, &replay, NULL));
    cr_assert(
        g_strv_equal((const char *const *)replay,
                     (const char *[]){"spillway", "check", path, "--allocator", "briggs", NULL}));
    assert_status(SPILLWAY("fuzz", "--replay", path), 1);
    g_unsetenv("SABOTAGE");
    assert_status(SPILLWAY("fuzz", "--replay", path), 0);
    assert_status(SPILLWAY("check", path), 0);
}

Test(campaign, libfuzzer_finds_and_reduces_a_wrong_allocation) {
    assert_finds_and_reduces("libfuzzer");
}

Test(campaign, a_crash_is_reduced_and_keeps_the_sanitizers_report) {
    use_sabotage("crash");
    json_t *finding = FIRST_FINDING("--allocator=briggs");
    cr_assert_str_eq(text_at(finding, "kind"), "crash");
    assert_contains(text_at(finding, "message"), "heap-buffer-overflow");
    assert_contains(text_at(finding, "path"), "overrun");
    cr_assert_leq(number_at(finding, "instructions"), 6);
    assert_contains(test_read(test_replace(text_at(finding, "path"), ".sir", ".txt")),
                    "WRITE of size 1");
}

/* The first is found beside the search, and the second after it. */
Test(campaign, what_only_a_sanitizer_sees_is_a_finding) {
    use_sabotage("overread");
    assert_contains(text_at(FIRST_FINDING("--allocator=briggs"), "message"),
                    "heap-buffer-overflow");
    const char *seed =
        test_file("seed.sir", "sir 1\nfunction @f {\n %a = params\n %b = divl %a, %a\n ret\n}\n");
    const char *const links[] = {"build"};
    test_enter_own_folder(links, SW_COUNT(links));
    json_t *finding =
        only_finding(SPILLWAY("fuzz", "--json", "--time=0.3", "--allocator=briggs", seed));
    assert_contains(text_at(finding, "message"), "heap-buffer-overflow");
}

Test(campaign, a_ruined_heap_does_not_stall_the_search) {
    use_sabotage("trample");
    assert_contains(text_at(FIRST_FINDING("--allocator=briggs"), "message"), "heap-use-after-free");
}

Test(campaign, a_smashed_stack_is_a_finding) {
    use_sabotage("smash");
    assert_contains(text_at(FIRST_FINDING("--allocator=briggs"), "message"),
                    "stack-buffer-overflow");
}

Test(campaign, a_large_function_is_a_seed) {
    const char *path = test_path("large.sir");
    assert_status(SPILLWAY("gen", "--instructions=2000", "--avoid=call", "-o", path), 0);
    cr_assert_gt(strlen(test_read(path)), MAX_INPUT_BYTES);
    Outcome outcome = SPILLWAY("fuzz", "--json", "--time=0", "--allocator=briggs", "--dir",
                               test_path("dir"), path);
    assert_status(outcome, 0);
    cr_assert_null(strstr(outcome.err, "left out"));
    cr_assert_eq(number_at(test_json(outcome), "corpus"), 2);
}

Test(campaign, a_hang_is_a_finding) {
    use_sabotage("hang");
    const char *seed =
        test_file("seed.sir", "sir 1\nfunction @f {\n %a = params\n %b = divl %a, %a\n ret\n}\n");
    cr_assert_str_eq(text_at(FIRST_FINDING("--hang=2", seed), "kind"), "hang");
}

static void assert_harness_finds(const char *name, const char *kind) {
    use_sabotage(name);
    const char *seeds = sw_format(test_arena(), "corpus/seeds/%s", name);
    json_t *finding = count_entries(seeds) ? FIRST_FINDING("--harness", name, seeds)
                                           : FIRST_FINDING("--harness", name, "--allocator=briggs");
    cr_assert_str_eq(text_at(finding, "kind"), kind);
    assert_status(SPILLWAY("fuzz", "--harness", name, "--replay", text_at(finding, "path")), 1);
}

Test(campaign, finds_a_checker_that_accepts_anything) {
    assert_harness_finds("checker", "checker-unsound");
}
Test(campaign, finds_a_lost_dimacs_edge) { assert_harness_finds("dimacs", "refuses-written"); }
Test(campaign, finds_a_move_that_destroys_a_register) {
    assert_harness_finds("moves", "destroyed");
}
Test(campaign, finds_a_printer_that_changes_an_opcode) {
    assert_harness_finds("parser", "round-trip");
}

Test(campaign, keeps_going_and_reports_each_failure_once) {
    use_sabotage("two");
    const char *dir = test_path("dir");
    const char *log = test_path("log");
    GPid campaign =
        START(log, "build/spillway", "fuzz", "--keep-going", "--allocator=briggs", "--dir", dir);
    AWAIT(strstr(test_read(log), "-checker-") && strstr(test_read(log), "-sanitizer-crash"));
    kill(campaign, SIGKILL);
    wait_for_command(campaign);
    Outcome again =
        SPILLWAY("fuzz", "--keep-going", "--allocator=briggs", "--dir", dir, "--time=0", "--json");
    assert_status(again, 1);
    json_t *findings = json_object_get(test_json(again), "findings");
    cr_assert_geq(json_array_size(findings), 2);
    for (size_t i = 1; i < json_array_size(findings); i++)
        for (size_t j = 0; j < i; j++)
            cr_assert_str_neq(text_at(json_array_get(findings, i), "path"),
                              text_at(json_array_get(findings, j), "path"));
}

static json_int_t lines_reached(json_t *results) {
    return number_at(json_object_get(json_object_get(results, "coverage"), "core/alloc"),
                     "covered");
}

static void assert_resumes(const char *engine, const char *kept_inputs) {
    const char *dir = test_path("dir");
    Outcome empty =
        SPILLWAY("fuzz", "--dir", dir, "--no-seeds", "--allocator=briggs", "--time=0", "--json");
    assert_status(empty, 0);
    GPid campaign = START(test_path("log"), "build/spillway", "fuzz", "--no-seeds",
                          "--allocator=briggs", "--engine", engine, "--dir", dir);
    AWAIT(count_entries(test_path(kept_inputs)) >= 40);
    Outcome rival = SPILLWAY("fuzz", "--dir", dir, "--time=0");
    assert_status(rival, 2);
    assert_contains(rival.err, "another campaign");
    kill(campaign, SIGKILL);
    wait_for_command(campaign);
    Outcome resumed =
        SPILLWAY("fuzz", "--dir", dir, "--no-seeds", "--allocator=briggs", "--time=0", "--json");
    assert_status(resumed, 0);
    cr_assert_geq(number_at(test_json(resumed), "executions"), 35);
    cr_assert_gt(lines_reached(test_json(resumed)), lines_reached(test_json(empty)));
    assert_contains(test_read(test_path("dir/allocators/coverage.txt")), "core/alloc/briggs/");
}

Test(campaign, libfuzzer_resumes_after_a_kill) {
    assert_resumes("libfuzzer", "dir/allocators/corpus");
}

Test(campaign, afl_resumes_after_a_kill) {
    assert_resumes("afl", "dir/allocators/work/afl/job0/queue");
}

Test(campaign, an_interrupt_ends_it_with_a_report) {
    const char *log = test_path("log");
    GPid campaign = START(log, "build/spillway", "fuzz", "--harness=moves", "--jobs=2", "--dir",
                          test_path("dir"));
    AWAIT(count_entries(test_path("dir/moves/corpus")) >= 10);
    kill(campaign, SIGINT);
    cr_assert_eq(wait_for_command(campaign), 0, "%s", test_read(log));
    assert_contains(test_read(log), "0 findings");
}

Test(campaign, prunes_inputs_that_add_nothing) {
    const char *first = test_file("first.col", "p edge 2 1\ne 1 2\n");
    const char *second = test_file("second.col", "p edge 2 1\ne 1 2\n");
    const char *third = test_file("third.col", "c another comment\np edge 2 1\ne 1 2\n");
    const char *fourth = test_file("fourth.col", "c another commend\np edge 2 1\ne 1 2\n");
    Outcome outcome = SPILLWAY("fuzz", "--harness=dimacs", "--no-seeds", "--time=0", "--json",
                               "--dir", test_path("dir"), first, second, third, fourth);
    assert_status(outcome, 0);
    cr_assert_eq(number_at(test_json(outcome), "corpus"), 3);
}

Test(campaign, works_from_an_installed_layout) {
    const char *bin = test_path("bin");
    const char *tools = test_path("libexec/spillway");
    assert_status(RUN("install", "-D", "-t", bin, "build/spillway"), 0);
    const char *command = test_path("bin/spillway");
    Outcome lacking = RUN(command, "fuzz", "--time=0");
    assert_status(lacking, 2);
    assert_contains(lacking.err, "libexec/spillway");
    assert_status(RUN("install", "-D", "-t", tools, "build/fuzz/replay"), 0);
    assert_status(RUN("install", "-D", "-t", test_path("libexec/spillway/libfuzzer"),
                      "build/fuzz/libfuzzer/moves"),
                  0);
    Outcome outcome = RUN(command, "fuzz", "--harness=moves", "--time=0", "--json");
    assert_status(outcome, 0);
    cr_assert_gt(number_at(test_json(outcome), "executions"), 0);
}

Test(campaign, refuses_bad_usage) {
    test_file("campaign.version", "spillway campaign 99\n");
    const char *const cases[][2] = {{"--engine=honggfuzz", "libfuzzer or afl"},
                                    {"--harness=nothing", "choose from"},
                                    {"--allocator=nothing", "unknown allocator"},
                                    {"--regs=2", "at least 4"},
                                    {"--replay", "needs a FILE"},
                                    {"missing.sir", "missing.sir"},
                                    {"--sshloginfile=missing", "missing"},
                                    {sw_format(test_arena(), "--dir=%s", test_path("")), "layout"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        Outcome outcome = SPILLWAY("fuzz", cases[i][0]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
}
