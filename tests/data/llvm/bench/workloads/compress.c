/* Compresses some C with bzip2, zlib or LZ4, and expands it again. The libraries' headers are not
 * at hand until their sources are fetched. */
#include <stdio.h>
#include <string.h>

enum { BYTES = 200000 };

static char text[BYTES], packed[2 * BYTES], again[BYTES];

#if defined BZIP2
int BZ2_bzBuffToBuffCompress(char *, unsigned *, char *, unsigned, int, int, int);
int BZ2_bzBuffToBuffDecompress(char *, unsigned *, char *, unsigned, int, int);

static long round_trip(void) {
    unsigned size = sizeof packed;
    BZ2_bzBuffToBuffCompress(packed, &size, text, BYTES, 9, 0, 0);
    BZ2_bzBuffToBuffDecompress(again, &(unsigned){BYTES}, packed, size, 0, 0);
    return size;
}
#elif defined ZLIB
int compress(char *, unsigned long *, const char *, unsigned long);
int uncompress(char *, unsigned long *, const char *, unsigned long);

static long round_trip(void) {
    unsigned long size = sizeof packed;
    compress(packed, &size, text, BYTES);
    uncompress(again, &(unsigned long){BYTES}, packed, size);
    return (long)size;
}
#else
int LZ4_compress_default(const char *, char *, int, int);
int LZ4_decompress_safe(const char *, char *, int, int);

static long round_trip(void) {
    int size = LZ4_compress_default(text, packed, BYTES, sizeof packed);
    LZ4_decompress_safe(packed, again, size, BYTES);
    return size;
}
#endif

int main(void) {
    FILE *file = fopen("/usr/share/duktape/duktape.c", "rb");
    if (!file || fseek(file, 1000000, SEEK_SET) || fread(text, 1, BYTES, file) != BYTES)
        return 1;
    fclose(file);
    printf("%ld\n", round_trip());
    return memcmp(text, again, BYTES) != 0;
}
