#include "oracles/driver/cc/llvm.h"

#include "core/host/file.h"
#include "core/support/text.h"
#include "oracles/driver/llvm_build.h"

#include <glib.h>
#include <string.h>

/* What llc calls an option of clang's that the bitcode does not record; or NULL. */
static const char *llc_flag(SwArena *arena, const char *triple, const char *flag) {
    static const char *const SAME[][2] = {{"-ffunction-sections", "-function-sections"},
                                          {"-fdata-sections", "-data-sections"},
                                          {"-femulated-tls", "-emulated-tls"},
                                          {"-ffp-contract=fast", "-fp-contract=fast"},
                                          {"-O", "-O1"},
                                          {"-Og", "-O1"},
                                          {"-O1", "-O1"},
                                          {"-O2", "-O2"},
                                          {"-Os", "-O2"},
                                          {"-Oz", "-O2"},
                                          {"-O3", "-O3"},
                                          {"-Ofast", "-O3"}};
    for (size_t i = 0; i < SW_COUNT(SAME); i++)
        if (!strcmp(flag, SAME[i][0]))
            return SAME[i][1];
    return sw_is_riscv64(triple) && g_str_has_prefix(flag, "-mabi=")
               ? sw_format(arena, "-target-abi=%s", strchr(flag, '=') + 1)
               : NULL;
}

/* LLVM 14 takes most options only once. Of several levels, the last holds. */
static void add_flag(SwArena *arena, SwLlvmDriver *driver, const char *flag) {
    for (uint32_t i = 0; flag[1] != 'O' && i < driver->flags.count; i++)
        if (!strcmp(driver->flags.at[i], flag))
            return;
    SW_PUSH(arena, driver->flags, flag);
}

bool sw_cc_driver(SwArena *arena, const SwCcJob *job, const SwSettings *settings,
                  SwLlvmDriver *driver, SwError *error) {
    if (!sw_llvm_driver(arena, job->triple, settings, driver, error))
        return false;
    SW_PUSH(arena, driver->flags, "-like-clang");
    for (uint32_t i = 0; i < job->compiler.count; i++) {
        bool is_passed = i && !g_strcmp0(job->compiler.at[i - 1], "-mllvm");
        const char *flag =
            is_passed ? job->compiler.at[i] : llc_flag(arena, job->triple, job->compiler.at[i]);
        if (flag && *flag)
            add_flag(arena, driver, flag);
    }
    return true;
}

static bool allocate(SwArena *arena, const SwCcModule *module, SwLlvmBuild *build, SwError *error) {
    const SwLlvmAllocator *own = sw_llvm_allocator(module->allocator->name);
    const SwLlvmInput bitcode = {.module = module->bitcode};
    if (own) {
        *build = sw_llvm_build_by(arena, module->driver, bitcode, own);
        return true;
    }
    SwSettings settings = *module->settings;
    settings.need = SW_NEED_NONE;
    settings.writes_back = true;
    SwProgram *program = sw_import_for_llvm(arena, module->driver, bitcode, &settings, error);
    SwInput input;
    if (!program || !sw_choose_functions(arena, module->path, program, &settings, &input, error))
        return false;
    *build = sw_llvm_build_for(arena, program);
    return sw_llvm_build_allocate(build, &input, module->allocator, &settings, error);
}

static SwStream notes_on(SwArena *arena, const SwCcModule *module, const SwLlvmBuild *build) {
    SwText text = sw_text_new(arena);
    for (uint32_t i = 0; module->job->is_verbose && i < build->fallbacks.count; i++)
        sw_text_printf(&text, "spillway: %s: %s\n", module->path, build->fallbacks.at[i].message);
    if (module->job->is_verbose || build->fallbacks.count || build->unchecked)
        sw_text_printf(&text, "spillway: %s: %s\n", module->path,
                       sw_llvm_build_summary(arena, build));
    return (SwStream){text.chars, text.length};
}

SwStream sw_cc_generate(SwArena *arena, const SwCcModule *module, SwStream *notes, SwError *error) {
    SwLlvmBuild build;
    SwStream code = {0};
    const char *folder =
        allocate(arena, module, &build, error) ? sw_folder_new(arena, error) : NULL;
    const char *path = folder ? sw_format(arena, "%s/code", folder) : NULL;
    if (path && sw_llvm_build_write(&build, path, module->job->stage == SW_CC_ASSEMBLY, error)) {
        code.bytes = sw_file_read(arena, path, &code.length, error);
        *notes = notes_on(arena, module, &build);
    }
    sw_folder_remove(folder);
    return code;
}
