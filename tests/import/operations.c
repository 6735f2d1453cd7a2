/* Every integer operation at many widths, and every floating-point comparison, beside LLVM's own
 * code for the host. A generated module prints a hash of each case's results on pairs of values. */
#include "core/support/text.h"
#include "tests/support/support.h"

#include <glib.h>

enum { ROWS = 20, ROW_BITS = 256 };

typedef struct {
    SwText text, calls;
    GHashTable *declared;
    unsigned bits, count;
} Module;

static const char DRIVER[] = "declare i32 @printf(i8*, ...)\n"
                             "@format = constant [8 x i8] c\"%s %lx\\0A\\00\"\n"
                             "define void @try(i8* %name, i64 (i256*, i256*)* %case) {\n"
                             "entry: br label %loop\n"
                             "loop:\n"
                             "  %n = phi i64 [0, %entry], [%next, %loop]\n"
                             "  %hash = phi i64 [0, %entry], [%mixed, %loop]\n"
                             "  %i = udiv i64 %n, 20\n"
                             "  %j = urem i64 %n, 20\n"
                             "  %a = getelementptr [20 x i256], [20 x i256]* @rows, i64 0, i64 %i\n"
                             "  %b = getelementptr [20 x i256], [20 x i256]* @rows, i64 0, i64 %j\n"
                             "  %result = call i64 %case(i256* %a, i256* %b)\n"
                             "  %sum = add i64 %hash, %result\n"
                             "  %high = lshr i64 %sum, 31\n"
                             "  %folded = xor i64 %sum, %high\n"
                             "  %mixed = mul i64 %folded, 6364136223846793005\n"
                             "  %next = add i64 %n, 1\n"
                             "  %more = icmp ult i64 %next, 400\n"
                             "  br i1 %more, label %loop, label %done\n"
                             "done:\n"
                             "  %format = bitcast [8 x i8]* @format to i8*\n"
                             "  call i32 (i8*, ...) @printf(i8* %format, i8* %name, i64 %mixed)\n"
                             "  ret void\n"
                             "}\n";

/* Bit `at` of a row: zero, the extremes, small numbers, and random ones of falling length. Above
 * the operand's width lies noise, which no result may show. */
static bool row_bit(GRand *random, unsigned row, unsigned at, unsigned bits) {
    bool noise = g_rand_boolean(random);
    bool top = at == bits - 1;
    bool edges[] = {false,   true,           top,           !top,          at == 0, at == 1, at < 2,
                    at != 0, top || at == 0, at < bits / 2, at == bits / 2};
    if (at >= bits)
        return noise;
    return row < SW_COUNT(edges) ? edges[row] : noise && at < bits * (ROWS + 2 - row) / 8;
}

static Module begin(unsigned bits) {
    Module module = {sw_text_new(test_arena()), sw_text_new(test_arena()),
                     g_hash_table_new(g_str_hash, g_str_equal), bits};
    g_autoptr(GRand) random = g_rand_new_with_seed(bits);
    sw_text_printf(&module.text, "%s@rows = constant [20 x i256] [", DRIVER);
    for (unsigned row = 0; row < ROWS; row++) {
        sw_text_printf(&module.text, "%si256 u0x", row ? ", " : "");
        for (unsigned at = ROW_BITS, digit = 0; at-- > 0;) {
            digit = (digit << 1 | row_bit(random, row, at, bits)) & 15;
            if (at % 4 == 0)
                sw_text_printf(&module.text, "%X", digit);
        }
    }
    sw_text_put(&module.text, "]\n");
    return module;
}

/* In a template, T is the type under test. */
static char *typed(const Module *module, const char *template) {
    g_autoptr(GString) text = g_string_new(template);
    g_string_replace(text, "T", sw_format(test_arena(), "i%u", module->bits), 0);
    return sw_copy_text(test_arena(), text->str, text->len);
}

static void declare(Module *module, const char *signature) {
    if (g_hash_table_add(module->declared, typed(module, signature)))
        sw_text_printf(&module->text, "declare %s\n", typed(module, signature));
}

/* `body` makes %r from %a and %b. Both extensions of it count, to test what is known of its bits.
 */
static void add_case(Module *module, const char *name, const char *body) {
    unsigned n = module->count++;
    name = typed(module, name);
    size_t size = strlen(name) + 1;
    sw_text_put(
        &module->text,
        typed(module, sw_format(test_arena(),
                                "@name%u = constant [%zu x i8] c\"%s\\00\"\n"
                                "define i64 @case%u(i256* %%p, i256* %%q) {\nentry:\n"
                                "%%x = load i256, i256* %%p, align 8\n"
                                "%%y = load i256, i256* %%q, align 8\n"
                                "%%a = trunc i256 %%x to T\n%%b = trunc i256 %%y to T\n%s\n"
                                "%%u = zext T %%r to i256\n%%s = sext T %%r to i256\n"
                                "%%h = call i64 @fold(i256 %%u, i256 %%s)\nret i64 %%h\n}\n",
                                n, size, name, n, body)));
    sw_text_printf(&module->calls,
                   "call void @try(i8* bitcast ([%zu x i8]* @name%u to i8*), "
                   "i64 (i256*, i256*)* @case%u)\n",
                   size, n, n);
}

