# make fuzzers      the harnesses for both engines, with their tools, in build/fuzz
# make kill-matrix  the time that each engine takes to find each seeded fault
# make oss-fuzz     the harnesses alone, from CC, CFLAGS and LIB_FUZZING_ENGINE, in OUT

TOOL_SOURCES += $(filter-out fuzz/engine/%,$(call sources,fuzz))

HARNESSES := $(shell sed -n 's/^ *{"\([a-z-]*\)", judge_.*/\1/p' fuzz/harness/harness.c)
AFL_CC ?= afl-clang-fast

# The code under test guides the engines. The rest has only the sanitizers, which is faster.
GUIDING_SOURCES := $(call sources,core/alloc core/analysis core/frame core/interchange core/ir \
                                   core/text oracles/checker) oracles/color/dimacs.c
GUIDING_SOURCES := $(filter-out core/analysis/flow.c core/analysis/shapes.c oracles/checker/llvm/%, \
                                $(GUIDING_SOURCES))
HARNESS_SOURCES := $(wildcard fuzz/*.c) $(call sources,fuzz/edit fuzz/gap fuzz/gen fuzz/harness fuzz/llvm)

HOOKS := -DSW_FAULT_HOOKS
# Tracing comparisons costs more than it finds here, where any bytes are a valid program.
GUIDANCE := -fsanitize-coverage=inline-8bit-counters,pc-table
COVERAGE := -fprofile-instr-generate -fcoverage-mapping -fcoverage-compilation-dir=.

# The tests and libFuzzer share one build: the counters do no harm where nothing reads them.
$(call objects,sanitized,$(GUIDING_SOURCES)): SANITIZE += $(HOOKS) $(GUIDANCE)
HOOKED_SOURCES := core/support/fault.c core/target/target.c fuzz/faults.c
$(call objects,sanitized,$(HOOKED_SOURCES)): SANITIZE += $(HOOKS)
$(eval $(call variant,afl,AFL_QUIET=1 AFL_DONT_OPTIMIZE=1 $$(AFL_CC) $$(SANITIZE) $$(HOOKS)))
$(eval $(call variant,fast,$$(CC) $$(CFLAGS) $$(HOOKS)))
$(eval $(call variant,coverage,$$(CC) $$(COVERAGE)))
$(eval $(call variant,oss-fuzz,$$(CC) $$(CFLAGS) $$(HOOKS)))

# libFuzzer searches the allocators in the release build, with counters in them alone, and the hooks.
ALLOCATING_SOURCES := $(filter core/alloc/% core/analysis/% core/frame/%,$(GUIDING_SOURCES))
$(call objects,fast,$(ALLOCATING_SOURCES)): HOOKS += $(GUIDANCE)
# It takes LeakSanitizer's malloc. With glibc's, an overrun can leave the crash handler deadlocked.
FAST_LINK := -fsanitize=fuzzer,leak
FAST_OBJECTS := $(call objects,fast,$(ALLOCATING_SOURCES) core/ir/ir.c $(HOOKED_SOURCES))

# An AFL++ compiler adds macros of its own, and OSS-Fuzz's has warnings that ours lacks.
build/obj/afl/%.o build/obj/oss-fuzz/%.o: WARNINGS :=

# The library without the parts that no harness calls, so that installing compiles those only once.
UNFUZZED := core/emit core/import oracles/driver oracles/native oracles/smt
FUZZED_SOURCES := $(filter-out $(UNFUZZED:=/%),$(LIB_SOURCES)) oracles/driver/llvm_relax.c
build/obj/%/libfuzzed.a: $(addprefix build/obj/%/,$(FUZZED_SOURCES:.c=.o))
	@rm -f $@ && $(AR) qcs $@ $^

# $(call harness-objects,VARIANT). Objects named before these take the place of the library's.
harness-objects = $(call objects,$(1),$(HARNESS_SOURCES)) build/obj/$(1)/libfuzzed.a
ENTRY := build/obj/sanitized/fuzz/engine/entry.o
LINKED_HARNESSES := $(filter-out gap llvm,$(HARNESSES))
HARNESS_LINKS := $(foreach engine,libfuzzer afl,$(LINKED_HARNESSES:%=$(engine)/%))
SEEDS := $(wildcard corpus/seeds/*/*)

