#include "oracles/driver/input.h"

#include "core/analysis/branches.h"
#include "core/host/file.h"
#include "core/import/import.h"
#include "core/ir/link.h"
#include "core/ir/no_remat.h"
#include "core/ir/symbols.h"
#include "core/support/arena.h"
#include "core/support/text.h"
#include "core/target/target.h"
#include "oracles/driver/llvm.h"
#include "oracles/driver/origin.h"
#include "oracles/interp/run.h"

#include <string.h>
#include <strings.h>

SwClang sw_clang_settings(SwArena *arena, const SwSettings *settings, const char **path) {
    SwClang clang = {.keep_loops = settings->keep_loops,
                     .perfect_nests = settings->interchange,
                     .with_names = settings->with_names};
    const SwCompileCommand *command = sw_compile_command(&settings->commands, *path);
    for (uint32_t i = 0; command && i < command->flags.count; i++)
        SW_PUSH(arena, clang.flags, command->flags.at[i]);
    for (uint32_t i = 0; i < settings->clang_flags.count; i++)
        SW_PUSH(arena, clang.flags, settings->clang_flags.at[i]);
    clang.is_linked = settings->linked.count > 0;
    clang.folder = command ? command->folder : NULL;
    *path = command ? command->path : *path;
    return clang;
}

typedef enum { KIND_SIR, KIND_C, KIND_LLVM, KIND_MIR, KIND_UNKNOWN } InputKind;

static InputKind kind_of(const char *path) {
    static const struct {
        const char *extension;
        InputKind kind;
    } kinds[] = {{".sir", KIND_SIR}, {".ll", KIND_LLVM}, {".bc", KIND_LLVM}, {".mir", KIND_MIR}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < SW_COUNT(kinds); i++)
        if (!strcasecmp(extension, kinds[i].extension))
            return kinds[i].kind;
    return sw_language_of(path) ? KIND_C : KIND_UNKNOWN;
}

bool sw_is_c_path(const char *path) { return kind_of(path) == KIND_C; }
bool sw_is_mir_path(const char *path) { return kind_of(path) == KIND_MIR; }

/* For a machine of our own. Clang's own bitcode is sound, so it needs no child to read it. */
static SwProgram *read_program(SwArena *arena, const char *path, const SwTarget *target,
                               const SwSettings *settings, SwError *error) {
    InputKind kind = kind_of(path);
    SW_SCRATCH(scratch, arena);
    SwStream text = {0};
    if (kind == KIND_C) {
        SwClang clang = sw_clang_settings(scratch, settings, &path);
        text = sw_compile_c(scratch, path, clang, error);
    } else {
        text.bytes = sw_file_read(scratch, path, &text.length, error);
    }
    SwProgram *program = NULL;
    if (text.bytes && kind == KIND_SIR)
        program = sw_parse(arena, text.bytes, text.length, target, error);
    else if (text.bytes)
        program = kind == KIND_C ? sw_import_llvm(arena, target, text.bytes, text.length, error)
                                 : sw_import_in_child(arena, target, text, error);
    return program;
}

static bool defines_something(const SwProgram *program, SwError *error) {
    for (uint32_t i = 0; i < program->symbol_count; i++)
        if (program->symbols[i].function || program->symbols[i].data || program->mir)
            return true;
    return sw_refuse(error, 0, "the file defines no function and no data; was it cut short?");
}

static SwProgram *load_for_target(SwArena *arena, const char *path, const SwSettings *settings,
                                  SwError *error) {
    const SwTarget *target = sw_target_load(settings->target, error);
    SwProgram *program = target ? read_program(arena, path, target, settings, error) : NULL;
    if (!program || !settings->target || program->target == target)
        return program;
    sw_refuse(error, 0, "this program is for %s, not %s", program->target->name, target->name);
    return NULL;
}

static SwProgram *load_program(SwArena *arena, const char *path, const SwSettings *settings,
                               SwError *error) {
    InputKind kind = kind_of(path);
    if (kind == KIND_UNKNOWN) {
        sw_refuse(
            error, 0,
            "unknown kind of file; the name must end in .c, .h, .cpp, .cc, .ll, .bc, .mir or .sir");
        return NULL;
    }
    SwProgram *program = kind != KIND_SIR && sw_goes_to_llvm(arena, path, settings)
                             ? sw_load_llvm(arena, path, settings, error)
                             : load_for_target(arena, path, settings, error);
    /* The preprocessor often leaves nothing of a C file. */
    return program && (kind == KIND_C || defines_something(program, error)) ? program : NULL;
}

