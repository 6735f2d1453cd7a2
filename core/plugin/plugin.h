/* Other people's allocators, as shared libraries or as programs that speak JSON. docs/plugins.md
 * gives both interfaces. */
#ifndef SW_PLUGIN_PLUGIN_H
#define SW_PLUGIN_PLUGIN_H

#include "core/analysis/shapes.h"
#include "core/ir/details.h"

/* The rule of the refusal of a function with a shape that the plug-in has declared unsupported. */
#define RULE_UNSUPPORTED "unsupported"

enum { MAX_PLUGIN_NAME = 1000 };

typedef struct {
    const char *directory; /* that its name is relative to, and a program runs in; NULL for ours */
    const SwTarget *target;
    double hang_seconds; /* for one function */
    /* For a harness, whose engine watches for crashes and hangs itself: a library runs in this
     * process, where its coverage is seen, and only loading has a time limit. */
    bool under_engine;
} SwPluginOptions;

/* Whether `name` is a path, perhaps with ":key=value" options, or "exec:COMMAND". */
bool sw_plugin_is_named(const char *name);
bool sw_plugin_is_program(const char *name);

/* The names in NAME[,NAME], ending with NULL. A comma within quotes divides nothing. */
const char **sw_split_allocator_names(SwArena *arena, const char *names);

/* Refuses a plug-in that cannot be loaded or started, or is for another version. Any other failure
 * is a finding of `allocate`. The allocator lasts as long as `arena`, and serves forked children.
 */
const SwAllocator *sw_plugin_open(SwArena *arena, const char *name, const SwPluginOptions *options,
                                  SwError *error);

/* `word`, quoted if a shell would take it for anything else as an argument. */
const char *sw_shell_word(SwArena *arena, const char *word);

bool sw_is_plugin(const SwAllocator *allocator);

/* Whether it is a library that only a process with the sanitizers can load. */
bool sw_plugin_is_sanitized(const SwAllocator *allocator);

/* Of a plug-in: the limit that it was opened with. */
double sw_plugin_hang_seconds(const SwAllocator *allocator);

/* What the generator must leave out for it. None for a built-in allocator. */
ShapeSet sw_plugin_unsupported(const SwAllocator *allocator);

/* What else a generated program may and must be. Zeroed, it is as the built-in allocators take it.
 */
typedef struct {
    SwWideShapes accept;
    bool split_edges, clear_results;
    bool no_vectors;
} SwPluginNeeds;

/* What suits every one of them. */
SwPluginNeeds sw_plugin_needs(const SwAllocator *const *allocators, uint32_t count);

/* What its last answer took in another process; 0 for a built-in allocator. */
double sw_plugin_seconds(const SwAllocator *allocator);

#endif
