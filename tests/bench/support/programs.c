#include "tests/bench/support/programs.h"

#include "core/support/text.h"
#include "oracles/driver/llvm.h"

#include <glob.h>

#define SOURCES "build/bench/sources"

void bench_fetch_sources(SwArena *arena) {
    bench_run(arena, (const char *const[]){"tests/bench/fetch-sources.sh", SOURCES, NULL});
}

static void add_files(SwArena *arena, const char *pattern, SwStrings *files) {
    glob_t found;
    glob(pattern, GLOB_NOCHECK, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        SW_PUSH(arena, *files, sw_format(arena, "%s", found.gl_pathv[i]));
    globfree(&found);
}

void bench_add_words(SwArena *arena, const char *text, SwStrings *files, SwStrings *flags) {
    g_autoptr(GString) whole = g_string_new(text);
    g_string_replace(whole, "@", SOURCES "/", 0);
    g_auto(GStrv) words = g_strsplit(whole->str, " ", -1);
    for (char **word = words; *word; word++) {
        if (**word == '-')
            SW_PUSH(arena, *flags, sw_format(arena, "%s", *word));
        else
            add_files(arena, *word, files);
    }
}

static Program read_program(SwArena *arena, const char *line) {
    g_auto(GStrv) fields = g_strsplit(line, " ", 3);
    Program program = {.set = sw_format(arena, "%s", fields[0]),
                       .name = sw_format(arena, "%s", fields[1])};
    bench_add_words(arena, fields[2], &program.files, &program.flags);
    return program;
}

Programs bench_programs(SwArena *arena) {
    const char *path = "tests/bench/programs.txt";
    bench_fetch_sources(arena);
    size_t length = 0;
    SwError error;
    const char *text = sw_file_read(arena, path, &length, &error);
    if (!text)
        bench_fail(path, &error);
    Programs programs = {0};
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line && **line != '#')
            SW_PUSH(arena, programs, read_program(arena, *line));
    return programs;
}
