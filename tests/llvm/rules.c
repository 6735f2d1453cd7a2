/* Small allocations, and each way of making them wrong. */
#include "core/support/text.h"
#include "tests/llvm/pairs.h"

typedef struct {
    const char *from, *to;
    const char *rule; /* NULL if the result is still correct */
    json_int_t line;  /* 0 for any */
} MirChange;

static void expect_change(MirPair pair, const MirChange *change) {
    pair.after = replace_all(pair.after, change->from, change->to);
    if (!change->rule) {
        expect_correct(pair);
        return;
    }
    json_t *line = json_object_get(expect_finding(pair, change->rule), "line");
    cr_expect(!change->line || json_integer_value(line) == change->line, "%s: line %lld",
              change->to, json_integer_value(line));
}

#define EXPECT_CHANGES(pair, ...)                                                                  \
    do {                                                                                           \
        const MirChange changes[] = {__VA_ARGS__};                                                 \
        expect_correct(pair);                                                                      \
        for (size_t i = 0; i < SW_COUNT(changes); i++)                                             \
            expect_change(pair, &changes[i]);                                                      \
    } while (0)

static double cost_of(MirPair pair, const char *key) {
    Outcome outcome = verify_pair(pair);
    assert_status(outcome, 0);
    return json_number_value(
        json_object_get(json_array_get(json_object_get(test_json(outcome), "functions"), 0), key));
}

Test(llvm_rules, cost_follows_llvms_probabilities) {
    /* The loop runs four times, with a load and a constant. Outside it are three stores, one of a
     * zero; two loads; and the saves and restores of x1 and x8. */
    double spill = 4 * 4.2 + 3.2 + 2 * 4 + 2 * 5;
    cr_assert_float_eq(cost_of(read_pair("14", ""), "spill_cost"), spill, 1e-9);
    cr_assert_float_eq(cost_of(read_pair("14", ""), "total_cost"), spill + 5 * 0.2, 1e-9);
}

Test(llvm_rules, a_folded_operand_costs_a_load) {
    /* Two spills, two reloads, a folded load, a constant, and three saves: rbx, r14, and the
     * frame pointer that the aligned slot needs. */
    cr_assert_float_eq(cost_of(read_pair("22", "x86."), "spill_cost"), 2 + 3 * 4 + 0.2 + 3 * 5,
                       1e-9);
}

Test(llvm_rules, a_constant_left_in_place_is_free) {
    MirPair pair = read_pair("14", "");
    pair.after = test_replace(pair.after, "    renamable $x12 = LUI 5\n", "");
    pair.after = test_replace(pair.after, "    SD $x0", "    $x9 = LUI 5\n    SD $x0");
    pair.after = test_replace(test_replace(pair.after, "killed renamable $x12", "$x9"), "$x8, $x11",
                              "$x8, $x9, $x11");
    cr_assert_eq(cost_of(pair, "remats"), 1, "only the stored zero");
}