#define CASE(module, name, ...) add_case(module, name, sw_format(test_arena(), __VA_ARGS__))

static void add_fold(SwText *text) {
    sw_text_put(text, "define i64 @fold(i256 %u, i256 %s) {\n%h0 = add i64 0, 0\n");
    for (unsigned i = 0; i < 8; i++)
        sw_text_printf(text,
                       "%%w%u = lshr i256 %%%c, %u\n%%t%u = trunc i256 %%w%u to i64\n"
                       "%%m%u = mul i64 %%h%u, 1000003\n%%h%u = add i64 %%m%u, %%t%u\n",
                       i, "us"[i / 4], i % 4 * 64, i, i, i, i, i + 1, i, i);
    sw_text_put(text, "ret i64 %h8\n}\n");
}

static void compare_with_host(Module *module) {
    add_fold(&module->text);
    sw_text_printf(&module->text, "define i32 @main() {\n%sret i32 0\n}\n", module->calls.chars);
    g_hash_table_destroy(module->declared);
    const char *source = test_file("cases.ll", module->text.chars);
    const char *host = test_path("cases");
    assert_status(RUN("clang-14", "-w", "--rtlib=compiler-rt", source, "-o", host), 0);
    Outcome ours = SPILLWAY_FAST("run", source);
    assert_status(ours, 0);
    g_auto(GStrv) expected = g_strsplit(RUN(host).out, "\n", 0);
    g_auto(GStrv) found = g_strsplit(ours.out, "\n", 0);
    cr_assert_eq(g_strv_length(expected), module->count + 1);
    cr_assert_eq(g_strv_length(found), module->count + 1);
    for (unsigned i = 0; i < module->count; i++)
        cr_expect_str_eq(found[i], expected[i], "i%u: %s, not %s", module->bits, found[i],
                         expected[i]);
}

/* The second operand: a variable, or a constant that has a sequence of its own. */
static const char *const SECONDS[] = {"%b",
                                      "0",
                                      "1",
                                      "-1",
                                      "2",
                                      "3",
                                      "7",
                                      "-7",
                                      "10",
                                      "24",
                                      "-16",
                                      "255",
                                      "256",
                                      "641",
                                      "65536",
                                      "-2147483648",
                                      "4294967295",
                                      "1000000007",
                                      "-9223372036854775807"};

static const char *label(const char *operation, const char *second) {
    return sw_format(test_arena(), "%s by %s", operation, second);
}

static void add_arithmetic(Module *module, const char *b) {
    static const char *const PLAIN[] = {"add", "sub", "mul", "and", "or", "xor"};
    static const char *const SHIFTS[] = {"shl", "lshr", "ashr"};
    static const char *const DIVISIONS[] = {"udiv", "urem", "sdiv", "srem"};
    for (size_t i = 0; i < SW_COUNT(PLAIN); i++)
        CASE(module, label(PLAIN[i], b), "%%r = %s T %%a, %s", PLAIN[i], b);
    const char *count = b[0] == '%'
                            ? "%count"
                            : sw_format(test_arena(), "%lu", strtoul(b, NULL, 10) % module->bits);
    for (size_t i = 0; i < SW_COUNT(SHIFTS); i++)
        CASE(module, label(SHIFTS[i], b),
             "%%low = trunc i256 %%y to i16\n%%rest = urem i16 %%low, %u\n"
             "%%long = zext i16 %%rest to i256\n%%count = trunc i256 %%long to T\n%%r = %s T %%a, "
             "%s",
             module->bits, SHIFTS[i], count);
    for (size_t i = 0; i < SW_COUNT(DIVISIONS) && module->bits > 1 && module->bits <= 128; i++)
        CASE(
            module, label(DIVISIONS[i], b),
            "%%least = shl T 1, %u\n%%zero = icmp eq T %s, 0\n%%minus = icmp eq T %s, -1\n"
            "%%edge = icmp eq T %%a, %%least\n%%wraps = and i1 %%edge, %%minus\n"
            "%%undefined = or i1 %%zero, %%wraps\nbr i1 %%undefined, label %%done, label %%divide\n"
            "divide: %%d = %s T %%a, %s\nbr label %%done\n"
            "done: %%r = phi T [0, %%entry], [%%d, %%divide]",
            module->bits - 1, b, b, DIVISIONS[i], b);
}

/* The truth of `test`, as a value, a select and a branch see it. */
static void add_test(Module *module, const char *name, const char *test) {
    CASE(module, name,
         "%s\n%%value = select i1 %%c, T 1, T 0\n%%chosen = select i1 %%c, T %%a, T 5\n"
         "%%sum = add T %%value, %%chosen\nbr i1 %%c, label %%yes, label %%no\nyes: br label %%no\n"
         "no: %%r = phi T [%%sum, %%yes], [%%chosen, %%entry]",
         test);
}

