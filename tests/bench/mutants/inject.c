/* Lists every place where an operator below applies, draws a sample, and builds it in.
 *
 *     inject SEED COUNT FILE.bc...
 *
 * The files are as clang's front end left them, so a place is one operator, constant, condition or
 * statement of the source. Each is rewritten in place, and a line on each mutant is printed. A
 * mutant adds no branch, so coverage does not give it away. */
#include "core/support/arena.h"
#include "fuzz/random.h"
#include "tests/bench/mutants/mutants.h"

#include <glib.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    LLVMBuilderRef builder; /* before the instruction */
    LLVMValueRef inst, is_on;
} Mutation;

typedef struct {
    const char *name;
    bool (*applies)(LLVMValueRef inst);
    void (*apply)(Mutation mutation);
} Operator;

typedef struct {
    LLVMValueRef inst;
    const Operator *by;
} Site;

typedef SW_VEC(Site) Sites;

static LLVMModuleRef module_of(LLVMValueRef inst) {
    return LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInstructionParent(inst)));
}

static void change_operand(Mutation mutation, unsigned index, LLVMValueRef other) {
    LLVMSetOperand(mutation.inst, index,
                   LLVMBuildSelect(mutation.builder, mutation.is_on, other,
                                   LLVMGetOperand(mutation.inst, index), ""));
}

static void change_result(Mutation mutation, LLVMValueRef other) {
    LLVMValueRef original = LLVMInstructionClone(mutation.inst);
    LLVMInsertIntoBuilder(mutation.builder, original);
    LLVMReplaceAllUsesWith(mutation.inst,
                           LLVMBuildSelect(mutation.builder, mutation.is_on, other, original, ""));
}

/* The other member of the pair that has `one`, or 0. */
static unsigned partner(const unsigned (*pairs)[2], size_t count, unsigned one) {
    for (size_t i = 0; i < count; i++)
        if (pairs[i][0] == one || pairs[i][1] == one)
            return pairs[i][pairs[i][0] == one];
    return 0;
}

static unsigned other_comparison(LLVMValueRef inst) {
    static const unsigned pairs[][2] = {{LLVMIntULT, LLVMIntULE},   {LLVMIntUGT, LLVMIntUGE},
                                        {LLVMIntSLT, LLVMIntSLE},   {LLVMIntSGT, LLVMIntSGE},
                                        {LLVMIntEQ, LLVMIntNE},     {LLVMRealOLT, LLVMRealOLE},
                                        {LLVMRealOGT, LLVMRealOGE}, {LLVMRealOEQ, LLVMRealUNE}};
    unsigned predicate = LLVMIsAICmpInst(inst) ? (unsigned)LLVMGetICmpPredicate(inst)
                                               : (unsigned)LLVMGetFCmpPredicate(inst);
    return partner(pairs, SW_COUNT(pairs), predicate);
}

static bool is_comparison(LLVMValueRef inst) {
    return LLVMIsACmpInst(inst) && other_comparison(inst);
}

static void change_comparison(Mutation mutation) {
    LLVMValueRef left = LLVMGetOperand(mutation.inst, 0);
    LLVMValueRef right = LLVMGetOperand(mutation.inst, 1);
    unsigned other = other_comparison(mutation.inst);
    change_result(mutation, LLVMIsAICmpInst(mutation.inst)
                                ? LLVMBuildICmp(mutation.builder, other, left, right, "")
                                : LLVMBuildFCmp(mutation.builder, other, left, right, ""));
}

static LLVMOpcode other_arithmetic(LLVMValueRef inst) {
    static const unsigned pairs[][2] = {
        {LLVMAdd, LLVMSub},   {LLVMAnd, LLVMOr},  {LLVMShl, LLVMLShr}, {LLVMFAdd, LLVMFSub},
        {LLVMFMul, LLVMFDiv}, {LLVMAdd, LLVMMul}, {LLVMOr, LLVMXor},   {LLVMMul, LLVMUDiv}};
    return partner(pairs, SW_COUNT(pairs), LLVMGetInstructionOpcode(inst));
}

static bool is_arithmetic(LLVMValueRef inst) { return other_arithmetic(inst); }

