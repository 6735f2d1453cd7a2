#include "oracles/driver/cc/build.h"

#include "core/emit/emit.h"
#include "core/host/file.h"
#include "core/import/import.h"
#include "core/llvm/toolchain.h"
#include "core/support/text.h"
#include "oracles/driver/allocate.h"
#include "oracles/driver/cc/llvm.h"
#include "oracles/native/alpha.h"

#include <glib.h>
#include <string.h>

/* The linker prints this if any file of the program starts a thread. */
#define THREAD_WARNING                                                                             \
    "\t.section .gnu.warning.pthread_create\n\t.string \"spillway cc has compiled this "           \
    "program's atomics and thread-local variables for one thread\"\n"

typedef struct {
    SwArena *arena;
    const SwCcBuild *build;
    const SwCcJob *job;
    const char *clang; /* NULL for the importer's own */
    const char *package;
    SwLlvmDriver driver; /* if the job has a triple */
    SwError *error;
} Builder;

static bool has_said_why(SwError *error) { return sw_refuse(error, 0, "%s", ""); }

#define WORDS(...)                                                                                 \
    (const char *const[]) { __VA_ARGS__, NULL }

/* Alpha's GCC assembles and links, or on LLVM's machines clang does. */
static bool run_tool(const Builder *b, SwStrings flags, const char *const *more, SwStream input) {
    SwStrings argv = {0};
    SW_PUSH(b->arena, argv, b->job->triple ? b->clang : SW_ALPHA_GCC);
    if (b->job->triple) {
        SW_PUSH(b->arena, argv, sw_format(b->arena, "--target=%s", b->job->triple));
        SW_PUSH(b->arena, argv, "-Qunused-arguments");
    }
    for (uint32_t i = 0; i < flags.count; i++)
        SW_PUSH(b->arena, argv, flags.at[i]);
    do
        SW_PUSH(b->arena, argv, *more);
    while (*more++);
    const SwCommand command = {argv.at, b->job->triple ? b->package : SW_ALPHA_GCC_PACKAGE,
                               .input = input};
    SwProcess tool;
    if (!sw_process_run(b->arena, &command, &tool, b->error))
        return false;
    b->build->relay(tool.output, tool.errors);
    if (sw_process_succeeded(&tool))
        return true;
    return tool.errors.length
               ? has_said_why(b->error)
               : sw_refuse(b->error, 0, "%s %s", argv.at[0], sw_process_end_text(b->arena, &tool));
}

static bool read_if_piped(const Builder *b, const SwCcInput *input, SwStream *text) {
    if (strcmp(input->path, "-") != 0)
        return true;
    text->bytes = sw_file_read(b->arena, "/dev/stdin", &text->length, b->error);
    return text->bytes != NULL;
}

/* Bitcode, or the text that an earlier stage makes. `bytes` is NULL on failure. */
static SwStream run_clang(const Builder *b, const SwCcInput *input) {
    SwStream messages = {"", 0};
    SwClang clang = {.flags = sw_cc_flags(b->arena, b->job, input),
                     .program = b->clang,
                     .package = b->package,
                     .triple = b->job->triple,
                     .language = b->job->triple ? input->language : NULL,
                     .is_linked = true,
                     .stops_early = b->job->stage <= SW_CC_PREPROCESS,
                     .messages = &messages};
    if (!read_if_piped(b, input, &clang.source))
        return (SwStream){0};
    SwStream made = sw_compile_c(b->arena, input->path, clang, b->error);
    b->build->relay((SwStream){"", 0}, messages);
    if (!made.bytes && strstr(messages.bytes, "error"))
        has_said_why(b->error);
    return made;
}

/* Every function has passed the checker. Returns NULL on failure. */
static const char *assembly_of(const Builder *b, const char *path, SwStream bitcode) {
    const SwSettings *settings = b->build->settings;
    SwProgram *source =
        sw_import_llvm(b->arena, &sw_sw1600, bitcode.bytes, bitcode.length, b->error);
    SwInput input;
    if (!source || !sw_choose_functions(b->arena, path, source, settings, &input, b->error))
        return NULL;
    SwTotals totals;
    const SwProgram *allocated =
        sw_allocate_program(b->arena, &input, b->build->allocator, settings, &totals, b->error);
    SwAsmStyle style = {SW_DIALECT_ALPHA, .shared = b->job->shared};
    const char *text = allocated ? sw_emit_styled(b->arena, allocated, style, b->error) : NULL;
    return text && source->one_thread ? sw_format(b->arena, "%s" THREAD_WARNING, text) : text;
}

static bool generate_by_llvm(const Builder *b, const char *path, SwStream bitcode,
                             const char *output) {
    const SwCcModule module = {b->job, b->build->settings, b->build->allocator, &b->driver, path,
                               bitcode};
    SwStream notes = {"", 0};
    SwStream code = sw_cc_generate(b->arena, &module, &notes, b->error);
    b->build->relay((SwStream){"", 0}, notes);
    return code.bytes && sw_file_write(output, code.bytes, code.length, b->error);
}

