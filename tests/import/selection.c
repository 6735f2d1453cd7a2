/* The instructions that the importer chooses. */
#include "core/import/import.h"
#include "core/ir/ir.h"
#include "core/support/text.h"
#include "tests/support/support.h"

static SwProgram *import(const char *text) {
    SwError error;
    SwProgram *program = sw_import_llvm(test_arena(), &sw_sw1600, text, strlen(text), &error);
    cr_assert_not_null(program, "line %u: %s in:\n%s", error.line, error.message, text);
    return program;
}

static const char *listing(const char *text) { return sw_print(test_arena(), import(text)); }

/* The opcodes of @f between `params` and its last instruction, with a space after each. */
static const char *opcodes(const char *text) {
    const SwFunction *fn = sw_program_function(import(text), "f");
    SwText names = sw_text_new(test_arena());
    for (uint32_t i = 1; i + 1 < fn->inst_count; i++)
        sw_text_printf(&names, "%s ", sw_op_name(fn->insts[i].op));
    return names.chars;
}

static uint32_t count_of(const SwFunction *fn, SwOp op) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < fn->inst_count; i++)
        count += fn->insts[i].op == op;
    return count;
}

#define OPERANDS "i64 %a, i64 %b, i32 %v, i32 %w, i64* %p, double %x"

Test(import_selection, expressions) {
    /* clang-format off */
    static const struct { const char *type, *body, *expected; } CASES[] = {
        {"i64", "%r = add i64 %a, 255", "addl "},
        {"i64", "%r = add i64 %a, -255", "subl "},
        {"i64", "%r = add i64 %a, 30000", "ldi "},
        {"i64", "%r = add i64 %a, 131072", "ldih "},
        {"i64", "%r = add i64 %a, 131073", "const addl "},
        {"i64", "%r = sub i64 0, %a", "subl "},
        {"i64", "%t = shl i64 %a, 3 %r = add i64 %b, %t", "s8addl "},
        {"i32", "%t = shl i32 %v, 2 %r = sub i32 %t, %w", "s4subw "},
        {"i64", "%t = add i32 %v, %w %r = sext i32 %t to i64", "addw "},
        {"i64", "%r = zext i32 %v to i64", "zapnot "},
        {"i32", "%r = lshr i32 %v, 3", "zapnot srl "},
        {"i64", "%t = xor i64 %b, -1 %r = and i64 %a, %t", "bic "},
        {"i64", "%r = and i64 %a, -8", "bic "},
        {"i32", "%r = mul i32 %v, 9", "s8addw "},
        {"i64", "%r = mul i64 %a, 24", "s4subl sll "},
        {"i32", "%r = udiv i32 %v, 10", "zapnot const umulh "},
        {"i32", "%r = sdiv i32 %v, 7", "sra const mull sra subl "},
        {"i32", "%r = srem i32 %v, %w", "remw "},
        {"i64", "%c = icmp slt i64 %a, 0 %r = select i1 %c, i64 %b, i64 7", "selge "},
        {"i64", "%t = and i64 %a, 1 %c = icmp eq i64 %t, 0 %r = select i1 %c, i64 %a, i64 %b", "sellbc "},
        {"double", "%c = fcmp olt double %x, 0.0 %r = select i1 %c, double 0.0, double %x", "fcmplt fselne "},
        {"i64", "%i = add i64 %a, 2 %q = getelementptr i64, i64* %p, i64 %i %r = load i64, i64* %q", "s8addl ldl "},
        {"i64", "%dead = load i64, i64* %p %r = load volatile i64, i64* %p %s = load volatile i64, i64* %p", "ldl ldl "},
        {"i64", "%r = load i64, i64* %p, align 4", "ldw zapnot ldw sll bis "},
        {"i64", "%s = zext i64 %a to i128 %t = zext i64 %b to i128 %m = mul i128 %s, %t "
                "%h = lshr i128 %m, 64 %r = trunc i128 %h to i64", "umulh "},
        {"i64", "%s = xor i64 %a, 1000 %t = xor i64 %b, 1000 %r = mul i64 %s, %t", "const xor xor mull "},
        {"i64", "%r = add i64 %a, undef", ""},
    };
    /* clang-format on */
    for (size_t i = 0; i < SW_COUNT(CASES); i++) {
        const char *found =
            opcodes(sw_format(test_arena(), "define %s @f(%s) { %s ret %s %%r }", CASES[i].type,
                              OPERANDS, CASES[i].body, CASES[i].type));
        cr_expect_str_eq(found, CASES[i].expected, "%s gives %s", CASES[i].body, found);
    }
}

