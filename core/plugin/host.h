/* What the parts of the plug-in host share. */
#ifndef SW_PLUGIN_HOST_H
#define SW_PLUGIN_HOST_H

#include "core/host/dialogue.h"
#include "core/plugin/plugin.h"
#include "core/support/error.h"

#define RULE_MALFORMED "malformed"

typedef struct {
    const char *key, *value;
} SwPluginOption;

/* What a plug-in has declared. */
typedef struct {
    ShapeSet unsupported;
    SwWideShapes accepts, rejects;
    bool accepts_vectors;
    bool needs_ssa, needs_split_edges, needs_clear_results;
} SwPluginTerms;

static inline SwWideShapes sw_accepted_shapes(const SwPluginTerms *terms) {
    return terms->accepts & ~terms->rejects;
}

typedef struct Plugin Plugin;
struct Plugin {
    SwAllocator allocator;
    SwPluginOptions options;
    bool (*allocate)(Plugin *plugin, SwArena *arena, const SwProblem *problem,
                     SwAllocation *allocation, SwError *error);
    SwPluginTerms terms;
    double seconds;
    /* A library */
    const char *path;
    const SwPluginOption *settings; /* ending with a null key */
    const SwPlugin *loaded;         /* under an engine */
    bool is_sanitized;
    /* A program */
    const char **argv;
    bool persistent;
    double idle_seconds; /* of processor time, to start and answer an empty function */
    SwDialogue dialogue;
};

bool sw_plugin_open_library(Plugin *plugin, SwArena *arena, const char *name, SwError *error);
bool sw_plugin_open_program(Plugin *plugin, SwArena *arena, const char *command, SwError *error);

/* Each records one word of a declaration, or refuses one that it does not know. */
typedef bool SwDeclaration(SwPluginTerms *terms, const char *word, SwError *error);
SwDeclaration sw_declare_unsupported, sw_declare_accepted, sw_declare_need;

/* Refuses the function by its shape, or fits it to the plug-in's terms and has it allocated. The
 * allocation is of the function as given, and in its narrowest form. */
SwAllocation *sw_allocate_on_terms(Plugin *plugin, SwArena *arena, const SwProblem *problem,
                                   SwError *error);

/* Refuses a plug-in that is for another version of the interface. */
bool sw_check_plugin_version(int64_t version, int newest, SwError *error);

/* Called after each answer of a library under an engine. It does nothing unless the engine's
 * harness defines it anew. */
void sw_collect_plugin_coverage(void);

#endif
