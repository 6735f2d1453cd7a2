/* A campaign on LLVM's allocators, and the reduction of what they get wrong. */
#include "fuzz/campaign/llvm.h"

#include "core/plugin/plugin.h"
#include "fuzz/campaign/replay.h"
#include "fuzz/campaign/state.h"
#include "fuzz/interrupt.h"
#include "fuzz/llvm/input.h"
#include "fuzz/llvm/reduce.h"
#include "oracles/driver/allocators.h"
#include "oracles/driver/llvm.h"

#include <math.h>
#include <string.h>

#define DEFAULT_TARGET "x86_64"

bool is_for_llvm(SwArena *arena, const SwSettings *settings) {
    if (settings->allocators) {
        const char *first = *sw_split_allocator_names(arena, settings->allocators);
        return first && sw_llvm_allocator(first);
    }
    const char *triple = settings->target ? sw_llvm_triple(arena, settings->target) : NULL;
    return triple && !sw_is_riscv64(triple);
}

static const char *names_in(const SwSettings *settings) {
    return settings->allocators ? settings->allocators : sw_llvm_allocators->name;
}

static bool check_settings(SwArena *arena, const SwSettings *settings, SwError *error) {
    for (const char **name = sw_split_allocator_names(arena, names_in(settings)); *name; name++)
        if (!sw_llvm_allocator(*name))
            return sw_refuse(error, 0,
                             "LLVM's allocators take LLVM IR, so '%s' cannot be tried beside them",
                             *name);
    if (settings->regs.count[SW_INT] && settings->regs.count[SW_INT] != SW_ALL_REGS)
        return sw_refuse(error, 0, "LLVM allocates with every register, so --regs cannot apply");
    return !settings->llc ||
           sw_refuse(error, 0, "this runs LLVM's library and not --llc; --llvm chooses which");
}

static const SwLlvmDriver *find_driver(SwArena *arena, const SwSettings *settings,
                                       const char *triple, SwError *error) {
    SwLlvmDriver *driver = SW_NEW(arena, SwLlvmDriver, 1);
    if (!triple)
        sw_refuse(error, 0, "LLVM's allocators need --target x86_64, aarch64, riscv64 or a triple");
    return triple && check_settings(arena, settings, error) &&
                   sw_llvm_driver(arena, triple, settings, driver, error)
               ? driver
               : NULL;
}

/* Else a wrong flag or triple would have every case declined, and the search would find nothing. */
static bool takes_a_plain_module(SwArena *arena, const SwLlvmDriver *driver, SwError *error) {
    static const char module[] = "define void @f() {\n  ret void\n}\n";
    SwLlvmRun run;
    return sw_llvm_allocate(arena, driver, (SwLlvmInput){{module, sizeof module - 1}, NULL},
                            sw_llvm_allocators, &run, error);
}

bool aim_at_llvm(SwArena *arena, const SwSettings *settings, CampaignOptions *campaign,
                 SwError *error) {
    if (campaign->fault ||
        (campaign->harness != harnesses && campaign->harness->judge != judge_llvm))
        return sw_refuse(error, 0,
                         "LLVM's allocators have a harness of their own, and take no --harness, "
                         "--fault or --objective gap");
    const char *target = settings->target ? settings->target : DEFAULT_TARGET;
    campaign->harness = harness_find("llvm", error);
    campaign->llvm = find_driver(arena, settings, sw_llvm_triple(arena, target), error);
    campaign->allocators = names_in(settings);
    campaign->no_coverage = true;
    campaign->input_words =
        sw_format(arena, "%s%s%s", replay_option(arena, "--target", target),
                  replay_option(arena, "--llvm", llvm_choice(arena, settings, campaign->llvm)),
                  replay_option(arena, "--llc-flags", llc_flags_value(arena, settings)));
    return campaign->llvm && takes_a_plain_module(arena, campaign->llvm, error);
}

const char *llvm_choice(SwArena *arena, const SwSettings *settings, const SwLlvmDriver *driver) {
    return settings->llvm || !driver ? settings->llvm : sw_format(arena, "%u", driver->llvm.major);
}

const char *llc_flags_value(SwArena *arena, const SwSettings *settings) {
    SwText flags = sw_text_new(arena);
    for (uint32_t i = 0; i < settings->llc_flags.count; i++)
        sw_text_put(&flags, replay_word(arena, settings->llc_flags.at[i]));
    return flags.length ? flags.chars + 1 : NULL;
}

const char *read_module(SwArena *arena, const SwSettings *settings, const SwLlvmDriver *driver,
                        const char *path, SwError *error) {
    SwLlvmInput input;
    if (!sw_llvm_read(arena, path, driver, settings, &input, error))
        return NULL;
    if (input.mir)
        sw_refuse(error, 0, "this takes C, C++ or LLVM IR, and not MIR");
    return input.mir ? NULL : module_as_text(arena, driver, input.module, error);
}

