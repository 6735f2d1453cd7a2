/* <string.h> and <strings.h>. */
#include "oracles/interp/libc/library.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>

/* Variants. */
enum { TO_END = 1, BOUNDED = 2, IGNORE_CASE = 4, IN_SET = 8 };

#define MESSAGE_BYTES 64

static bool has(const SwMachine *m, int variant) { return m->builtin->variant & variant; }

/* The length of a string, which a BOUNDED function cuts short at its argument `bound`. */
static uint64_t length_of(SwMachine *m, uint64_t address, uint32_t bound) {
    return sw_span_to(m, address, 0, has(m, BOUNDED) ? sw_arg(m, bound) : UINT64_MAX);
}

/* The program's address of what the host found in `text`, which is at `address`. */
static uint64_t address_of(const void *found, const void *text, uint64_t address) {
    return found ? address + (uint64_t)((const char *)found - (const char *)text) : 0;
}

static void copy(SwMachine *m, uint64_t to, uint64_t from, uint64_t size) {
    const uint8_t *bytes = sw_readable(m, from, size);
    memmove(sw_writable(m, to, size), bytes, size);
}

static uint64_t copy_string(SwMachine *m, uint64_t to, uint64_t from, uint64_t length) {
    return sw_put_string(m, to, (const char *)sw_readable(m, from, length), length);
}

/* ---- Bytes ---- */

static uint64_t do_memmove(SwMachine *m) {
    uint64_t to = sw_arg(m, 0);
    uint64_t size = sw_arg(m, 2);
    copy(m, to, sw_arg(m, 1), size);
    return has(m, TO_END) ? to + size : to;
}

static uint64_t do_bcopy(SwMachine *m) {
    copy(m, sw_arg(m, 1), sw_arg(m, 0), sw_arg(m, 2));
    return 0;
}

static uint64_t do_memccpy(SwMachine *m) {
    uint64_t before = sw_span_to(m, sw_arg(m, 1), sw_int_arg(m, 2), sw_arg(m, 3));
    bool found = before < sw_arg(m, 3);
    copy(m, sw_arg(m, 0), sw_arg(m, 1), before + found);
    return found ? sw_arg(m, 0) + before + 1 : 0;
}

static uint64_t fill(SwMachine *m, uint64_t address, int byte, uint64_t size) {
    memset(sw_writable(m, address, size), byte, size);
    return address;
}

static uint64_t do_memset(SwMachine *m) {
    return fill(m, sw_arg(m, 0), sw_int_arg(m, 1), sw_arg(m, 2));
}

static uint64_t do_bzero(SwMachine *m) { return fill(m, sw_arg(m, 0), 0, sw_arg(m, 1)); }

static uint64_t do_memcmp(SwMachine *m) {
    uint64_t size = sw_arg(m, 2);
    const uint8_t *a = sw_readable(m, sw_arg(m, 0), size);
    const uint8_t *b = sw_readable(m, sw_arg(m, 1), size);
    if (!memcmp(a, b, size))
        return 0;
    size_t at = 0;
    while (a[at] == b[at])
        at++;
    return (uint64_t)(a[at] - b[at]);
}

static uint64_t do_memchr(SwMachine *m) {
    uint64_t limit = has(m, BOUNDED) ? sw_arg(m, 2) : UINT64_MAX;
    uint64_t before = sw_span_to(m, sw_arg(m, 0), sw_int_arg(m, 1), limit);
    return before < limit ? sw_arg(m, 0) + before : 0;
}

static uint64_t do_memrchr(SwMachine *m) {
    const uint8_t *bytes = sw_readable(m, sw_arg(m, 0), sw_arg(m, 2));
    return address_of(memrchr(bytes, sw_int_arg(m, 1), sw_arg(m, 2)), bytes, sw_arg(m, 0));
}

static uint64_t do_memmem(SwMachine *m) {
    const uint8_t *bytes = sw_readable(m, sw_arg(m, 0), sw_arg(m, 1));
    const uint8_t *wanted = sw_readable(m, sw_arg(m, 2), sw_arg(m, 3));
    return address_of(memmem(bytes, sw_arg(m, 1), wanted, sw_arg(m, 3)), bytes, sw_arg(m, 0));
}

/* ---- Copying strings ---- */

static uint64_t do_strlen(SwMachine *m) { return length_of(m, sw_arg(m, 0), 1); }

static uint64_t do_strcpy(SwMachine *m) {
    uint64_t to = sw_arg(m, 0);
    uint64_t length = length_of(m, sw_arg(m, 1), 2);
    copy(m, to, sw_arg(m, 1), length);
    fill(m, to + length, 0, has(m, BOUNDED) ? sw_arg(m, 2) - length : 1);
    return has(m, TO_END) ? to + length : to;
}

