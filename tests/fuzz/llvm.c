/* The search of LLVM: its generator, its server, its campaigns and its reports. */
#include "oracles/driver/llvm.h"
#include "fuzz/llvm/input.h"
#include "fuzz/llvm/trial.h"
#include "tests/fuzz/campaigns.h"
#include "tests/llvm/pairs.h"

#include <math.h>

static SwLlvmServer server_for(const char *llvm, const char *target, const char *allocator) {
    SwLlvmDriver *driver = SW_NEW(test_arena(), SwLlvmDriver, 1);
    SwError error;
    cr_assert(sw_llvm_driver(test_arena(), sw_llvm_triple(test_arena(), target),
                             &(SwSettings){.llvm = llvm}, driver, &error),
              "%s", error.message);
    return (SwLlvmServer){driver, sw_llvm_allocator(allocator), INFINITY};
}

static const char *fresh_module(const SwLlvmDriver *driver, uint64_t seed) {
    uint8_t genes[60 * MODULE_GENE_BYTES];
    Bytes input = {genes, 0};
    mutate_module_input(test_arena(), driver, &input, sizeof genes, &(Random){seed});
    return module_of_input(test_arena(), driver, input);
}

enum { MODULES = 40 };

static void expect_valid_modules(const char *llvm, const char *target, uint32_t least_correct) {
    SwLlvmServer server = server_for(llvm, target, "llvm-fast");
    uint32_t correct = 0;
    for (uint64_t seed = 0; seed < MODULES; seed++) {
        Finding finding;
        if (try_module(test_arena(), &server, fresh_module(server.driver, seed), NULL, &finding))
            correct++;
        else if (!strcmp(finding.kind, KIND_REFUSED))
            cr_expect(strstr(finding.message, "registers") || strstr(finding.message, "modelled"),
                      "%s", finding.message);
    }
    sw_llvm_server_stop(&server);
    cr_expect_geq(correct, least_correct, "LLVM %s, %s", llvm, target);
}

Test(llvm_search, the_oldest_and_the_newest_llvm_take_the_modules) {
    const char *const targets[] = {"x86_64", "aarch64", "riscv64"};
    for (size_t i = 0; i < SW_COUNT(targets); i++) {
        expect_valid_modules("22", targets[i], MODULES * 3 / 4);
        expect_valid_modules("14", targets[i], MODULES * 3 / 4);
    }
    /* Its condition registers are not modelled, so a function that compares is refused. */
    expect_valid_modules("22", "powerpc64le-linux-gnu", MODULES / 3);
}

Test(llvm_search, the_modules_have_what_troubles_allocators) {
    static const char *const wanted[] = {
        "callbr",         "landingpad",    "indirectbr", "switch",   " phi ",
        "\"=&r",          ",0,",           "={x10}",     "~{f",      "undef",
        "fastcc",         "returns_twice", "vscale",     "<8 x i8>", "riscv.vector.tuple",
        "invariant.load", "cmpxchg",       "alloca",     "tail call"};
    const SwLlvmDriver driver = {.llvm.major = 22, .triple = "riscv64-linux-gnu"};
    SwText all = sw_text_new(test_arena());
    for (uint64_t seed = 0; seed < 400; seed++)
        sw_text_put(&all, fresh_module(&driver, seed));
    for (size_t i = 0; i < SW_COUNT(wanted); i++)
        cr_expect(strstr(all.chars, wanted[i]), "no %s", wanted[i]);
}

Test(llvm_search, mutation_stays_within_its_room) {
    const SwLlvmDriver driver = {.llvm.major = 22, .triple = "x86_64-linux-gnu"};
    Random random = {1};
    for (size_t capacity = 1; capacity < 300; capacity += 7) {
        Bytes input = {malloc(capacity), 0};
        for (int turn = 0; turn < 200; turn++) {
            mutate_module_input(test_arena(), &driver, &input, capacity, &random);
            cr_assert_leq(input.size, capacity);
        }
        free(input.at);
    }
}