Test(llvm_rules, wrong_allocations) {
    MirPair pair = read_pair("14", "");
    EXPECT_CHANGES(
        pair, {"$x10, killed renamable $x12", "$x10, $x13", "value", 44},
        {"$x8", "$x7", "value", 41}, {"$x13 = LD %stack.3", "$x13 = LD %stack.1", "value", 46},
        {"    renamable $x8 = COPY $x10\n", "", "value", 40}, {"LUI 5", "LUI 6", "remat", 43},
        {"$x8", "$x5", "class", 41}, {"$x13 = LD %stack.3", "$x2 = LD %stack.3", "value", 45},
        {"renamable $x11 = ADD", "$x3 = ADD", "reserved", 44},
        {"PseudoRET implicit $f10_d", "PseudoRET implicit $f11_d", "fixed", 53},
        {"PseudoRET implicit $f10_d", "PseudoRET", "fixed", 53},
        {"= ADD ", "= SUB ", "structure", 44},
        {"%stack.0, 8 ::", "%stack.0, 0 ::", "structure", 51},
        {"SD $x0, %stack.3, 0", "SD $x0, %stack.0, 0", "structure", 33},
        {"SD $x0, %stack.3, 0", "SD $x0, %stack.3, 8", "structure", 33},
        {"SD $x0, %stack.3, 0", "SW $x0, %stack.3, 0", "structure", 33},
        {"LD %stack.3, 0", "LD $x8, 0", "structure", 45},
        {"    PseudoBR", "    $x5 = COPY $x6\n    PseudoBR", "structure", 47},
        {"    PseudoRET implicit $f10_d\n", "", "structure", 10},
        {"csr_ilp32d_lp64d", "csr_ilp32_lp64", "structure", 41},
        {"    PseudoBR %bb.2", "    PseudoBR %bb.1", "edge", 47},
        {"%bb.1(0x80000000)", "%bb.1, %bb.2", "edge", 10},
        {"FSD $f10_d, %stack.1", "FSD $f10_d, %stack.2", "slot", 31},
        {"FSD $f10_d, %stack.1", "FSW $f10_f, %stack.1", "value", 53},
        {"    PseudoRET", "    $f1_f = COPY $f10_f\n    $f10_f = COPY $f1_f\n    PseudoRET",
         "value", 55},
        {"size: 16", "size: 8", "structure", 10},
        {"1.000000e+00", "2.000000e+00", "structure", 10});
}

Test(llvm_rules, marks_that_later_passes_rely_on) {
    MirPair pair = read_pair("14", "");
    EXPECT_CHANGES(pair, {"renamable $x8 = COPY", "dead renamable $x8 = COPY", "marks", 41},
                   {"liveins: $x8, $x11", "liveins: $x11", "marks", 41},
                   {"liveins: $x10, $x11,", "liveins: $x11,", "marks", 41},
                   {"BNE renamable $x11", "BNE killed renamable $x11", "marks", 41},
                   {"$x10 = COPY killed", "$x10 = COPY undef", "marks", 41},
                   {"killed renamable $x12", "undef $x12", "marks", 44},
                   {"$x12 = LUI 5", "$x12 = LUI 5, implicit-def $x8", "value", 41},
                   {"killed ", "", NULL, 0},
                   {"liveins: $x8, $x11", "liveins: $x8, $x11, $x20", NULL, 0});
}

Test(llvm_rules, widths_lanes_and_folds) {
    MirPair pair = read_pair("22", "x86.");
    EXPECT_CHANGES(
        pair,
        {"VMOVAPSYmr %stack.1, 1, $noreg, 0, $noreg, $ymm0",
         "VMOVAPSmr %stack.1, 1, $noreg, 0, $noreg, $xmm0", "value", 34},
        {"$ymm1 = VMOVAPSYrm", "$xmm1 = VMOVAPSrm", "value", 34},
        {"MOV32mr %stack.0, 1, $noreg, 0, $noreg, $esi",
         "MOV16mr %stack.0, 1, $noreg, 0, $noreg, $si", "value", 30},
        {"MOV32mr %stack.0, 1, $noreg, 0, $noreg, $esi",
         "MOV64mr %stack.0, 1, $noreg, 0, $noreg, $rsi", "slot", 21},
        {"MOV32mr %stack.0", "MOV32mr %stack.1", "value", 30},
        {"renamable $ch", "renamable $cl", "value", 32},
        {"    MOV8mr", "    $cl = COPY $al\n    MOV8mr", NULL, 0},
        {"    MOV8mr", "    $ch = COPY $al\n    MOV8mr", "value", 33},
        {"    MOV64mr", "    $r14d = COPY $r14d\n    MOV64mr", NULL, 0},
        {"    MOV64mr", "    $ecx = COPY $r14d\n    $r14d = COPY $ecx\n    MOV64mr", "value", 37},
        {"ADD32rm", "SUB32rm", "structure", 30},
        {"$eax, %stack.0, 1", "$eax, %stack.1, 1", "value", 30},
        {"$eax, %stack.0, 1", "$eax, $rbx, 1", "structure", 30},
        {"renamable $eax = ADD32rm", "renamable $esi = ADD32rm", "tied", 30},
        {"MOV32ri 0", "MOV32ri 1", "remat", 37},
        {"MOV32ri 0", "MOV32r0 implicit-def dead $eflags", "value", 38},
        {"$r14", "$r11", "value", 35});
}

