/* <ctype.h>: the functions, and the tables that glibc's macros index from -128 to 255. */
#include "oracles/interp/libc/library.h"

#include <ctype.h>

#define FIRST_INDEX (-128)
#define ENTRIES 384

/* The bits of a class table's entry, on a little-endian machine. */
enum {
    UPPER = 0x100,
    LOWER = 0x200,
    ALPHA = 0x400,
    DIGIT = 0x800,
    XDIGIT = 0x1000,
    SPACE = 0x2000,
    PRINT = 0x4000,
    GRAPH = 0x8000,
    BLANK = 0x1,
    CNTRL = 0x2,
    PUNCT = 0x4,
    ALNUM = 0x8
};

static int classes_of(int c) {
    static const struct {
        int (*test)(int);
        int bit;
    } classes[] = {{isupper, UPPER},   {islower, LOWER}, {isalpha, ALPHA}, {isdigit, DIGIT},
                   {isxdigit, XDIGIT}, {isspace, SPACE}, {isprint, PRINT}, {isgraph, GRAPH},
                   {isblank, BLANK},   {iscntrl, CNTRL}, {ispunct, PUNCT}, {isalnum, ALNUM}};
    int bits = 0;
    for (size_t i = 0; c >= 0 && c < 128 && i < SW_COUNT(classes); i++)
        bits |= classes[i].test(c) ? classes[i].bit : 0;
    return bits;
}

/* A negative char stands for its unsigned value, but EOF for itself. */
static int as_unsigned(int c) { return c >= FIRST_INDEX && c < -1 ? c + 256 : c; }
static int to_lower(int c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : as_unsigned(c); }
static int to_upper(int c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : as_unsigned(c); }

/* The address of a pointer to the table's entry for 0. The table follows the pointer. */
static uint64_t table(SwMachine *m, SwOwned object, size_t size, int (*entry)(int)) {
    if (sw_library(m)->owned[object])
        return sw_library(m)->owned[object];
    uint64_t pointer = sw_owned(m, object, 8 + ENTRIES * size);
    sw_poke(m, pointer, pointer + 8 + -FIRST_INDEX * size, 8);
    for (int i = 0; i < ENTRIES; i++)
        sw_poke(m, pointer + 8 + (size_t)i * size, (uint64_t)entry(FIRST_INDEX + i), size);
    return pointer;
}

static uint64_t class_table(SwMachine *m) { return table(m, SW_OWN_CLASSES, 2, classes_of); }
static uint64_t lower_table(SwMachine *m) { return table(m, SW_OWN_LOWER, 4, to_lower); }
static uint64_t upper_table(SwMachine *m) { return table(m, SW_OWN_UPPER, 4, to_upper); }

static uint64_t is_in_class(SwMachine *m) {
    return (uint64_t)(classes_of(sw_int_arg(m, 0)) & m->builtin->variant);
}

static uint64_t do_tolower(SwMachine *m) { return (uint64_t)to_lower(sw_int_arg(m, 0)); }
static uint64_t do_toupper(SwMachine *m) { return (uint64_t)to_upper(sw_int_arg(m, 0)); }
static uint64_t do_isascii(SwMachine *m) { return (uint32_t)sw_arg(m, 0) < 128; }
static uint64_t do_toascii(SwMachine *m) { return sw_arg(m, 0) & 0x7F; }

const SwBuiltin sw_ctype_h[] = {
    SW_BUILTIN("__ctype_b_loc", class_table, LONG),
    SW_BUILTIN("__ctype_tolower_loc", lower_table, LONG),
    SW_BUILTIN("__ctype_toupper_loc", upper_table, LONG),
    SW_VARIANT("isupper", is_in_class, INT, UPPER),
    SW_VARIANT("islower", is_in_class, INT, LOWER),
    SW_VARIANT("isalpha", is_in_class, INT, ALPHA),
    SW_VARIANT("isdigit", is_in_class, INT, DIGIT),
    SW_VARIANT("isxdigit", is_in_class, INT, XDIGIT),
    SW_VARIANT("isspace", is_in_class, INT, SPACE),
    SW_VARIANT("isprint", is_in_class, INT, PRINT),
    SW_VARIANT("isgraph", is_in_class, INT, GRAPH),
    SW_VARIANT("isblank", is_in_class, INT, BLANK),
    SW_VARIANT("iscntrl", is_in_class, INT, CNTRL),
    SW_VARIANT("ispunct", is_in_class, INT, PUNCT),
    SW_VARIANT("isalnum", is_in_class, INT, ALNUM),
    SW_BUILTIN("tolower", do_tolower, INT),
    SW_BUILTIN("toupper", do_toupper, INT),
    SW_BUILTIN("isascii", do_isascii, INT),
    SW_BUILTIN("toascii", do_toascii, INT),
    {0},
};
