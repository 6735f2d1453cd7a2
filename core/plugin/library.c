/* A plug-in that is a shared library. The command loads it only in a child, anew for each function,
 * so that nothing it does can reach the judges. A harness loads it once, for its coverage. */
#include "core/host/child.h"
#include "core/ir/wide_allocation.h"
#include "core/plugin/crash.h"
#include "core/plugin/host.h"
#include "core/plugin/warm.h"
#include "core/support/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MEMORY_MIB 4096

/* The heap that is made ready for an allocator. */
enum { WARM_BYTES = 128 << 10, WARM_BYTES_PER_INST = 512 };

/* ---- Beside the library ---- */

static bool explain_load_failure(SwError *error) {
    const char *cause = dlerror();
    if (strstr(cause, "symbol: __asan") || strstr(cause, "symbol: __ubsan")) {
        sw_refuse(error, 0,
                  "it is built with sanitizers, so only 'spillway fuzz' can run it; "
                  "'spillway fuzz --replay FILE' judges one file");
        error->rule = RULE_UNSUPPORTED;
        return false;
    }
    return sw_refuse(error, 0, "%s%s", cause,
                     strstr(cause, "symbol: __afl")
                         ? "; for either engine, build it with clang -fsanitize=fuzzer-no-link"
                         : "");
}

static bool declare_each(Plugin *plugin, const char *list, SwDeclaration *declare, SwError *error) {
    g_auto(GStrv) words = g_strsplit_set(list ? list : "", ", ", -1);
    for (char **word = words; *word; word++)
        if (**word && !declare(&plugin->terms, *word, error))
            return false;
    return true;
}

/* The library may keep the strings. */
static bool set_options(const Plugin *plugin, const SwPluginExtras *extras, SwError *error) {
    for (const SwPluginOption *option = plugin->settings; option->key; option++) {
        const char *fault = extras && extras->set_option
                                ? extras->set_option(option->key, option->value)
                                : "it takes no options";
        if (fault)
            return sw_refuse(error, 0, "option '%s': %s", option->key, fault);
    }
    return true;
}

static bool take_extras(Plugin *plugin, const SwPluginExtras *extras, SwError *error) {
    return set_options(plugin, extras, error) &&
           (!extras || (declare_each(plugin, extras->accepts, sw_declare_accepted, error) &&
                        declare_each(plugin, extras->needs, sw_declare_need, error)));
}