Test(llvm_rules, constraints_of_inline_assembly) {
    static const char *const cases[][3] = {
        {"def early-clobber %1, %6, %4", "def early-clobber $x11, $x10, $x12", NULL},
        {"def early-clobber %1, %6, %4", "def early-clobber $x10, $x10, $x12", "early"},
        {"def early-clobber %1, %6, undef %4", "def early-clobber $x11, $x10, undef $x11", "early"},
        {"def %1, %6, implicit-def dead $x11", "def $x11, $x10, implicit-def dead $x11", "results"},
        {"def %1, %6, implicit-def dead $x8", "def $x11, $x10, implicit-def dead $x8", "value"},
        {"def %1, %6, undef %4", "def $x11, $x10, undef $x20", NULL},
    };
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        MirPair pair = read_pair("14", "");
        pair.before = test_replace(pair.before, "%1:gpr = ADD %6, %4",
                                   sw_format(test_arena(), "INLINEASM &\"\", 0, %s", cases[i][0]));
        pair.after = test_replace(
            pair.after, "renamable $x11 = ADD killed renamable $x10, killed renamable $x12",
            sw_format(test_arena(), "INLINEASM &\"\", 0, %s", cases[i][1]));
        if (cases[i][2])
            expect_finding(pair, cases[i][2]);
        else
            expect_correct(pair);
    }
}

static MirPair aarch64_pair(const char *slots, const char *before, const char *after) {
    return (MirPair){"22", mir_of("aarch64", "", before), mir_of("aarch64", slots, after)};
}

#define CALL "BL @g, csr_aarch64_aapcs, implicit-def dead $lr, implicit $sp, implicit-def $sp"
#define SLOTS "stack:\n  - { id: 0, type: spill-slot, size: 8, alignment: 8 }\n"
#define NO_CALLS "frameInfo:\n  maxCallFrameSize: 0\n"

/* LLVM numbers the frame pointer before x28. */
Test(llvm_rules, a_pair_is_spilled_by_naming_its_halves_in_order) {
    MirPair pair = {
        "22",
        mir_of("aarch64", NO_CALLS,
               "liveins: $x0_x1;%0:xseqpairsclass = COPY $x0_x1;$x2_x3 = COPY %0;"
               "RET_ReallyLR implicit $x2_x3"),
        mir_of("aarch64", NO_CALLS "stack:\n  - { id: 0, type: spill-slot, size: 16 }\n",
               "liveins: $x0_x1;STPXi $x0, $x1, %stack.0, 0;$x28, $fp = LDPXi %stack.0, 0;"
               "$x2_x3 = COPY $x28_fp;RET_ReallyLR implicit $x2_x3")};
    expect_correct(pair);
    pair.after = test_replace(pair.after, "$x28, $fp = LDPXi", "$fp, $x28 = LDPXi");
    expect_refusal(verify_pair(pair), "no pair");
}

Test(llvm_rules, a_call_keeps_only_the_low_half_of_v8) {
    expect_correct(aarch64_pair(
        "", "liveins: $d0;%0:fpr64 = COPY $d0;" CALL ";$d0 = COPY %0;RET_ReallyLR implicit $d0",
        "liveins: $d0;$d8 = COPY $d0;" CALL ";$d0 = COPY $d8;RET_ReallyLR implicit $d0"));
    json_t *finding = expect_finding(aarch64_pair("",
                                                  "liveins: $q0;%0:fpr128 = COPY $q0;" CALL
                                                  ";$q0 = COPY %0;RET_ReallyLR implicit $q0",
                                                  "liveins: $q0;$q8 = COPY $q0;" CALL
                                                  ";$q0 = COPY $q8;RET_ReallyLR implicit $q0"),
                                     "value");
    assert_contains(json_string_value(json_object_get(finding, "message")), "bytes 8 to 15 of $q0");
}

