/* Runs zlib's example enough.c, a recursive search of all Huffman codes for the one that needs the
 * largest decoding table. For deflate's distance codes, zlib's inftrees.h gives the answer 592. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

/* enough.c formats twice from one va_list, which is defined only if each use takes a copy. */
static int vsnprintf_from_copy(char *text, size_t size, const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(text, size, format, copy);
    va_end(copy);
    return length;
}

#define vsnprintf vsnprintf_from_copy
#define main enough_main
#include "/usr/share/doc/zlib1g-dev/examples/enough.c"
#undef main

int main(void) {
    /* 30 symbols, a first table of 6 bits, and codes of up to 15 bits */
    char *arguments[] = {"enough", "30", "6", "15", NULL};
    bool ok = enough_main(4, arguments) == 0 && g.large == 592;
    puts(ok ? "ok" : "FAILED");
    return !ok;
}
