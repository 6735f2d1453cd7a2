/* How long campaigns on LLVM take, from an empty corpus and on one job, to find and reduce three
 * miscompiles that have public reports. The time includes reducing whatever else is found first. */
#include "core/host/clock.h"
#include "core/host/file.h"
#include "fuzz/campaign/llvm.h"
#include "fuzz/harness/triage.h"

#include <stdio.h>
#include <string.h>

enum { SEEDS = 3, LIMIT_SECONDS = 600 };

typedef struct {
    const char *name, *llvm, *target, *allocator, *kind, *pass, *setting;
} Hunt;

static const Hunt hunts[] = {
    {"undefined input", "19", "riscv64", "llvm-greedy", "early", "greedy", ""},
    {"two outputs", "14", "riscv64", "llvm-greedy", "results", "machine-cp", ""},
    {"landing pad", "22", "aarch64", "llvm-fast", "value", "regallocfast", "landing-pad"}};

static const Hunt *hunt;
static volatile sig_atomic_t stop;
static const char *caught;

static void notice(const Discovery *discovery) {
    const Finding *finding = &discovery->finding;
    if (strcmp(finding->kind, hunt->kind) != 0 || strcmp(finding->pass, hunt->pass) != 0 ||
        strcmp(finding->setting, hunt->setting) != 0)
        return;
    caught = discovery->path;
    stop = true;
}

static uint32_t lines_of(SwArena *arena, const char *path) {
    size_t length = 0;
    uint32_t count = 0;
    for (const char *c = sw_file_read(arena, path, &length, &(SwError){0}); c && *c; c++)
        count += *c == '\n';
    return count;
}

static bool run_hunt(SwArena *arena, uint32_t seed, SwError *error) {
    const SwSettings settings = {
        .target = hunt->target, .llvm = hunt->llvm, .allocators = hunt->allocator};
    CampaignOptions campaign = {.harness = harnesses,
                                .findings = sw_folder_new(arena, error),
                                .seconds = LIMIT_SECONDS,
                                .hang_seconds = DEFAULT_HANG_SECONDS,
                                .jobs = 1,
                                .seed = seed,
                                .keep_going = true,
                                .stop = &stop,
                                .found = notice};
    Results results = {0};
    double start = sw_children_cpu_seconds();
    stop = false;
    caught = NULL;
    if (!campaign.findings || !aim_at_llvm(arena, &settings, &campaign, error) ||
        !campaign_run(arena, &campaign, &results, error))
        return false;
    printf("%-16s LLVM %s  seed %u  %6.1f s, %5.1f of processor time  %6llu cases  %u findings  ",
           hunt->name, hunt->llvm, seed, results.seconds, sw_children_cpu_seconds() - start,
           (unsigned long long)results.executions, results.findings.count);
    printf(caught ? "%u lines\n" : "missed\n", caught ? lines_of(arena, caught) : 0);
    fflush(stdout);
    sw_folder_remove(campaign.findings);
    return true;
}

int main(void) {
    SwArena *arena = sw_arena_new(NULL);
    SwError error = {0};
    g_setenv(ENV_TOOLS, "build/fuzz", FALSE);
    for (hunt = hunts; hunt < hunts + SW_COUNT(hunts); hunt++) {
        for (uint32_t seed = 1; seed <= SEEDS; seed++) {
            if (run_hunt(arena, seed, &error))
                continue;
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
    }
    sw_arena_free(arena);
    return 0;
}