static bool translate_c(const Builder *b, const SwCcInput *input, const char *output) {
    SwStream made = run_clang(b, input);
    if (!made.bytes || b->job->stage == SW_CC_SYNTAX)
        return made.bytes != NULL;
    if (b->job->stage == SW_CC_PREPROCESS)
        return sw_file_write(output, made.bytes, made.length, b->error);
    if (b->job->triple)
        return generate_by_llvm(b, input->path, made, output);
    const char *text = assembly_of(b, input->path, made);
    if (!text)
        return false;
    if (b->job->stage == SW_CC_ASSEMBLY)
        return sw_file_write(output, text, strlen(text), b->error);
    return run_tool(b, b->job->assembler, WORDS("-c", "-x", "assembler", "-", "-o", output),
                    (SwStream){text, strlen(text)});
}

static bool translate_assembly(const Builder *b, const SwCcInput *input, const char *output) {
    static const char *const STAGES[] = {[SW_CC_SYNTAX] = "-fsyntax-only",
                                         [SW_CC_PREPROCESS] = "-E",
                                         [SW_CC_ASSEMBLY] = "-S",
                                         [SW_CC_OBJECT] = "-c",
                                         [SW_CC_LINK] = "-c"};
    SwStream text = {0};
    return read_if_piped(b, input, &text) &&
           run_tool(b, b->job->assembler,
                    WORDS(STAGES[b->job->stage], "-x", input->language ? input->language : "none",
                          input->path, "-o", output),
                    text);
}

/* Each file has memory of its own, as a project may be compiled in one command. */
static bool translate(Builder b, const SwCcInput *input, const char *output) {
    b.arena = sw_arena_scratch(b.arena);
    bool done = (input->kind == SW_CC_C ? translate_c : translate_assembly)(&b, input, output);
    sw_arena_free(b.arena);
    return done;
}

/* With a `folder`, the results are objects there, which take their sources' places in `linker`. */
static bool translate_all(const Builder *b, const char *folder, SwStrings linker,
                          const char **culprit) {
    for (uint32_t i = 0; i < b->job->inputs.count; i++) {
        const SwCcInput *input = &b->job->inputs.at[i];
        if (input->kind == SW_CC_LINKED)
            continue;
        g_autofree char *name = g_path_get_basename(input->path);
        const char *output = folder ? sw_format(b->arena, "%s/%u-%.200s.o", folder, i, name)
                                    : sw_cc_output(b->arena, b->job, input);
        linker.at[input->place] = output;
        *culprit = input->path;
        if (!translate(*b, input, output))
            return false;
    }
    *culprit = NULL;
    return true;
}

/* The importer reads the bitcode of its own LLVM, and of earlier ones. */
static bool choose_clang(Builder *b, const char *choice) {
    SwLlvm llvm;
    guint64 major = 0;
    if (!choice)
        return true;
    if (!g_ascii_string_to_unsigned(choice, 10, 1, UINT16_MAX, &major, NULL)) {
        if (!sw_llvm_find(b->arena, choice, 0, &llvm, b->error))
            return false;
        major = llvm.major;
    }
    b->clang = b->package = sw_format(b->arena, "clang-%u", (unsigned)major);
    return major <= sw_importer_llvm() ||
           sw_refuse(b->error, 0,
                     "this build reads the IR of LLVM %u; `make LLVM=%u` builds one for %s",
                     sw_importer_llvm(), (unsigned)major, b->clang);
}

static bool choose_llvm(Builder *b) {
    if (!sw_cc_driver(b->arena, b->job, b->build->settings, &b->driver, b->error))
        return false;
    b->clang = sw_format(b->arena, "%s/clang", b->driver.llvm.bindir);
    b->package = sw_format(b->arena, "clang-%u", b->driver.llvm.major);
    return true;
}

bool sw_cc_build(SwArena *arena, const SwCcBuild *build, const char **culprit, SwError *error) {
    const SwCcJob *job = build->job;
    Builder b = {arena, build, job, .error = error};
    *culprit = NULL;
    if (!(job->triple ? choose_llvm(&b) : choose_clang(&b, build->settings->llvm)))
        return false;
    if (job->stage == SW_CC_QUESTION)
        return run_tool(&b, job->linker, WORDS(NULL), (SwStream){0});
    SwStrings linker = job->linker;
    linker.at = sw_copy(arena, linker.at, linker.count, sizeof *linker.at);
    if (job->stage != SW_CC_LINK)
        return translate_all(&b, NULL, linker, culprit);
    const char *folder = sw_folder_new(arena, error);
    bool built = folder && translate_all(&b, folder, linker, culprit) &&
                 run_tool(&b, linker,
                          WORDS("-o", job->output ? job->output : "a.out",
                                job->has_plus_plus ? "--driver-mode=g++" : NULL),
                          (SwStream){0});
    sw_folder_remove(folder);
    return built;
}
