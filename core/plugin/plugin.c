/* What holds for both kinds of plug-in: names, declarations and versions. */
#include "core/plugin/host.h"
#include "core/support/text.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

#define EXEC_PREFIX "exec:"

/* Under `reduce`, the whole case has the same time limit, and that one must be the first to fall.
 */
#define GRACE_SECONDS 0.25

bool sw_plugin_is_program(const char *name) {
    return !g_ascii_strncasecmp(name, EXEC_PREFIX, strlen(EXEC_PREFIX));
}

bool sw_plugin_is_named(const char *name) {
    return sw_plugin_is_program(name) || strchr(name, '/') || g_str_has_suffix(name, ".so") ||
           strstr(name, ".so:");
}

static size_t name_length(const char *names) {
    bool has_quoting = sw_plugin_is_program(names);
    char quote = '\0';
    size_t at = 0;
    for (; names[at] && (quote || names[at] != ','); at++) {
        if (has_quoting && names[at] == '\\' && quote != '\'' && names[at + 1])
            at++;
        else if (names[at] == quote)
            quote = '\0';
        else if (has_quoting && !quote && strchr("'\"", names[at]))
            quote = names[at];
    }
    return at;
}

const char **sw_split_allocator_names(SwArena *arena, const char *names) {
    SW_VEC(const char *) list = {0};
    do {
        names += strspn(names, " \t");
        size_t length = name_length(names);
        SW_PUSH(arena, list, g_strchomp(sw_copy_text(arena, names, length)));
        names += length;
    } while (*names++);
    SW_PUSH(arena, list, NULL);
    return list.at;
}

const char *sw_shell_word(SwArena *arena, const char *word) {
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-./:=+,";
    g_autofree char *quoted = g_shell_quote(word);
    return word[strspn(word, plain)] ? sw_format(arena, "%s", quoted) : word;
}

bool sw_check_plugin_version(int64_t version, int newest, SwError *error) {
    return (version >= 1 && version <= newest) ||
           sw_refuse(error, 0,
                     "it is for version %" PRId64
                     " of the plug-in interface, and Spillway %s has version %d",
                     version, SW_VERSION, newest);
}

static SwAllocation *allocate(const SwAllocator *self, SwArena *arena, const SwProblem *problem,
                              SwError *error) {
    Plugin *plugin = (Plugin *)self->settings;
    plugin->seconds = 0;
    return sw_allocate_on_terms(plugin, arena, problem, error);
}

const SwAllocator *sw_plugin_open(SwArena *arena, const char *name, const SwPluginOptions *options,
                                  SwError *error) {
    if (strlen(name) > MAX_PLUGIN_NAME || !g_utf8_validate(name, -1, NULL) || strchr(name, '\n')) {
        sw_refuse(error, 0, "a plug-in's name must be one line of UTF-8, of at most %d bytes",
                  MAX_PLUGIN_NAME);
        return NULL;
    }
    Plugin *plugin = SW_NEW(arena, Plugin, 1);
    plugin->allocator = (SwAllocator){sw_format(arena, "%s", name), allocate, plugin};
    plugin->options = *options;
    plugin->options.hang_seconds += GRACE_SECONDS;
    if (sw_plugin_is_program(name)
            ? sw_plugin_open_program(plugin, arena, name + strlen(EXEC_PREFIX), error)
            : sw_plugin_open_library(plugin, arena, name, error))
        return &plugin->allocator;
    sw_error_within(error, "%s", name);
    return NULL;
}

bool sw_is_plugin(const SwAllocator *allocator) { return allocator->allocate == allocate; }

bool sw_plugin_is_sanitized(const SwAllocator *allocator) {
    return sw_is_plugin(allocator) && ((const Plugin *)allocator->settings)->is_sanitized;
}

double sw_plugin_hang_seconds(const SwAllocator *allocator) {
    return ((const Plugin *)allocator->settings)->options.hang_seconds - GRACE_SECONDS;
}

static SwPluginTerms terms_of(const SwAllocator *allocator) {
    return sw_is_plugin(allocator) ? ((const Plugin *)allocator->settings)->terms
                                   : (SwPluginTerms){0};
}

ShapeSet sw_plugin_unsupported(const SwAllocator *allocator) {
    ShapeSet beyond_ssa = shape_bit(SHAPE_REDEFINITION) | shape_bit(SHAPE_UNDEFINED_VALUE) |
                          shape_bit(SHAPE_UNREACHABLE_BLOCK);
    SwPluginTerms terms = terms_of(allocator);
    return terms.unsupported | (terms.needs_ssa ? beyond_ssa : 0);
}

SwPluginNeeds sw_plugin_needs(const SwAllocator *const *allocators, uint32_t count) {
    SwPluginNeeds needs = {.accept = count ? SW_ALL_WIDE_SHAPES : 0};
    for (uint32_t i = 0; i < count; i++) {
        SwPluginTerms terms = terms_of(allocators[i]);
        needs.accept &= sw_accepted_shapes(&terms);
        needs.no_vectors |= sw_is_plugin(allocators[i]) && !terms.accepts_vectors;
        needs.split_edges |= terms.needs_split_edges;
        needs.clear_results |= terms.needs_clear_results;
    }
    return needs;
}

double sw_plugin_seconds(const SwAllocator *allocator) {
    return sw_is_plugin(allocator) ? ((const Plugin *)allocator->settings)->seconds : 0;
}

__attribute__((weak)) void sw_collect_plugin_coverage(void) {}