static bool load(Plugin *plugin, SwError *error) {
    void *library = dlopen(plugin->path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return explain_load_failure(error);
    const SwPlugin *loaded = dlsym(library, "spillway_plugin");
    if (!loaded)
        return sw_refuse(error, 0, "it defines no spillway_plugin");
    if (!sw_check_plugin_version(loaded->version, SW_PLUGIN_VERSION, error))
        return false;
    if (!loaded->allocate)
        return sw_refuse(error, 0, "its spillway_plugin has no allocate function");
    if (!declare_each(plugin, loaded->unsupported, sw_declare_unsupported, error) ||
        !take_extras(plugin, dlsym(library, "spillway_plugin_extras"), error))
        return false;
    plugin->loaded = loaded;
    return true;
}

/* The library may have put arrays of its own in `answer`. */
static bool call(const Plugin *plugin, SwArena *arena, const SwProblem *problem,
                 SwAllocation *answer, SwError *error) {
    const char *refusal = plugin->loaded->allocate(arena, problem, answer);
    if (refusal)
        return sw_refuse(error, 0, "the allocator declined: %s", refusal);
    const SwWideAllocation *wide = answer->wide;
    if (wide && (!wide->locations || (!wide->edits && wide->edit_count)))
        return sw_finding(error, RULE_MALFORMED,
                          "the wide allocation's locations or edits is NULL");
    return (answer->regs && answer->deleted && (answer->edits || !answer->edit_count)) ||
           sw_finding(error, RULE_MALFORMED, "the allocation's regs, deleted or edits is NULL");
}

static void copy_flags(bool *flags, const uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        flags[i] = bytes[i] != 0;
}

/* ---- In this process ---- */

static bool is_inside;

/* To an engine, an exit is no failure. */
static void abort_if_allocator_exits(void) {
    if (is_inside)
        abort();
}

/* A library that writes to its input must not change what its answer is judged against. */
static SwFunction copy_function(SwArena *arena, const SwFunction *fn) {
    SwFunction copy = *fn;
    copy.blocks = sw_copy(arena, fn->blocks, fn->block_count, sizeof(SwBlock));
    copy.insts = sw_copy(arena, fn->insts, fn->inst_count, sizeof(SwInst));
    copy.operands = sw_copy(arena, fn->operands, fn->operand_count, sizeof(SwOperand));
    copy.edges = sw_copy(arena, fn->edges, fn->edge_count, sizeof(SwEdge));
    copy.edge_vars = sw_copy(arena, fn->edge_vars, fn->edge_var_count, sizeof(SwVar));
    copy.vars = sw_copy(arena, fn->vars, fn->var_count, sizeof(SwVarInfo));
    copy.objects = sw_copy(arena, fn->objects, fn->object_count, sizeof(SwObject));
    copy.details = fn->details ? sw_copy_details(arena, fn) : NULL;
    return copy;
}

static bool allocate_here(Plugin *plugin, SwArena *arena, const SwProblem *problem,
                          SwAllocation *allocation, SwError *error) {
    SwFunction fn = copy_function(arena, problem->function);
    SwProblem copy = *problem;
    copy.function = &fn;
    is_inside = true;
    bool answered = call(plugin, arena, &copy, allocation, error);
    is_inside = false;
    sw_collect_plugin_coverage();
    if (answered)
        copy_flags(allocation->deleted, (uint8_t *)allocation->deleted,
                   problem->function->inst_count);
    return answered;
}

/* What a constructor prints must not mingle with the harness's own output. */
static bool open_here(Plugin *plugin, SwError *error) {
    int output = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    bool loaded = load(plugin, error);
    fflush(stdout);
    dup2(output, STDOUT_FILENO);
    close(output);
    atexit(abort_if_allocator_exits);
    plugin->allocate = allocate_here;
    return loaded;
}

/* ---- In a child ---- */

enum { PART_REGS, PART_DELETED, PART_ORDER, PART_EDITS, PART_WIDE, PART_OUTCOME };

/* The child is a fork, so `error.rule`, which is never the library's, holds in the parent. */
typedef struct {
    SwError error;
    SwPluginTerms terms;
    double seconds;
} Ending;

typedef struct {
    Plugin *plugin;
    SwArena *arena;
    const SwProblem *problem; /* NULL only to load the library */
    SwAllocation *allocation;
    Ending outcome;
    SwChannel *channel;
    SwChildWatch watch;
} Errand;

static void answer_parent(void *context) {
    Errand *visit = context;
    const SwFunction fn = *visit->problem->function;
    SwArena *arena = sw_arena_scratch(visit->arena);
    SwAllocation *answer = sw_allocation_new(arena, &fn);
    SwError error = {0};
    clock_t start = clock(); /* of every thread */
    bool answered = call(visit->plugin, arena, visit->problem, answer, &error);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    visit->outcome = (Ending){.error = error, .seconds = seconds};
    if (!answered)
        return;
    const SwMessage parts[] = {
        {PART_REGS, answer->regs, fn.operand_count},
        {PART_DELETED, answer->deleted, fn.inst_count},
        {PART_ORDER, answer->order, answer->order ? fn.inst_count * sizeof(uint32_t) : 0},
        {PART_EDITS, answer->edits, answer->edit_count * sizeof(SwEdit)}};
    for (size_t i = 0; i < SW_COUNT(parts); i++)
        if (parts[i].size)
            sw_child_send(visit->channel, parts[i]);
    if (answer->wide) {
        SwIds words = sw_pack_wide_allocation(arena, &fn, answer->wide);
        sw_child_send(visit->channel,
                      (SwMessage){PART_WIDE, words.at, words.count * sizeof *words.at});
    }
}

static void work(void *context, SwChannel *channel) {
    Errand *visit = context;
    visit->channel = channel;
    setvbuf(stdout, NULL, _IONBF, 0);
    if (load(visit->plugin, &visit->outcome.error) && visit->problem &&
        !sw_call_warm(visit->plugin->path,
                      WARM_BYTES +
                          (size_t)WARM_BYTES_PER_INST * visit->problem->function->inst_count,
                      answer_parent, visit))
        sw_refuse(&visit->outcome.error, 0, "out of memory");
    visit->outcome.terms = visit->plugin->terms;
    sw_child_send(channel, (SwMessage){PART_OUTCOME, &visit->outcome, sizeof(Ending)});
}

static void receive(void *context, SwMessage part) {
    Errand *visit = context;
    SwAllocation *allocation = visit->allocation;
    if (part.kind == PART_OUTCOME) {
        visit->outcome = *(const Ending *)part.bytes;
    } else if (part.kind == PART_REGS) {
        memcpy(allocation->regs, part.bytes, part.size);
    } else if (part.kind == PART_DELETED) {
        copy_flags(allocation->deleted, part.bytes, part.size);
    } else if (part.kind == PART_WIDE) {
        allocation->wide =
            sw_unpack_wide_allocation(visit->arena, visit->problem->function,
                                      sw_copy(visit->arena, part.bytes, part.size, 1));
    } else if (part.kind == PART_ORDER) {
        allocation->order = sw_copy(visit->arena, part.bytes, part.size, 1);
    } else {
        allocation->edits = sw_copy(visit->arena, part.bytes, part.size, 1);
        allocation->edit_count = allocation->edit_room = (uint32_t)(part.size / sizeof(SwEdit));
    }
}

static bool explain_end(const Errand *visit, SwChildEnd end, SwError *error) {
    if (end == SW_CHILD_NOT_STARTED)
        return sw_refuse(error, 0, "no process could be started for the allocator");
    if (end == SW_CHILD_OUT_OF_TIME)
        return sw_finding(error, "hang", "no answer in %.0f s; --hang allows longer",
                          floor(visit->plugin->options.hang_seconds));
    if (end == SW_CHILD_OUT_OF_MEMORY)
        return sw_finding(error, "memory", "the allocator uses more than %d MiB", MEMORY_MIB);
    int signal = visit->watch.signal;
    const char *said = sw_crash_message(visit->arena, visit->watch.last_words, signal == SIGABRT);
    if (signal && *said)
        return sw_finding(error, "crash", "%s (the allocator crashed: %s)", said,
                          strsignal(signal));
    if (signal)
        return sw_finding(error, "crash", "the allocator crashed: %s", strsignal(signal));
    return sw_finding(error, "crash", "the allocator ended without a whole answer");
}

static bool pay_visit(Errand *visit, SwError *error) {
    SwChildJob job = {.work = work,
                      .receive = receive,
                      .context = visit,
                      .seconds = visit->plugin->options.hang_seconds,
                      .memory = (size_t)MEMORY_MIB << 20};
    fflush(stdout);
    SwChildEnd end = sw_child_run_watched(visit->arena, &job, &visit->watch);
    if (end != SW_CHILD_FINISHED)
        return explain_end(visit, end, error);
    if (visit->outcome.error.status != SW_OK)
        *error = visit->outcome.error;
    return visit->outcome.error.status == SW_OK;
}

static bool allocate_apart(Plugin *plugin, SwArena *arena, const SwProblem *problem,
                           SwAllocation *allocation, SwError *error) {
    Errand visit = {plugin, arena, problem, allocation, .watch.echoes = true};
    bool answered = pay_visit(&visit, error);
    plugin->seconds = visit.outcome.seconds;
    return answered;
}

/* One that is built with sanitizers is opened all the same, for `fuzz` to pass to its harnesses. */
static bool open_apart(Plugin *plugin, SwArena *arena, SwError *error) {
    Errand visit = {.plugin = plugin, .arena = arena};
    SwError failure = {0};
    plugin->allocate = allocate_apart;
    if (pay_visit(&visit, &failure) || (failure.status == SW_BAD_INPUT && failure.rule)) {
        plugin->terms = visit.outcome.terms;
        plugin->is_sanitized = failure.status != SW_OK;
        return true;
    }
    return sw_refuse(error, 0, "cannot be loaded: %s", failure.message);
}

/* Takes the options off the end of `name`, and returns the path. A bare key has an empty value. */
static const char *split_options(Plugin *plugin, SwArena *arena, const char *name) {
    char *path = sw_format(arena, "%s", name);
    char *rest = g_file_test(name, G_FILE_TEST_EXISTS) ? NULL : strstr(path, ".so:");
    SW_VEC(SwPluginOption) options = {0};
    if (rest) {
        rest += strlen(".so");
        *rest++ = '\0';
    }
    for (char *value; (value = strsep(&rest, ":"));) {
        const char *key = strsep(&value, "=");
        SW_PUSH(arena, options, (SwPluginOption){key, value ? value : ""});
    }
    SW_PUSH(arena, options, (SwPluginOption){0});
    plugin->settings = options.at;
    return path;
}

bool sw_plugin_open_library(Plugin *plugin, SwArena *arena, const char *name, SwError *error) {
    const char *path = split_options(plugin, arena, name);
    g_autofree char *here = g_get_current_dir();
    const char *directory = plugin->options.directory ? plugin->options.directory : here;
    plugin->path = g_path_is_absolute(path) ? sw_format(arena, "%s", path)
                                            : sw_format(arena, "%s/%s", directory, path);
    if (access(plugin->path, R_OK) != 0)
        return sw_refuse(error, 0, "%s", strerror(errno));
    return plugin->options.under_engine ? open_here(plugin, error)
                                        : open_apart(plugin, arena, error);
}
