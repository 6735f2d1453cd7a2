/* A campaign on many machines. GNU parallel sends the corpus to each shard, runs a campaign there,
 * retries it if it dies, brings its directory back, and logs which shards are done. */
#include "fuzz/campaign/state.h"

#include <stdio.h>
#include <string.h>

#define SHARD "shard-"

/* For its own machine, ":", GNU parallel moves no files. This stands in for ssh there, so that
 * every shard runs alike. */
static const char local_login[] = "shift\n"
                                  "[ \"$1\" = -- ] && shift\n"
                                  "cd work && exec sh -c \"$*\"\n";

static void add_login(GString *logins, const char *line) {
    if (!strcmp(line, ":") || g_str_has_suffix(line, "/:"))
        g_string_append_printf(logins, "%.*ssh work/login.sh here\n", (int)strlen(line) - 1, line);
    else
        g_string_append_printf(logins, "%s\n", line);
}

/* Writes the logins as GNU parallel is to read them, and counts them. */
static bool prepare_logins(Campaign *campaign, uint32_t *count) {
    g_autofree char *text = NULL;
    g_autoptr(GError) failure = NULL;
    if (!g_file_get_contents(campaign->options->logins, &text, NULL, &failure))
        return sw_refuse(campaign->error, 0, "%s", failure->message);
    g_auto(GStrv) lines =
        g_strsplit(g_str_has_prefix(text, "\xEF\xBB\xBF") ? text + 3 : text, "\n", -1);
    g_autoptr(GString) logins = g_string_new(NULL);
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line) && **line != '#') {
            add_login(logins, *line);
            ++*count;
        }
    if (!*count)
        return sw_refuse(campaign->error, 0, "%s names no machine", campaign->options->logins);
    return write_file(campaign, path_in(campaign, campaign->work, "login.sh"), local_login,
                      strlen(local_login)) &&
           write_file(campaign, path_in(campaign, campaign->work, "logins"), logins->str,
                      logins->len);
}

static bool add_shard_command(Campaign *campaign, GStrvBuilder *argv) {
    const CampaignOptions *options = campaign->options;
    for (uint32_t i = 0; i < options->shard_command.count; i++) {
        const char *word = options->shard_command.at[i];
        if (strchr(word, '{') || g_str_has_prefix(word, ":::"))
            return sw_refuse(campaign->error, 0, "GNU parallel would not pass '%s' on as it is",
                             word);
        g_strv_builder_add(argv, word);
    }
    if (options->seed)
        g_strv_builder_add(argv, "--seed={}");
    g_strv_builder_add_many(argv, "--dir=" SHARD "{#}", "corpus", NULL);
    return true;
}

static GStrv parallel_command(Campaign *campaign, uint32_t machines) {
    const CampaignOptions *options = campaign->options;
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add_many(argv, "parallel", "--plain", "--quote", "--sshloginfile",
                            "./work/logins", "--jobs",
                            sw_format(campaign->arena, "%u", options->jobs), "--joblog", "joblog",
                            "--resume-failed", "--retries", "3", "--workdir", "...",
                            "--transferfile", "corpus", "--return", SHARD "{#}", "--cleanup", NULL);
    if (!add_shard_command(campaign, argv))
        return NULL;
    g_strv_builder_add(argv, ":::");
    uint32_t shards = options->shards ? options->shards : machines * options->jobs;
    for (uint32_t i = 0; i < shards; i++)
        g_strv_builder_add(argv, sw_format(campaign->arena, "%u", options->seed + i));
    return g_strv_builder_end(argv);
}

/* A shard's findings are judged again here, which also finds the duplicates among them. */
static bool merge_shard(Campaign *campaign, const char *shard) {
    const char *home = path_in(campaign, shard, campaign->options->harness->name);
    g_autoptr(GPtrArray) findings = list_folder(path_in(campaign, shard, "findings"));
    for (guint i = 0; i < findings->len; i++)
        if (!g_str_has_suffix(findings->pdata[i], ".txt") && !examine(campaign, findings->pdata[i]))
            return false;
    campaign->remote_executions += read_counter(path_in(campaign, home, "executions"));
    if (!store_inputs(campaign, campaign->corpus, path_in(campaign, home, "corpus"), "") ||
        !store_inputs(campaign, campaign->inbox, path_in(campaign, home, "inbox"), ""))
        return false;
    remove_tree(shard);
    return true;
}

static bool merge_shards(Campaign *campaign) {
    g_autoptr(GPtrArray) entries = list_folder(campaign->home);
    for (guint i = 0; i < entries->len; i++)
        if (g_str_has_prefix(strrchr(entries->pdata[i], '/') + 1, SHARD) &&
            !merge_shard(campaign, entries->pdata[i]))
            return false;
    uint32_t failures = 0;
    return empty_inbox(campaign, &failures);
}

/* GNU parallel cannot read back the log's line for a failed job if its login has a space, as
 * "ssh -p 2222 host" does. A job with no line is run again just the same. */
static bool forget_failed_shards(Campaign *campaign) {
    const char *path = path_in(campaign, campaign->home, "joblog");
    g_autofree char *log = NULL;
    if (!g_file_get_contents(path, &log, NULL, NULL))
        return true;
    g_autoptr(GRegex) failed = g_regex_new("^\\d+(\t[^\t\n]*){5}\t(?!0\t0\t).*\n",
                                           G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *rest = g_regex_replace_literal(failed, log, -1, 0, "", 0, NULL);
    return write_file(campaign, path, rest, strlen(rest));
}

bool run_shards(Campaign *campaign) {
    uint32_t machines = 0;
    if (!prepare_logins(campaign, &machines) || !forget_failed_shards(campaign))
        return false;
    g_auto(GStrv) argv = parallel_command(campaign, machines);
    const char *log = path_in(campaign, campaign->work, "parallel.log");
    GPid parallel = argv ? start_process(campaign, argv, log) : 0;
    if (!parallel)
        return false;
    int status = 0;
    while (!*campaign->options->stop && !has_ended(&parallel, &status))
        pause_and_report(campaign);
    bool interrupted = parallel != 0;
    stop_process(&parallel);
    if (!merge_shards(campaign))
        return false;
    if (status != 0)
        return blame_log(campaign, "a shard", log);
    /* Only an unfinished campaign is resumed. */
    if (!interrupted)
        rename(path_in(campaign, campaign->home, "joblog"),
               path_in(campaign, campaign->home, "joblog.done"));
    return true;
}
