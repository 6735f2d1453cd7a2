#include "oracles/native/run.h"

#include "core/host/file.h"
#include "core/support/text.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>

enum { BUILD_SECONDS = 600 };

/* The caller's variables are dropped, since QEMU and GCC would heed some of them. What a killed GCC
 * leaves in TMPDIR goes with the folder. */
static char **bare_environment(SwArena *arena, const char *folder) {
    const char *path = g_getenv("PATH");
    char *variables[] = {sw_format(arena, "TMPDIR=%s", folder),
                         path ? sw_format(arena, "PATH=%s", path) : NULL, NULL};
    return sw_copy(arena, variables, SW_COUNT(variables), sizeof *variables);
}

/* The line of a failed tool's messages that is likeliest to give the cause. */
static const char *complaint_of(SwArena *arena, const SwProcess *tool) {
    static const char *const MARKS[] = {"undefined reference", "rror: ", "relocation", "multiple"};
    const char *text = tool->errors.bytes;
    if (tool->end != SW_PROCESS_EXITED)
        return sw_format(arena, "it %s", sw_process_end_text(arena, tool));
    for (size_t i = 0; i < SW_COUNT(MARKS); i++) {
        const char *line = strstr(text, MARKS[i]);
        /* The summary of the linker's driver says nothing. */
        if (!line || g_str_has_prefix(line, "rror: ld returned"))
            continue;
        while (line > text && line[-1] != '\n')
            line--;
        text = line;
        break;
    }
    return sw_copy_text(arena, text, strcspn(text, "\n"));
}

bool sw_native_build(SwArena *arena, const char *folder, SwCommand command, const char **complaint,
                     SwError *error) {
    SwProcess tool;
    command.environment = bare_environment(arena, folder);
    command.seconds = BUILD_SECONDS;
    if (!sw_process_run(arena, &command, &tool, error))
        return false;
    *complaint = sw_process_succeeded(&tool) ? NULL : complaint_of(arena, &tool);
    return true;
}

/* A file with an absolute path is read where it is. */
static bool lay_out(SwArena *arena, const char *folder, const SwRunFile *file, SwError *error) {
    if (g_path_is_absolute(file->path))
        return true;
    g_autofree char *path = g_canonicalize_filename(file->path, folder);
    if (!g_str_has_prefix(path, sw_format(arena, "%s/", folder)))
        return sw_refuse(error, 0,
                         "a native run cannot be given %s, which is above the current folder; "
                         "use its absolute path",
                         file->path);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    return sw_file_write(path, file->bytes, file->length, error);
}

/* QEMU's stack is large enough for whatever the interpreter's holds. */
static SwStrings arguments(SwArena *arena, const char *machine, const SwRunOptions *given) {
    const char *qemu[] = {sw_format(arena, "qemu-%s", machine),
                          "-L",
                          sw_format(arena, "/usr/%s-linux-gnu", machine),
                          "-s",
                          "512M",
                          "-U",
                          "PATH",
                          "-U",
                          "TMPDIR",
                          "-0",
                          given->argv[0]};
    struct utsname host;
    bool is_foreign = uname(&host) || strcmp(host.machine, machine) != 0;
    SwStrings argv = {0};
    for (size_t i = 0; is_foreign && i < SW_COUNT(qemu); i++)
        SW_PUSH(arena, argv, qemu[i]);
    SW_PUSH(arena, argv, "../program");
    for (int i = 1; i < given->argc; i++)
        SW_PUSH(arena, argv, given->argv[i]);
    SW_PUSH(arena, argv, NULL);
    return argv;
}

bool sw_native_run(SwArena *arena, const char *folder, const char *machine,
                   const SwRunOptions *given, double seconds, SwProcess *process, SwError *error) {
    g_autofree char *own = g_canonicalize_filename("run", folder);
    if (mkdir(own, 0700) != 0)
        return sw_refuse(error, 0, "cannot create %s: %s", own, strerror(errno));
    SwCommand command = {arguments(arena, machine, given).at,
                         "qemu-user",
                         own,
                         bare_environment(arena, folder),
                         {given->input, given->input_length},
                         .seconds = seconds,
                         .file_bytes = SW_NATIVE_OUTPUT_BYTES};
    bool ready = true;
    for (uint32_t i = 0; ready && i < given->file_count; i++)
        ready = lay_out(arena, own, &given->files[i], error);
    bool ran = ready && sw_process_run(arena, &command, process, error);
    sw_folder_remove(own);
    return ran;
}
