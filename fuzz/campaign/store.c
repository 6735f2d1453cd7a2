/* The campaign's directory. Each file appears whole or not at all, so a kill loses nothing. */
#include "fuzz/campaign/state.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define VERSION_FILE "campaign.version"
#define VERSION_TEXT "spillway campaign 1"
#define LOOSE_FINDINGS "spillway-findings"

static gint compare_paths(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *list_folder(const char *folder) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

bool make_folder(const char *path, SwError *error) {
    return g_mkdir_with_parents(path, 0777) == 0 ||
           sw_refuse(error, 0, "cannot create %s: %s", path, strerror(errno));
}

bool write_file(Campaign *campaign, const char *path, const void *bytes, size_t size) {
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents(path, size ? bytes : "", (gssize)size, &failure) ||
           sw_refuse(campaign->error, 0, "%s", failure->message);
}

bool read_file(Campaign *campaign, const char *path, Bytes *bytes) {
    g_autofree char *contents = NULL;
    g_autoptr(GError) failure = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &contents, &size, &failure))
        return sw_refuse(campaign->error, 0, "%s", failure->message);
    *bytes = (Bytes){(uint8_t *)sw_copy_text(campaign->arena, contents, size), size};
    return true;
}

bool check_room(const char *folder, SwError *error) {
    g_autofree char *nearest = g_strdup(folder);
    struct stat info;
    while (lstat(nearest, &info) != 0 && errno == ENOENT && strcmp(nearest, ".") != 0) {
        g_autofree char *missing = nearest;
        nearest = g_path_get_dirname(missing);
    }
    g_autofree char *probe = g_build_filename(nearest, ".room-XXXXXX", NULL);
    int file = g_mkstemp_full(probe, O_RDWR | O_CLOEXEC, 0600);
    int cause = errno;
    if (file >= 0) {
        unlink(probe);
        cause = posix_fallocate(file, 0, MAX_INPUT_BYTES);
        close(file);
    }
    return !cause || sw_refuse(error, 0, "cannot write in %s: %s", folder, strerror(cause));
}

/* An engine may have left part of the input under the same name. */
bool store_input(Campaign *campaign, const char *folder, Bytes bytes) {
    g_autofree char *name = g_compute_checksum_for_data(G_CHECKSUM_SHA1, bytes.at, bytes.size);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat info;
    return (stat(path, &info) == 0 && (size_t)info.st_size == bytes.size) ||
           write_file(campaign, path, bytes.at, bytes.size);
}

bool store_inputs(Campaign *campaign, const char *folder, const char *from, const char *prefix) {
    g_autoptr(GPtrArray) paths = list_folder(from);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!g_str_has_prefix(strrchr(path, '/') + 1, prefix) ||
            g_file_test(path, G_FILE_TEST_IS_DIR))
            continue;
        g_autofree char *bytes = NULL;
        g_autoptr(GError) failure = NULL;
        gsize size = 0;
        if (!g_file_get_contents(path, &bytes, &size, &failure))
            return sw_refuse(campaign->error, 0, "%s", failure->message);
        if (!store_input(campaign, folder, (Bytes){(uint8_t *)bytes, size}))
            return false;
    }
    return true;
}

uint64_t read_counter(const char *path) {
    g_autofree char *bytes = NULL;
    gsize size = 0;
    uint64_t count = 0;
    if (g_file_get_contents(path, &bytes, &size, NULL) && size == sizeof count)
        memcpy(&count, bytes, sizeof count);
    return count;
}

/* A campaign deletes files under its home, so it must be sure that they are its own. */
static bool check_version(Campaign *campaign, const char *root) {
    const char *path = path_in(campaign, root, VERSION_FILE);
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL))
        return !strcmp(g_strstrip(text), VERSION_TEXT) ||
               sw_refuse(campaign->error, 0, "%s does not say '%s', the only layout known", path,
                         VERSION_TEXT);
    if (g_file_test(campaign->home, G_FILE_TEST_EXISTS))
        return sw_refuse(campaign->error, 0, "%s exists, and no campaign made it", campaign->home);
    return make_folder(root, campaign->error) &&
           write_file(campaign, path, VERSION_TEXT "\n", strlen(VERSION_TEXT "\n"));
}

static bool take_lock(Campaign *campaign) {
    const char *path = path_in(campaign, campaign->home, "lock");
    campaign->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (campaign->lock < 0)
        return sw_refuse(campaign->error, 0, "cannot create %s: %s", path, strerror(errno));
    return flock(campaign->lock, LOCK_EX | LOCK_NB) == 0 ||
           sw_refuse(campaign->error, 0, "another campaign is running in %s", campaign->home);
}

static const char *choose_root(Campaign *campaign) {
    const char *dir = campaign->options->dir;
    const char *made = dir ? dir : sw_folder_new(campaign->arena, campaign->error);
    if (!made)
        return NULL;
    g_autofree char *absolute = g_canonicalize_filename(made, NULL);
    const char *root = sw_format(campaign->arena, "%s", absolute);
    campaign->temporary = dir ? NULL : root;
    const char *loose = campaign->options->findings ? campaign->options->findings : LOOSE_FINDINGS;
    campaign->findings = dir ? path_in(campaign, dir, "findings") : loose;
    return root;
}

bool store_open(Campaign *campaign, const char *part) {
    const char *root = choose_root(campaign);
    if (!root)
        return false;
    campaign->home = path_in(campaign, root, part);
    campaign->corpus = path_in(campaign, campaign->home, "corpus");
    campaign->inbox = path_in(campaign, campaign->home, "inbox");
    campaign->work = path_in(campaign, campaign->home, "work");
    campaign->counter = path_in(campaign, campaign->home, COUNTER_FILE);
    return check_version(campaign, root) && make_folder(campaign->corpus, campaign->error) &&
           take_lock(campaign) && make_folder(campaign->inbox, campaign->error) &&
           make_folder(campaign->work, campaign->error) &&
           write_file(campaign, campaign->counter, &(uint64_t){0}, sizeof(uint64_t));
}

void campaign_close(Campaign *campaign) {
    if (campaign->lock >= 0)
        close(campaign->lock);
    sw_folder_remove(campaign->temporary);
    g_strfreev(campaign->environment);
    free_recheck(&campaign->recheck);
}
