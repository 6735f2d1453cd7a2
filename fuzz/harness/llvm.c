/* LLVM's allocators keep every value, and do not crash. */
#include "core/plugin/host.h"
#include "fuzz/harness/harness.h"
#include "fuzz/llvm/features.h"
#include "fuzz/llvm/trial.h"

#include <string.h>

bool judge_llvm(SwArena *arena, const Case *input, Finding *finding) {
    bool well = true;
    for (SwLlvmServer **server = input->servers; *server && well; server++)
        well = try_module(arena, *server, input->module, NULL, finding) ||
               (input->may_refuse && !strcmp(finding->kind, KIND_REFUSED));
    feature_counters[0] = 1; /* an engine takes a case with no feature for a fault of the build */
    sw_collect_plugin_coverage();
    return well;
}
