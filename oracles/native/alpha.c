#include "oracles/native/alpha.h"

#include "core/emit/emit.h"
#include "core/host/file.h"
#include "core/import/simd_header.h"
#include "core/support/text.h"

#include <glib.h>
#include <string.h>

static bool run_gcc(SwArena *arena, const char *folder, bool runs_there, const char *const *argv,
                    const char **complaint, SwError *error) {
    const SwCommand gcc = {argv, SW_ALPHA_GCC_PACKAGE, .folder = runs_there ? folder : NULL};
    return sw_native_build(arena, folder, gcc, complaint, error);
}

bool sw_alpha_build(SwArena *arena, const char *folder, const SwProgram *program, SwError *error) {
    static const char *const ARGV[] = {SW_ALPHA_GCC, "program.s", "-lm", "-o", "program", NULL};
    const char *text = sw_emit(arena, program, SW_DIALECT_ALPHA, error);
    if (!text)
        return false;
    g_autoptr(GError) failure = NULL;
    if (!g_file_set_contents_full(sw_format(arena, "%s/program.s", folder), text, -1,
                                  G_FILE_SET_CONTENTS_CONSISTENT, 0600, &failure))
        return sw_refuse(error, 0, "%s", failure->message);
    const char *complaint = NULL;
    if (!run_gcc(arena, folder, true, ARGV, &complaint, error))
        return false;
    if (complaint && g_str_has_prefix(complaint, "program.s:") && strstr(complaint, ": Error: "))
        return sw_finding(error, "native-assembler", "the assembler rejects the code: %s",
                          complaint);
    return !complaint || sw_refuse(error, 0, "cannot be linked: %s", complaint);
}

bool sw_alpha_build_c(SwArena *arena, const char *folder, const SwCSource *source,
                      const char **complaint, SwError *error) {
    static const char *const START[] = {SW_ALPHA_GCC, "-mcpu=ev67", "-mieee", "-ffp-contract=off",
                                        "-w",         "-x",         "c"};
    SW_VEC(const char *) argv = {0};
    for (size_t i = 0; i < SW_COUNT(START); i++)
        SW_PUSH(arena, argv, START[i]);
    for (uint32_t i = 0; i < source->flag_count; i++)
        SW_PUSH(arena, argv, source->flags[i]);
    const char *own_headers = sw_own_headers(arena);
    if (own_headers)
        SW_PUSH(arena, argv, sw_format(arena, "-idirafter%s", own_headers));
    const char *end[] = {sw_as_operand(arena, source->path), "-lm", "-o",
                         sw_format(arena, "%s/program", folder), NULL};
    for (size_t i = 0; i < SW_COUNT(end); i++)
        SW_PUSH(arena, argv, end[i]);
    return run_gcc(arena, folder, false, argv.at, complaint, error);
}
