/* Files that the program makes itself. It leaves none behind. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SHOW(value) printf("%s = %ld\n", #value, (long)(value))
#define FAILS(failed) (errno = 0, printf("%s: %s\n", #failed, (failed) ? strerror(errno) : "no"))

static void dump(const char *path) {
    FILE *file = fopen(path, "rb");
    for (int byte; (byte = getc_unlocked(file)) != EOF;)
        printf("%02x", byte);
    printf(" %d %d\n", feof(file), ferror(file));
    fclose(file);
}

static void positions(void) {
    FILE *file = tmpfile();
    char word[16];
    int number = 0;
    fpos_t place;
    SHOW(fprintf(file, "%d words\nand more\n", 12));
    rewind(file);
    SHOW(fscanf(file, "%d %15s", &number, word));
    printf("%d %s\n", number, word);
    SHOW(ftell(file));
    SHOW(fgetpos(file, &place));
    SHOW(ungetc('x', file));
    SHOW(ftell(file));
    SHOW(fseek(file, 2, SEEK_CUR));
    printf("%s", fgets(word, sizeof word, file));
    SHOW(fread(word, 1, 4, file));
    SHOW(feof(file));
    SHOW(fsetpos(file, &place));
    SHOW(feof(file));
    SHOW(fgetc(file));
    SHOW(fseek(file, -5, SEEK_END));
    SHOW(fread(word, 2, 8, file));
    FAILS(fseek(file, -1, SEEK_SET));
    SHOW(fclose(file));
}

static void modes(const char *path) {
    FAILS(!fopen(path, "wx"));
    FAILS(!fopen(path, "q"));
    FILE *file = fopen(path, "w");
    fputs("abc", file);
    FAILS(fgetc(file) == EOF);
    SHOW(ferror(file));
    clearerr(file);
    SHOW(ferror(file));
    file = freopen(path, "a", file);
    SHOW(ftell(file));
    fseek(file, 0, SEEK_SET);
    fputc('d', file);
    file = freopen(path, "r+", file);
    fputc('A', file);
    fseek(file, 7, SEEK_SET);
    fwrite("z", 1, 1, file);
    fclose(file);
    dump(path);
}

static void descriptors(const char *path) {
    char bytes[8] = "";
    int fd = open(path, O_RDWR | O_TRUNC);
    SHOW(write(fd, "12345", 5));
    SHOW(lseek(fd, 1, SEEK_SET));
    SHOW(read(fd, bytes, 7));
    puts(bytes);
    FILE *file = fdopen(fd, "w");
    fputs("6\n", file);
    fclose(file);
    FAILS(close(fd));
    FAILS(write(-1, "", 1) < 0);
    FAILS(open(path, O_WRONLY | O_CREAT | O_EXCL, 0600) < 0);
}

/* An open file outlives its name. */
static void names(const char *path, const char *other) {
    SHOW(rename(path, other));
    FAILS(access(path, F_OK));
    FAILS(remove(path));
    FAILS(!fopen("/no/such/folder/file", "w"));
    SHOW(freopen(other, "r", stdin) == stdin);
    SHOW(unlink(other));
    FILE *fresh = tmpfile();
    SHOW(fgetc(fresh));
    int number = 0;
    SHOW(scanf("%d", &number));
    SHOW(number);
    SHOW(freopen("/dev/null", "w", stdout) == stdout);
}

int main(void) {
    char path[] = "/tmp/spillway-XXXXXX";
    char other[] = "/tmp/spillway-XXXXXX";
    close(mkstemp(path));
    close(mkstemp(other));
    positions();
    modes(path);
    descriptors(path);
    names(path, other);
    return 0;
}
