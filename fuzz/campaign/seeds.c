/* The user's files, as inputs of a harness. */
#include "core/host/file.h"
#include "fuzz/campaign/llvm.h"
#include "fuzz/campaign/state.h"
#include "fuzz/edit/draft.h"
#include "fuzz/llvm/input.h"
#include "oracles/driver/input.h"

#include <string.h>

/* The parser takes `.sir` files as they are, right or wrong. */
static bool is_source(const Harness *harness, const char *path) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    const char *extension = strrchr(lower, '.');
    if (!extension || harness->input == INPUT_BYTES)
        return false;
    if (!strcmp(extension, ".sir"))
        return harness->input == INPUT_PROGRAM;
    return g_strv_contains((const char *[]){".c", ".h", ".ll", ".bc", NULL}, extension);
}

static bool add_program(SwArena *arena, CampaignOptions *campaign, const SwProgram *program,
                        size_t limit) {
    char *text = sw_print(arena, program);
    Bytes bytes = {(uint8_t *)text, strlen(text)};
    if (bytes.size <= limit)
        SW_PUSH(arena, campaign->seeds, bytes);
    return bytes.size <= limit;
}

static void add_functions(SwArena *arena, CampaignOptions *campaign, const SwInput *input,
                          const SwHooks *hooks) {
    bool *keep = SW_NEW(arena, bool, input->program->symbol_count);
    size_t limit = harness_input_limit(campaign->harness);
    uint32_t added = 0;
    for (uint32_t i = 0; i < input->functions.count; i++) {
        keep[input->functions.at[i]] = true;
        added += add_program(arena, campaign, program_subset(arena, input->program, keep), limit);
        keep[input->functions.at[i]] = false;
    }
    SwError note;
    sw_refuse(&note, 0, "%u of %u functions are left out, being over %zu bytes of text",
              input->functions.count - added, input->functions.count, limit);
    if (added < input->functions.count)
        sw_tell_failure(hooks, input->path, &note);
}

static bool has_own_target(SwArena *arena, const Harness *harness, const char *path) {
    Bytes bytes = {0};
    if (harness->judge == judge_checker && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        bytes.at = (uint8_t *)sw_file_read(arena, path, &bytes.size, &(SwError){0});
    return bytes.at && is_for_own_target(harness, bytes);
}

static bool add_module(SwArena *arena, const SwSettings *settings, CampaignOptions *campaign,
                       const char *path, size_t limit, SwError *error) {
    const char *module = read_module(arena, settings, campaign->llvm, path, error);
    if (!module)
        return false;
    Bytes text = {(uint8_t *)module, strlen(module)};
    if (!is_module_text(text))
        return sw_refuse(error, 0, "it defines no function");
    limit = SW_MAX(limit, harness_input_limit(campaign->harness));
    if (text.size <= limit) {
        SW_PUSH(arena, campaign->seeds, text);
        return true;
    }
    SwError note;
    sw_refuse(&note, 0, "it is left out, being over %zu bytes of IR; llvm-extract can split it",
              limit);
    sw_tell_failure(&settings->hooks, path, &note);
    return true;
}

static bool add_file(SwArena *arena, const SwSettings *settings, CampaignOptions *campaign,
                     const char *path, size_t limit, SwError *error) {
    if (campaign->llvm && strchr(basename(path), '.') && !g_str_has_suffix(path, ".bin"))
        return add_module(arena, settings, campaign, path, limit, error);
    if (is_source(campaign->harness, path) && !has_own_target(arena, campaign->harness, path)) {
        SwInput input;
        if (!sw_load_source(arena, path, settings, &input, error))
            return false;
        /* Functions on their own are quicker to judge. */
        if (!add_program(arena, campaign, input.program, limit))
            add_functions(arena, campaign, &input, &settings->hooks);
        return true;
    }
    Bytes bytes = {0};
    bytes.at = (uint8_t *)sw_file_read(arena, path, &bytes.size, error);
    bytes.size = SW_MIN(bytes.size, limit);
    if (bytes.at)
        SW_PUSH(arena, campaign->seeds, bytes);
    return bytes.at;
}

const char *add_seed_path(SwArena *arena, const SwSettings *settings, CampaignOptions *campaign,
                          const char *path, bool whole, SwError *error) {
    if (whole || !g_file_test(path, G_FILE_TEST_IS_DIR))
        return add_file(arena, settings, campaign, path, whole ? SIZE_MAX : MAX_INPUT_BYTES, error)
                   ? NULL
                   : path;
    g_autoptr(GPtrArray) paths = list_folder(path);
    for (guint i = 0; i < paths->len; i++)
        if (g_file_test(paths->pdata[i], G_FILE_TEST_IS_REGULAR) &&
            !add_file(arena, settings, campaign, paths->pdata[i], MAX_INPUT_BYTES, error))
            return sw_format(arena, "%s", (char *)paths->pdata[i]);
    return NULL;
}