/* The error is reported for the first file, so it must name any other. */
static bool load_each(SwArena *arena, const SwSettings *settings, SwLinkedFile *files,
                      SwError *error) {
    for (uint32_t i = 0; i < settings->linked.count; i++) {
        const char *path = settings->linked.at[i];
        files[i] = (SwLinkedFile){path, load_program(arena, path, settings, error)};
        if (files[i].program)
            continue;
        if (i) {
            const char *line = error->line ? sw_format(arena, ":%u", error->line) : "";
            error->line = 0;
            sw_error_within(error, "linked with %s%s", path, line);
        }
        return false;
    }
    return true;
}

static SwProgram *load_linked(SwArena *arena, const SwSettings *settings, const char ***paths,
                              SwError *error) {
    SwLinkedFile *files = SW_NEW(arena, SwLinkedFile, settings->linked.count);
    uint32_t *owners = NULL;
    SwProgram *program = load_each(arena, settings, files, error)
                             ? sw_link(arena, files, settings->linked.count, &owners, error)
                             : NULL;
    if (!program)
        return NULL;
    *paths = SW_NEW(arena, const char *, program->symbol_count);
    for (uint32_t i = 0; i < program->symbol_count; i++)
        (*paths)[i] = files[owners[i]].path;
    return program;
}

/* `--regs N` asks for N of each class, so one class may have fewer; `--regs N,M` is exact. */
static bool settle_regs(SwProgram *program, SwRegLimit asked, SwError *error) {
    const uint8_t *most = program->target->reg_count;
    if (!asked.count[SW_INT])
        return true;
    if (asked.count[SW_INT] == SW_ALL_REGS)
        asked = (SwRegLimit){0};
    if (asked.count[SW_FLOAT] == asked.count[SW_INT])
        asked.count[SW_FLOAT] = SW_MIN(asked.count[SW_FLOAT], most[SW_FLOAT]);
    program->regs = asked;
    return sw_target_check_limit(program->target, asked, error);
}

static bool interchange_loops(SwArena *arena, const SwInput *input, const SwSettings *settings,
                              SwError *error) {
    SwNestVerdicts verdicts = {0};
    for (uint32_t i = 0; i < input->chosen.count; i++) {
        SwFunction **fn = &input->program->symbols[input->chosen.at[i]].function;
        if (input->program->mir || (*fn)->allocated)
            return sw_refuse(error, 0, "--interchange takes neither MIR nor allocated code");
        *fn = sw_interchange(arena, *fn, &verdicts, error);
        if (!*fn)
            return false;
    }
    if (settings->hooks.nests)
        settings->hooks.nests(arena, input->path, verdicts);
    return sw_validate(arena, input->program, error);
}

bool sw_choose_functions(SwArena *arena, const char *path, SwProgram *program,
                         const SwSettings *settings, SwInput *input, SwError *error) {
    *input = (SwInput){.path = path, .program = program};
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        const SwSymbol *symbol = &program->symbols[i];
        if ((!symbol->function && !program->mir) ||
            (settings->function && strcmp(settings->function, symbol->name) != 0))
            continue;
        SW_PUSH(arena, input->chosen, i);
        if (symbol->function) {
            SW_PUSH(arena, input->functions, i);
        } else if (settings->need == SW_NEED_ALL) {
            *error = *sw_llvm_refusal(program, i);
            return false;
        }
    }
    return settle_regs(program, settings->regs, error);
}

bool sw_load_input(SwArena *arena, const char *path, const SwSettings *settings, SwInput *input,
                   SwError *error) {
    const char **files = NULL;
    SwProgram *program = settings->linked.count ? load_linked(arena, settings, &files, error)
                                                : load_program(arena, path, settings, error);
    if (!program || !sw_choose_functions(arena, path, program, settings, input, error))
        return false;
    input->files = files;
    return !settings->interchange || interchange_loops(arena, input, settings, error);
}