Test(llvm_rules, tuples_overlap_their_members) {
    MirPair pair =
        aarch64_pair("",
                     "liveins: $x0, $q0, $q1;undef %0.qsub0:qq = COPY $q1;%0.qsub1:qq = COPY "
                     "$q0;ST2Twov2d %0, $x0;RET_ReallyLR",
                     "liveins: $x0, $q0, $q1;$q2 = COPY $q0;ST2Twov2d $q1_q2, $x0;RET_ReallyLR");
    EXPECT_CHANGES(pair, {"$q1_q2", "$q0_q1", "value", 0},
                   {"$q2 = COPY $q0", "$d2 = COPY $d0", "value", 0},
                   {"ST2Twov2d $q1_q2", "$q2_q3 = COPY $q1_q2\n    ST2Twov2d $q2_q3", NULL, 0},
                   {"ST2Twov2d $q1_q2", "$q0_q1 = COPY $q1_q2\n    ST2Twov2d $q1_q2", "value", 0});
}

Test(llvm_rules, a_rematerialisation_needs_its_input) {
    MirPair pair = aarch64_pair("",
                                "liveins: $x0, $x1;%0:gpr64sp = COPY $x0;%1:gpr64sp = ADDXri %0, "
                                "8, 0;%2:gpr64sp = ADDXri $x1, 8, 0;"
                                "STRXui $xzr, %2, 0;" CALL ";STRXui $xzr, %1, 0;RET_ReallyLR",
                                "liveins: $x0, $x1;$x19 = COPY $x0;$x20 = COPY $x1;$x2 = ADDXri "
                                "$x1, 8, 0;STRXui $xzr, $x2, 0;" CALL
                                ";$x3 = ADDXri $x19, 8, 0;STRXui $xzr, $x3, 0;RET_ReallyLR");
    EXPECT_CHANGES(pair, {"ADDXri $x19", "ADDXri $x20", "value", 0},
                   {"ADDXri $x19", "ADDXri $x0", "value", 0},
                   {"$x19, 8", "$x19, 16", "structure", 0});
}

Test(llvm_rules, a_load_is_repeated_only_while_memory_is_unchanged) {
    MirPair pair = aarch64_pair("",
                                "liveins: $x19;%0:gpr64 = LDRXui $x19, 0 :: (load (s64));STRXui "
                                "$xzr, $x19, 1;$x0 = COPY %0;RET_ReallyLR implicit $x0",
                                "liveins: $x19;$x1 = LDRXui $x19, 0 :: (load (s64));STRXui $xzr, "
                                "$x19, 1;$x0 = COPY $x1;RET_ReallyLR implicit $x0");
    const char *again = "$x0 = LDRXui $x19, 0 :: (load (s64))";
    EXPECT_CHANGES(pair, {"$x0 = COPY $x1", again, "value", 0});
    pair.after = test_replace(pair.after, "$x0 = COPY $x1", again);
    pair.before = replace_all(pair.before, "(load", "(dereferenceable invariant load");
    pair.after = replace_all(pair.after, "(load", "(dereferenceable invariant load");
    expect_correct(pair);
}

#define PAD ";B %bb.1;bb.1:;RET_ReallyLR;bb.2 (landing-pad):;liveins: $x0, $x1;"

Test(llvm_rules, a_landing_pad_is_reached_from_the_call) {
    MirPair pair = aarch64_pair(
        SLOTS,
        "successors: %bb.1, %bb.2;liveins: $x19;%0:gpr64 = COPY $x19;" CALL PAD "STRXui %0, $x0, 0",
        "successors: %bb.1, %bb.2;liveins: $x19;STRXui $x19, %stack.0, 0;" CALL PAD
        "$x2 = LDRXui %stack.0, 0;STRXui $x2, $x0, 0");
    expect_correct(pair);
    pair.after = test_replace(test_replace(pair.after, "STRXui $x19, %stack.0, 0", ""), "B %bb.1",
                              "STRXui $x19, %stack.0, 0\n    B %bb.1");
    expect_finding(pair, "value");
}

