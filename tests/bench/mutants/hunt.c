/* How many mutants the fuzzer finds, of those that are known to break some program.
 *
 *     hunt LIST HARNESS LONGER_SECONDS
 *
 * A mutant is known to if it fails on the real corpus, or in a longer search. That search has many
 * switched on at once, since most change only the quality of the code. Each such mutant then gets a
 * search of its own, as a default campaign starts it, with another seed and an empty corpus. */
#include "core/host/child.h"
#include "core/target/target.h"
#include "fuzz/campaign/state.h"
#include "fuzz/harness/triage.h"
#include "tests/bench/mutants/mutants.h"
#include "tests/bench/support/bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { SOON_SECONDS = 10, HUNT_SECONDS = 60, GROUP = 64, CORPUS_SECONDS = 10 };

#define SLOW_CASE_SECONDS 0.2

typedef enum { BY_CORPUS, BY_LONGER_SEARCH, WITNESSES } Witness;

static const char *const witness_names[WITNESSES] = {"the real corpus", "only a longer search"};

typedef struct {
    uint32_t broken, soon, found;
} Tally;

typedef struct {
    Options options;
    char **names; /* by mutant, each starting with its file */
    const char *harness, *folder;
    Inputs corpus;
    uint32_t searches;
    uint32_t mutant; /* for the child that judges the corpus */
    Tally tallies[WITNESSES];
} Hunt;

/* ---- The real corpus ---- */

/* Those of the mutant's folder, or all if it lies in code that they share. */
static uint32_t list_allocators(const char *name, const SwAllocator **list) {
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    uint32_t count = 0;
    for (const SwAllocator *const *each = sw_allocators; *each; each++)
        if (g_strv_length(parts) < 4 || g_str_has_prefix((*each)->name, parts[2]))
            list[count++] = *each;
    return count;
}

/* Each function meets each count of registers, and the allocators take turns. */
static void judge_corpus(void *context, SwChannel *channel) {
    (void)channel;
    static const uint8_t counts[] = {4, 6, 12, 0};
    const Hunt *hunt = context;
    setrlimit(RLIMIT_CPU, &(struct rlimit){CORPUS_SECONDS, CORPUS_SECONDS});
    const SwAllocator *allocators[UINT8_MAX];
    bool is_mutant = hunt->mutant != SW_NONE;
    uint32_t count = list_allocators(is_mutant ? hunt->names[hunt->mutant] : "", allocators);
    if (is_mutant)
        mutant_switches[hunt->mutant] = 1;
    for (uint32_t round = 0; round < SW_COUNT(counts); round++) {
        for (uint32_t i = 0; count && i < hunt->corpus.count; i++) {
            SW_SCRATCH(arena, hunt->options.arena);
            SwProgram *program = hunt->corpus.at[i].program;
            program->regs = (SwRegLimit){{counts[round], counts[round]}};
            if (!judge_allocation(arena, program, allocators[(i + round) % count], NULL,
                                  &(Finding){0}))
                abort();
        }
    }
}

static bool breaks_corpus(Hunt *hunt, uint32_t mutant) {
    hunt->mutant = mutant;
    SwChildJob job = {judge_corpus, .context = hunt, .seconds = INFINITY,
                      .memory = (size_t)ENGINE_MEMORY_MIB << 20};
    return sw_child_run(hunt->options.arena, &job) != SW_CHILD_FINISHED;
}

/* ---- The fuzzer ---- */

typedef struct {
    const char *failure; /* the input, or NULL */
    double seconds;      /* of processor time */
} Search;

/* `input` is a corpus to search from, or one file, which has no limit but `seconds`. */
static SwProcess run_harness(Hunt *hunt, SwIds mutants, const char *input, double seconds) {
    SwArena *arena = hunt->options.arena;
    SwText numbers = sw_text_new(arena);
    for (uint32_t i = 0; i < mutants.count; i++)
        sw_text_printf(&numbers, "%u,", mutants.at[i]);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), ENV_MUTANTS, numbers.chars, TRUE);
    environment = g_environ_setenv(environment, "LSAN_OPTIONS", IDLE_LEAK_SANITIZER, TRUE);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, hunt->harness, "-verbosity=0", NULL);
    add_libfuzzer_options(builder,
                          &(CampaignOptions){harnesses, .hang_seconds = DEFAULT_HANG_SECONDS},
                          ++hunt->searches);
    if (g_path_is_absolute(input))
        g_strv_builder_add(builder, "-timeout=0");
    g_strv_builder_add(builder, input);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    SwCommand command = {(const char **)argv, .folder = hunt->folder, .environment = environment,
                         .seconds = seconds};
    SwProcess process;
    SwError error = {0};
    if (!sw_process_run(arena, &command, &process, &error))
        bench_fail(hunt->harness, &error);
    return process;
}

static const char *empty_folder(const Hunt *hunt, const char *name) {
    const char *path = sw_format(hunt->options.arena, "%s/%s", hunt->folder, name);
    sw_folder_remove(path);
    g_mkdir_with_parents(path, 0700);
    return path;
}

static bool fails_on(Hunt *hunt, SwIds mutants, const char *input) {
    SwProcess process = run_harness(hunt, mutants, input, DEFAULT_HANG_SECONDS);
    return !sw_process_succeeded(&process);
}

static _Noreturn void blame_original(const Hunt *hunt, const char *input) {
    SwArena *arena = hunt->options.arena;
    const char *copy = sw_format(arena, "%s.failure", hunt->harness);
    size_t size = 0;
    const char *bytes = sw_file_read(arena, input, &size, &(SwError){0});
    if (bytes)
        sw_file_write(copy, bytes, size, &(SwError){0});
    fprintf(stderr, "%s fails with no mutant at all\n", copy);
    exit(1);
}

