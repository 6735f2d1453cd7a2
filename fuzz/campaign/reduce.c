/* Reducing a user's program for as long as an allocator fails on it in the same way. */
#include "fuzz/campaign/state.h"
#include "fuzz/harness/triage.h"
#include "fuzz/interrupt.h"

#include <string.h>

static bool refuse(Reduction *reduction, const char *why, SwError *error) {
    reduction->blames_program = true;
    return sw_refuse(error, 0, "%s", why);
}

/* Only the harness programs have the hooks, so one of them does the work. */
static bool reduce_seeded(SwArena *arena, const SwSettings *settings, Reduction *reduction,
                          SwError *error) {
    CampaignOptions options = {.harness = harnesses,
                               .hang_seconds = settings->hang_seconds,
                               .fault = reduction->fault,
                               .stop = catch_interrupts()};
    char *text = sw_print(arena, reduction->program);
    Bytes input = {(uint8_t *)text, strlen(text)};
    g_auto(Campaign) campaign = campaign_new(arena, &options, NULL, error);
    if (!name_allocators(arena, settings, &options, error) || !campaign_begin(&campaign) ||
        !reduce_input(&campaign, &input, reduction->seconds, &reduction->finding))
        return false;
    if (!input.at)
        return refuse(reduction, NOTHING_FAILS, error);
    reduction->program =
        sw_parse(arena, (char *)input.at, input.size, reduction->program->target, error);
    return reduction->program;
}

bool reduce_to_failure(SwArena *arena, const SwSettings *settings, Reduction *reduction,
                       SwError *error) {
    if (reduction->fault)
        return reduce_seeded(arena, settings, reduction, error);
    Case failing = {
        .program = reduction->program,
        .trial = {.allocators = reduction->allocators,
                  .max_steps = settings->max_steps ? settings->max_steps : THOROUGH_STEPS,
                  .max_memory = settings->max_memory,
                  .weights = &settings->weights},
        .thorough = true};
    Finding *finding = &reduction->finding;
    if (judge_isolated(arena, harnesses, &failing, settings->hang_seconds, finding))
        return refuse(reduction, NOTHING_FAILS, error);
    if (!strcmp(finding->kind, KIND_NOT_STARTED))
        return refuse(reduction, finding->message, error);
    catch_interrupts();
    reduce_failure(arena, harnesses, &failing, finding, settings->hang_seconds, reduction->seconds);
    reduction->program = failing.program;
    return true;
}