Test(llvm_search, a_users_module_is_mutated_into_a_valid_one) {
    SwLlvmServer server = server_for("22", "aarch64", "llvm-greedy");
    const char *text = test_read(LLVM_DATA "landing_pad.ll");
    uint32_t crowded = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        char room[4096];
        Bytes input = {(uint8_t *)room, g_strlcpy(room, text, sizeof room)};
        mutate_module_input(test_arena(), server.driver, &input, sizeof room, &(Random){seed});
        const char *module = module_of_input(test_arena(), server.driver, input);
        Finding finding;
        if (!is_module_text(input))
            continue;
        crowded += strstr(module, "~{x") != NULL;
        cr_expect(try_module(test_arena(), &server, module, NULL, &finding), "%s", finding.message);
    }
    sw_llvm_server_stop(&server);
    cr_assert_gt(crowded, 0);
}

Test(llvm_search, the_server_outlives_a_crash_and_bad_input) {
    SwLlvmServer server = server_for("22", "x86_64", "llvm-greedy");
    const char *plain = "define i64 @f(i64 %x) {\n  ret i64 %x\n}\n";
    Finding finding;
    cr_assert(try_module(test_arena(), &server, plain, NULL, &finding));
    pid_t first = server.dialogue.group.id;
    cr_assert(try_module(test_arena(), &server, plain, NULL, &finding));
    cr_assert_eq(server.dialogue.group.id, first);
    cr_assert_not(try_module(test_arena(), &server, "define nonsense", NULL, &finding));
    cr_expect_str_eq(finding.kind, KIND_REFUSED);
    cr_assert_not(try_module(test_arena(), &server,
                             test_read("corpus/llvm/preserve_none_arguments.ll"), NULL, &finding));
    cr_expect_str_eq(finding.kind, "crash");
    assert_contains(finding.pass, "Instruction Selection");
    cr_assert(try_module(test_arena(), &server, plain, NULL, &finding));
    sw_llvm_server_stop(&server);
}

Test(llvm_search, impossible_assembly_is_no_finding) {
    const char *module =
        "define void @f(i8 %x) {\n  call {i8, i8, i8, i8, i8} asm sideeffect \"\", "
        "\"=Q,=Q,=Q,=Q,=Q\"()\n  ret void\n}\n";
    const char *const versions[] = {"14", "22"};
    for (size_t i = 0; i < SW_COUNT(versions); i++) {
        SwLlvmServer server = server_for(versions[i], "x86_64", "llvm-greedy");
        Finding finding;
        cr_assert_not(try_module(test_arena(), &server, module, NULL, &finding));
        cr_expect_str_eq(finding.kind, KIND_REFUSED, "%s", finding.message);
        sw_llvm_server_stop(&server);
    }
}

Test(llvm_search, a_slot_that_may_be_undefined_is_refused_and_not_called_wrong) {
    const char *module = "corpus/regressions/llvm/undefined_in_a_slot.ll";
    const char *const sides[] = {test_path("before.mir"), test_path("after.mir")};
    assert_status(RUN("llc-22", "-stop-before=stack-slot-coloring", module, "-o", sides[0]), 0);
    assert_status(RUN("llc-22", "-stop-after=stack-slot-coloring", module, "-o", sides[1]), 0);
    expect_refusal(SPILLWAY("verify", "--llvm=22", sides[0], sides[1]), "value is undefined");
}

Test(llvm_search, doubt_about_several_setjmps_is_a_refusal) {
    expect_refusal(
        SPILLWAY("check", "--llvm=22", "--allocator=llvm-greedy", (LLVM_DATA "several_setjmps.ll")),
        "each setjmp alone");
}

Test(llvm_search, an_instruction_that_is_simplified_away_is_a_refusal) {
    expect_refusal(
        SPILLWAY("check", "--llvm=22", "--allocator=llvm-greedy", (LLVM_DATA "simplified_away.ll")),
        "simplified and then removed");
}

Test(llvm_search, a_member_that_was_poison_is_a_refusal) {
    expect_refusal(
        SPILLWAY("check", "--llvm=22", "--allocator=llvm-greedy", (LLVM_DATA "poison_member.ll")),
        "may be one that was undefined");
}

/* ---- Reports ---- */

