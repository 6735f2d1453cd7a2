#include "oracles/driver/llvm_native.h"

#include "core/support/text.h"
#include "oracles/driver/origin.h"

#include <glib.h>
#include <string.h>

/* The code is llc's by default, which is not position-independent. An older linker may crash on
 * the debug information of a newer LLVM. */
static bool link_object(SwArena *arena, const SwLlvmTrial *trial, const char *object,
                        SwError *error) {
    const SwLlvmDriver *driver = &trial->program->mir->driver;
    const char *const argv[] = {sw_format(arena, "%s/clang", driver->llvm.bindir),
                                sw_format(arena, "--target=%s", driver->triple),
                                trial->is_plus_plus ? "--driver-mode=g++" : "--driver-mode=gcc",
                                "-no-pie",
                                "-Wl,--strip-debug",
                                object,
                                "-lm",
                                "-o",
                                "program",
                                NULL};
    const SwCommand clang = {argv, sw_format(arena, "clang-%u", driver->llvm.major),
                             .folder = trial->folder};
    const char *complaint = NULL;
    return sw_native_build(arena, trial->folder, clang, &complaint, error) &&
           (!complaint || sw_refuse(error, 0, "cannot be linked: %s", complaint));
}

static bool link_and_run(SwArena *arena, const SwLlvmTrial *trial, const char *object,
                         SwProcess *process, SwError *error) {
    const char *triple = trial->program->mir->driver.triple;
    return link_object(arena, trial, object, error) &&
           sw_native_run(arena, trial->folder, sw_copy_text(arena, triple, strcspn(triple, "-")),
                         &trial->run_options, trial->seconds, process, error);
}

static bool build_and_run(const SwLlvmTrial *trial, SwLlvmBuild *build, const char *object,
                          SwProcess *process, SwError *error) {
    const char *path = sw_format(build->arena, "%s/%s", trial->folder, object);
    return sw_llvm_build_write(build, path, false, error) &&
           link_and_run(build->arena, trial, object, process, error);
}

bool sw_llvm_trial_begin(SwArena *arena, const SwInput *input, const SwSettings *settings,
                         double seconds, SwLlvmTrial *trial, SwError *error) {
    const struct SwMirOrigin *origin = input->program->mir;
    *trial =
        (SwLlvmTrial){arena, input->program, sw_run_options(arena, settings, input->path), seconds,
                      .is_plus_plus = g_strcmp0(sw_language_of(input->path), "c") != 0};
    if (origin->module.mir || origin->driver.llc)
        return sw_refuse(error, 0, "--native needs C, C++ or LLVM IR, and takes no --llc");
    trial->folder = sw_folder_new(arena, error);
    SwLlvmBuild build =
        sw_llvm_build_by(arena, &origin->driver, origin->module, sw_llvm_allocators);
    if (!trial->folder || !build_and_run(trial, &build, "greedy.o", &trial->greedy, error))
        return false;
    return trial->greedy.end <= SW_PROCESS_KILLED ||
           sw_refuse(error, 0, "greedy's build %s", sw_process_end_text(arena, &trial->greedy));
}

void sw_llvm_trial_end(SwLlvmTrial *trial) { sw_folder_remove(trial->folder); }

bool sw_llvm_trial_judge(SwLlvmTrial *trial, SwLlvmBuild *build, SwNativeResult *result,
                         SwError *error) {
    SwArena *arena = build->arena;
    if (!build->program && build->rest == sw_llvm_allocators) {
        *result = (SwNativeResult){
            sw_format(arena, "the reference, which %s", sw_process_end_text(arena, &trial->greedy)),
            false, trial->greedy.seconds};
        return true;
    }
    SwProcess own;
    SwProcess again;
    if (!build_and_run(trial, build, "own.o", &own, error))
        return false;
    if (own.end == SW_PROCESS_OUT_OF_TIME &&
        SW_LLVM_TIME_MARGIN * trial->greedy.seconds > trial->seconds) {
        *result = (SwNativeResult){
            "inconclusive: it ran out of time, and greedy's build had little to spare", false,
            own.seconds};
        return true;
    }
    const char *difference = sw_native_difference(arena, &own, &trial->greedy);
    if (difference && !link_and_run(arena, trial, "greedy.o", &again, error))
        return false;
    if (difference && !sw_native_difference(arena, &again, &trial->greedy))
        return sw_finding(error, "native-greedy", "its run differs from that of greedy's build: %s",
                          difference);
    const char *text =
        difference ? "inconclusive: greedy's build differs from run to run" : "same as greedy's";
    *result = (SwNativeResult){text, !difference && build->fallbacks.count < build->functions,
                               own.seconds};
    if (build->fallbacks.count)
        result->text = sw_format(arena, "%s; %s", text, sw_llvm_build_summary(arena, build));
    return true;
}
