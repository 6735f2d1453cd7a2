#include "cli/tool.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

bool open_buffer(Buffer *buffer, SwError *error) {
    buffer->fd = memfd_create("spillway", MFD_CLOEXEC);
    snprintf(buffer->path, sizeof buffer->path, "/dev/fd/%d", buffer->fd);
    return buffer->fd >= 0 || sw_refuse(error, 0, "cannot make a buffer: %s", strerror(errno));
}

int wait_for(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static void limit_tool(void *data) {
    const Tool *tool = data;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (tool->seconds)
        setrlimit(RLIMIT_CPU, &(struct rlimit){tool->seconds, tool->seconds + 1});
}

static bool fill(const Buffer *buffer, Bytes bytes, SwError *error) {
    return pwrite(buffer->fd, bytes.at, bytes.length, 0) == (ssize_t)bytes.length ||
           sw_refuse(error, 0, "cannot fill a buffer: %s", strerror(errno));
}

static bool drain(SwArena *arena, const Buffer *buffer, Bytes *bytes, SwError *error) {
    bytes->at = cli_read(arena, buffer->path, &bytes->length, error);
    return bytes->at != NULL;
}

static bool spawn(const Tool *tool, const Buffer *streams, int *status, SwError *error) {
    GPid child = 0;
    g_autoptr(GError) failure = NULL;
    if (!g_spawn_async_with_fds(NULL, (char **)tool->argv.at, NULL,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, limit_tool,
                                (void *)tool, &child, streams[0].fd, streams[1].fd, streams[2].fd,
                                &failure))
        return sw_refuse(error, 0, "%s: %s", tool->advice, failure->message);
    *status = wait_for(child);
    return true;
}

bool run_tool(SwArena *arena, const Tool *tool, ToolRun *run, SwError *error) {
    Buffer streams[] = {{.fd = -1}, {.fd = -1}, {.fd = -1}};
    bool ran = open_buffer(&streams[0], error) && open_buffer(&streams[1], error) &&
               open_buffer(&streams[2], error) &&
               (!tool->input.length || fill(&streams[0], tool->input, error)) &&
               spawn(tool, streams, &run->status, error) &&
               drain(arena, &streams[1], &run->output, error) &&
               drain(arena, &streams[2], &run->messages, error);
    for (size_t i = 0; i < SW_COUNT(streams); i++)
        close(streams[i].fd);
    return ran;
}
