#include "core/llvm/probe_source.h"

#define FILES(X)                                                                                   \
    X(protocol, "protocol.h")                                                                      \
    X(plan, "plan.h")                                                                              \
    X(edges, "probe/edges.h")                                                                      \
    X(liveness, "probe/liveness.h")                                                                \
    X(writer, "probe/writer.h")                                                                    \
    X(forms, "probe/forms.h")                                                                      \
    X(output, "probe/output.h")                                                                    \
    X(pipeline, "probe/pipeline.h")                                                                \
    X(probe, "probe/probe.cpp")                                                                    \
    X(recorder, "probe/recorder.h")                                                                \
    X(registers, "probe/registers.h")                                                              \
    X(shape, "probe/shape.h")                                                                      \
    X(snapshot, "probe/snapshot.h")                                                                \
    X(versions, "probe/versions.h")

#define EMBED(id, name)                                                                            \
    __asm__(".pushsection .rodata\nsw_probe_" #id ":\n.incbin \"core/llvm/" name                   \
            "\"\n.byte 0\n.popsection");                                                           \
    extern __attribute__((visibility("hidden"))) const char sw_probe_##id[];
#define LIST(id, name) {"core/llvm/" name, sw_probe_##id},

FILES(EMBED)

const SwProbeSource sw_probe_sources[] = {FILES(LIST){0}};