static uint64_t do_strcat(SwMachine *m) {
    uint64_t end = sw_arg(m, 0) + sw_span_to(m, sw_arg(m, 0), 0, UINT64_MAX);
    copy_string(m, end, sw_arg(m, 1), length_of(m, sw_arg(m, 1), 2));
    return sw_arg(m, 0);
}

static uint64_t do_strdup(SwMachine *m) {
    uint64_t length = do_strlen(m);
    return copy_string(m, sw_heap_allocate(m, length + 1, 1), sw_arg(m, 0), length);
}

static uint64_t do_strxfrm(SwMachine *m) {
    uint64_t length = length_of(m, sw_arg(m, 1), 0);
    copy(m, sw_arg(m, 0), sw_arg(m, 1), SW_MIN(length + 1, sw_arg(m, 2)));
    return length;
}

/* ---- Comparing and searching strings. These read no further than they must. ---- */

static int byte_at(SwMachine *m, uint64_t address) {
    const uint8_t *byte = sw_translate(&m->memory, address, 1, false);
    if (!byte)
        sw_bad_access(m, address, 1, false);
    sw_spend(m, 1);
    return has(m, IGNORE_CASE) ? tolower(*byte) : *byte;
}

static int compare(SwMachine *m, uint64_t a, uint64_t b, uint64_t limit) {
    for (uint64_t i = 0; i < limit; i++) {
        int byte = byte_at(m, a + i);
        int difference = byte - byte_at(m, b + i);
        if (difference || !byte)
            return difference;
    }
    return 0;
}

static uint64_t do_strcmp(SwMachine *m) {
    uint64_t limit = has(m, BOUNDED) ? sw_arg(m, 2) : UINT64_MAX;
    return (uint64_t)compare(m, sw_arg(m, 0), sw_arg(m, 1), limit);
}

static uint64_t do_strchr(SwMachine *m) {
    int wanted = (uint8_t)sw_arg(m, 1);
    for (uint64_t at = sw_arg(m, 0);; at++) {
        int byte = byte_at(m, at);
        if (byte == wanted || !byte)
            return byte == wanted || has(m, TO_END) ? at : 0;
    }
}

static uint64_t do_strrchr(SwMachine *m) {
    const char *text = sw_string(m, sw_arg(m, 0));
    return address_of(strrchr(text, sw_int_arg(m, 1)), text, sw_arg(m, 0));
}

static uint64_t do_strstr(SwMachine *m) {
    uint64_t wanted = sw_arg(m, 1);
    uint64_t length = length_of(m, wanted, 0);
    uint64_t at = sw_arg(m, 0);
    for (; compare(m, at, wanted, length); at++)
        if (!byte_at(m, at))
            return 0;
    return at;
}

/* The address of the first byte that ends the string, or whose being in `set` is not `inside`. */
static uint64_t skip(SwMachine *m, uint64_t at, uint64_t set, bool inside) {
    bool members[256] = {false};
    for (const char *member = sw_string(m, set); *member; member++)
        members[(uint8_t)*member] = true;
    members[0] = !inside;
    while (members[byte_at(m, at)] == inside)
        at++;
    return at;
}

static uint64_t do_strspn(SwMachine *m) {
    return skip(m, sw_arg(m, 0), sw_arg(m, 1), has(m, IN_SET)) - sw_arg(m, 0);
}

static uint64_t do_strpbrk(SwMachine *m) {
    uint64_t at = skip(m, sw_arg(m, 0), sw_arg(m, 1), false);
    return byte_at(m, at) ? at : 0;
}

/* ---- Tokens. The separators are the second argument. ---- */

/* Cuts the string at `end`, and returns what follows the cut; or 0 if the string ended there. */
static uint64_t cut(SwMachine *m, uint64_t end) {
    if (!byte_at(m, end))
        return 0;
    sw_poke(m, end, 0, 1);
    return end + 1;
}

static uint64_t next_token(SwMachine *m, uint64_t *rest) {
    uint64_t start = sw_arg(m, 0) ? sw_arg(m, 0) : *rest;
    if (!start)
        return 0;
    start = skip(m, start, sw_arg(m, 1), true);
    *rest = cut(m, skip(m, start, sw_arg(m, 1), false));
    return byte_at(m, start) ? start : 0;
}

static uint64_t do_strtok(SwMachine *m) { return next_token(m, &sw_library(m)->next_token); }

static uint64_t do_strtok_r(SwMachine *m) {
    uint64_t rest = sw_peek(m, sw_arg(m, 2), 8);
    uint64_t token = next_token(m, &rest);
    sw_poke(m, sw_arg(m, 2), rest, 8);
    return token;
}

static uint64_t do_strsep(SwMachine *m) {
    uint64_t start = sw_peek(m, sw_arg(m, 0), 8);
    if (start)
        sw_poke(m, sw_arg(m, 0), cut(m, skip(m, start, sw_arg(m, 1), false)), 8);
    return start;
}

/* ---- The rest ---- */

