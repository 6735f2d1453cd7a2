/* Inline assembly with no instructions, which programs use to hide values from the optimiser. */
#include "core/import/llvm/importer.h"

#include <stdlib.h>
#include <string.h>

/* LLVM 14's C API gives the parts only as text: `TYPE asm FLAGS "CODE", "CONSTRAINTS"`. A quote
 * within either string is written \22. */
static char *constraints_of(SwImporter *im, LLVMValueRef assembly) {
    char *printed = LLVMPrintValueToString(assembly);
    char *text = sw_copy_text(im->local, printed, strlen(printed));
    LLVMDisposeMessage(printed);
    *strrchr(text, '"') = '\0';
    char *constraints = strrchr(text, '"') + 1;
    constraints[-(int)strlen("\", \"")] = '\0';
    const char *code = strrchr(text, '"') + 1;
    while (*code == ' ' || !strncmp(code, "\\09", 3) || !strncmp(code, "\\0A", 3))
        code += *code == ' ' ? 1 : 3;
    if (*code)
        sw_llvm_refuse(im, "inline assembly is not supported");
    return constraints;
}

/* An output is part of the call's result, or else is stored at `address`. */
typedef struct {
    LLVMValueRef address;
    LLVMTypeRef type;
    SwWord *words;
} Output;

typedef struct {
    LLVMValueRef call;
    SW_VEC(Output) outputs;
    unsigned operands, results; /* taken so far */
    SwWord *next_words;
} Barrier;

static void add_output(SwImporter *im, Barrier *barrier, const char *constraint) {
    Output output = {0};
    if (constraint[1] == '*') {
        output.address = LLVMGetOperand(barrier->call, barrier->operands++);
    } else {
        output.type = LLVMTypeOf(barrier->call);
        if (LLVMGetTypeKind(output.type) == LLVMStructTypeKind)
            output.type = sw_llvm_member_type(output.type, barrier->results++);
        output.words = barrier->next_words;
        barrier->next_words += sw_llvm_shape(im, output.type).count;
    }
    SW_PUSH(im->local, barrier->outputs, output);
}

static bool same_shape(SwShape a, SwShape b) {
    for (uint32_t i = 0; i < a.count && i < b.count; i++)
        if (a.at[i].type.cls != b.at[i].type.cls || a.at[i].type.bits != b.at[i].type.bits)
            return false;
    return a.count == b.count;
}

/* An input whose constraint is a number passes unchanged to that output. Others have no effect. */
static void add_input(SwImporter *im, Barrier *barrier, const char *constraint) {
    LLVMValueRef input = LLVMGetOperand(barrier->call, barrier->operands++);
    char *end = NULL;
    unsigned long tied = strtoul(constraint, &end, 10);
    if (end == constraint || tied >= barrier->outputs.count)
        return;
    const Output *output = &barrier->outputs.at[tied];
    const SwWord *words = sw_llvm_value(im, input);
    SwShape shape = sw_llvm_shape(im, LLVMTypeOf(input));
    if (output->address)
        sw_llvm_store(im, LLVMTypeOf(input), words,
                      (SwPlace){.address = *sw_llvm_value(im, output->address), .align = 1});
    else if (same_shape(shape, sw_llvm_shape(im, output->type)))
        memcpy(output->words, words, shape.count * sizeof *words);
    else
        sw_llvm_refuse(im, "inline assembly that changes a value's type is not supported");
}

SwWord *sw_llvm_barrier(SwImporter *im, LLVMValueRef call) {
    const char *constraint = constraints_of(im, LLVMGetCalledValue(call));
    LLVMTypeRef type = LLVMTypeOf(call);
    uint32_t count = sw_llvm_shape(im, type).count;
    SwWord *results =
        count ? sw_copy(im->local, sw_llvm_value(im, LLVMGetUndef(type)), count, sizeof *results)
              : sw_llvm_new_words(im, 0);
    Barrier barrier = {.call = call, .next_words = results};
    for (; *constraint; constraint += *constraint == ',') {
        if (*constraint == '=')
            add_output(im, &barrier, constraint);
        else if (*constraint != '~')
            add_input(im, &barrier, constraint);
        constraint += strcspn(constraint, ",");
    }
    return results;
}