static uint32_t count_lines(const char *text) {
    uint32_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

/* Returns its text. */
static const char *expect_report(const char *path, const char *version) {
    const char *text = test_read(path);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_auto(GStrv) llc = NULL;
    cr_assert(
        g_shell_parse_argv(sw_format(test_arena(), "%s -o -", lines[0] + 2), NULL, &llc, NULL));
    assert_status(test_spawn((const char *const *)llc), 0);
    assert_contains(lines[1], sw_format(test_arena(), "; LLVM %s.", version));
    cr_expect_leq(count_lines(text), 60, "%s", text);
    return text;
}

/* The function of two_outputs.ll, after one that is right. */
static const char *padded_case(void) {
    return test_file(
        "outputs.c",
        "long sum(long *p, int n) { long s = 0; while (n--) s += *p++; return s; }\n"
        "long f(volatile long *p) {\n  long first;\n  p[0] = p[1] * p[2];\n"
        "  register long second __asm__(\"a0\");\n"
        "  __asm__ volatile(\"li %0, 5; li a0, 77\" : \"=r\"(first), \"=r\"(second));\n"
        "  return first;\n}\n");
}

Test(llvm_campaign, reduce_keeps_a_wrong_allocation) {
    const char *small = test_path("small case.ll");
    Outcome outcome = SPILLWAY("reduce", "--json", "--target=riscv64", "--llvm=14",
                               "--allocator=llvm-greedy", padded_case(), "-o", small);
    assert_status(outcome, 0);
    json_t *result = test_json(outcome);
    cr_expect_leq(json_integer_value(json_object_get(result, "after")), 3);
    cr_expect_str_eq(json_string_value(json_object_get(json_object_get(result, "finding"), "pass")),
                     "machine-cp");
    assert_contains(expect_report(small, "14"), "two results share");
    assert_status(SPILLWAY("check", "--llvm=14", "--allocator=llvm-greedy", small), 1);
    expect_refusal(SPILLWAY("reduce", "--target=riscv64", "--llvm=22", "--allocator=llvm-greedy",
                            padded_case()),
                   "nothing to reduce");
}

Test(llvm_campaign, reduce_keeps_a_gap) {
    const char *small = test_path("small.ll");
    Outcome outcome = SPILLWAY_FAST("reduce", "--json", "--objective=gap", "--target=riscv64",
                                    "--llvm=14", "--allocator=llvm-greedy", "--time=600",
                                    (LLVM_DATA "avoidable_spill.ll"), "-o", small);
    assert_status(outcome, 0);
    json_t *result = test_json(outcome);
    cr_expect_lt(json_integer_value(json_object_get(result, "after")),
                 json_integer_value(json_object_get(result, "before")));
    assert_contains(expect_report(small, "14"), "llvm-greedy spills for");
    assert_contains(SPILLWAY("gap", "--llvm=14", "--allocator=llvm-greedy", small).out,
                    "above that of the optimum");
}

static json_t *expect_one_report(Outcome outcome) {
    assert_status(outcome, 1);
    json_t *found = json_array_get(json_object_get(test_json(outcome), "findings"), 0);
    expect_report(json_string_value(json_object_get(found, "path")), "14");
    g_auto(GStrv) replay = NULL;
    const char *command = json_string_value(json_object_get(found, "replay"));
    cr_assert(
        g_shell_parse_argv(sw_format(test_arena(), "build/%s", command), NULL, &replay, NULL));
    assert_status(test_spawn((const char *const *)replay), 1);
    return found;
}

Test(llvm_campaign, each_engine_finds_a_real_fault_from_nothing) {
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++)
        expect_one_report(SPILLWAY_FAST("fuzz", "--json", "--engine", engine_names[engine],
                                        "--allocator=llvm-greedy", "--target=riscv64", "--llvm=14",
                                        "--seed=1", "--time=600", "--dir",
                                        test_path(engine_names[engine])));
}

Test(llvm_campaign, a_shard_judges_a_seed_and_the_finding_is_resumed) {
    const char *argv[] = {"build/spillway",
                          "fuzz",
                          "--json",
                          "--allocator=llvm-basic,llvm-greedy",
                          "--target=riscv64",
                          "--llvm=14",
                          "--llc-flags=-mattr=+c -O3",
                          "--time=0",
                          "--dir",
                          test_path("dir"),
                          "--sshloginfile",
                          test_file("logins", ":\n"),
                          (LLVM_DATA "undef_input.ll"),
                          NULL};
    json_t *found = expect_one_report(test_spawn(argv));
    cr_expect_str_eq(json_string_value(json_object_get(found, "kind")), "early");
    assert_contains(test_read(json_string_value(json_object_get(found, "path"))), " -O3 ");
    argv[10] = NULL;
    expect_one_report(test_spawn(argv));
}