static void change_arithmetic(Mutation mutation) {
    change_result(mutation, LLVMBuildBinOp(mutation.builder, other_arithmetic(mutation.inst),
                                           LLVMGetOperand(mutation.inst, 0),
                                           LLVMGetOperand(mutation.inst, 1), ""));
}

static bool is_direct_call(LLVMValueRef inst) {
    LLVMValueRef callee = LLVMIsACallInst(inst) ? LLVMGetCalledValue(inst) : NULL;
    return callee && LLVMIsAFunction(callee) && !LLVMGetIntrinsicID(callee);
}

/* The number of the first integer constant that the source may have written; or -1. */
static int constant_operand(LLVMValueRef inst) {
    if (LLVMIsABinaryOperator(inst) || LLVMIsAICmpInst(inst) || LLVMIsAStoreInst(inst) ||
        LLVMIsAReturnInst(inst) || is_direct_call(inst))
        for (int i = 0; i < LLVMGetNumOperands(inst); i++)
            if (LLVMIsAConstantInt(LLVMGetOperand(inst, (unsigned)i)))
                return i;
    return -1;
}

static bool has_constant(LLVMValueRef inst) { return constant_operand(inst) >= 0; }

/* By one, in a way that leaves a truth value valid. */
static void change_constant(Mutation mutation) {
    unsigned index = (unsigned)constant_operand(mutation.inst);
    LLVMValueRef old = LLVMGetOperand(mutation.inst, index);
    change_operand(mutation, index,
                   LLVMConstInt(LLVMTypeOf(old), LLVMConstIntGetZExtValue(old) ^ 1, false));
}

static bool is_condition(LLVMValueRef inst) {
    return LLVMIsABranchInst(inst) && LLVMIsConditional(inst);
}

static void make_true(Mutation mutation) {
    change_operand(mutation, 0, LLVMConstInt(LLVMInt1Type(), 1, false));
}

static void make_false(Mutation mutation) {
    change_operand(mutation, 0, LLVMConstInt(LLVMInt1Type(), 0, false));
}

/* A local's first value cannot be left out, and the list of its uses ends with that. */
static bool is_assignment(LLVMValueRef inst) {
    if (!LLVMIsAStoreInst(inst))
        return false;
    LLVMValueRef place = LLVMGetOperand(inst, 1);
    while (LLVMIsAGetElementPtrInst(place) || LLVMIsABitCastInst(place))
        place = LLVMGetOperand(place, 0);
    LLVMValueRef first = NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(place); use; use = LLVMGetNextUse(use))
        first = LLVMIsAStoreInst(LLVMGetUser(use)) ? LLVMGetUser(use) : first;
    return !LLVMIsAAllocaInst(place) || (first && first != inst);
}

static void drop_assignment(Mutation mutation) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(mutation.inst, 0));
    change_operand(mutation, 0,
                   LLVMBuildLoad2(mutation.builder, type, LLVMGetOperand(mutation.inst, 1), ""));
}

static bool is_call_statement(LLVMValueRef inst) {
    return is_direct_call(inst) && LLVMGetTypeKind(LLVMTypeOf(inst)) == LLVMVoidTypeKind &&
           !LLVMGetCallSiteEnumAttribute(inst, 1, LLVMGetEnumAttributeKindForName("sret", 4));
}

static void drop_call(Mutation mutation) {
    LLVMValueRef idle =
        LLVMAddFunction(module_of(mutation.inst), "idle", LLVMGetCalledFunctionType(mutation.inst));
    LLVMSetLinkage(idle, LLVMInternalLinkage);
    LLVMBuilderRef body = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(body, LLVMAppendBasicBlock(idle, ""));
    LLVMBuildRetVoid(body);
    LLVMDisposeBuilder(body);
    change_operand(mutation, (unsigned)LLVMGetNumOperands(mutation.inst) - 1, idle);
}

static const Operator operators[] = {
    {"comparison", is_comparison, change_comparison},
    {"arithmetic", is_arithmetic, change_arithmetic},
    {"constant", has_constant, change_constant},
    {"always-true", is_condition, make_true},
    {"always-false", is_condition, make_false},
    {"no-assignment", is_assignment, drop_assignment},
    {"no-call", is_call_statement, drop_call},
};