static void discard(void *context, int stream, const char *bytes, size_t length) {
    (void)context, (void)stream, (void)bytes, (void)length;
}

static bool take_profile(SwArena *arena, SwInput *input, const SwSettings *settings,
                         SwError *error) {
    if (input->program->mir)
        return sw_refuse(error, 0, "--profile runs the program, and MIR cannot be run");
    if (!sw_program_function(input->program, "main"))
        return sw_refuse(error, 0, "--profile runs the program, and this one has no main");
    SwRunOptions options = sw_run_options(arena, settings, input->path);
    options.profile = true;
    options.write = discard;
    SwRun run = sw_run(arena, input->program, &options);
    input->profile = run.profile;
    if (run.result & 0xFF && !sw_workload_is_empty(&settings->workload) && settings->hooks.announce)
        settings->hooks.announce(sw_format(
            arena,
            "%s: the profiled run exits with %d; does it lack a file that --read should name?",
            input->path, (int)(run.result & 0xFF)));
    return run.end == SW_RUN_EXITED ||
           sw_refuse(error, 0, "--profile cannot run the program to its end: %s", run.message);
}

static bool read_source(SwArena *arena, const char *path, const SwSettings *settings,
                        SwInput *input, SwError *error) {
    if (!sw_load_input(arena, path, settings, input, error))
        return false;
    if (!input->chosen.count)
        return true;
    if (!input->program->mir && input->program->symbols[input->functions.at[0]].function->allocated)
        return sw_refuse(error, 0, "this program is already allocated; 'verify' checks such a one");
    for (uint32_t i = 0; settings->predict && !input->program->mir && i < input->functions.count;
         i++)
        sw_predict_branches(arena, input->program->symbols[input->functions.at[i]].function);
    return !settings->profile || take_profile(arena, input, settings, error);
}

typedef struct {
    SwArena *arena;
    const char *path;
    const SwSettings *settings;
    SwInput *input;
    SwError *error;
    bool well;
} Loading;

static void try_loading(void *context) {
    Loading *load = context;
    load->well = read_source(load->arena, load->path, load->settings, load->input, load->error);
}

bool sw_load_source(SwArena *arena, const char *path, const SwSettings *settings, SwInput *input,
                    SwError *error) {
    Loading load = {arena, path, settings, input, error, false};
    return sw_arena_try(try_loading, &load) ? load.well : sw_refuse(error, 0, "out of memory");
}

void sw_keep_only_chosen(const SwInput *input, const SwSettings *settings) {
    for (uint32_t i = 0; settings->function && i < input->program->symbol_count; i++) {
        SwSymbol *symbol = &input->program->symbols[i];
        if (symbol->alias || (symbol->function && strcmp(symbol->name, settings->function) != 0))
            *symbol = (SwSymbol){.name = symbol->name};
    }
}

SwProblem sw_input_problem(SwArena *arena, const SwInput *input, uint32_t symbol,
                           const SwSettings *settings) {
    SwProblem problem =
        sw_problem(arena, input->program->symbols[symbol].function, input->program->regs);
    sw_set_prices(arena, &problem, settings->weights);
    if (input->program->mir)
        problem.regs = sw_llvm_regs(&input->program->mir->imports[symbol], input->program->regs);
    if (input->profile)
        problem.frequencies = input->profile[symbol];
    if (settings->no_remat)
        problem.function = sw_without_remat(arena, problem.function);
    return problem;
}

uint32_t sw_input_instructions(const SwInput *input) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < input->chosen.count; i++) {
        const SwFunction *fn = input->program->symbols[input->chosen.at[i]].function;
        count += fn ? fn->inst_count : sw_llvm_inst_count(input->program, input->chosen.at[i]);
    }
    return count;
}

SwProgram *sw_load(SwArena *arena, const char *path, const char *target,
                   const char *const *clang_flags, SwError *error) {
    SwSettings settings = {.target = target};
    for (; clang_flags && *clang_flags; clang_flags++)
        SW_PUSH(arena, settings.clang_flags, *clang_flags);
    SwInput input = {0};
    return sw_load_input(arena, path, &settings, &input, error) ? input.program : NULL;
}
