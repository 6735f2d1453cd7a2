# The library carries the probe's source, and simd.h.

PROBE_SOURCES := core/llvm/protocol.h core/llvm/plan.h $(wildcard core/llvm/probe/*.h core/llvm/probe/*.cpp)
$(foreach variant,release sanitized oss-fuzz,$(call objects,$(variant),core/llvm/probe_source.c)): $(PROBE_SOURCES)

$(foreach variant,release sanitized oss-fuzz,$(call objects,$(variant),core/import/simd_header.c)): core/import/include/simd.h

# Users' compilers are told to keep quiet about it, so its warnings are heeded here.
build/tidy/core/llvm/probe/probe.cpp.ok: $(PROBE_SOURCES)
build/tidy/core/llvm/probe/probe.cpp.ok: LANGUAGE = -std=c++17 -fno-exceptions -I. $(DEP_CFLAGS) -Wall -Wextra -Werror

build/tidy/corpus/programs/vector/% build/tidy/tests/data/vector/%: LANGUAGE += -isystem core/import/include
