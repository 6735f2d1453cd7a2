#include "fuzz/harness/triage.h"

#include "core/host/child.h"
#include "core/plugin/crash.h"
#include "core/support/arena.h"
#include "fuzz/interrupt.h"
#include "fuzz/llvm/reduce.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef struct {
    double seconds;
    size_t mebibytes;
} Limits;

typedef struct {
    SwArena *arena;
    const Harness *harness;
    const Case *input;
    struct {
        Finding finding;
        bool well;
    } * shared; /* with the child, whose last writes outlive it */
} Hearing;

static void hear(void *context, SwChannel *channel) {
    (void)channel;
    const Hearing *hearing = context;
    hearing->shared->well =
        hearing->harness->judge(hearing->arena, hearing->input, &hearing->shared->finding);
}

static bool explain_end(SwChildEnd end, Limits limits, const char *said, Finding *finding) {
    if (end == SW_CHILD_OUT_OF_TIME)
        return finding_set(finding, "process", "hang", "no answer in %g s", limits.seconds);
    if (end == SW_CHILD_OUT_OF_MEMORY)
        return finding_set(finding, "process", "memory", "more than %zu MiB in use",
                           limits.mebibytes);
    if (end == SW_CHILD_CRASHED)
        return finding_set(finding, "process", "crash", "%s", *said ? said : "it crashed");
    return finding_set(finding, "system", KIND_NOT_STARTED, "no process could be started");
}

static bool judge_within(SwArena *arena, const Harness *harness, const Case *input, Limits limits,
                         Finding *finding) {
    Hearing hearing = {arena, harness, input, NULL};
    size_t size = sizeof *hearing.shared;
    hearing.shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (hearing.shared == MAP_FAILED)
        return explain_end(SW_CHILD_NOT_STARTED, limits, "", finding);
    SwChildJob job = {.work = hear,
                      .context = &hearing,
                      .seconds = limits.seconds,
                      .memory = limits.mebibytes << 20};
    SwChildWatch watch = {0};
    SwChildEnd end = sw_child_run_watched(arena, &job, &watch);
    const char *said =
        watch.signal ? sw_crash_message(arena, watch.last_words, watch.signal == SIGABRT) : "";
    bool well = hearing.shared->well;
    *finding = hearing.shared->finding;
    munmap(hearing.shared, size);
    return end == SW_CHILD_FINISHED ? well : explain_end(end, limits, said, finding);
}

/* Null-terminated, from the one that was at work. */
static SwLlvmServer **blamed_server(const Case *input, const Finding *finding) {
    SwLlvmServer **server = input->servers;
    while (*server && (*server)->allocator != sw_llvm_allocator(finding->allocator))
        server++;
    return server;
}

/* The time may be the checker's, or that of a busy machine. */
static bool is_merely_slow(SwArena *arena, const Case *input, const Finding *finding,
                           double seconds) {
    const SwLlvmServer *server = input->module ? *blamed_server(input, finding) : NULL;
    return server && !strcmp(finding->kind, "hang") &&
           !llc_hangs(arena, server, input->module, seconds);
}

bool judge_isolated(SwArena *arena, const Harness *harness, const Case *input, double hang_seconds,
                    Finding *finding) {
    enum { PATIENCE = 30 };
    Limits limits = {hang_seconds, CASE_MEMORY_MIB};
    if (judge_within(arena, harness, input, limits, finding))
        return true;
    limits.seconds *= PATIENCE;
    return is_merely_slow(arena, input, finding, hang_seconds) &&
           judge_within(arena, harness, input, limits, finding);
}

typedef struct {
    SwArena *arena;
    const Harness *harness;
    Case input;
    Signature wanted;
    const char *location; /* that the crash names, so that one panic is not traded for another */
    Limits limits;
} Triage;

static const char *location_of(SwArena *arena, const Finding *finding) {
    return strcmp(finding->kind, "crash") ? "" : sw_crash_location(arena, finding->message);
}

static bool fails_alike(const Triage *search, SwArena *arena, Limits limits, Finding *finding) {
    return !judge_within(arena, search->harness, &search->input, limits, finding) &&
           !strcmp(finding_signature(finding).text, search->wanted.text) &&
           !strcmp(location_of(arena, finding), search->location);
}

static bool program_fails(void *context, SwArena *arena, const SwProgram *program) {
    Triage *search = context;
    search->input.program = program;
    return fails_alike(search, arena, search->limits, &(Finding){0});
}

static bool bytes_fail(void *context, Bytes bytes) {
    Triage *search = context;
    search->input.bytes = bytes;
    return fails_alike(search, search->arena, search->limits, &(Finding){0});
}

