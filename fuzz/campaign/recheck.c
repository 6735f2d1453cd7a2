/* libFuzzer searches for wrong allocations without the sanitizers, which is several times as fast.
 * Each input that it keeps is then run once under them, in batches beside the search. */
#include "fuzz/campaign/state.h"

#include <string.h>

enum { LONGEST_WAIT_SECONDS = 60 };

bool runs_unsanitized(const CampaignOptions *options, Task task) {
    if (options->harness->judge != judge_allocators || options->sanitizing == SANITIZE_ALL)
        return false;
    return task == TASK_FUZZ ? options->engine == ENGINE_LIBFUZZER
                             : options->sanitizing == SANITIZE_NONE;
}

static bool needs_recheck(const CampaignOptions *options) {
    return runs_unsanitized(options, TASK_FUZZ) && options->sanitizing == SANITIZE_KEPT &&
           options->seconds > 0;
}

/* Lists the inputs that are still to be run, as -seed_inputs takes them. */
static bool list_batch(Campaign *campaign) {
    Recheck *recheck = &campaign->recheck;
    if (!recheck->passed) {
        recheck->passed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        recheck->batch = g_ptr_array_new_with_free_func(g_free);
    }
    g_ptr_array_set_size(recheck->batch, 0);
    g_autoptr(GPtrArray) paths = list_folder(campaign->corpus);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < paths->len; i++) {
        const char *name = strrchr(paths->pdata[i], '/') + 1;
        if (g_hash_table_contains(recheck->passed, name))
            continue;
        g_ptr_array_add(recheck->batch, g_strdup(name));
        g_string_append_printf(list, "%scorpus/%s", list->len ? "," : "", name);
    }
    return !list->len || write_file(campaign, path_in(campaign, campaign->home, BATCH_FILE),
                                    list->str, list->len);
}

bool tend_recheck(Campaign *campaign, bool *failed) {
    Recheck *recheck = &campaign->recheck;
    if (recheck->process.id) {
        if (!sw_group_await(&recheck->process, 0))
            return true;
        stop_process(&recheck->process);
        *failed = recheck->process.status != 0;
        for (guint i = 0; !*failed && i < recheck->batch->len; i++)
            g_hash_table_add(recheck->passed, g_strdup(recheck->batch->pdata[i]));
        recheck->process = (SwGroup){0};
    }
    double now = elapsed(campaign);
    if (*failed || !needs_recheck(campaign->options) || now < SW_MAX(recheck->due, 1))
        return true;
    recheck->due = now + SW_MIN(now / 2, LONGEST_WAIT_SECONDS);
    return list_batch(campaign) &&
           (!recheck->batch->len ||
            start_engine(campaign, TASK_RECHECK, campaign->options->jobs, &recheck->process));
}

void stop_recheck(Campaign *campaign) {
    stop_process(&campaign->recheck.process);
    campaign->recheck.process = (SwGroup){0};
}

bool finish_recheck(Campaign *campaign) {
    bool clean = false;
    if (!needs_recheck(campaign->options))
        return true;
    return list_batch(campaign) &&
           (!campaign->recheck.batch->len || run_round(campaign, TASK_RECHECK, &clean));
}

void free_recheck(Recheck *recheck) {
    g_clear_pointer(&recheck->passed, g_hash_table_unref);
    g_clear_pointer(&recheck->batch, g_ptr_array_unref);
}