/* Empty for what comes from a header, or from no line. */
static char *source_of(SwArena *arena, LLVMValueRef inst) {
    unsigned length = 0;
    const char *name = LLVMGetDebugLocLine(inst) ? LLVMGetDebugLocFilename(inst, &length) : "";
    return sw_copy_text(arena, name, length && name[length - 1] == 'c' ? length : 0);
}

static void list_sites(SwArena *arena, LLVMValueRef function, Sites *sites) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef inst = LLVMGetFirstInstruction(block); inst;
             inst = LLVMGetNextInstruction(inst))
            for (size_t i = 0; i < SW_COUNT(operators) && *source_of(arena, inst); i++)
                if (operators[i].applies(inst))
                    SW_PUSH(arena, *sites, (Site){inst, &operators[i]});
}

static LLVMValueRef read_switch(LLVMBuilderRef builder, LLVMModuleRef module, uint32_t number) {
    LLVMValueRef switches = LLVMGetNamedGlobal(module, "mutant_switches");
    if (!switches)
        switches = LLVMAddGlobal(module, LLVMInt8Type(), "mutant_switches");
    LLVMValueRef index = LLVMConstInt(LLVMInt32Type(), number, false);
    LLVMValueRef place = LLVMBuildGEP2(builder, LLVMInt8Type(), switches, &index, 1, "");
    return LLVMBuildIsNotNull(builder, LLVMBuildLoad2(builder, LLVMInt8Type(), place, ""), "");
}

static void inject(SwArena *arena, Site site, uint32_t number) {
    printf("%s:%u:%u %s\n", source_of(arena, site.inst), LLVMGetDebugLocLine(site.inst),
           LLVMGetDebugLocColumn(site.inst), site.by->name);
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderBefore(builder, site.inst);
    site.by->apply(
        (Mutation){builder, site.inst, read_switch(builder, module_of(site.inst), number)});
    LLVMDisposeBuilder(builder);
}

/* One mutant of an instruction at most, since a second would change what the first left dead. */
static void inject_sample(SwArena *arena, Sites sites, Random *random, uint32_t count) {
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (uint32_t number = 0; number < count && sites.count;) {
        Site *place = &sites.at[random_below(random, sites.count)];
        Site site = *place;
        *place = sites.at[--sites.count];
        if (g_hash_table_add(taken, site.inst))
            inject(arena, site, number++);
    }
}

static LLVMModuleRef read_module(const char *path) {
    LLVMMemoryBufferRef buffer = NULL;
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message) ||
        LLVMParseBitcode2(buffer, &module)) {
        fprintf(stderr, "cannot read %s\n", path);
        exit(2);
    }
    return module;
}

int main(int argc, char **argv) {
    unsigned long count = argc > 3 ? strtoul(argv[2], NULL, 10) : 0;
    if (!count || count > MAX_MUTANTS) {
        fprintf(stderr, "usage: inject SEED COUNT FILE.bc..., with up to %d\n", MAX_MUTANTS);
        return 2;
    }
    SwArena *arena = sw_arena_new(NULL);
    LLVMModuleRef *modules = SW_NEW(arena, LLVMModuleRef, (size_t)argc);
    Sites sites = {0};
    for (int i = 3; i < argc; i++) {
        modules[i] = read_module(argv[i]);
        for (LLVMValueRef fn = LLVMGetFirstFunction(modules[i]); fn; fn = LLVMGetNextFunction(fn))
            list_sites(arena, fn, &sites);
    }
    fprintf(stderr, "%lu mutants of %u, by seed %s\n", count, sites.count, argv[1]);
    Random random = {random_next(&(Random){strtoull(argv[1], NULL, 10)})};
    inject_sample(arena, sites, &random, (uint32_t)count);
    for (int i = 3; i < argc; i++)
        if (LLVMVerifyModule(modules[i], LLVMPrintMessageAction, NULL) ||
            LLVMWriteBitcodeToFile(modules[i], argv[i]))
            return 2;
    return 0;
}
