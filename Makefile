# make             the command, the library and the fuzz harnesses, in build/
# make run         the main job on the corpus
# make test-quick  the quick tests, which need only the build under ASan and UBSan
# make test        all the tests (T='suite/*' picks some)
# make bench       the measured figures (B=name picks one)
# make LLVM=N      reads C and IR with that LLVM; the default is 14 if it is installed, else the newest
# make lint, make format, make install PREFIX=..., make dist, make clean

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all run test test-quick bench lint format install dist clean
MAKEFLAGS += -j$(shell nproc) --no-print-directory

VERSION := $(shell sed -n 's/.*define SW_VERSION "\(.*\)"/\1/p' core/spillway.h)
PREFIX ?= /usr/local
ifeq ($(origin CC),default)
CC = clang-$(CLANG)
endif
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
            -Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Werror
SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
LIB_PACKAGES := z3 cbc clp jansson glib-2.0

override LLVM := $(or $(LLVM),$(shell .ci/llvm importer))

# Installs what is missing, then records where it is. Make reads the result and starts again.
build/config.mk: .ci/install .ci/llvm Makefile
	@case '$(LLVM)' in '' | 1[4-9] | [2-9][0-9]) ;; \
	    *) echo 'LLVM=$(LLVM): give a major version from 14 on, such as LLVM=19' >&2; exit 2 ;; esac
	@LLVM=$(LLVM) .ci/install build
	@mkdir -p build
	@set -e; flags=$$(pkg-config --cflags $(LIB_PACKAGES)); libs=$$(pkg-config --libs $(LIB_PACKAGES)); \
	major=$(or $(LLVM),$$(.ci/llvm importer)); llvm=$$(llvm-config-$$major --prefix); \
	clang=$$(.ci/llvm compiler); command -v clang-$$clang >/dev/null || clang=$$major; \
	{ echo "CONFIGURED_LLVM := $$major"; echo "CLANG := $$clang"; \
	  echo "DEP_CFLAGS := $$flags -I$$llvm/include" | sed 's/ -I/ -isystem /g'; \
	  echo "LLVM_LIBS := -L$$llvm/lib $$(llvm-config-$$major --libs)"; \
	  echo "DEP_LIBS := $$libs"; } > $@
ifneq ($(filter-out clean dist,$(or $(MAKECMDGOALS),all)),)
include build/config.mk
endif
ifneq ($(LLVM),$(CONFIGURED_LLVM))
.PHONY: another-llvm
build/config.mk: another-llvm
endif

# Warnings are errors only with the clang that CI uses. Later ones object to named constants in sums.
ifneq ($(CLANG),14)
WARNINGS := $(filter-out -Werror,$(WARNINGS)) -Wno-enum-float-conversion -Wno-enum-enum-conversion
endif

