# make fuzzers   the harnesses for both engines, with their tools, in build/fuzz
# make oss-fuzz  the harnesses alone, from CC, CFLAGS and LIB_FUZZING_ENGINE, in OUT

TOOL_SOURCES += $(filter-out fuzz/engine/%,$(call sources,fuzz))

HARNESSES := $(shell sed -n 's/^ *{"\([a-z-]*\)", judge_.*/\1/p' fuzz/harness/harness.c)
AFL_CC ?= afl-clang-fast

# The code under test guides the engines. The rest has only the sanitizers, which is faster.
GUIDING_SOURCES := $(call sources,core/alloc core/analysis core/frame core/ir core/text oracles/checker) \
                   oracles/color/dimacs.c
SERVING_SOURCES := $(call sources,core/support core/target oracles/interp) oracles/cost.c \
                   oracles/solver/child.c $(wildcard fuzz/*.c) $(call sources,fuzz/edit fuzz/gen fuzz/harness)
HARNESS_SOURCES := $(GUIDING_SOURCES) $(SERVING_SOURCES)

# Every build of the code under test that a harness runs.
FUZZ_FLAGS := -DSW_FAULT_HOOKS
# Tracing comparisons costs more than it finds here, where any bytes are a valid program.
GUIDANCE := -fsanitize-coverage=inline-8bit-counters,pc-table
COVERAGE := -fprofile-instr-generate -fcoverage-mapping -fcoverage-compilation-dir=.
$(eval $(call variant,libfuzzer,$$(CC) $$(SANITIZE) $$(FUZZ_FLAGS) $$(GUIDANCE)))
$(eval $(call variant,afl,AFL_QUIET=1 AFL_DONT_OPTIMIZE=1 $$(AFL_CC) $$(SANITIZE) $$(FUZZ_FLAGS)))
$(eval $(call variant,coverage,$$(CC) $$(FUZZ_FLAGS) $$(COVERAGE)))
$(eval $(call variant,oss-fuzz,$$(CC) $$(CFLAGS) $$(FUZZ_FLAGS)))

# An AFL++ compiler adds macros of its own, and OSS-Fuzz's has warnings that ours lacks.
build/obj/afl/%.o build/obj/oss-fuzz/%.o: WARNINGS :=

LIBFUZZER_OBJECTS = $(call objects,libfuzzer,$(GUIDING_SOURCES)) $(call objects,sanitized,$(SERVING_SOURCES))
AFL_OBJECTS = $(call objects,afl,$(GUIDING_SOURCES)) $(call objects,sanitized,$(SERVING_SOURCES))
SEEDS := $(wildcard corpus/seeds/*/*)

# $(call harness-tools,FOLDER,MORE OBJECTS,LINKER FLAGS): the programs that a campaign runs.
define harness-tools
$(1)/libfuzzer/%: build/obj/entry/%.o $(2) $$(LIBFUZZER_OBJECTS)
	@mkdir -p $$(@D)
	@$$(CC) $$(SANITIZE) -fsanitize=fuzzer $(3) $$^ -lm -o $$@
$(1)/afl/%: build/obj/entry/%.o $(2) $$(AFL_OBJECTS)
	@mkdir -p $$(@D)
	@AFL_QUIET=1 $$(AFL_CC) $$(SANITIZE) -fsanitize=fuzzer $(3) $$^ -lm -o $$@
$(1)/afl/mutator.so: $$(call objects,release,fuzz/engine/afl_mutator.c $$(HARNESS_SOURCES))
	@mkdir -p $$(@D)
	@$$(CC) $$(CFLAGS) $$(LDFLAGS) -shared -Wl,-z,defs $$^ -lm -o $$@
$(1)/replay: build/obj/sanitized/fuzz/engine/replay.o $(2) $$(LIBFUZZER_OBJECTS)
	@mkdir -p $$(@D)
	@$$(CC) $$(SANITIZE) $(3) $$^ -lm -o $$@
endef
$(eval $(call harness-tools,build/fuzz))

$(HARNESSES:%=build/obj/entry/%.o): build/obj/entry/%.o: fuzz/engine/entry.c
	@mkdir -p $(@D)
	@$(CC) $(SANITIZE) $(LANGUAGE) $(WARNINGS) -DHARNESS='"$*"' -MMD -MP -c $< -o $@

build/fuzz/replay-coverage: $(call objects,coverage,$(GUIDING_SOURCES)) \
                            $(call objects,release,fuzz/engine/replay.c $(SERVING_SOURCES))
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(COVERAGE) $^ -lm -o $@

build/fuzz/seeds/%: corpus/seeds/%
	@install -D -m 644 $< $@

FUZZ_PROGRAMS := replay replay-coverage afl/mutator.so \
                 $(foreach engine,libfuzzer afl,$(addprefix $(engine)/,$(HARNESSES)))

.PHONY: fuzzers install-fuzzers oss-fuzz
fuzzers: $(addprefix build/fuzz/,$(FUZZ_PROGRAMS) $(SEEDS:corpus/%=%))
all: fuzzers

install: install-fuzzers
install-fuzzers: fuzzers
	for file in $(FUZZ_PROGRAMS); do \
	    install -D -m 755 build/fuzz/$$file '$(ROOT)/libexec/spillway/'$$file || exit; done
	for file in $(SEEDS:corpus/%=%); do \
	    install -D -m 644 corpus/$$file '$(ROOT)/libexec/spillway/'$$file || exit; done

OUT ?= build/oss-fuzz
LIB_FUZZING_ENGINE ?= -fsanitize=fuzzer

# An engine may be a C++ library, and OSS-Fuzz then wants the link made with CXX.
ENGINE_LINK = $(if $(filter default,$(origin CXX)),$(CC) $(CFLAGS),$(CXX) $(CXXFLAGS))

$(OUT)/%_fuzzer: fuzz/engine/entry.c $(call objects,oss-fuzz,$(HARNESS_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LANGUAGE) -DHARNESS='"$*"' -c $< -o build/obj/oss-fuzz/$*.o
	@$(ENGINE_LINK) build/obj/oss-fuzz/$*.o $(filter %.o,$^) $(LIB_FUZZING_ENGINE) -lm -o $@

oss-fuzz: $(HARNESSES:%=$(OUT)/%_fuzzer)

# For the tests: the same programs, with parts that fail in whichever way a test asks.
WRAPPED := sw_allocate sw_check sw_dimacs_write sw_mover_flush sw_print
$(eval $(call harness-tools,build/fuzz-sabotaged,\
    $(call objects,sanitized,tests/data/fuzz/wrap.c tests/fuzz/sabotage.c),$(WRAPPED:%=-Xlinker --wrap=%)))
test-needs: $(addprefix build/fuzz-sabotaged/,replay afl/mutator.so afl/allocators \
                                               $(HARNESSES:%=libfuzzer/%))

build/bench/fuzz: | build/bench/fuzz-sanitized
build/bench/fuzz-sanitized: build/obj/sanitized/tests/bench/fuzz.o $(LIBFUZZER_OBJECTS)
	@mkdir -p $(@D)
	@$(CC) $(SANITIZE) $^ -lm -o $@
