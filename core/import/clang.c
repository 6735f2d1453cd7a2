#include "core/import/import.h"

#include "core/import/front/front.h"
#include "core/import/simd_header.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <errno.h>
#include <glib.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { CLANG_SECONDS = 300 };

/* The clang whose bitcode the importer reads. */
#define CLANG "clang-" G_STRINGIFY(LLVM_VERSION_MAJOR)

unsigned sw_importer_llvm(void) { return LLVM_VERSION_MAJOR; }

const char *sw_language_of(const char *path) {
    static const char *const plus_plus[] = {".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx"};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < SW_COUNT(plus_plus); i++)
        if (!g_ascii_strcasecmp(extension, plus_plus[i]))
            return "c++";
    return extension &&
                   (!g_ascii_strcasecmp(extension, ".c") || !g_ascii_strcasecmp(extension, ".h"))
               ? "c"
               : NULL;
}

/* Where Debian keeps another machine's headers. */
typedef struct {
    const char *machine, *headers, *c_package, *plus_plus_package;
} Platform;

static const Platform ALPHA = {"alpha", "/usr/alpha-linux-gnu/include", "libc6.1-dev-alpha-cross",
                               NULL};
static const Platform PLATFORMS[] = {
    {"riscv64", "/usr/riscv64-linux-gnu/include", "libc6-dev-riscv64-cross",
     "g++-riscv64-linux-gnu"},
    {"aarch64", "/usr/aarch64-linux-gnu/include", "libc6-dev-arm64-cross", "g++-aarch64-linux-gnu"},
    {"x86_64", "/usr/x86_64-linux-gnu/include", "libc6-dev-amd64-cross", "g++-x86-64-linux-gnu"}};

static bool has_flag(SwClang settings, const char *prefix) {
    for (uint32_t i = 0; i < settings.flags.count; i++)
        if (g_str_has_prefix(settings.flags.at[i], prefix))
            return true;
    return false;
}

/* NULL where clang is left to find the headers: for this machine, or one that the flags set up. */
static const Platform *platform_of(SwClang settings) {
    struct utsname host;
    if (!settings.triple)
        return &ALPHA;
    if (has_flag(settings, "--sysroot") || has_flag(settings, "-nostdinc") ||
        has_flag(settings, "-ffreestanding") || !strstr(settings.triple, "linux") || uname(&host) ||
        g_str_has_prefix(settings.triple, host.machine))
        return NULL;
    for (size_t i = 0; i < SW_COUNT(PLATFORMS); i++)
        if (g_str_has_prefix(settings.triple, PLATFORMS[i].machine))
            return &PLATFORMS[i];
    return NULL;
}

#define ADD(...) add_words(arena, &argv, (const char *const[]){__VA_ARGS__, NULL})

static void add_words(SwArena *arena, SwStrings *argv, const char *const *words) {
    for (; *words; words++)
        SW_PUSH(arena, *argv, *words);
}

static bool picks_processor(const char *flag) {
    return g_str_has_prefix(flag, "-march=") || g_str_has_prefix(flag, "-mcpu=") ||
           g_str_has_prefix(flag, "-mabi=");
}

/* Clang has no SW64 or Alpha target. With `is_front` its output is for sw_front_optimise. Without,
 * RISC-V 64 stands in, which has the same data layout and its own calling convention. */
static SwStrings clang_arguments(SwArena *arena, const char *path, SwClang settings,
                                 bool is_front) {
    const char *triple = settings.triple ? settings.triple : "riscv64-linux-gnu";
    const char *language = settings.language ? settings.language : sw_language_of(path);
    language = language ? language : "c";
    const Platform *platform = platform_of(settings);
    SwStrings argv = {0};
    ADD(settings.program ? settings.program : CLANG, sw_format(arena, "--target=%s", triple), "-O2",
        settings.triple && !settings.with_names ? "-gline-tables-only" : "-g",
        "-fno-crash-diagnostics");
    if (!settings.messages)
        ADD("-w", "-fno-caret-diagnostics", "-ferror-limit=1");
    /* Old C, which clang 14 only warns of. */
    if (!strcmp(language, "c"))
        ADD("-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
            "-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types",
            "-Wno-error=incompatible-function-pointer-types");
    /* The code that both of our two-file machines can take, unless the user picks a processor. */
    if (!settings.triple || (g_str_has_prefix(triple, "riscv64") &&
                             !has_flag(settings, "-march=") && !has_flag(settings, "-mcpu=")))
        ADD("-fno-vectorize", "-fno-slp-vectorize", "-ffp-contract=off",
            is_front ? NULL : "-march=rv64g");
    if (is_front)
        sw_front_flags(arena, &argv);
    /* For C++, clang finds the headers beside the cross compiler. */
    if (platform && !strcmp(language, "c"))
        ADD("-nostdlibinc", "-isystem", platform->headers, "-idirafter", "/usr/include");
    /* Without __LONG_DOUBLE_128__, Alpha's headers would rename printf. */
    if (platform == &ALPHA)
        ADD("-fsigned-char", "-D__LONG_DOUBLE_128__");
    const char *own_headers = platform == &ALPHA ? sw_own_headers(arena) : NULL;
    if (own_headers)
        ADD("-idirafter", own_headers);
    if (settings.keep_loops)
        ADD("-fno-unroll-loops");
    /* Without these, clang moves a nest's loads and stores between its loops, and so makes it
     * imperfect. */
    if (settings.perfect_nests)
        ADD("-mllvm", "-disable-licm-promotion", "-mllvm", "-enable-load-pre=false");
    for (uint32_t i = 0; i < settings.flags.count; i++)
        if (!is_front || !picks_processor(settings.flags.at[i]))
            ADD(settings.flags.at[i]);
    ADD("-c", "-emit-llvm", "-o", "-", "-x", language, path);
    SW_PUSH(arena, argv, NULL);
    return argv;
}