Test(import_selection, a_loop_has_block_parameters_and_no_dead_ones) {
    assert_contains(listing("define void @f(i32* %p, i32 %n) {\n"
                            "entry: br label %loop\n"
                            "loop: %i = phi i32 [%n, %entry], [%next, %loop]\n"
                            "  %idle = phi i32 [0, %entry], [%busy, %loop]\n"
                            "  %busy = add i32 %idle, %i\n"
                            "  %q = getelementptr i32, i32* %p, i64 5\n"
                            "  store i32 0, i32* %q\n"
                            "  %next = add i32 %i, -1\n"
                            "  %more = icmp sgt i32 %next, 0\n"
                            "  br i1 %more, label %loop, label %done, !prof !0\n"
                            "done: ret void }\n"
                            "!0 = !{!\"branch_weights\", i32 9, i32 0}"),
                    "b1(%2):\n  stw $31, 20(%0)\n  %3 = subw %2, 1\n"
                    "  bgt %3, b1(%3) weight 9, b2 weight 1\n");
}

static const SwFunction *switch_with_step(int step) {
    SwText text = sw_text_new(test_arena());
    sw_text_put(&text, "define i32 @f(i32 %v) { switch i32 %v, label %other [");
    for (int i = 0; i < 12; i++)
        sw_text_printf(&text, "i32 %d, label %%%s ", i * step, i % 2 ? "odd" : "even");
    sw_text_put(&text, "] other: ret i32 0 odd: ret i32 1 even: ret i32 2 }");
    return sw_program_function(import(text.chars), "f");
}

Test(import_selection, only_a_dense_switch_is_a_table) {
    cr_assert_eq(count_of(switch_with_step(2), SW_OP_SWITCH), 1);
    cr_assert_eq(count_of(switch_with_step(2), SW_OP_CMPULE), 1);
    cr_assert_eq(count_of(switch_with_step(1000), SW_OP_SWITCH), 0);
}

Test(import_selection, only_near_objects_are_named_by_accesses) {
    const char *text = listing("define void @f() { %far = alloca [9000 x i32] %near = alloca i32\n"
                               "%q = getelementptr [9000 x i32], [9000 x i32]* %far, i64 0, i64 2\n"
                               "store i32 0, i32* %q store i32 0, i32* %near ret void }");
    assert_contains(text, "%0 = ldi &o0\n  stw $31, 8(%0)\n  stw $31, &o1\n");
}

Test(import_selection, variadic_arguments) {
    const char *text = listing("declare void @llvm.va_start(i8*) declare void @g(i32, ...)\n"
                               "declare i32 @vprintf(i8*, i8*)\n"
                               "define void @f(double %x, i8* %list, ...) {\n"
                               "call void @llvm.va_start(i8* %list)\n"
                               "call void (i32, ...) @g(i32 1, double %x)\n"
                               "call i32 @vprintf(i8* %list, i8* %list) ret void }");
    assert_contains(text, "stl %2, incoming-32\n");
    assert_contains(text, "%6 = ldi incoming-32\n");
    assert_contains(text, "%8 = fimovd %0\n  call @g(%7:$16, %0:$f17, %8:$17)");
    assert_contains(text,
                    "%9 = subl %1, 48\n  %10 = const 48\n  call @vprintf(%1:$16, %9:$17, %10:$18)");
}

Test(import_selection, nothing_is_live_across_setjmp) {
    assert_contains(listing("declare i32 @setjmp(i8*) returns_twice\n"
                            "define double @f(i8* %buffer, double %x) {\n"
                            "call i32 @setjmp(i8* %buffer) ret double %x }"),
                    "fstd %1, &o0\n  call @setjmp(%0:$16)\n  %1 = fldd &o0\n");
}

Test(import_selection, float_constants_beyond_the_pool_are_loaded) {
    SwText text = sw_text_new(test_arena());
    sw_text_put(&text, "define i32 @main() { %x0 = fadd double 0.0, 0.0\n");
    for (int i = 1; i <= 7000; i++)
        sw_text_printf(&text, "%%x%d = fadd double %%x%d, %d.0\n", i, i - 1, i);
    sw_text_put(
        &text,
        "%ok = fcmp oeq double %x7000, 24503500.0 %r = select i1 %ok, i32 7, i32 9 ret i32 %r }");
    cr_assert_eq(count_of(sw_program_function(import(text.chars), "main"), SW_OP_FCONST), 2000);
    assert_status(SPILLWAY("run", test_file("pool.ll", text.chars)), 7);
}
