/* llvm-reduce runs a test for each candidate. Ours is fuzz/engine/ask.c, which only passes the
 * question on, so the judge and its probe start once. */
#include "fuzz/llvm/reduce.h"

#include "core/host/clock.h"
#include "core/host/file.h"
#include "core/support/text.h"
#include "fuzz/interrupt.h"
#include "fuzz/llvm/input.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 20 };

typedef struct {
    SwArena *arena;
    ModuleInterest *holds;
    void *context;
    const char *folder;
    int questions, answers; /* named pipes */
    GString *best;
    double deadline;
    const char *program, *test; /* llvm-reduce, and its option */
    SwError *error;
} Session;

static bool has_time(double deadline) { return sw_wall_clock() < deadline && !caught_interrupt(); }

static int open_pipe(const Session *session, const char *name) {
    const char *path = sw_format(session->arena, "%s/%s", session->folder, name);
    return mkfifo(path, S_IRUSR | S_IWUSR) ? -1 : open(path, O_RDWR | O_CLOEXEC);
}

static bool has_triple(const char *module) { return strstr(module, "target triple"); }

static bool answer(Session *session) {
    SW_SCRATCH(arena, session->arena);
    char path[PATH_MAX] = "";
    size_t length = 0;
    const char *module = read(session->questions, path, sizeof path - 1) > 0
                             ? sw_file_read(arena, path, &length, &(SwError){0})
                             : NULL;
    bool holds = module && has_triple(module) >= has_triple(session->best->str) &&
                 session->holds(session->context, arena, module, path);
    if (holds && module_instructions(module) <= module_instructions(session->best->str))
        g_string_assign(session->best, module);
    return write(session->answers, &holds, sizeof holds) > 0;
}