# $(call harness-tools,FOLDER,MORE SOURCES,LINKER FLAGS): the programs that a campaign runs.
# An engine has one program, and each harness is a link to it.
define harness-tools
$(LINKED_HARNESSES:%=$(1)/libfuzzer/%): $(1)/libfuzzer/harness
$(LINKED_HARNESSES:%=$(1)/afl/%): $(1)/afl/harness
$(HARNESS_LINKS:%=$(1)/%):
	@ln -sf harness $$@
$(1)/libfuzzer/harness: $$(ENTRY) $(call objects,sanitized,$(2)) $$(call harness-objects,sanitized)
	@mkdir -p $$(@D)
	@$$(CC) $$(SANITIZE) -fsanitize=fuzzer $(3) $$^ $$(LIBS) -o $$@
$(1)/afl/harness: $$(ENTRY) build/obj/sanitized/fuzz/engine/afl_counters.o $(call objects,sanitized,$(2)) \
            $$(call objects,afl,$$(GUIDING_SOURCES)) $$(call harness-objects,sanitized)
	@mkdir -p $$(@D)
	@AFL_QUIET=1 $$(AFL_CC) $$(SANITIZE) -fsanitize=fuzzer $(3) $$^ $$(LIBS) -o $$@
$(1)/afl/mutator.so: $$(call objects,release,fuzz/engine/afl_mutator.c) $$(call harness-objects,release)
	@mkdir -p $$(@D)
	@$$(CC) $$(CFLAGS) $$(LDFLAGS) -shared -Wl,-z,defs $$^ $$(LIBS) -o $$@
$(1)/replay: build/obj/sanitized/fuzz/engine/replay.o $(call objects,sanitized,$(2)) $$(call harness-objects,sanitized)
	@mkdir -p $$(@D)
	@$$(CC) $$(SANITIZE) $(3) $$^ $$(LIBS) -o $$@
$(1)/fast/allocators: $(call objects,release,fuzz/engine/entry.c $(2)) $$(FAST_OBJECTS) \
            $$(filter-out %/faults.o,$$(call harness-objects,release))
	@mkdir -p $$(@D)
	@$$(CC) $$(LDFLAGS) $$(FAST_LINK) $(3) $$^ $$(LIBS) -o $$@
endef
$(eval $(call harness-tools,build/fuzz))

# The search for gaps runs the release build, and has no coverage but the gap's own.
GAP_PARTS = fuzz/engine/entry.c fuzz/gap/ladder.c $(filter-out %/ladder.o,$(call harness-objects,release))
GAP_LINK = -O0 -fsanitize=fuzzer $(LANGUAGE) -DHARNESS='"gap"' $^ $(LIBS) -o $@
build/fuzz/libfuzzer/gap: $(GAP_PARTS)
	@mkdir -p $(@D)
	@$(CC) $(GAP_LINK)
build/fuzz/afl/gap: $(GAP_PARTS)
	@mkdir -p $(@D)
	@AFL_QUIET=1 AFL_DONT_OPTIMIZE=1 $(AFL_CC) $(GAP_LINK)

# So does the search of LLVM, whose coverage is what LLVM did. `ask` is the test for llvm-reduce.
LLVM_PARTS = $(call objects,release,fuzz/engine/entry.c fuzz/engine/llvm_features.c) \
             $(call harness-objects,release)
build/fuzz/libfuzzer/llvm: $(LLVM_PARTS)
	@mkdir -p $(@D)
	@$(CC) -fsanitize=fuzzer $^ $(LIBS) -o $@
build/fuzz/afl/llvm: build/obj/release/fuzz/engine/afl_counters.o $(LLVM_PARTS)
	@mkdir -p $(@D)
	@AFL_QUIET=1 $(AFL_CC) -fsanitize=fuzzer $^ $(LIBS) -o $@
build/fuzz/ask: build/obj/release/fuzz/engine/ask.o
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

build/fuzz/replay-coverage: $(call objects,coverage,$(GUIDING_SOURCES)) \
                            build/obj/release/fuzz/engine/replay.o $(call harness-objects,release)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(COVERAGE) $^ $(LIBS) -o $@

build/fuzz/seeds/%: corpus/seeds/%
	@install -D -m 644 $< $@

FUZZ_PROGRAMS := ask replay replay-coverage afl/mutator.so fast/allocators \
                 $(foreach engine,libfuzzer afl,$(engine)/harness $(engine)/gap $(engine)/llvm)

