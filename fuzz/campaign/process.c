#include "fuzz/campaign/state.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define ENV_TOOLS "SPILLWAY_FUZZ_TOOLS"

enum { GRACE_MILLISECONDS = 2000, LOG_TAIL = 400 };

/* Beside the command in the build folder, or under libexec of an installed copy. */
bool find_tools(Campaign *campaign) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : "");
    const char *chosen = g_getenv(ENV_TOOLS);
    const char *places[] = {"fuzz", "../libexec/spillway"};
    for (size_t i = 0; i < SW_COUNT(places); i++) {
        g_autofree char *path = chosen ? g_canonicalize_filename(chosen, NULL)
                                       : g_canonicalize_filename(places[i], folder);
        campaign->tools = sw_format(campaign->arena, "%s", path);
        if (g_file_test(path_in(campaign, path, "replay"), G_FILE_TEST_IS_EXECUTABLE))
            return true;
    }
    return sw_refuse(campaign->error, 0,
                     "the fuzzing harnesses are not in %s; 'make' builds them, and 'make install' "
                     "installs them",
                     campaign->tools);
}

void set_variable(Campaign *campaign, const char *name, const char *value) {
    campaign->environment = value ? g_environ_setenv(campaign->environment, name, value, TRUE)
                                  : g_environ_unsetenv(campaign->environment, name);
}

/* In a group of its own, a child is spared the terminal's interrupt and can be stopped whole. */
static void prepare_child(gpointer unused) {
    (void)unused;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

GPid start_process(Campaign *campaign, char **argv, const char *log) {
    int output = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (output < 0)
        return sw_refuse(campaign->error, 0, "cannot create %s: %s", log, strerror(errno));
    GPid process = 0;
    g_autoptr(GError) failure = NULL;
    if (!g_spawn_async_with_fds(campaign->home, argv, campaign->environment,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, prepare_child,
                                NULL, &process, -1, output, output, &failure))
        sw_refuse(campaign->error, 0, "%s", failure->message);
    close(output);
    return process;
}

bool has_ended(GPid *process, int *wait_status) {
    if (*process && waitpid(*process, wait_status, WNOHANG) != 0)
        *process = 0;
    return !*process;
}

void stop_process(GPid *process) {
    GPid group = *process;
    if (!group)
        return;
    kill(group, SIGTERM);
    /* Left unreaped, the leader keeps the group's number from being reused. */
    siginfo_t info = {0};
    for (int waited = 0; waited < GRACE_MILLISECONDS && !info.si_pid; waited += 5) {
        g_usleep(5000);
        waitid(P_PID, (id_t)group, &info, WEXITED | WNOHANG | WNOWAIT);
    }
    kill(-group, SIGKILL);
    waitpid(group, NULL, 0);
    *process = 0;
}

bool run_process(Campaign *campaign, const char *const *argv, char **out, char **err, int *status) {
    g_autoptr(GError) failure = NULL;
    int wait_status = 0;
    if (!g_spawn_sync(NULL, (char **)argv, campaign->environment, G_SPAWN_SEARCH_PATH,
                      prepare_child, NULL, out, err, &wait_status, &failure))
        return sw_refuse(campaign->error, 0, "%s", failure->message);
    *status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : -1;
    return true;
}

double children_cpu_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

bool blame_log(Campaign *campaign, const char *who, const char *log) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents(log, &text, NULL, NULL))
        return sw_refuse(campaign->error, 0, "%s failed", who);
    size_t length = strlen(g_strchomp(text));
    return sw_refuse(campaign->error, 0, "%s failed; its log ends:\n%s", who,
                     text + length - SW_MIN(length, LOG_TAIL));
}