/* Clang's first error, with its line if that is in the file itself. */
static bool report_clang(const char *path, const char *messages, SwError *error) {
    const char *cause = strstr(messages, "error: ");
    if (!cause)
        return sw_refuse(error, 0, "clang failed: %.*s", (int)strcspn(messages, "\n"), messages);
    const char *start = cause;
    while (start > messages && start[-1] != '\n')
        start--;
    uint32_t line = 0;
    if (g_str_has_prefix(start, path) && start[strlen(path)] == ':') {
        line = (uint32_t)strtoul(start + strlen(path) + 1, NULL, 10);
        start = cause + strlen("error: ");
    }
    return sw_refuse(error, line, "%.*s", (int)strcspn(start, "\n"), start);
}

static bool can_compile(const char *path, const Platform *platform, SwError *error) {
    struct stat info;
    if (access(path, R_OK) != 0 || stat(path, &info) != 0)
        return sw_refuse(error, 0, "%s", strerror(errno));
    if (S_ISDIR(info.st_mode))
        return sw_refuse(error, 0, "%s", strerror(EISDIR));
    if (info.st_size > SW_MAX_FILE_BYTES)
        return sw_refuse(error, 0, "the file is larger than the limit of %u MiB",
                         SW_MAX_FILE_BYTES >> 20);
    bool is_c = g_strcmp0(sw_language_of(path), "c++") != 0;
    if (platform == &ALPHA && !is_c)
        return sw_refuse(error, 0,
                         "C++ is taken only for LLVM's machines, as with --target x86_64");
    g_autofree char *header =
        platform ? g_build_filename(platform->headers, is_c ? "stdio.h" : "c++", NULL) : NULL;
    return !header || access(header, R_OK) == 0 ||
           sw_refuse(error, 0, "%s input needs the Debian package %s", is_c ? "C" : "C++",
                     is_c ? platform->c_package : platform->plus_plus_package);
}

static SwStream compile(SwArena *arena, const char *path, SwClang settings, bool is_front,
                        SwError *error) {
    const SwCommand clang = {clang_arguments(arena, path, settings, is_front).at,
                             settings.package ? settings.package : CLANG, settings.folder,
                             .input = settings.source, .seconds = CLANG_SECONDS};
    SwProcess run;
    if (!sw_process_run(arena, &clang, &run, error))
        return (SwStream){0};
    if (settings.messages)
        *settings.messages = run.errors;
    if (sw_process_succeeded(&run))
        return is_front && !settings.stops_early
                   ? sw_front_optimise(arena, run.output, clang.argv, CLANG_SECONDS, error)
                   : run.output;
    if (run.end == SW_PROCESS_OUT_OF_TIME)
        sw_refuse(error, 0, "clang passed its time limit of %d s", CLANG_SECONDS);
    else if (is_front && !settings.is_linked && sw_front_lacks_feature(run.errors.bytes))
        return compile(arena, path, settings, false, error);
    else
        report_clang(path, run.errors.bytes, error);
    return (SwStream){0};
}

SwStream sw_compile_c(SwArena *arena, const char *path, SwClang settings, SwError *error) {
    if (!settings.source.bytes && !can_compile(path, platform_of(settings), error))
        return (SwStream){0};
    path = settings.source.bytes ? path : sw_as_operand(arena, path);
    return compile(arena, path, settings, !settings.triple, error);
}
