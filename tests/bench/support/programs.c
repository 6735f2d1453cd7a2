#include "tests/bench/support/programs.h"

#include "core/support/text.h"
#include "oracles/driver/llvm.h"

#include <glob.h>

void bench_fetch_sources(SwArena *arena) {
    bench_run(arena, (const char *const[]){"tests/bench/fetch-sources.sh", BENCH_SOURCES, NULL});
}

static void add_files(SwArena *arena, const char *pattern, SwStrings *files) {
    glob_t found;
    glob(pattern, GLOB_NOCHECK, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        SW_PUSH(arena, *files, sw_format(arena, "%s", found.gl_pathv[i]));
    globfree(&found);
}

static Program read_program(SwArena *arena, const char *line) {
    g_autoptr(GString) text = g_string_new(line);
    g_string_replace(text, "@", BENCH_SOURCES "/", 0);
    g_auto(GStrv) words = g_strsplit(text->str, " ", -1);
    Program program = {.set = sw_format(arena, "%s", words[0]),
                       .name = sw_format(arena, "%s", words[1])};
    for (char **word = words + 2; *word; word++) {
        if (**word == '-')
            SW_PUSH(arena, program.flags, sw_format(arena, "%s", *word));
        else
            add_files(arena, *word, &program.files);
    }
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
