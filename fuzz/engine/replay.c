/* Runs a harness on saved inputs, with no engine. It is built as the harnesses are, so it sees what
 * only their sanitizers see.
 *
 *     replay run HARNESS FILE...      in this process, so that a sanitizer prints its report
 *     replay corpus HARNESS DIR       each file as an engine would, for coverage
 *     replay triage HARNESS FILE HANG_SECONDS REDUCE_SECONDS
 *
 * Triage judges in a child. If the case fails, it is reduced until the time is up or an
 * interrupt comes. The finding, a count of instructions and the case go to standard output, on a
 * line each, which needs no room on a disk. Exit 1 is a finding, and 2 an error. */
#include "core/support/arena.h"
#include "fuzz/edit/draft.h"
#include "fuzz/faults.h"
#include "fuzz/harness/triage.h"
#include "fuzz/interrupt.h"
#include "fuzz/llvm/input.h"

#include <dirent.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    SwArena *arena;
    const Harness *harness;
    Setup setup;
} Replay;

/* Under the sanitizers, the largest generated cases take seconds. */
enum { FAR_PATIENCE = 4 };

static _Noreturn void give_up(const char *path) {
    perror(path);
    _exit(2);
}

static Bytes read_file(SwArena *arena, const char *path) {
    struct stat info;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &info) != 0)
        give_up(path);
    Bytes bytes = {SW_NEW(arena, uint8_t, (size_t)info.st_size), (size_t)info.st_size};
    if (fread(bytes.at, 1, bytes.size, file) != bytes.size)
        give_up(path);
    fclose(file);
    return bytes;
}

static bool run_file(const Replay *replay, const char *path) {
    SW_SCRATCH(arena, replay->arena);
    Finding finding = {0};
    bool well =
        harness_run(arena, replay->harness, &replay->setup, read_file(arena, path), &finding);
    if (!well)
        fprintf(stderr, "%s: %s: %s\n", path, finding_signature(&finding).text, finding.message);
    return well;
}

static bool run_corpus(const Replay *replay, const char *path) {
    DIR *folder = chdir(path) == 0 ? opendir(".") : NULL;
    if (!folder)
        give_up(path);
    bool well = true;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            well &= run_file(replay, entry->d_name);
    closedir(folder);
    return well;
}

static char *case_in_base64(SwArena *arena, const Case *input) {
    Bytes bytes = input->bytes;
    const char *text = input->program ? sw_print(arena, input->program) : input->module;
    if (text)
        bytes = (Bytes){(uint8_t *)text, strlen(text)};
    return g_base64_encode(bytes.at, bytes.size);
}

static bool triage(const Replay *replay, char **arguments) {
    SwArena *arena = replay->arena;
    double hang_seconds = strtod(arguments[1], NULL);
    double reduce_seconds = strtod(arguments[2], NULL);
    Case input =
        harness_decode(arena, replay->harness, &replay->setup, read_file(arena, arguments[0]));
    bool is_far = input.program && is_stretched_far(input.bytes);
    hang_seconds *= is_far ? FAR_PATIENCE : 1;
    Finding finding = {0};
    if (judge_isolated(arena, replay->harness, &input, hang_seconds, &finding))
        return true;
    if (!strcmp(finding.kind, KIND_NOT_STARTED))
        give_up(finding.message);
    catch_interrupts();
    /* A fault past a threshold keeps the case large, and then more time gains little. */
    if (is_far && reduce_seconds > 0) {
        reduce_seconds /= 4;
        relax_stretches(arena, replay->harness, &replay->setup, &input, &finding, hang_seconds,
                        reduce_seconds);
        reduce_seconds *= is_stretched_far(input.bytes) ? 1 : 3;
    }
    if (reduce_seconds > 0)
        reduce_failure(arena, replay->harness, &input, &finding, hang_seconds, reduce_seconds);
    g_autofree char *encoded = case_in_base64(arena, &input);
    g_autofree char *verdict = g_base64_encode((const guchar *)&finding, sizeof finding);
    printf("%s\n%u\n%s", verdict,
           input.program  ? program_instructions(input.program)
           : input.module ? module_instructions(input.module)
                          : 0,
           encoded);
    fflush(stdout);
    return false;
}

static int dispatch(Replay *replay, const char *mode, int count, char **arguments) {
    replay->setup.thorough = strcmp(mode, "corpus") != 0;
    if (!strcmp(mode, "corpus") && count == 1)
        return !run_corpus(replay, arguments[0]);
    if (!strcmp(mode, "triage") && count == 3)
        return !triage(replay, arguments);
    if (strcmp(mode, "run") != 0)
        return 2;
    bool well = true;
    for (int i = 0; i < count; i++)
        well &= run_file(replay, arguments[i]);
    return !well;
}

int main(int argc, char **argv) {
    SwError error = {.message = "usage: replay run HARNESS FILE..."};
    Replay replay = {.arena = sw_arena_new(NULL)};
    replay.harness = argc >= 3 ? harness_find(argv[2], &error) : NULL;
    int status = 2;
    if (replay.harness && fault_seed(getenv(ENV_FAULT), &error) &&
        setup_from_environment(replay.arena, &replay.setup, &error))
        status = dispatch(&replay, argv[1], argc - 3, argv + 3);
    if (status == 2)
        fprintf(stderr, "%s\n", error.message);
    sw_arena_free(replay.arena);
    return status;
}