#define GOTO "INLINEASM_BR &\"\", 1, 13, %bb.2"
#define TARGET ";B %bb.1;bb.1:;RET_ReallyLR;bb.2 (inlineasm-br-indirect-target):;liveins: $x19;"

Test(llvm_rules, asm_goto_leaves_before_what_follows_it) {
    MirPair pair =
        aarch64_pair("",
                     "successors: %bb.1, %bb.2;liveins: $x0;%0:gpr64 = COPY $x0;" GOTO TARGET
                     "$x0 = COPY %0;RET_ReallyLR implicit $x0",
                     "successors: %bb.1, %bb.2;liveins: $x0;$x19 = COPY $x0;" GOTO TARGET
                     "$x0 = COPY $x19;RET_ReallyLR implicit $x0");
    EXPECT_CHANGES(pair, {"$x19 = COPY $x0\n    " GOTO, GOTO "\n    $x19 = COPY $x0", "value", 0});
}

#define SETJMP                                                                                     \
    "BL @setjmp, csr_aarch64_aapcs, implicit-def dead $lr, implicit $sp, implicit-def $sp"

Test(llvm_rules, setjmp_returns_to_the_slots_as_they_are_then) {
    MirPair pair = {"22",
                    mir_of("aarch64", "exposesReturnsTwice: true\n",
                           "liveins: $x0;%0:gpr64 = COPY $x0;" SETJMP ";STRXui %0, $sp, 0;" CALL
                           ";RET_ReallyLR"),
                    mir_of("aarch64", "exposesReturnsTwice: true\n" SLOTS,
                           "liveins: $x0;STRXui $x0, %stack.0, 0;" SETJMP
                           ";$x19 = LDRXui %stack.0, 0;STRXui $x19, $sp, 0;" CALL ";RET_ReallyLR")};
    EXPECT_CHANGES(pair, {"    BL @g", "    STRXui $xzr, %stack.0, 0\n    BL @g", "value", 0},
                   {"    RET", "    STRXui $xzr, %stack.0, 0\n    RET", NULL, 0});
    pair.after =
        test_replace(test_replace(pair.after, "STRXui $x0, %stack.0, 0", "$x19 = COPY $x0"),
                     "$x19 = LDRXui %stack.0, 0", "");
    EXPECT_CHANGES(pair, {"    BL @g", "    $x19 = COPY $xzr\n    BL @g", NULL, 0});
}

static void expect_pass(MirPair pair, const char *from, const char *to, const char *pass) {
    expect_correct(pair);
    pair.after = test_replace(pair.after, from, to);
    cr_expect_str_eq(json_string_value(json_object_get(expect_finding(pair, "value"), "pass")),
                     pass);
}

Test(llvm_rules, the_coalescer_may_commute_but_not_lose_lanes) {
    MirPair pair = {"22",
                    mir_of("x86_64", "",
                           "liveins: $edi, $esi;%0:gr32 = COPY $edi;%1:gr32 = COPY $esi;"
                           "%0:gr32 = ADD32rr %0, %1, implicit-def dead $eflags;%2:gr32 = COPY %0;"
                           "%2.sub_8bit:gr32 = MOV8ri 1;$eax = COPY %2;RET 0, $eax"),
                    mir_of("x86_64", "",
                           "liveins: $edi, $esi;%0:gr32 = COPY $edi;%1:gr32 = COPY $esi;"
                           "%1:gr32 = ADD32rr %1, %0, implicit-def dead $eflags;%1.sub_8bit:gr32 = "
                           "MOV8ri 1;$eax = COPY %1;RET 0, $eax")};
    expect_pass(pair, "%1.sub_8bit", "undef %1.sub_8bit", "register-coalescer");
    expect_pass(pair, "%1, %0,", "%1, undef %0,", "register-coalescer");
    pair.before = test_replace(pair.before, "ADD32rr", "SUB32rr");
    pair.after = test_replace(pair.after, "ADD32rr", "SUB32rr");
    expect_finding(pair, "value");
}