const char *module_heading(SwArena *arena, const SwLlvmDriver *driver, const char *allocator,
                           const char *path) {
    SwStrings command =
        sw_llvm_command(arena, driver, sw_format(arena, "%s/llc", driver->llvm.bindir));
    SwText heading = sw_text_new(arena);
    sw_text_put(&heading, ";");
    for (uint32_t i = 0; i < command.count; i++)
        sw_text_put(&heading, replay_word(arena, command.at[i]));
    const SwLlvmAllocator *known = sw_llvm_allocator(allocator);
    sw_text_printf(&heading, " %s%s\n; LLVM %s\n", (known ? known : sw_llvm_allocators)->option,
                   replay_file(arena, path), driver->llvm.version);
    return heading.chars;
}

/* ---- Reducing a user's file ---- */

static bool find_failure(SwArena *arena, const SwSettings *settings, ModuleReduction *reduction,
                         SwError *error) {
    Finding *finding = &reduction->finding;
    Finding refusal = {0};
    for (const char **name = sw_split_allocator_names(arena, names_in(settings)); *name; name++) {
        SwLlvmServer server = {reduction->driver, sw_llvm_allocator(*name), .seconds = INFINITY};
        bool well = try_module(arena, &server, reduction->module, settings->function, finding);
        sw_llvm_server_stop(&server);
        if (!well && strcmp(finding->kind, KIND_REFUSED) != 0)
            return true;
        refusal = well ? refusal : *finding;
    }
    return sw_refuse(error, 0, "%s", refusal.message[0] ? refusal.message : NOTHING_FAILS);
}

static bool reduce_wrong(SwArena *arena, const SwSettings *settings, ModuleReducer reducer,
                         ModuleReduction *reduction, SwError *error) {
    double start = sw_wall_clock();
    if (!find_failure(arena, settings, reduction, error))
        return false;
    catch_interrupts();
    Bytes input = {(uint8_t *)reduction->module, strlen(reduction->module)};
    double hang_seconds = settings->hang_seconds + 2 * (sw_wall_clock() - start);
    reduction->module =
        reduce_failing_module(arena, reducer, input, hang_seconds, &reduction->finding, error);
    return reduction->module;
}

typedef struct {
    SwSettings settings;
    GapSetup setup;
    ModuleReduction *reduction;
    SwError error;
} Weighing;

static bool still_loses(void *context, SwArena *arena, const char *module, const char *path) {
    (void)module;
    Weighing *weighing = context;
    SwInput input;
    if (!sw_load_source(arena, path, &weighing->settings, &input, &weighing->error))
        return false;
    sw_keep_only_chosen(&input, &weighing->settings);
    Defeat worst = {.program = input.program};
    if (!find_worst_defeat(arena, &weighing->setup, weighing->reduction->least_gap, &worst,
                           &weighing->error))
        return false;
    weighing->reduction->defeat = (Defeat){NULL, worst.allocator, worst.loss};
    return true;
}

static bool weigh_module(SwArena *arena, Weighing *weighing, SwError *error) {
    const char *module = weighing->reduction->module;
    const char *folder = sw_folder_new(arena, error);
    const char *path = folder ? sw_format(arena, "%s/module.ll", folder) : NULL;
    bool written = path && sw_file_write(path, module, strlen(module), error);
    bool loses = written && still_loses(weighing, arena, module, path);
    *error = written && !loses ? weighing->error : *error;
    sw_folder_remove(folder);
    return loses;
}

static bool reduce_losing(SwArena *arena, const SwSettings *settings, ModuleReducer reducer,
                          ModuleReduction *reduction, SwError *error) {
    Weighing weighing = {*settings, .reduction = reduction};
    weighing.settings.allocators = names_in(settings);
    weighing.settings.target = reduction->driver->triple;
    SwAllocators allocators;
    if (!sw_choose_allocators(arena, &weighing.settings, &allocators, error))
        return false;
    SW_PUSH(arena, allocators, NULL);
    weighing.setup = (GapSetup){allocators.at, settings->weights, {.seconds = settings->timeout}};
    if (!weigh_module(arena, &weighing, error))
        return false;
    catch_interrupts();
    return reduce_module(arena, reducer, still_loses, &weighing, &reduction->module, error) &&
           weigh_module(arena, &weighing, error);
}

bool reduce_llvm_file(SwArena *arena, const SwSettings *settings, const char *path,
                      ModuleReduction *reduction, SwError *error) {
    reduction->driver =
        find_driver(arena, settings, sw_llvm_triple_of(arena, path, settings), error);
    const char *tools = reduction->driver ? find_tools(arena, error) : NULL;
    reduction->blames_file = tools;
    reduction->module = tools ? read_module(arena, settings, reduction->driver, path, error) : NULL;
    if (!reduction->module)
        return false;
    reduction->instructions = module_instructions(reduction->module);
    return (reduction->keeps_gap ? reduce_losing : reduce_wrong)(
        arena, settings, (ModuleReducer){reduction->driver, tools, reduction->seconds}, reduction,
        error);
}