/* Up to ERANGE, Alpha numbers errors as every Linux does, but for EDEADLK and EAGAIN. */
const char *sw_error_text(SwMachine *m, int error) {
    static const struct {
        int alpha, host;
    } moved[] = {{SW_EDEADLK, EDEADLK}, {SW_EAGAIN, EAGAIN},       {SW_ETIMEDOUT, ETIMEDOUT},
                 {SW_ENOSYS, ENOSYS},   {SW_EOVERFLOW, EOVERFLOW}, {SW_EILSEQ, EILSEQ}};
    for (size_t i = 0; i < SW_COUNT(moved); i++)
        if (moved[i].alpha == error)
            return strerror(moved[i].host);
    if (error >= 0 && error <= SW_ERANGE)
        return strerror(error);
    char *text = sw_library(m)->error_text;
    snprintf(text, sizeof m->library->error_text, "Unknown error %d", error);
    return text;
}

static uint64_t do_strerror(SwMachine *m) {
    const char *text = sw_error_text(m, sw_int_arg(m, 0));
    return sw_put_string(m, sw_owned(m, SW_OWN_MESSAGE, MESSAGE_BYTES), text, strlen(text));
}

static uint64_t do_ffs(SwMachine *m) { return (uint64_t)__builtin_ffs(sw_int_arg(m, 0)); }
static uint64_t do_ffsl(SwMachine *m) { return (uint64_t)__builtin_ffsll((int64_t)sw_arg(m, 0)); }

const SwBuiltin sw_string_h[] = {
    SW_BUILTIN("memcpy", do_memmove, LONG),
    SW_BUILTIN("memmove", do_memmove, LONG),
    SW_VARIANT("mempcpy", do_memmove, LONG, TO_END),
    SW_BUILTIN("bcopy", do_bcopy, VOID),
    SW_BUILTIN("memccpy", do_memccpy, LONG),
    SW_BUILTIN("memset", do_memset, LONG),
    SW_BUILTIN("bzero", do_bzero, VOID),
    SW_BUILTIN("explicit_bzero", do_bzero, VOID),
    SW_BUILTIN("memcmp", do_memcmp, INT),
    SW_BUILTIN("bcmp", do_memcmp, INT),
    SW_VARIANT("memchr", do_memchr, LONG, BOUNDED),
    SW_BUILTIN("rawmemchr", do_memchr, LONG),
    SW_BUILTIN("memrchr", do_memrchr, LONG),
    SW_BUILTIN("memmem", do_memmem, LONG),
    SW_BUILTIN("strlen", do_strlen, LONG),
    SW_VARIANT("strnlen", do_strlen, LONG, BOUNDED),
    SW_BUILTIN("strcpy", do_strcpy, LONG),
    SW_VARIANT("stpcpy", do_strcpy, LONG, TO_END),
    SW_VARIANT("strncpy", do_strcpy, LONG, BOUNDED),
    SW_VARIANT("stpncpy", do_strcpy, LONG, BOUNDED | TO_END),
    SW_BUILTIN("strcat", do_strcat, LONG),
    SW_VARIANT("strncat", do_strcat, LONG, BOUNDED),
    SW_BUILTIN("strdup", do_strdup, LONG),
    SW_VARIANT("strndup", do_strdup, LONG, BOUNDED),
    SW_BUILTIN("strxfrm", do_strxfrm, LONG),
    SW_BUILTIN("strcmp", do_strcmp, INT),
    SW_BUILTIN("strcoll", do_strcmp, INT),
    SW_VARIANT("strncmp", do_strcmp, INT, BOUNDED),
    SW_VARIANT("strcasecmp", do_strcmp, INT, IGNORE_CASE),
    SW_VARIANT("strncasecmp", do_strcmp, INT, BOUNDED | IGNORE_CASE),
    SW_BUILTIN("strchr", do_strchr, LONG),
    SW_BUILTIN("index", do_strchr, LONG),
    SW_VARIANT("strchrnul", do_strchr, LONG, TO_END),
    SW_BUILTIN("strrchr", do_strrchr, LONG),
    SW_BUILTIN("rindex", do_strrchr, LONG),
    SW_BUILTIN("strstr", do_strstr, LONG),
    SW_VARIANT("strcasestr", do_strstr, LONG, IGNORE_CASE),
    SW_VARIANT("strspn", do_strspn, LONG, IN_SET),
    SW_BUILTIN("strcspn", do_strspn, LONG),
    SW_BUILTIN("strpbrk", do_strpbrk, LONG),
    SW_BUILTIN("strtok", do_strtok, LONG),
    SW_BUILTIN("strtok_r", do_strtok_r, LONG),
    SW_BUILTIN("strsep", do_strsep, LONG),
    SW_BUILTIN("strerror", do_strerror, LONG),
    SW_BUILTIN("ffs", do_ffs, INT),
    SW_BUILTIN("ffsl", do_ffsl, INT),
    SW_BUILTIN("ffsll", do_ffsl, INT),
    {0},
};
