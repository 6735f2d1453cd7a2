/* After a search for gaps: each allocator's worst program in the corpus, reduced and saved. */
#include "fuzz/campaign/state.h"

#include <math.h>
#include <string.h>

/* Each allocator's case is reduced for a tenth of the search's time, within these limits. */
enum { LEAST_REDUCE_SECONDS = 2, MOST_REDUCE_SECONDS = 60 };

static void note_defeats(Campaign *campaign, SwArena *scratch, Bytes bytes, Defeat *worst) {
    const CampaignOptions *options = campaign->options;
    const SwProgram *program =
        harness_decode(scratch, options->harness, &options->hunt, bytes).program;
    Contest contest = small_contest(options->hunt.allocators);
    const Loss *losses = is_fair_game(scratch, program)
                             ? measure_losses(scratch, program, &contest, &(Finding){0})
                             : NULL;
    for (size_t i = 0; losses && contest.allocators[i]; i++) {
        if (loss_ratio(losses[i]) <= loss_ratio(worst[i].loss))
            continue;
        program = harness_decode(campaign->arena, options->harness, &options->hunt, bytes).program;
        worst[i] = (Defeat){program, contest.allocators[i], losses[i]};
    }
}

static void find_worst(Campaign *campaign, const char *folder, Defeat *worst) {
    g_autoptr(GPtrArray) paths = list_folder(folder);
    SwArena *scratch = sw_arena_scratch(campaign->arena);
    for (guint i = 0; i < paths->len && !*campaign->options->stop; i++) {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        if (g_file_get_contents(paths->pdata[i], &bytes, &size, NULL))
            note_defeats(campaign, scratch, (Bytes){(uint8_t *)bytes, size}, worst);
        sw_arena_reset(scratch);
    }
    sw_arena_free(scratch);
}

/* The reduced case also joins the corpus, so that the next search starts from it. */
static bool save_defeat(Campaign *campaign, const char *folder, Defeat defeat) {
    SwArena *arena = campaign->arena;
    const char *name = defeat.allocator->name;
    char *text = sw_print(arena, defeat.program);
    char *stem =
        g_strcanon(sw_format(arena, "%s", name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    const char *path = sw_format(arena, "%s/%s.sir", folder, stem);
    const char *file = sw_format(arena, "; %s.\n%s", loss_text(arena, stem, defeat.loss), text);
    SW_PUSH(arena, campaign->results->gaps, (Gap){defeat, path});
    return make_folder(campaign, folder) && write_file(campaign, path, file, strlen(file)) &&
           store_input(campaign, campaign->corpus, (Bytes){(uint8_t *)text, strlen(text)});
}

bool harvest_gaps(Campaign *campaign) {
    const CampaignOptions *options = campaign->options;
    const char *folder = options->dir ? path_in(campaign, options->dir, "gaps") : "spillway-gaps";
    double seconds = fmin(fmax(elapsed(campaign) / 10, LEAST_REDUCE_SECONDS), MOST_REDUCE_SECONDS);
    size_t count = 0;
    while (options->hunt.allocators[count])
        count++;
    Defeat *worst = SW_NEW(campaign->arena, Defeat, count);
    if (options->dir)
        find_worst(campaign, folder, worst);
    find_worst(campaign, campaign->corpus, worst);
    for (size_t i = 0; i < count && !*options->stop; i++) {
        LeastLoss least = {.ratio = loss_ratio(worst[i].loss)};
        if (worst[i].program && !save_defeat(campaign, folder,
                                             reduce_defeat(campaign->arena, worst[i],
                                                           small_contest(NULL), least, seconds)))
            return false;
    }
    return true;
}
