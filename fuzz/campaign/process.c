#include "fuzz/campaign/state.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { GRACE_SECONDS = 2, LOG_TAIL = 400 };

/* Beside the command in the build folder, or under libexec of an installed copy. */
const char *find_tools(SwArena *arena, SwError *error) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : "");
    const char *chosen = g_getenv(ENV_TOOLS);
    const char *places[] = {"fuzz", "../libexec/spillway"};
    const char *tools = NULL;
    for (size_t i = 0; i < SW_COUNT(places); i++) {
        g_autofree char *path = chosen ? g_canonicalize_filename(chosen, NULL)
                                       : g_canonicalize_filename(places[i], folder);
        tools = sw_format(arena, "%s", path);
        if (g_file_test(sw_format(arena, "%s/replay", tools), G_FILE_TEST_IS_EXECUTABLE))
            return tools;
    }
    sw_refuse(error, 0,
              "the fuzzing harnesses are not in %s; 'make' builds them, and 'make install' "
              "installs them",
              tools);
    return NULL;
}

void set_variable(Campaign *campaign, const char *name, const char *value) {
    campaign->environment = value ? g_environ_setenv(campaign->environment, name, value, TRUE)
                                  : g_environ_unsetenv(campaign->environment, name);
}

bool start_process(Campaign *campaign, const char *const *argv, const char *log, SwGroup *process) {
    int output = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (output < 0)
        return sw_refuse(campaign->error, 0, "cannot create %s: %s", log, strerror(errno));
    SwCommand command = {argv, .folder = campaign->home, .environment = campaign->environment,
                         .tidies_up = true};
    bool started =
        sw_process_start(&command, (int[]){-1, output, output}, process, campaign->error);
    close(output);
    return started;
}

void stop_process(SwGroup *process) {
    if (process->id && !sw_group_await(process, 0)) {
        kill(process->id, SIGTERM);
        sw_group_await(process, GRACE_SECONDS);
    }
    sw_group_stop(process);
}

bool run_process(Campaign *campaign, SwCommand command, SwProcess *process) {
    command.environment = campaign->environment;
    return sw_process_run(campaign->arena, &command, process, campaign->error);
}

bool blame_log(Campaign *campaign, const char *who, const char *log) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents(log, &text, NULL, NULL))
        return sw_refuse(campaign->error, 0, "%s failed", who);
    size_t length = strlen(g_strchomp(text));
    return sw_refuse(campaign->error, 0, "%s failed; its log ends:\n%s", who,
                     text + length - SW_MIN(length, LOG_TAIL));
}