LANGUAGE = -std=c11 -D_GNU_SOURCE -ffp-contract=off -I. $(DEP_CFLAGS)
# What a plug-in may call: the library, and the hooks of coverage instrumentation.
PLUGIN_EXPORTS := $(foreach names,sw_* __sanitizer_cov_* __sancov_*,'-Wl,--export-dynamic-symbol=$(names)')
LIBS = $(PLUGIN_EXPORTS) -Wl,--as-needed $(LLVM_LIBS) $(DEP_LIBS) -lm

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,build/obj/$(1)/%.o,$(2))
LIB_SOURCES := $(call sources,core oracles)
# What the command shares with the tests and benchmarks. Fragments may add to it.
TOOL_SOURCES := $(filter-out cli/main.c,$(call sources,cli))
TEST_SOURCES := $(filter-out tests/bench/% tests/data/%,$(call sources,tests))
# The sources that may include LLVM's headers, which are compiled again for another LLVM.
LLVM_SOURCES := $(call sources,core/import proofs/lowering)
PROGRAMS := $(sort $(wildcard corpus/programs/*.c))
FOLDERS := $(wildcard cli core corpus docs fuzz oracles proofs tests)

# $(call variant,NAME,COMPILER AND FLAGS): rules for objects and a library under build/obj/NAME.
define variant
build/obj/$(1)/%.o: %.c
	@mkdir -p $$(@D)
	@echo "  CC [$(1)] $$<"
	@$(2) $$(LANGUAGE) $$(WARNINGS) -MMD -MP -c $$< -o $$@
$$(call objects,$(1),$$(LLVM_SOURCES)): build/config.mk
build/obj/$(1)/libspillway.a: $$(call objects,$(1),$$(LIB_SOURCES))
	@rm -f $$@ && $$(AR) qcs $$@ $$^
endef
$(eval $(call variant,release,$$(CC) $$(CPPFLAGS) $$(CFLAGS) -fPIC -fno-semantic-interposition))
$(eval $(call variant,sanitized,$$(CC) $$(SANITIZE)))

# Each folder's own products. A fragment may add prerequisites to all, install, test-needs and
# test-quick-needs.
include $(wildcard */build.mk)

RELEASE_TOOL = $(call objects,release,$(TOOL_SOURCES)) build/obj/release/libspillway.a
SANITIZED_TOOL = $(call objects,sanitized,$(TOOL_SOURCES)) build/obj/sanitized/libspillway.a

all: build/spillway build/libspillway.a

build/libspillway.a: build/obj/release/libspillway.a
	@cp $< $@

build/spillway: build/obj/release/cli/main.o $(RELEASE_TOOL)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

build/spillway-sanitized: build/obj/sanitized/cli/main.o $(SANITIZED_TOOL)
	@$(CC) $(SANITIZE) $^ $(LIBS) -o $@

run: build/spillway
	build/spillway check $(PROGRAMS)
	build/spillway gap --timeout 1 $(PROGRAMS)

# ---- Tests and benchmarks ----

.PHONY: test-packages test-needs test-quick-needs
test-packages:
	@LLVM=$(LLVM) .ci/install test

# Criterion's macros, and tables of cases, do not suit the strictest warnings.
$(call objects,sanitized,$(TEST_SOURCES)): WARNINGS := -Wall -Wextra -Werror -Wno-missing-field-initializers
$(call objects,sanitized,$(TEST_SOURCES)): | test-packages

build/tests: $(call objects,sanitized,$(TEST_SOURCES)) $(SANITIZED_TOOL)
	@$(CC) $(SANITIZE) $^ $(LIBS) -lcriterion -o $@

# The command with the importer of the newest LLVM that is tested.
NEWEST_CONFIG := llvm-config-22
NEWEST_IMPORTER := $(call objects,newest,$(call sources,core/import/llvm core/import/front) $(wildcard core/import/*.c))
$(eval $(call variant,newest,$$(CC) -isystem $$(shell $$(NEWEST_CONFIG) --includedir)))
$(NEWEST_IMPORTER): | test-packages
build/spillway-newest: build/obj/release/cli/main.o $(NEWEST_IMPORTER) $(RELEASE_TOOL)
	@$(CC) $^ $(shell $(NEWEST_CONFIG) --ldflags --libs) $(filter-out $(LLVM_LIBS),$(LIBS)) -o $@

test-quick-needs: build/tests build/spillway-sanitized
test-needs: test-quick-needs all build/spillway-newest

# The tests build the probe as a user's first run does, but keep it here.
test test-quick: export XDG_CACHE_HOME = $(abspath build/cache)

test: test-needs
	build/tests $(if $(T),--filter '$(T)')

test-quick: test-quick-needs
	SPILLWAY_TEST_QUICK=1 build/tests

B ?= $(basename $(notdir $(sort $(wildcard tests/bench/*.c))))

build/bench/%: build/obj/release/tests/bench/%.o \
               $(call objects,release,$(call sources,tests/bench/support)) $(RELEASE_TOOL)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(LIBS) -o $@

build/bench/signatures: build/obj/release/tests/native/signatures.o
build/bench/llvm_damage: $(call objects,release,tests/llvm/mutate.c tests/llvm/trial.c)

bench: all test-packages $(addprefix build/bench/,$(B))
	@set -e; for name in $(B); do build/bench/$$name; echo; done

# ---- Linters ----

# A release's files stay as they were.
linted = $(filter-out tests/data/release/%,$(sort $(shell find $(FOLDERS) -name '$(1)')))
C_FILES = $(call linted,*.[ch]) $(call linted,*.cpp)
PYTHON_FILES = $(call linted,*.py)
# Programs for the SW1600 are input, not part of the product, and have a .clang-tidy of their own.
TIDY_STAMPS = $(patsubst %,build/tidy/%.ok,$(filter %.c core/%.cpp,$(C_FILES)))

.PHONY: lint-packages
lint-packages:
	@LLVM=$(LLVM) .ci/install lint

# These programs are for other machines, or get macros from their builds.
build/tidy/tests/data/convention/%: LANGUAGE += --target=riscv64-linux-gnu -nostdlibinc \
    -isystem /usr/alpha-linux-gnu/include -idirafter /usr/include -D__LONG_DOUBLE_128__
build/tidy/tests/data/llvm/%: LANGUAGE += -funsigned-char
build/tidy/tests/data/project/%: LANGUAGE += -DLONGEST=16
build/tidy/tests/data/vector/%: LANGUAGE += '-D__builtin_shuffle(first,...)=(first)'

build/tidy/%.ok: % .clang-tidy | lint-packages
	@mkdir -p $(@D)
	@clang-tidy-$(CLANG) --quiet $< -- $(LANGUAGE) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint: $(TIDY_STAMPS) | lint-packages
	@clang-format-$(CLANG) --dry-run --Werror $(C_FILES)
	.ci/layers
	shellcheck .ci/install .ci/layers .ci/llvm .ci/run $(shell find $(FOLDERS) -name '*.sh')
	$(if $(PYTHON_FILES),/usr/bin/flake8 --max-line-length 100 $(PYTHON_FILES))
	$(if $(PYTHON_FILES),/usr/bin/mypy --strict --cache-dir build/mypy $(filter-out tests/%,$(PYTHON_FILES)))

format: | lint-packages
	@clang-format-$(CLANG) -i $(C_FILES)

# ---- Shipping ----

ROOT = $(DESTDIR)$(abspath $(PREFIX))

install: all
	install -D -m 755 build/spillway '$(ROOT)/bin/spillway'
	install -D -m 644 build/libspillway.a '$(ROOT)/lib/libspillway.a'
	install -D -m 644 core/spillway.h '$(ROOT)/include/spillway.h'
	install -D -m 644 docs/spillway.1 '$(ROOT)/share/man/man1/spillway.1'
	for page in README.md $(wildcard docs/*.md docs/*.png docs/*.svg proofs/*.md); do \
	    install -D -m 644 $$page '$(ROOT)/share/doc/spillway/'$$page; done
	ln -sfn ../examples '$(ROOT)/share/doc/spillway/docs/examples'
	install -d '$(ROOT)/lib/pkgconfig'
	sed -e 's|@PREFIX@|$(abspath $(PREFIX))|' -e 's|@VERSION@|$(VERSION)|' \
	    -e 's|@LIBS@|$(LLVM_LIBS) $(DEP_LIBS)|' core/spillway.pc.in > '$(ROOT)/lib/pkgconfig/spillway.pc'

dist:
	@mkdir -p build
	tar -czf build/spillway-$(VERSION).tar.gz --sort=name --owner=0 --group=0 \
	    --transform 's|^|spillway-$(VERSION)/|' \
	    Makefile README.md .ci .clang-format .clang-tidy .gitignore $(FOLDERS)

clean:
	rm -rf build

-include $(shell find build/obj -name '*.d' 2>/dev/null)