static void add_comparisons(Module *module, const char *b) {
    static const char *const RELATIONS[] = {"eq",  "ne",  "ugt", "uge", "ult",
                                            "ule", "sgt", "sge", "slt", "sle"};
    for (size_t i = 0; i < SW_COUNT(RELATIONS); i++)
        add_test(module, label(RELATIONS[i], b),
                 sw_format(test_arena(), "%%c = icmp %s T %%a, %s", RELATIONS[i], b));
}

static void add_intrinsic(Module *module, const char *name, const char *types, const char *args) {
    declare(module, sw_format(test_arena(), "T @llvm.%s.T(%s)", name, types));
    CASE(module, label(name, args), "%%r = call T @llvm.%s.T(%s)", name, args);
}

static void add_intrinsics(Module *module) {
    static const char *const BINARY[] = {"smin",     "smax",     "umin",     "umax",
                                         "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"};
    static const char *const CHECKED[] = {"uadd", "usub", "umul", "sadd", "ssub", "smul"};
    for (size_t i = 0; i < SW_COUNT(BINARY); i++)
        add_intrinsic(module, BINARY[i], "T, T", "T %a, T %b");
    for (size_t i = 0; i < SW_COUNT(CHECKED) && module->bits <= 128; i++) {
        declare(module,
                sw_format(test_arena(), "{T, i1} @llvm.%s.with.overflow.T(T, T)", CHECKED[i]));
        CASE(module, CHECKED[i],
             "%%both = call {T, i1} @llvm.%s.with.overflow.T(T %%a, T %%b)\n"
             "%%v = extractvalue {T, i1} %%both, 0\n%%o = extractvalue {T, i1} %%both, 1\n"
             "%%not = xor T %%v, -1\n%%r = select i1 %%o, T %%not, T %%v",
             CHECKED[i]);
    }
    for (int left = 0; left < 2; left++) {
        const char *name = left ? "fshl" : "fshr";
        add_intrinsic(module, name, "T, T, T", "T %a, T %b, T 5");
        /* At odd widths LLVM 14's own code lets the noise into the count, unless a shift clears it.
         */
        if (module->bits <= 128)
            CASE(module, name, "%%n = lshr T %%b, %d\n%%r = call T @llvm.%s.T(T %%a, T %%b, T %%n)",
                 module->bits > 1, name);
    }
    add_intrinsic(module, "abs", "T, i1", "T %a, i1 false");
    add_intrinsic(module, "ctlz", "T, i1", "T %a, i1 false");
    add_intrinsic(module, "cttz", "T, i1", "T %a, i1 false");
    add_intrinsic(module, "ctpop", "T", "T %a");
    add_intrinsic(module, "bitreverse", "T", "T %a");
    if (module->bits % 16 == 0)
        add_intrinsic(module, "bswap", "T", "T %a");
}

/* Constants get their own sequences only within a word, so wider types try just the first few. */
static void check_width(unsigned bits) {
    Module module = begin(bits);
    for (size_t i = 0; i < (bits <= 64 ? SW_COUNT(SECONDS) : 4); i++) {
        add_arithmetic(&module, SECONDS[i]);
        add_comparisons(&module, SECONDS[i]);
    }
    add_intrinsics(&module);
    compare_with_host(&module);
}

/* clang-format off */
#define WIDTH(bits) Test(import_operations, i##bits) { check_width(bits); }
WIDTH(1) WIDTH(5) WIDTH(8) WIDTH(16) WIDTH(31) WIDTH(32) WIDTH(33) WIDTH(64) WIDTH(65) WIDTH(128) WIDTH(200)
    /* clang-format on */

    /* Among the rows' bits are both zeros, subnormals and NaNs. */
    static void check_predicates(unsigned bits, const char *type) {
    static const char *const PREDICATES[] = {"false", "oeq", "ogt", "oge", "olt", "ole",
                                             "one",   "ord", "uno", "ueq", "ugt", "uge",
                                             "ult",   "ule", "une", "true"};
    Module module = begin(bits);
    for (size_t i = 0; i < SW_COUNT(PREDICATES); i++) {
        const char *test = sw_format(
            test_arena(),
            "%%f = bitcast T %%a to %s\n%%g = bitcast T %%b to %s\n%%c = fcmp %s %s %%f, %%g", type,
            type, PREDICATES[i], type);
        add_test(&module, PREDICATES[i], test);
        CASE(&module, label("select", PREDICATES[i]),
             "%s\n%%e = select i1 %%c, %s %%f, %s 1.5\n%%r = bitcast %s %%e to T", test, type, type,
             type);
    }
    compare_with_host(&module);
}

Test(import_operations, single_predicates) { check_predicates(32, "float"); }
Test(import_operations, double_predicates) { check_predicates(64, "double"); }