Test(llvm_campaign, what_cannot_be_fuzzed_is_refused) {
    expect_refusal(SPILLWAY("fuzz", "--allocator=llvm-greedy,split"), "cannot be tried beside");
    expect_refusal(SPILLWAY("fuzz", "--target=x86_64", "--replay",
                            test_file("empty.ll", "declare void @f()\n")),
                   "defines no function");
    expect_refusal(SPILLWAY("fuzz", "--allocator=llvm-greedy", "--regs=8"), "every register");
    expect_refusal(SPILLWAY("fuzz", "--allocator=llvm-greedy", "--harness=bound"), "their own");
    expect_refusal(SPILLWAY("fuzz", "--allocator=llvm-greedy", "--target=sw1600"), "--target");
    expect_refusal(SPILLWAY("fuzz", "--target=x86_64", "--llc-flags=-no-such-flag"),
                   "no-such-flag");
    expect_refusal(SPILLWAY("reduce", "--allocator=llvm-greedy", (LLVM_DATA "two_outputs.ll"), "-o",
                            test_path("small.sir")),
                   "is .ll text");
}

/* ---- The corpus ---- */

/* Each file's comments have "replay: spillway ARGUMENT...", with FILE for its own path. */
static void replay_each(const char *folder, int status) {
    static const char label[] = "replay: spillway ";
    g_autoptr(GPtrArray) paths = list_folder(folder);
    cr_assert_gt(paths->len, 0);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        const char *line = strstr(test_read(path), label);
        if (g_str_has_suffix(path, ".md"))
            continue;
        cr_assert(line, "%s has no replay command", path);
        line += strlen(label);
        g_auto(GStrv) argv = g_strsplit(test_replace(sw_format(test_arena(), "build/spillway %.*s",
                                                               (int)strcspn(line, "\n"), line),
                                                     "FILE", path),
                                        " ", -1);
        Outcome outcome = test_spawn((const char *const *)argv);
        cr_expect_eq(outcome.status, status, "%s: %s", path, outcome.err);
    }
}

Test(llvm_campaign, the_faults_of_llvm_are_still_found) { replay_each("corpus/llvm", 1); }

static int status_when_run(const char *path, const char *level) {
    const char *text = test_read(path);
    const char *triple = strstr(text, "triple = \"") + strlen("triple = \"");
    const char *arch = sw_copy_text(test_arena(), triple, strcspn(triple, "-"));
    bool is_riscv = !strcmp(arch, "riscv64");
    const char *object = test_path("case.o");
    const char *program = test_path("case");
    assert_status(RUN("llc-22", level, "-relocation-model=pic", "-filetype=obj", path, "-o", object,
                      is_riscv ? "-target-abi=lp64d" : NULL, "-mattr=+m,+f,+d"),
                  0);
    assert_status(
        RUN(sw_format(test_arena(), "%s-linux-gnu-g++", arch), "-static", object, "-o", program),
        0);
    return RUN(sw_format(test_arena(), "qemu-%s", arch), "-cpu",
               is_riscv ? "rv64,v=true,vext_spec=v1.0" : "max", program)
        .status;
}

Test(llvm_campaign, the_miscompiles_go_wrong_when_they_run) {
    g_autoptr(GPtrArray) paths = list_folder("corpus/llvm");
    uint32_t ran = 0;
    for (guint i = 0; i < paths->len; i++) {
        const char *claim = strstr(test_read(paths->pdata[i]), "\n; wrong with ");
        char wrong[32];
        char right[32];
        if (!claim)
            continue;
        cr_assert_eq(sscanf(claim, " ; wrong with %31[^,], right with %31s", wrong, right), 2);
        cr_expect_neq(status_when_run(paths->pdata[i], wrong), 0, "%s", (char *)paths->pdata[i]);
        cr_expect_eq(status_when_run(paths->pdata[i], right), 0, "%s", (char *)paths->pdata[i]);
        ran++;
    }
    cr_assert_gt(ran, 0);
}

Test(llvm_campaign, the_false_alarms_stay_mended) { replay_each("corpus/regressions/llvm", 0); }
