#include "core/import/llvm/importer.h"
#include "core/support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *sw_llvm_name(LLVMValueRef value) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    /* A leading 1 marks a name given by an asm label. */
    return length ? name + (name[0] == 1) : "";
}

static void name_the_place(const SwImporter *im) {
    const char *kind = LLVMIsAFunction(im->owner) ? "function" : "global";
    const char *name = sw_llvm_name(im->owner);
    LLVMValueRef located = im->inst && LLVMGetDebugLocLine(im->inst) ? im->inst : im->owner;
    unsigned line = LLVMIsAFunction(im->owner) ? LLVMGetDebugLocLine(located) : 0;
    unsigned length = 0;
    const char *file = line ? LLVMGetDebugLocFilename(located, &length) : NULL;
    if (length)
        sw_error_within(im->error, "%s %s (%.*s:%u)", kind, name, (int)length, file, line);
    else
        sw_error_within(im->error, "%s %s", kind, name);
}

void sw_llvm_refuse(SwImporter *im, const char *format, ...) {
    char cause[sizeof im->error->message];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    sw_refuse(im->error, 0, "%s", cause);
    if (im->owner)
        name_the_place(im);
    longjmp(im->refused, 1);
}

uint32_t sw_llvm_symbol(SwImporter *im, LLVMValueRef global) {
    uint32_t *id = sw_map_at(im->scratch, &im->symbols, &global, sizeof global);
    if (*id == SW_NONE) {
        const char *name = sw_llvm_name(global);
        if (!*name)
            name = sw_format(im->scratch, ".unnamed.%u", im->symbols.count);
        *id = sw_build_symbol(&im->program, name);
    }
    return *id;
}

static bool is_defined_here(LLVMValueRef global) {
    return !LLVMIsDeclaration(global) && LLVMGetLinkage(global) != LLVMAvailableExternallyLinkage &&
           strncmp(sw_llvm_name(global), "llvm.", strlen("llvm.")) != 0;
}

static void define(SwImporter *im, LLVMValueRef global) {
    if (!is_defined_here(global))
        return;
    im->owner = global;
    im->inst = NULL;
    sw_arena_reset(im->local);
    uint32_t id = sw_llvm_symbol(im, global);
    SwSymbol symbol = im->program.program->symbols[id];
    if (symbol.function || symbol.data)
        sw_llvm_refuse(im, "the name is defined twice");
    im->lo = SW_NEW(im->local, SwLowering, 1);
    *im->lo = sw_lower_begin(im->local, &im->pool, symbol.name);
    if (LLVMIsAFunction(global))
        symbol.function = sw_llvm_function(im, global);
    else
        symbol.data = sw_llvm_data(im, global);
    LLVMLinkage linkage = LLVMGetLinkage(global);
    symbol.local = linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
    im->program.program->symbols[id] = symbol;
}

/* An entry of llvm.global_ctors or llvm.global_dtors. */
typedef struct {
    uint64_t priority;
    unsigned place;
    LLVMValueRef function;
} Hook;

typedef SW_VEC(Hook) Hooks;

static int by_priority(const void *left, const void *right) {
    const Hook *a = left;
    const Hook *b = right;
    if (a->priority != b->priority)
        return a->priority < b->priority ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

static Hooks hooks_in(SwImporter *im, const char *name) {
    LLVMValueRef global = LLVMGetNamedGlobal(im->module, name);
    LLVMValueRef list = global ? LLVMGetInitializer(global) : NULL;
    Hooks hooks = {0};
    for (unsigned i = 0; list && i < (unsigned)LLVMGetNumOperands(list); i++) {
        LLVMValueRef entry = LLVMGetOperand(list, i);
        if (!LLVMIsAConstantStruct(entry) || !LLVMIsAConstantInt(LLVMGetOperand(entry, 0)))
            continue;
        Hook hook = {LLVMConstIntGetZExtValue(LLVMGetOperand(entry, 0)), i,
                     LLVMGetOperand(entry, 1)};
        SW_PUSH(im->scratch, hooks, hook);
    }
    if (hooks.count)
        qsort(hooks.at, hooks.count, sizeof(Hook), by_priority);
    return hooks;
}

void sw_llvm_start_up(SwImporter *im) {
    Hooks destructors = hooks_in(im, "llvm.global_dtors");
    for (uint32_t i = 0; i < destructors.count; i++)
        sw_lower_library_call(im->lo, "atexit", sw_llvm_value(im, destructors.at[i].function), 1,
                              SW_INT);
    Hooks constructors = hooks_in(im, "llvm.global_ctors");
    for (uint32_t i = 0; i < constructors.count; i++)
        sw_lower_call(im->lo, &(SwCall){.callee = *sw_llvm_value(im, constructors.at[i].function)});
}

/* The address of a label uses its function too, but gives no way to call it. */
static bool may_be_called(LLVMValueRef function) {
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        if (!LLVMIsABlockAddress(LLVMGetUser(use)))
            return true;
    return false;
}

static void check_module(SwImporter *im) {
    if (LLVMByteOrder(im->layout) != LLVMLittleEndian || LLVMPointerSize(im->layout) != 8)
        sw_llvm_refuse(im, "the data layout \"%s\" is not little-endian with 64-bit pointers",
                       LLVMGetDataLayoutStr(im->module));
    size_t length = 0;
    LLVMGetModuleInlineAsm(im->module, &length);
    if (length)
        sw_llvm_refuse(im, "inline assembly outside a function is not supported");
    LLVMValueRef main_function = LLVMGetNamedFunction(im->module, "main");
    bool starts_once =
        main_function && is_defined_here(main_function) && !may_be_called(main_function);
    if (!starts_once &&
        hooks_in(im, "llvm.global_ctors").count + hooks_in(im, "llvm.global_dtors").count)
        sw_llvm_refuse(im, "constructors and destructors need a main that nothing else calls");
}

/* Numbers the targets of each computed goto in a row, so that it becomes one jump table. */
static void number_labels(SwImporter *im, LLVMValueRef function) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; LLVMIsAIndirectBrInst(jump) && i < LLVMGetNumSuccessors(jump); i++)
            sw_llvm_label(im, LLVMGetSuccessor(jump, i));
    }
}

static void define_all(SwImporter *im) {
    check_module(im);
    for (LLVMValueRef f = LLVMGetFirstFunction(im->module); f; f = LLVMGetNextFunction(f)) {
        if (is_defined_here(f))
            sw_llvm_symbol(im, f);
        number_labels(im, f);
    }
    for (LLVMValueRef g = LLVMGetFirstGlobal(im->module); g; g = LLVMGetNextGlobal(g))
        define(im, g);
    for (LLVMValueRef f = LLVMGetFirstFunction(im->module); f; f = LLVMGetNextFunction(f))
        define(im, f);
    sw_pool_finish(&im->pool);
}

bool sw_llvm_module(SwImporter *im) {
    if (setjmp(im->refused))
        return false;
    define_all(im);
    return true;
}
