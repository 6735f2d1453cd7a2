/* Loads a file for one of LLVM's machines. */
#include "core/host/file.h"
#include "core/plugin/plugin.h"
#include "core/support/text.h"
#include "core/target/target.h"
#include "oracles/driver/llvm.h"
#include "oracles/driver/origin.h"

#include <glib.h>
#include <string.h>

/* Stored baselines for riscv64 were taken with this LLVM. */
enum { RISCV_LLVM = 14 };

#define DEFAULT_TRIPLE "riscv64-linux-gnu"

/* ---- Which machine ---- */

static const char **allocator_names(SwArena *arena, const SwSettings *settings) {
    return settings->allocators ? sw_split_allocator_names(arena, settings->allocators)
                                : SW_NEW(arena, const char *, 1);
}

static bool names_an_allocator(SwArena *arena, const SwSettings *settings, bool of_llvm) {
    for (const char **name = allocator_names(arena, settings); *name; name++)
        if ((sw_llvm_allocator_named(arena, *name) != NULL) == of_llvm)
            return true;
    return false;
}

/* The bound needs them, and so does the solver's allocation. */
static bool needs_every_fold(SwArena *arena, const SwSettings *settings) {
    for (const char **name = allocator_names(arena, settings); *name; name++)
        if (!g_ascii_strcasecmp(*name, sw_optimal.name))
            return true;
    return settings->need != SW_NEED_NONE;
}

static const SwMirText *read_mir(SwArena *arena, const char *path, SwError *error) {
    SwStream file = {0};
    file.bytes = sw_file_read(arena, path, &file.length, error);
    if (file.bytes && !file.bytes[strspn(file.bytes, " \t\r\n")]) {
        sw_refuse(error, 0, "the file is empty");
        return NULL;
    }
    return file.bytes ? sw_mir_text(arena, file) : NULL;
}

/* The file's own, if it is MIR or LLVM IR as text; else NULL. */
static const char *own_triple(SwArena *arena, const char *path) {
    SW_SCRATCH(scratch, arena);
    const SwMirText *text = sw_is_c_path(path) ? NULL : read_mir(scratch, path, &(SwError){0});
    return text && text->triple && *text->triple ? sw_format(arena, "%s", text->triple) : NULL;
}

const char *sw_llvm_triple_of(SwArena *arena, const char *path, const SwSettings *settings) {
    if (settings->target)
        return sw_llvm_triple(arena, settings->target);
    bool is_mir = sw_is_mir_path(path);
    const char *own =
        is_mir || names_an_allocator(arena, settings, true) ? own_triple(arena, path) : NULL;
    return own || !is_mir ? own : DEFAULT_TRIPLE;
}

bool sw_goes_to_llvm(SwArena *arena, const char *path, const SwSettings *settings) {
    return sw_is_mir_path(path) || sw_llvm_triple_of(arena, path, settings);
}

void sw_prepare_to_check(SwArena *arena, SwStrings paths, SwSettings *settings) {
    const char *triple =
        settings->allocators ? NULL : sw_llvm_triple_of(arena, paths.at[0], settings);
    settings->need = SW_NEED_NONE;
    if (triple && !sw_is_riscv64(triple) && !settings->writes_back)
        settings->allocators = sw_llvm_allocators->name;
}

/* MIR means something on its own machine alone. */
static bool suits(const SwMirText *text, const char *triple, const SwSettings *settings,
                  SwError *error) {
    const char *own = text->triple && *text->triple ? text->triple
                      : triple                      ? triple
                                                    : DEFAULT_TRIPLE;
    size_t length = strcspn(own, "-");
    bool is_alias = triple && g_str_has_prefix(own, "arm64") && g_str_has_prefix(triple, "aarch64");
    return is_alias ||
           (triple && length == strcspn(triple, "-") && !strncmp(own, triple, length)) ||
           sw_refuse(error, 0, "this program is for %.*s, not %s", (int)length, own,
                     settings->target ? settings->target : triple);
}

/* ---- LLVM, and its input ---- */

bool sw_choose_llvm(SwArena *arena, const char *triple, const SwSettings *settings, SwLlvm *llvm,
                    SwError *error) {
    const char *choice =
        settings->llvm || !settings->llc ? settings->llvm : sw_llvm_of_llc(arena, settings->llc);
    return sw_llvm_find(arena, choice, sw_is_riscv64(triple) ? RISCV_LLVM : 0, llvm, error);
}

bool sw_llvm_driver(SwArena *arena, const char *triple, const SwSettings *settings,
                    SwLlvmDriver *driver, SwError *error) {
    *driver = (SwLlvmDriver){.triple = triple, .llc = settings->llc, .flags = settings->llc_flags};
    if (!sw_choose_llvm(arena, triple, settings, &driver->llvm, error))
        return false;
    driver->probe = sw_llvm_probe(arena, &driver->llvm, settings->hooks.announce, error);
    return driver->probe != NULL;
}