/* Only the allocator to blame is tried, and a program that ran to an end must go on doing so. */
static void narrow_trial(Triage *search, const Finding *finding) {
    Trial *trial = &search->input.trial;
    SW_VEC(const SwAllocator *) blamed = {0};
    for (const SwAllocator *const *allocator = trial->allocators; *allocator; allocator++)
        if (!strncmp((*allocator)->name, finding->allocator, sizeof finding->allocator - 1))
            SW_PUSH(search->arena, blamed, *allocator);
    SW_PUSH(search->arena, blamed, NULL);
    trial->allocators = blamed.at;
    if (!blamed.at[0] || !sw_program_function(search->input.program, "main"))
        return;
    SwRun run = trial_run(search->arena, search->input.program, trial);
    trial->wrong_ends = (1U << SW_RUN_LIMIT | 1U << SW_RUN_UNSUPPORTED) & ~(1U << run.end);
    trial->max_steps = SW_MIN(trial->max_steps, 2 * run.steps + 1000);
}

/* Each step towards a smaller hang or blow-up runs into the limit, so the limit is lower for the
 * search, and the result is then held to the real one. */
static Limits search_limits(const Finding *finding, double hang_seconds) {
    bool hangs = !strcmp(finding->kind, "hang");
    bool grows = !strcmp(finding->kind, "memory");
    return (Limits){hang_seconds / (hangs ? 20 : 1), CASE_MEMORY_MIB / (grows ? 16 : 1)};
}

/* LLVM runs in a process of its own already. Without llvm-reduce, the case stays as it is. */
static void reduce_in_llvm(SwArena *arena, const Harness *harness, Case *input, Finding *finding,
                           double hang_seconds, double seconds) {
    SwLlvmServer **blamed = blamed_server(input, finding);
    if (!*blamed || !getenv(ENV_TOOLS))
        return;
    ModuleReducer reducer = {(*blamed)->driver, getenv(ENV_TOOLS), seconds};
    Finding last = *finding;
    Case reduced = *input;
    reduced.servers = blamed;
    reduced.module =
        reduce_failing_module(arena, reducer, input->bytes,
                              search_limits(finding, hang_seconds).seconds, &last, &(SwError){0});
    if (reduced.module && !judge_isolated(arena, harness, &reduced, hang_seconds, &last)) {
        *input = reduced;
        *finding = last;
    }
}

/* The amount that a bisection ends at has been seen to fail. */
void relax_stretches(SwArena *arena, const Harness *harness, const Setup *setup, Case *input,
                     const Finding *finding, double hang_seconds, double seconds) {
    Triage search = {arena,
                     harness,
                     *input,
                     finding_signature(finding),
                     location_of(arena, finding),
                     {hang_seconds, CASE_MEMORY_MIB}};
    double deadline = sw_wall_clock() + seconds;
    for (uint32_t number = STRETCHES; number-- > 0;) {
        Stretch stretch = read_stretch(input->bytes.at, number);
        for (uint32_t least = 0, most = stretch.amount;
             least < most && sw_wall_clock() < deadline && !caught_interrupt();) {
            Bytes bytes = {sw_copy(arena, input->bytes.at, input->bytes.size, 1),
                           input->bytes.size};
            stretch.amount = least ? (least + most) / 2 : 0;
            write_stretch(bytes.at, number, stretch);
            search.input = harness_decode(arena, harness, setup, bytes);
            if (fails_alike(&search, arena, search.limits, &(Finding){0})) {
                *input = search.input;
                most = stretch.amount;
            } else {
                least = stretch.amount + 1;
            }
        }
    }
}

void reduce_failure(SwArena *arena, const Harness *harness, Case *input, Finding *finding,
                    double hang_seconds, double seconds) {
    if (input->module) {
        reduce_in_llvm(arena, harness, input, finding, hang_seconds, seconds);
        return;
    }
    Triage search = {arena,
                     harness,
                     *input,
                     finding_signature(finding),
                     location_of(arena, finding),
                     search_limits(finding, hang_seconds)};
    Case reduced = *input;
    if (input->program) {
        narrow_trial(&search, finding);
        /* With fewer registers an allocator might refuse with good reason. */
        Interest interest = {program_fails, &search, seconds, !strcmp(finding->judge, "allocator")};
        reduced.program = reduce_program(arena, input->program, &interest);
    } else {
        reduced.bytes.at = sw_copy(arena, input->bytes.at, input->bytes.size, 1);
        reduce_bytes(arena, &reduced.bytes, bytes_fail, &search, seconds);
    }
    search.input.program = reduced.program;
    search.input.bytes = reduced.bytes;
    Finding last = {0};
    if (fails_alike(&search, arena, (Limits){hang_seconds, CASE_MEMORY_MIB}, &last)) {
        *input = reduced;
        *finding = last;
    }
}