Test(llvm_rules, slots_are_shared_only_by_values_that_never_meet) {
    const char *body = "liveins: $x0, $x1;STRXui $x0, %stack.0, 0;$x2 = LDRXui %stack.0, 0;STRXui "
                       "$x1, %stack.1, 0;"
                       "$x3 = LDRXui %stack.1, 0;RET_ReallyLR implicit $x2, implicit $x3";
    MirPair pair = {
        "22",
        mir_of("aarch64", SLOTS "  - { id: 1, type: spill-slot, size: 8, alignment: 8 }\n", body),
        mir_of("aarch64", SLOTS, replace_all(body, "stack.1", "stack.0"))};
    expect_pass(pair, "$x2 = LDRXui %stack.0, 0\n    STRXui $x1, %stack.0, 0",
                "STRXui $x1, %stack.0, 0\n    $x2 = LDRXui %stack.0, 0", "stack-slot-coloring");
}

Test(llvm_rules, a_copy_is_propagated_only_while_its_source_lasts) {
    MirPair pair = aarch64_pair(
        "",
        "liveins: $x0, $x1;renamable $x2 = COPY $x0;STRXui renamable $x2, $x1, 0;$x0 = LDRXui $x1, "
        "1;"
        "STRXui renamable $x2, $x1, 2;RET_ReallyLR",
        "liveins: $x0, $x1;renamable $x2 = COPY $x0;STRXui $x0, $x1, 0;$x0 = LDRXui $x1, 1;"
        "STRXui renamable $x2, $x1, 2;RET_ReallyLR");
    expect_pass(pair, "renamable $x2, $x1, 2", "$x0, $x1, 2", "machine-cp");
    pair.before = test_replace(pair.before, "STRXui renamable $x2, $x1, 0", "STRXui $x2, $x1, 0");
    expect_finding(pair, "fixed");
}

Test(llvm_rules, a_physical_register_may_live_between_blocks) {
    MirPair pair = read_pair("14", "");
    pair.before =
        test_replace(pair.before, "    %3:fpr32 = COPY $f11_f", "    $f8_f = COPY $f11_f");
    pair.before = test_replace(pair.before, "0x20000000)\n", "0x20000000)\n    liveins: $f8_f\n");
    pair.before = test_replace(pair.before, "    FSW %3",
                               "    liveins: $f8_f\n    %3:fpr32 = COPY $f8_f\n    FSW %3");
    EXPECT_CHANGES(pair, {"$f0_f = FLW", "$f1_f = FLW", "value", 0});
}

Test(llvm_rules, spelling_does_not_matter) {
    static const char *const changes[][2] = {
        {"\n", "\r\n"},
        {"\n", " \n\n"},
        {"    ", "\t"},
        {"--- |", "\xEF\xBB\xBF# RUN: llc\n--- |"},
        {"    BNE", "    ; a comment\n    BNE"},
        {"bb.2", "bb.9"},
        {"$f10_d\n...\n", "$f10_d"},
        {"    successors: %bb.1(0x80000000)\n", ""},
    };
    for (size_t i = 0; i < SW_COUNT(changes); i++) {
        MirPair pair = read_pair("14", "");
        expect_correct(
            (MirPair){"14", replace_all(pair.before, changes[i][0], changes[i][1]), pair.after});
        expect_correct(
            (MirPair){"14", pair.before, replace_all(pair.after, changes[i][0], changes[i][1])});
    }
}

Test(llvm_rules, a_file_cut_short_is_bad_input) {
    MirPair pair = read_pair("14", "");
    const char *whole = pair.after;
    const char *end = strstr(whole, "PseudoRET") + strlen("PseudoRET implicit");
    /* The step is a prime, so that the cuts fall at all places in a line. */
    for (const char *cut = end; cut >= whole; cut -= 61) {
        pair.after = sw_copy_text(test_arena(), whole, (size_t)(cut - whole));
        cr_expect_eq(verify_pair(pair).status, 2, "%s", pair.after);
    }
    pair = (MirPair){
        "14", sw_copy_text(test_arena(), whole, (size_t)(strstr(whole, "---\nname") - whole)),
        NULL};
    pair.after = pair.before;
    expect_refusal(verify_pair(pair), "cut short");
}
