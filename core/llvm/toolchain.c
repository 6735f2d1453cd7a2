#include "core/llvm/toolchain.h"

#include "core/host/file.h"
#include "core/host/process.h"
#include "core/llvm/probe_source.h"
#include "core/support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OLDEST = 14, NEWEST_SOUGHT = 40, QUERY_SECONDS = 20, BUILD_SECONDS = 600 };

/* ---- Finding one ---- */

/* What the program prints for one option, without the last newline; or NULL. */
static char *ask(SwArena *arena, const char *program, const char *option, SwError *error) {
    const SwCommand command = {(const char *const[]){program, option, NULL},
                               .seconds = QUERY_SECONDS};
    SwProcess run;
    if (!sw_process_run(arena, &command, &run, error))
        return NULL;
    if (sw_process_succeeded(&run))
        return g_strchomp(sw_copy_text(arena, run.output.bytes, run.output.length));
    sw_refuse(error, 0, "`%s %s` %s", program, option, sw_process_end_text(arena, &run));
    return NULL;
}

static const char *on_path(SwArena *arena, const char *name) {
    g_autofree char *path = g_find_program_in_path(name);
    return path ? sw_format(arena, "%s", path) : NULL;
}

static const char *config_of(SwArena *arena, unsigned major) {
    return on_path(arena, sw_format(arena, "llvm-config-%u", major));
}

static bool has_headers(SwArena *arena, const char *config, SwError *error) {
    const char *folder = ask(arena, config, "--includedir", error);
    return folder && !access(sw_format(arena, "%s/llvm/CodeGen/MachineFunction.h", folder), R_OK);
}

static const char *default_config(SwArena *arena, unsigned preferred, SwError *error) {
    const char *config = config_of(arena, preferred);
    for (unsigned major = NEWEST_SOUGHT; !(config && has_headers(arena, config, error)); major--) {
        if (major < OLDEST)
            return on_path(arena, "llvm-config");
        config = config_of(arena, major);
    }
    return config;
}

static const char *chosen_config(SwArena *arena, const char *choice, unsigned preferred,
                                 SwError *error) {
    guint64 major = 0;
    if (choice && !g_ascii_string_to_unsigned(choice, 10, 0, UINT16_MAX, &major, NULL))
        return choice;
    const char *config =
        choice ? config_of(arena, (unsigned)major) : default_config(arena, preferred, error);
    if (!config && choice)
        sw_refuse(error, 0, "LLVM %s is not installed; it needs the Debian package llvm-%s-dev",
                  choice, choice);
    else if (!config)
        sw_refuse(error, 0, "no LLVM is installed; it needs a Debian package such as llvm-%u-dev",
                  OLDEST);
    return config;
}

bool sw_llvm_find(SwArena *arena, const char *choice, unsigned preferred, SwLlvm *llvm,
                  SwError *error) {
    llvm->config = chosen_config(arena, choice, preferred, error);
    const char *version = llvm->config ? ask(arena, llvm->config, "--version", error) : NULL;
    if (!version)
        return false;
    llvm->major = (unsigned)strtoul(version, NULL, 10);
    llvm->version = version;
    if (llvm->major < OLDEST)
        return sw_refuse(
            error, 0,
            "--llvm takes a version from %u on, or the path of its llvm-config; %s says \"%.40s\"",
            OLDEST, llvm->config, version);
    llvm->bindir = ask(arena, llvm->config, "--bindir", error);
    return llvm->bindir &&
           (has_headers(arena, llvm->config, error) ||
            sw_refuse(
                error, 0,
                "LLVM %u's headers are not installed; they are in the Debian package llvm-%u-dev",
                llvm->major, llvm->major));
}

const char *sw_llvm_of_llc(SwArena *arena, const char *llc) {
    static const char label[] = "LLVM version ";
    SwError ignored;
    g_autofree char *found = g_find_program_in_path(llc);
    g_autofree char *real = found ? realpath(found, NULL) : NULL;
    g_autofree char *folder = real ? g_path_get_dirname(real) : NULL;
    const char *sibling = folder ? sw_format(arena, "%s/llvm-config", folder) : NULL;
    if (sibling && !access(sibling, X_OK))
        return sibling;
    const char *text = ask(arena, llc, "--version", &ignored);
    const char *version = text ? strstr(text, label) : NULL;
    return version ? sw_format(arena, "%lu", strtoul(version + strlen(label), NULL, 10)) : NULL;
}

/* ---- Building the probe ---- */

static bool add_answer(SwArena *arena, const SwLlvm *llvm, const char *option, SwStrings *words,
                       SwError *error) {
    char *answer = ask(arena, llvm->config, option, error);
    char *rest = NULL;
    for (char *word = answer ? strtok_r(answer, " \n", &rest) : NULL; word;
         word = strtok_r(NULL, " \n", &rest))
        SW_PUSH(arena, *words, word);
    return answer != NULL;
}