/* The engine times a case by the wall clock. So a hang is charged the whole wait; and it is passed
 * over if the case is slow in any event, which on a busy machine may be the cause. */
static Search search(Hunt *hunt, SwIds mutants, double seconds) {
    Search result = {0};
    while (!result.failure && result.seconds < seconds) {
        const char *inbox = empty_folder(hunt, "inbox");
        result.seconds += run_harness(hunt, mutants, "corpus", seconds - result.seconds).seconds;
        g_autoptr(GPtrArray) failures = list_folder(inbox);
        if (!failures->len)
            break;
        const char *input = sw_format(hunt->options.arena, "%s", (char *)failures->pdata[0]);
        SwProcess original = run_harness(hunt, (SwIds){0}, input, DEFAULT_HANG_SECONDS);
        if (!sw_process_succeeded(&original))
            blame_original(hunt, input);
        bool hangs = strstr(input, "/timeout-");
        result.failure = hangs && original.seconds > SLOW_CASE_SECONDS ? NULL : input;
        result.seconds += hangs && result.failure ? DEFAULT_HANG_SECONDS : 0;
    }
    return result;
}

static void measure(Hunt *hunt, uint32_t mutant, Witness witness) {
    empty_folder(hunt, "corpus");
    Search result = search(hunt, (SwIds){&mutant, 1, 1}, HUNT_SECONDS);
    bool found = result.failure && result.seconds <= HUNT_SECONDS;
    Tally *tally = &hunt->tallies[witness];
    tally->broken++;
    tally->found += found;
    tally->soon += found && result.seconds <= SOON_SECONDS;
    printf("%4u %-56s %-21s %s %5.1f s\n", mutant, hunt->names[mutant], witness_names[witness],
           found ? "found in" : "MISSED in", result.seconds);
    fflush(stdout);
}

/* The place of the last mutant in the shortest start of `group` that still fails. */
static uint32_t find_culprit(Hunt *hunt, SwIds group, const char *input) {
    uint32_t passing = 0;
    while (passing + 1 < group.count) {
        SwIds start = {group.at, (passing + group.count) / 2, group.count};
        if (fails_on(hunt, start, input))
            group.count = start.count;
        else
            passing = start.count;
    }
    return passing;
}

/* A mutant that fails only together with others leaves the group, and is not counted. */
static void search_longer(Hunt *hunt, SwIds group, double seconds) {
    SwIds culprits = {0};
    empty_folder(hunt, "corpus");
    while (seconds > 0 && group.count) {
        Search result = search(hunt, group, seconds);
        if (!result.failure)
            break;
        seconds -= result.seconds;
        if (!fails_on(hunt, group, result.failure))
            continue;
        uint32_t *culprit = &group.at[find_culprit(hunt, group, result.failure)];
        if (fails_on(hunt, (SwIds){culprit, 1, 1}, result.failure))
            SW_PUSH(hunt->options.arena, culprits, *culprit);
        else
            printf("%4u %-56s fails only among others\n", *culprit, hunt->names[*culprit]);
        *culprit = group.at[--group.count];
    }
    for (uint32_t i = 0; i < culprits.count; i++)
        measure(hunt, culprits.at[i], BY_LONGER_SEARCH);
}

/* ---- The whole ---- */

static void print_tally(const char *label, Tally tally) {
    printf("%-21s %7u %9u %9u %7.1f%%\n", label, tally.broken, tally.soon, tally.found,
           100.0 * tally.found / SW_MAX(tally.broken, 1));
}

static void print_tallies(const Hunt *hunt) {
    printf("\nOf %u mutants:\n%-21s %7s %9s %9s\n", g_strv_length(hunt->names), "shown wrong by",
           "mutants", "in 10 s", "in 60 s");
    Tally sum = {0};
    for (Witness witness = 0; witness < WITNESSES; witness++) {
        Tally tally = hunt->tallies[witness];
        print_tally(witness_names[witness], tally);
        sum = (Tally){sum.broken + tally.broken, sum.soon + tally.soon, sum.found + tally.found};
    }
    print_tally("either", sum);
}

static void open_hunt(Hunt *hunt, const char *list) {
    SwError error = {0};
    size_t length = 0;
    char *text = sw_file_read(hunt->options.arena, list, &length, &error);
    hunt->folder = text ? sw_folder_new(hunt->options.arena, &error) : NULL;
    if (!hunt->folder)
        bench_fail(list, &error);
    hunt->names = g_strsplit(g_strchomp(text), "\n", -1);
    hunt->corpus = bench_inputs(&hunt->options, BENCH_CORPUS);
    if (breaks_corpus(hunt, SW_NONE)) {
        fprintf(stderr, "the corpus fails with no mutant at all\n");
        exit(1);
    }
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: hunt LIST HARNESS LONGER_SECONDS\n");
        return 2;
    }
    Hunt hunt = {bench_options(), .harness = g_canonicalize_filename(argv[2], NULL)};
    open_hunt(&hunt, argv[1]);
    SwIds others = {0};
    for (uint32_t mutant = 0; hunt.names[mutant]; mutant++)
        if (breaks_corpus(&hunt, mutant))
            measure(&hunt, mutant, BY_CORPUS);
        else
            SW_PUSH(hunt.options.arena, others, mutant);
    for (uint32_t left = (others.count + GROUP - 1) / GROUP; left > 0; left--) {
        uint32_t count = others.count / left;
        others.count -= count;
        search_longer(&hunt, (SwIds){others.at + others.count, count, count},
                      strtod(argv[3], NULL));
    }
    print_tallies(&hunt);
    return 0;
}
