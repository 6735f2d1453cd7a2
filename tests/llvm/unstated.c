/* What the machine does though MIR does not say so, and what lies outside the model. */
#include "tests/llvm/pairs.h"

#define SLOT "stack:\n  - { id: 0, type: spill-slot, size: 8, alignment: 8"
#define AT_SLOT "%stack.0, 1, $noreg, 0, $noreg"

static MirPair pair_of(const char *target, const char *slots, const char *before,
                       const char *after) {
    return (MirPair){"22", mir_of(target, "", before), mir_of(target, slots, after)};
}

static void expect_broken_by(MirPair pair, const char *from, const char *to, const char *rule) {
    expect_correct(pair);
    pair.after = test_replace(pair.after, from, to);
    expect_finding(pair, rule);
}

Test(llvm_unstated, the_zeros_above_a_result_survive_its_copy) {
    MirPair pair = pair_of(
        "x86_64", SLOT " }\n",
        "liveins: $rdi;%0:gr32 = MOV32rm $rdi, 1, $noreg, 0, $noreg;JMP_1 %bb.1;bb.1:;"
        "undef %1.sub_32bit:gr64 = COPY %0;$rax = COPY %1;RET 0, $rax",
        "liveins: $rdi;$ecx = MOV32rm $rdi, 1, $noreg, 0, $noreg;JMP_1 %bb.1;bb.1:;liveins: $rcx;"
        "MOV64mr " AT_SLOT ", $rcx;$rax = MOV64rm " AT_SLOT ";RET 0, $rax");
    expect_broken_by(pair, "MOV64mr " AT_SLOT ", $rcx", "MOV32mr " AT_SLOT ", $ecx", "value");
}

Test(llvm_unstated, a_stored_constant_is_no_wider_than_its_register) {
    MirPair pair = pair_of("x86_64", SLOT " }\n",
                           "%0:gr32 = MOV32r0 implicit-def dead $eflags;$edx = COPY %0;"
                           "undef %1.sub_32bit:gr64 = MOV32r0 implicit-def dead $eflags;"
                           "$rax = COPY %1;RET 0, $rax, $edx",
                           "MOV32mi " AT_SLOT ", 0;$edx = MOV32rm " AT_SLOT ";MOV64mi32 " AT_SLOT
                           ", 0;$rax = MOV64rm " AT_SLOT ";RET 0, $rax, $edx");
    expect_broken_by(pair, "MOV64mi32", "MOV32mi", "value");
}

Test(llvm_unstated, a_landing_pad_starts_at_its_label) {
#define THROW                                                                                      \
    "BL @g, csr_aarch64_aapcs, implicit-def dead $lr, implicit $sp;B %bb.1;bb.1:;RET_ReallyLR;"    \
    "bb.2 (landing-pad):;"
#define LABEL "EH_LABEL <mcsymbol pad>"
#define RELOAD "$x2 = LDRXui %stack.0, 0"
    MirPair pair =
        pair_of("aarch64", SLOT " }\n",
                "successors: %bb.1, %bb.2;liveins: $x0;%0:gpr64 = COPY $x0;" THROW LABEL
                ";STRXui %0, $sp, 0",
                "successors: %bb.1, %bb.2;liveins: $x0;STRXui $x0, %stack.0, 0;" THROW LABEL
                ";" RELOAD ";STRXui $x2, $sp, 0");
    expect_broken_by(pair, LABEL "\n    " RELOAD, RELOAD "\n    " LABEL, "structure");
}

Test(llvm_unstated, a_scalable_vector_needs_a_scalable_slot) {
    MirPair pair = pair_of("riscv64", SLOT ", stack-id: scalable-vector }\n",
                           "liveins: $v8;%0:vr = COPY $v8;$v9 = COPY %0;PseudoRET implicit $v9",
                           "liveins: $v8;VS1R_V $v8, %stack.0;$v9 = VL1RE8_V %stack.0;"
                           "PseudoRET implicit $v9");
    expect_broken_by(pair, ", stack-id: scalable-vector", "", "structure");
}

Test(llvm_unstated, a_pair_around_vsetvli_insertion_is_refused) {
    MirPair pair = pair_of(
        "riscv64", "", "%0:vr = PseudoVMV_V_I_M1 undef %0, 1, 4, 5, 0;PseudoRET implicit %0",
        "dead $x0 = PseudoVSETIVLI 4, 208, implicit-def $vl, implicit-def $vtype;"
        "$v8 = PseudoVMV_V_I_M1 undef $v8, 1, 4, 5, 0, implicit $vl, implicit $vtype;"
        "PseudoRET implicit $v8");
    expect_refusal(verify_pair(pair), "vsetvli lies between the two files");
}

Test(llvm_unstated, greedy_loses_the_output_of_asm_goto) {
    Outcome outcome = SPILLWAY("check", "--target", "x86_64", "--llvm", "22", "--llc-flags=-O3",
                               "corpus/llvm/asm_goto_spill.c");
    assert_status(outcome, 1);
    assert_contains(outcome.err, "function add_41: greedy");
}

Test(llvm_unstated, llvm_14_repeats_a_load_of_a_constant_global) {
    assert_status(SPILLWAY("check", "--target", "x86_64", "--llvm", "14",
                           "--cflags=-march=skylake-avx512", "corpus/programs/stb_sprintf.c"),
                  0);
}