/* On the best module so far. `*crashed` says that it did not come to its own end. */
static bool run_reducer(Session *session, const char *option, bool *crashed) {
    SwArena *arena = session->arena;
    const char *argv[] = {session->program, session->test, option, "input.ll", NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR", session->folder, TRUE);
    const SwCommand command = {argv, "llvm", session->folder, .environment = environment};
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    SwGroup group = {0};
    bool started =
        sw_file_write(sw_format(arena, "%s/input.ll", session->folder), session->best->str,
                      session->best->len, session->error) &&
        sw_process_start(&command, (int[]){-1, nowhere, nowhere}, &group, session->error);
    close(nowhere);
    while (started && has_time(session->deadline) && !sw_group_await(&group, 0))
        if (poll(&(struct pollfd){session->questions, POLLIN, 0}, 1, POLL_MILLISECONDS) > 0 &&
            !answer(session))
            break;
    sw_group_stop(&group);
    *crashed = group.status != 0;
    return started;
}

/* One at a time, so that those which crash llvm-reduce do not stop the rest. */
static bool run_each_pass(Session *session) {
    const char *argv[] = {session->program, session->test, "--print-delta-passes", "input.ll",
                          NULL};
    SwProcess listing;
    if (!sw_process_run(session->arena, &(SwCommand){argv, .folder = session->folder}, &listing,
                        session->error))
        return false;
    g_auto(GStrv) passes = g_strsplit(
        sw_format(session->arena, "%s%s", listing.output.bytes, listing.errors.bytes), "\n  ", -1);
    bool well = true;
    bool crashed = false;
    for (size_t length = SIZE_MAX; well && session->best->len < length;) {
        length = session->best->len;
        for (guint i = 1; i < g_strv_length(passes) && well && has_time(session->deadline); i++)
            well = run_reducer(session,
                               sw_format(session->arena, "--delta-passes=%.*s",
                                         (int)strcspn(passes[i], " \n"), passes[i]),
                               &crashed);
    }
    return well;
}

static bool run_all_passes(Session *session) {
    bool crashed = false;
    return run_reducer(session, "--max-pass-iterations=5", &crashed) &&
           (!crashed || !has_time(session->deadline) || run_each_pass(session));
}

/* Without the comments and blank lines that LLVM's printer adds. */
static const char *tidied(SwArena *arena, const char *module) {
    g_autoptr(GRegex) chaff =
        g_regex_new("^(;.*|source_filename = .*)?\\n|(?<=:) +; (preds =|No predecessors).*",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(chaff, module, -1, 0, "", 0, NULL);
    return sw_format(arena, "%s", text);
}

bool reduce_module(SwArena *arena, ModuleReducer reducer, ModuleInterest *holds, void *context,
                   const char **module, SwError *error) {
    g_autoptr(GString) best = g_string_new(*module);
    Session session = {arena,
                       holds,
                       context,
                       sw_folder_new(arena, error),
                       .best = best,
                       .deadline = sw_wall_clock() + reducer.seconds,
                       .program = sw_format(arena, "%s/llvm-reduce", reducer.driver->llvm.bindir),
                       .test = sw_format(arena, "--test=%s/ask", reducer.tools),
                       .error = error};
    if (!session.folder)
        return false;
    session.questions = open_pipe(&session, "questions");
    session.answers = open_pipe(&session, "answers");
    bool ran = ((session.questions >= 0 && session.answers >= 0) ||
                sw_refuse(error, 0, "cannot make a pipe: %s", strerror(errno))) &&
               run_all_passes(&session);
    close(session.questions);
    close(session.answers);
    sw_folder_remove(session.folder);
    *module = tidied(arena, best->str);
    return ran;
}

/* ---- Failures ---- */

typedef struct {
    SwLlvmServer server;
    Finding wanted, last;
    const char *kept; /* text that every candidate must have */
} Failure;

static bool fails_alike(void *context, SwArena *arena, const char *module, const char *path) {
    (void)path;
    Failure *failure = context;
    const Finding *wanted = &failure->wanted;
    Finding found;
    bool holds = strstr(module, failure->kept) &&
                 !try_module(arena, &failure->server, module,
                             wanted->function[0] ? wanted->function : NULL, &found) &&
                 !strcmp(found.judge, wanted->judge) && !strcmp(found.kind, wanted->kind) &&
                 !strcmp(found.pass, wanted->pass) &&
                 (strcmp(found.judge, JUDGE_LLC) != 0 || !strcmp(found.setting, wanted->setting));
    if (holds)
        failure->last = found;
    return holds;
}

/* Whole statements go much faster than llvm-reduce could remove their instructions. */
static void drop_genes(SwArena *parent, Failure *failure, Bytes *genes, double deadline) {
    const size_t header = (size_t)MODULE_HEADER_GENES * MODULE_GENE_BYTES;
    for (size_t run = (size_t)MODULE_GENE_BYTES << 6; run >= MODULE_GENE_BYTES; run /= 2) {
        for (size_t at = header; at + run <= genes->size && has_time(deadline);) {
            SW_SCRATCH(arena, parent);
            Bytes shorter = {sw_copy(arena, genes->at, genes->size, 1), genes->size - run};
            memmove(shorter.at + at, shorter.at + at + run, shorter.size - at);
            if (fails_alike(failure, arena, module_of_input(arena, failure->server.driver, shorter),
                            NULL))
                *genes = (Bytes){memcpy(genes->at, shorter.at, shorter.size), shorter.size};
            else
                at += run;
        }
    }
}

/* Without them, a module that crashes LLVM would soon be one that is simply invalid. */
static const char *processor_features(SwArena *arena, const char *module) {
    static const char key[] = "\"target-features\"=\"";
    const char *features = strstr(module, key);
    return features
               ? sw_copy_text(arena, features, strlen(key) + strcspn(features + strlen(key), "\""))
               : "";
}

const char *reduce_failing_module(SwArena *arena, ModuleReducer reducer, Bytes input,
                                  double hang_seconds, Finding *finding, SwError *error) {
    double deadline = sw_wall_clock() + reducer.seconds;
    Failure failure = {
        {reducer.driver, sw_llvm_allocator(finding->allocator), .seconds = hang_seconds},
        .wanted = *finding,
        .last = *finding,
        .kept = ""};
    input.at = sw_copy(arena, input.at, input.size, 1);
    if (!is_module_text(input))
        drop_genes(arena, &failure, &input, deadline);
    const char *module = module_of_input(arena, reducer.driver, input);
    if (strcmp(finding->judge, "checker") != 0)
        failure.kept = processor_features(arena, module);
    reducer.seconds = deadline - sw_wall_clock();
    bool ran = reduce_module(arena, reducer, fails_alike, &failure, &module, error);
    if (ran)
        fails_alike(&failure, arena, module, NULL);
    sw_llvm_server_stop(&failure.server);
    *finding = failure.last;
    return ran ? module : NULL;
}
