/* What libFuzzer and AFL++'s persistent driver call. The harness is HARNESS, or else the one that
 * the program is named after. A finding aborts, and the engine saves the input. */
#include "core/support/arena.h"
#include "fuzz/faults.h"
#include "fuzz/harness/triage.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity) __attribute__((weak));

#ifndef HARNESS
#define HARNESS basename(**argv)
#endif

static struct {
    const Harness *harness;
    Setup setup;
    Mutator mutator;
    SwArena *lasting, *arena; /* for the setup, and for one case */
    _Atomic uint64_t *counter;
    const char *known;
} fuzzer;

static _Atomic uint64_t *map_counter(const char *path) {
    static _Atomic uint64_t unshared;
    int file = path ? open(path, O_RDWR) : -1;
    if (file < 0)
        return &unshared;
    void *mapped = mmap(NULL, sizeof unshared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return mapped == MAP_FAILED ? &unshared : mapped;
}

static void check_memory(int signal) {
    (void)signal;
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss >> 10 > ENGINE_MEMORY_MIB)
        abort();
}

/* libFuzzer watches memory itself. AFL++ can limit only address space, which AddressSanitizer needs
 * terabytes of, so each child of its fork server watches its own. */
static void watch_memory(void) {
    struct timeval tick = {.tv_usec = 100000};
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = check_memory, .sa_flags = SA_RESTART},
              NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc;
    SwError error = {0};
    fuzzer.lasting = sw_arena_new(NULL);
    fuzzer.arena = sw_arena_new(NULL);
    fuzzer.harness = harness_find(HARNESS, &error);
    if (!fuzzer.harness || !fault_seed(getenv(ENV_FAULT), &error) ||
        !setup_from_environment(fuzzer.lasting, &fuzzer.setup, &error)) {
        fprintf(stderr, "%s: %s\n", **argv, error.message);
        exit(2);
    }
    fuzzer.mutator = (Mutator){fuzzer.harness, .setup = &fuzzer.setup};
    fuzzer.counter = map_counter(getenv(ENV_COUNTER));
    fuzzer.known = getenv(ENV_KNOWN);
    pthread_atfork(NULL, NULL, watch_memory);
    return 0;
}

static bool is_known(const Finding *finding) {
    char entry[sizeof(Signature) + 2];
    snprintf(entry, sizeof entry, ",%s,", finding_signature(finding).text);
    return fuzzer.known && strstr(fuzzer.known, entry);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* AFL++'s driver warms up with these bytes, and would blame a failure on another input. */
    if (size == 4 && !memcmp(data, "##SI", size))
        return 0;
    atomic_fetch_add_explicit(fuzzer.counter, 1, memory_order_relaxed);
    Finding finding = {0};
    Bytes bytes = {(uint8_t *)data, size};
    if (!harness_run(fuzzer.arena, fuzzer.harness, &fuzzer.setup, bytes, &finding) &&
        !is_known(&finding)) {
        fprintf(stderr, "%s: %s\n", finding_signature(&finding).text, finding.message);
        abort();
    }
    sw_arena_reset(fuzzer.arena);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    Bytes bytes = {data, size};
    bool mutated = harness_mutate(fuzzer.arena, &fuzzer.mutator, &bytes, capacity, seed);
    sw_arena_reset(fuzzer.arena);
    if (mutated || !LLVMFuzzerMutate)
        return bytes.size;
    /* libFuzzer stops rationing length once there is a custom mutator. */
    return LLVMFuzzerMutate(data, size, SW_MIN(capacity, size + size / 8 + 16));
}