bool sw_llvm_read(SwArena *arena, const char *path, const SwLlvmDriver *driver,
                  const SwSettings *settings, SwLlvmInput *input, SwError *error) {
    *input = (SwLlvmInput){0};
    if (sw_is_mir_path(path)) {
        input->mir = read_mir(arena, path, error);
        return input->mir && suits(input->mir, driver->triple, settings, error);
    }
    if (!sw_is_c_path(path)) {
        input->module.bytes = sw_file_read(arena, path, &input->module.length, error);
        return input->module.bytes != NULL;
    }
    SwClang clang = sw_clang_settings(arena, settings, &path);
    clang.triple = driver->triple;
    clang.program = sw_format(arena, "%s/clang", driver->llvm.bindir);
    clang.package = sw_format(arena, "clang-%u", driver->llvm.major);
    input->module = sw_compile_c(arena, path, clang, error);
    return input->module.bytes != NULL;
}

/* ---- The program ---- */

typedef struct {
    SwArena *arena;
    const SwSettings *settings;
    SwLlvmDriver driver;
    SwLlvmInput input;
    struct SwMirOrigin *origin;
    SwError *error;
} LlvmLoad;

static bool begin(LlvmLoad *load, const char *path, const char *triple) {
    load->origin = SW_NEW(load->arena, struct SwMirOrigin, 1);
    if (!triple) {
        const SwMirText *text = read_mir(load->arena, path, load->error);
        return text && suits(text, NULL, load->settings, load->error);
    }
    if (!sw_llvm_target(triple) && (load->settings->need != SW_NEED_NONE ||
                                    names_an_allocator(load->arena, load->settings, false)))
        return sw_refuse(load->error, 0,
                         "on %s, only LLVM's own allocators can be run, and only by `check` and "
                         "`verify`; x86_64, aarch64 and riscv64 have the rest",
                         triple);
    if (!sw_llvm_driver(load->arena, triple, load->settings, &load->driver, load->error))
        return false;
    load->driver.every_fold = needs_every_fold(load->arena, load->settings);
    return sw_llvm_read(load->arena, path, &load->driver, load->settings, &load->input,
                        load->error);
}

/* Text that one LLVM cannot read is often another's. */
static bool suggest_version(const LlvmLoad *load) {
    SwError *error = load->error;
    if (!load->settings->llvm && g_str_has_prefix(error->message, "LLVM ") &&
        strstr(error->message, " failed: "))
        g_strlcat(error->message, "; if another LLVM wrote this, choose it with --llvm",
                  sizeof error->message);
    return false;
}

static bool import_function(const LlvmLoad *load, const SwProgram *program, const SwLlvmRun *run,
                            const SwLlvmFunction *fn, SwLlvmImport *import, SwError *error) {
    if (fn->failure || !fn->stages.count)
        return sw_refuse(error, 0, "%s", fn->failure ? fn->failure : "no allocator ran on it");
    const SwLlvmStage *stage = sw_llvm_last_allocation(fn);
    import->code = (stage ? stage : fn->stages.at)->before;
    import->with_hubs = program->target != &sw_riscv64 || load->settings->writes_back;
    if (!import->machine)
        return sw_refuse(error, 0, "only LLVM's own allocators can be checked on %s",
                         program->target->name);
    if (sw_llvm_is_fast(run))
        return sw_refuse(error, 0,
                         "llvm-fast is given other code than the rest, so only `check` takes it");
    return sw_llvm_import(load->arena, program, fn->name, import, error);
}

static SwProgram *import_program(const LlvmLoad *load, const SwLlvmRun *source) {
    SwArena *arena = load->arena;
    const SwLlvmDump *dump = source->dump;
    SwTarget *other = SW_NEW(arena, SwTarget, 1);
    other->name = load->driver.triple;
    const SwTarget *target = sw_llvm_target(other->name);
    const SwLlvmMachine *machine = target ? sw_llvm_machine(arena, target, dump) : NULL;
    SwProgramBuilder builder = sw_build_program(arena, target ? target : other);
    SwProgram *program = builder.program;
    program->mir = load->origin;
    load->origin->driver = load->driver;
    load->origin->source = *source;
    load->origin->module = load->input;
    load->origin->imports = SW_NEW(arena, SwLlvmImport, dump->functions.count);
    load->origin->refusals = SW_NEW(arena, const SwError *, dump->functions.count);
    for (uint32_t i = 0; i < dump->functions.count; i++) {
        const SwLlvmFunction *fn = &dump->functions.at[i];
        SwError error;
        sw_build_symbol(&builder, fn->name);
        load->origin->imports[i].machine = machine;
        if (!import_function(load, program, source, fn, &load->origin->imports[i], &error)) {
            error.line = load->input.mir ? sw_mir_line(load->input.mir, fn->name, SW_NONE) : 0;
            sw_error_within(&error, "function %.120s", fn->name);
            load->origin->refusals[i] = sw_copy(arena, &error, 1, sizeof error);
        }
        program->symbols[i].function = load->origin->imports[i].function;
    }
    return program;
}