.PHONY: fuzzers install-fuzzers kill-matrix
fuzzers: $(addprefix build/fuzz/,$(FUZZ_PROGRAMS) $(HARNESS_LINKS) $(SEEDS:corpus/%=%))
all: fuzzers

install: install-fuzzers
install-fuzzers: fuzzers
	for file in $(FUZZ_PROGRAMS); do \
	    install -D -m 755 build/fuzz/$$file '$(ROOT)/libexec/spillway/'$$file || exit; done
	for file in $(HARNESS_LINKS); do ln -sf harness '$(ROOT)/libexec/spillway/'$$file || exit; done
	for file in $(SEEDS:corpus/%=%); do \
	    install -D -m 644 corpus/$$file '$(ROOT)/libexec/spillway/'$$file || exit; done

kill-matrix: build/spillway fuzzers
	build/spillway faults --matrix --findings build/kill-matrix

OUT ?= build/oss-fuzz
LIB_FUZZING_ENGINE ?= -fsanitize=fuzzer

# An engine may be a C++ library, and OSS-Fuzz then wants the link made with CXX.
ENGINE_LINK = $(if $(filter default,$(origin CXX)),$(CC) $(CFLAGS),$(CXX) $(CXXFLAGS))

# OSS-Fuzz runs the programs where no package of the build is, and Z3 has no static library. So every
# library but the C library goes beside them. An RPATH, unlike a RUNPATH, serves libraries' needs too.
BUNDLE := spillway-libraries
BUNDLE_LINK := -Wl,--disable-new-dtags '-Wl,-rpath,$$ORIGIN/$(BUNDLE)'
C_LIBRARY := lib(c|dl|m|mvec|pthread|resolv|rt|util)\.so|ld-linux

# $(call oss-fuzz-rules,TARGET,FOLDER,HARNESSES,VARIANT,MORE FLAGS)
define oss-fuzz-rules
$(2)/%_fuzzer: fuzz/engine/entry.c $$(call harness-objects,$(4))
	@mkdir -p $$(@D) build/obj/$(1)
	@$$(CC) $$(CFLAGS) $(5) $$(LANGUAGE) -DHARNESS='"$$*"' -c $$< -o build/obj/$(1)/$$*.o
	@$$(ENGINE_LINK) $(5) build/obj/$(1)/$$*.o $$(filter %.o %.a,$$^) $$(LIB_FUZZING_ENGINE) \
	    $$(BUNDLE_LINK) $$(LIBS) -o $$@
.PHONY: $(1)
$(1): $(3:%=$(2)/%_fuzzer)
	@rm -rf $(2)/$$(BUNDLE) && mkdir $(2)/$$(BUNDLE)
	@ldd $$^ > build/obj/$(1)/needed && ! grep 'not found' build/obj/$(1)/needed
	@sed -En '/^\s($$(C_LIBRARY))/d; s/.* => (.*) \(0x.*/\1/p' build/obj/$(1)/needed | sort -u | \
	    xargs -d '\n' cp -L -t $(2)/$$(BUNDLE)
endef
$(eval $(call oss-fuzz-rules,oss-fuzz,$(OUT),$(filter-out llvm,$(HARNESSES)),oss-fuzz))

# For the tests: one such program, by the same rules, from objects that are there already.
$(eval $(call oss-fuzz-rules,oss-fuzz-sample,build/oss-fuzz-sample,bound,sanitized,$$(SANITIZE)))
test-needs: oss-fuzz-sample

# For the tests: the same programs, with parts that fail in whichever way a test asks.
WRAPPED := sw_check sw_evaluate_allocate sw_dimacs_write sw_mover_flush sw_print
$(eval $(call harness-tools,build/fuzz-sabotaged,\
    tests/data/fuzz/wrap.c tests/fuzz/sabotage.c,$(WRAPPED:%=-Xlinker --wrap=%)))
test-needs: $(addprefix build/fuzz-sabotaged/,replay fast/allocators \
    $(addprefix libfuzzer/,allocators checker dimacs moves parser))

build/bench/fuzz: | build/bench/fuzz-sanitized
build/bench/fuzz-sanitized: build/obj/sanitized/tests/bench/fuzz.o $(call harness-objects,sanitized)
	@mkdir -p $(@D)
	@$(CC) $(SANITIZE) $^ $(LIBS) -o $@
