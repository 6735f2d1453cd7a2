# make mutants   how many random one-place changes to the allocators the fuzzer finds. SEED draws the
#                sample of MUTANTS, and LONGER is the seconds of each longer search.

SEED ?= 4
MUTANTS ?= 160
LONGER ?= 100

SAMPLE := build/mutants/$(SEED)-$(MUTANTS)
MUTANT_OBJECTS = $(ALLOCATING_SOURCES:%.c=$(SAMPLE)/%.o) build/obj/release/tests/bench/mutants/switches.o

build/obj/release/tests/bench/mutants/inject.o: build/config.mk
build/mutants/inject: build/obj/release/tests/bench/mutants/inject.o build/obj/release/libspillway.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

# The bitcode is of the LLVM that `inject` is linked with. Each object brings its headers along.
MUTANT_CC = clang-$(CONFIGURED_LLVM) -O2 -fPIC -gline-tables-only
build/mutants/front/%.bc: %.c build/obj/release/%.o
	@mkdir -p $(@D)
	@$(MUTANT_CC) $(LANGUAGE) -Xclang -disable-llvm-passes -emit-llvm -c $< -o $@

$(SAMPLE)/list: build/mutants/inject $(ALLOCATING_SOURCES:%.c=build/mutants/front/%.bc)
	@rm -rf $(@D) && cp -R build/mutants/front $(@D)
	@$< $(SEED) $(MUTANTS) $(ALLOCATING_SOURCES:%.c=$(@D)/%.bc) > $@

$(SAMPLE)/%.o: $(SAMPLE)/list
	@$(MUTANT_CC) $(GUIDANCE) -c $(@:.o=.bc) -o $@

$(SAMPLE)/allocators: build/obj/release/fuzz/engine/entry.o $(MUTANT_OBJECTS) $(call harness-objects,release)
	@$(CC) $(FAST_LINK) $^ $(LIBS) -o $@

$(SAMPLE)/hunt: $(call objects,release,tests/bench/mutants/hunt.c $(call sources,tests/bench/support) \
                $(TOOL_SOURCES)) $(MUTANT_OBJECTS) build/obj/release/libspillway.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

.PHONY: mutants
mutants: $(SAMPLE)/hunt $(SAMPLE)/allocators
	$(SAMPLE)/hunt $(SAMPLE)/list $(SAMPLE)/allocators $(LONGER)

# For make bench B=campaign: the command and libFuzzer's harness of release 0.1.0.
build/bench/campaign: | build/release/build/spillway build/plugins/rare.so
build/release/build/spillway:
	@rm -rf build/release && mkdir -p build/release
	@git archive dea0961 | tar -x -C build/release
	@$(MAKE) -C build/release build/spillway build/fuzz/replay build/fuzz/libfuzzer/allocators

build/plugins/rare.so: tests/data/plugin/rare.c docs/examples/linear_scan.c
build/plugins/rare.so: PLUGIN_FLAGS += -I.
test-needs: build/plugins/rare.so