/* Two files in the wrong order, or the same code twice, show no pass at work. */
static bool is_a_pair(const SwLlvmRun *run, bool *in_after, SwError *error) {
    bool changed = false;
    bool unallocated = false;
    for (uint32_t i = 0; i < run->dump->functions.count; i++) {
        const SwLlvmFunction *fn = &run->dump->functions.at[i];
        const SwLlvmStage *stage = fn->stages.at;
        if (!stage)
            continue;
        changed |= stage->before.head != stage->after.head;
        unallocated |= sw_llvm_has_virtuals(&stage->after);
        *in_after = sw_llvm_has_virtuals(&stage->before) || !sw_llvm_has_virtuals(&stage->after);
        if (!*in_after)
            return sw_refuse(error, 0,
                             "function %s is already allocated, and the other file's is not; the "
                             "earlier file comes first",
                             fn->name);
    }
    *in_after = true;
    return changed || !unallocated ||
           sw_refuse(error, 0,
                     "it is the same as its source, and still has virtual registers; llc "
                     "-stop-after=virtregrewriter gives the "
                     "MIR after allocation (for RISC-V from LLVM 19 on, virtregrewriter,1)");
}

static bool add_file(const LlvmLoad *load, const char *path, bool *in_after) {
    SwLlvmRun run;
    *in_after = true;
    const SwMirText *after = read_mir(load->arena, path, load->error);
    if (!after || !suits(after, load->driver.triple, load->settings, load->error))
        return false;
    if (!sw_llvm_compare(load->arena, &load->driver, load->input, after, &run, in_after,
                         load->error))
        return suggest_version(load);
    run.allocator = path;
    SW_PUSH(load->arena, load->origin->runs, run);
    return is_a_pair(&run, in_after, load->error);
}

static bool add_run(const LlvmLoad *load, const char *name) {
    const SwLlvmAllocator *allocator = sw_llvm_allocator(name);
    SwLlvmRun run = {.allocator = name};
    bool in_after = false;
    if (!allocator) {
        bool added = add_file(load, name, &in_after);
        if (!added && in_after)
            sw_blame_run(&run, load->error);
        return added;
    }
    if (!sw_llvm_allocate(load->arena, &load->driver, load->input, allocator, &run, load->error))
        return suggest_version(load);
    SW_PUSH(load->arena, load->origin->runs, run);
    return true;
}

/* The program is made from the code that greedy is given, wherever anything else must allocate it.
 */
static bool find_source(const LlvmLoad *load, SwLlvmRun *source) {
    const struct SwMirOrigin *origin = load->origin;
    for (uint32_t i = 0; i < origin->runs.count; i++) {
        *source = origin->runs.at[i];
        if (!sw_llvm_is_fast(source))
            return true;
    }
    return (origin->runs.count && !names_an_allocator(load->arena, load->settings, false)) ||
           sw_llvm_prepare(load->arena, &load->driver, load->input, source, load->error) ||
           suggest_version(load);
}

SwProgram *sw_load_llvm(SwArena *arena, const char *path, const SwSettings *settings,
                        SwError *error) {
    LlvmLoad load = {.arena = arena, .settings = settings, .error = error};
    if (!begin(&load, path, sw_llvm_triple_of(arena, path, settings)))
        return NULL;
    for (const char **name = allocator_names(arena, settings); *name; name++) {
        const SwAllocator *allocator = sw_llvm_allocator_named(arena, *name);
        if (allocator && !sw_llvm_run_of(&(SwProgram){.mir = load.origin}, allocator->name) &&
            !add_run(&load, allocator->name))
            return NULL;
    }
    SwLlvmRun source;
    return find_source(&load, &source) ? import_program(&load, &source) : NULL;
}

SwProgram *sw_import_for_llvm(SwArena *arena, const SwLlvmDriver *driver, SwLlvmInput module,
                              const SwSettings *settings, SwError *error) {
    LlvmLoad load = {arena, settings, *driver, module, SW_NEW(arena, struct SwMirOrigin, 1), error};
    SwLlvmRun source;
    load.driver.every_fold = needs_every_fold(arena, settings);
    return sw_llvm_prepare(arena, &load.driver, module, &source, error)
               ? import_program(&load, &source)
               : NULL;
}

SwProgram *sw_load_llvm_pair(SwArena *arena, const char *before, const char *after,
                             const SwSettings *settings, const char **culprit, SwError *error) {
    LlvmLoad load = {.arena = arena, .settings = settings, .error = error};
    const char *extension = strrchr(before, '.');
    const char *triple =
        sw_llvm_triple_of(arena, sw_is_mir_path(before) ? before : after, settings);
    bool in_after = !triple && !sw_is_mir_path(before);
    bool loaded = false;
    if (extension && !g_ascii_strcasecmp(extension, ".sir"))
        sw_refuse(error, 0, "MIR can be checked only against MIR, C or LLVM IR");
    else
        loaded =
            begin(&load, in_after ? after : before, triple) && add_file(&load, after, &in_after);
    *culprit = in_after ? after : before;
    return loaded ? import_program(&load, load.origin->runs.at) : NULL;
}