/* Changes with the probe's source, and with the files of LLVM's libraries. */
static const char *cache_name(SwArena *arena, const SwLlvm *llvm, SwError *error) {
    SwStrings libraries = {0};
    if (!add_answer(arena, llvm, "--libfiles", &libraries, error))
        return NULL;
    SwText key = sw_text_new(arena);
    for (const SwProbeSource *file = sw_probe_sources; file->name; file++)
        sw_text_put(&key, file->text);
    for (uint32_t i = 0; i < libraries.count; i++) {
        struct stat info = {0};
        stat(libraries.at[i], &info);
        sw_text_printf(&key, "%s %jd %jd.%ld\n", libraries.at[i], (intmax_t)info.st_size,
                       (intmax_t)info.st_mtim.tv_sec, info.st_mtim.tv_nsec);
    }
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key.chars, -1);
    return sw_format(arena, "probe-%u-%.16s", llvm->major, digest);
}

static bool write_sources(SwArena *arena, const char *folder, SwError *error) {
    g_mkdir_with_parents(sw_format(arena, "%s/core/llvm/probe", folder), S_IRWXU);
    for (const SwProbeSource *file = sw_probe_sources; file->name; file++)
        if (!sw_file_write(sw_format(arena, "%s/%s", folder, file->name), file->text,
                           strlen(file->text), error))
            return false;
    return true;
}

static bool compile_in(SwArena *arena, const SwLlvm *llvm, const char *folder, SwError *error) {
    static const char *const fixed[] = {
        "-std=c++17", "-O1", "-w", "-I.", "core/llvm/probe/probe.cpp", "-o", "built"};
    const char *libdir = ask(arena, llvm->config, "--libdir", error);
    SwStrings argv = {0};
    SW_PUSH(arena, argv, "c++");
    if (!libdir || !add_answer(arena, llvm, "--cxxflags", &argv, error))
        return false;
    for (size_t i = 0; i < SW_COUNT(fixed); i++)
        SW_PUSH(arena, argv, fixed[i]);
    SW_PUSH(arena, argv, sw_format(arena, "-Wl,-rpath,%s", libdir));
    if (!add_answer(arena, llvm, "--ldflags", &argv, error) ||
        !add_answer(arena, llvm, "--libs", &argv, error) ||
        !add_answer(arena, llvm, "--system-libs", &argv, error))
        return false;
    SW_PUSH(arena, argv, NULL);
    SwProcess run;
    if (!sw_process_run(arena, &(SwCommand){argv.at, "g++", folder, .seconds = BUILD_SECONDS}, &run,
                        error))
        return false;
    const char *cause = strstr(run.errors.bytes, "error: ");
    cause = cause ? cause : run.errors.bytes;
    return sw_process_succeeded(&run) ||
           sw_refuse(error, 0, "the probe does not build with LLVM %u: c++ %s: %.*s", llvm->major,
                     sw_process_end_text(arena, &run), (int)strcspn(cause, "\n"), cause);
}

/* The file gets its name only once it is whole and can be run. */
static bool install(SwArena *arena, const char *folder, const char *path, SwError *error) {
    size_t length = 0;
    const char *bytes = sw_file_read(arena, sw_format(arena, "%s/built", folder), &length, error);
    g_autoptr(GError) failure = NULL;
    return bytes &&
           (g_file_set_contents_full(path, bytes, (gssize)length, G_FILE_SET_CONTENTS_CONSISTENT,
                                     S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH, &failure) ||
            sw_refuse(error, 0, "%s", failure->message));
}

static bool build(SwArena *arena, const SwLlvm *llvm, const char *path, SwError *error) {
    const char *folder = sw_folder_new(arena, error);
    bool built = folder && write_sources(arena, folder, error) &&
                 compile_in(arena, llvm, folder, error) && install(arena, folder, path, error);
    sw_folder_remove(folder);
    return built;
}

const char *sw_llvm_probe(SwArena *arena, const SwLlvm *llvm, void (*announce)(const char *text),
                          SwError *error) {
    const char *name = cache_name(arena, llvm, error);
    const char *folder = sw_format(arena, "%s/spillway", g_get_user_cache_dir());
    const char *path = name ? sw_format(arena, "%s/%s", folder, name) : NULL;
    if (!path || !access(path, X_OK))
        return path;
    /* Commands that start together wait for one build. */
    int lock = g_mkdir_with_parents(folder, S_IRWXU)
                   ? -1
                   : open(sw_format(arena, "%s/probe-%u.lock", folder, llvm->major),
                          O_CREAT | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (lock < 0) {
        sw_refuse(error, 0,
                  "cannot keep the probe in %s: %s; XDG_CACHE_HOME chooses another folder", folder,
                  strerror(errno));
        return NULL;
    }
    flock(lock, LOCK_EX);
    bool built = !access(path, X_OK);
    if (!built && announce)
        announce(
            sw_format(arena, "building the probe for LLVM %u, once, in %s", llvm->major, folder));
    built = built || build(arena, llvm, path, error);
    flock(lock, LOCK_UN);
    close(lock);
    return built ? path : NULL;
}
