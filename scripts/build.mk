# Compiling, testing and linting. Run it through the Makefile, from the top of the checkout.

BUILD  ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3

CORE_PACKAGES := glib-2.0 jansson libxxhash libzip libedit libseccomp
VIEW_PACKAGES := $(if $(HEADLESS),,sdl2 pangocairo gio-2.0)
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes $(if $(CI),-Werror)
# Gradescope builds on Ubuntu 22.04, so nothing newer than its GLib may be used.
OLDEST_GLIB := -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72 \
               -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72
INCLUDES := -std=c11 -D_GNU_SOURCE $(OLDEST_GLIB) -Isim $(patsubst -I%,-isystem %,\
            $(shell pkg-config --cflags-only-I lua5.4 $(CORE_PACKAGES) $(VIEW_PACKAGES)))
ifdef SANITIZE
override CFLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all \
                   $(if $(FUZZ),-fsanitize=fuzzer-no-link)
endif

# A command passes through many small functions, so gcc is told to inline more than it would. Its
# path only just fits in the instruction cache, so it gets no padding. Vector instructions would
# read an ID whole just after it was written in halves, which stalls the processor.
COMMAND_PATH := --param max-inline-insns-auto=200 --param max-inline-insns-single=400 \
                --param inline-unit-growth=150 -fno-align-jumps -fno-align-loops -fno-tree-vectorize

# Those functions are in a dozen files, and gcc can inline across them. The objects hold ordinary
# code too, so that the unit tests link quickly.
WHOLE_PROGRAM := $(if $(SANITIZE)$(findstring clang,$(shell $(CC) --version)),,\
                 -flto=auto -ffat-lto-objects $(COMMAND_PATH))

# Commands fill many small structs, for which x86's "rep stos" is slow to start.
TUNING := -fno-plt $(if $(and $(WHOLE_PROGRAM),$(findstring x86_64,$(shell $(CC) -dumpmachine))),\
          -mstringop-strategy=libcall)

# Lua is linked statically so that the linker can hand some of its calls to sim/lua/repeatable.c
# and library_cost.c.
LUA_WRAPS := luaS_hash luaS_new lua_topointer lua_geti luaD_throw
LUA_LIBS  := $(foreach name,$(LUA_WRAPS),-Wl,--wrap=$(name) -u __wrap_$(name)) -l:liblua5.4.a -lm
CORE_LIBS := $(LUA_LIBS) $(shell pkg-config --libs $(CORE_PACKAGES)) -lcsv
VIEW_LIBS := $(if $(HEADLESS),,$(shell pkg-config --libs $(VIEW_PACKAGES)) -lgif)

VIEW_MAIN    := sim/cli/view_main.c
VIEW_SOURCES := $(if $(HEADLESS),,$(wildcard sim/view/*.c sim/view/*/*.c))
CORE_SOURCES := $(filter-out sim/view/% sim/web/% sim/cli/main.c $(VIEW_MAIN),\
                $(wildcard sim/*/*.c sim/*/*/*.c))
UNIT_SOURCES := $(filter-out $(if $(HEADLESS),tests/unit/test_view%),$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c))
UNITS        := $(UNIT_SOURCES:%.c=$(BUILD)/%)
objects       = $(1:%.c=$(BUILD)/%.o)

.PHONY: programs units test fuzz lint format
# Tests and benchmarks read English, whatever the locale of whoever runs them.
units test fuzz bench: export STREAMLAB_LANG := en
.SECONDARY:

programs: $(BUILD)/streamlab $(if $(VIEW_SOURCES),$(BUILD)/streamlab-view)

include scripts/lua51.mk

$(BUILD)/%.o: %.c scripts/build.mk
	@mkdir -p $(@D)
	@echo "  cc $<" >&2
	@$(CC) $(INCLUDES) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) $(WHOLE_PROGRAM) $(TUNING) \
	    -MMD -MP -c $< -o $@

$(BUILD)/core.a: $(call objects,$(CORE_SOURCES))
$(BUILD)/view.a: $(call objects,$(VIEW_SOURCES))
$(BUILD)/support.a: $(call objects,$(UNIT_SUPPORT))
$(BUILD)/%.a:
	@rm -f $@ && $(AR) qcs $@ $^

LINKING := -fno-lto
$(BUILD)/streamlab: LINKING := $(WHOLE_PROGRAM)
LINK = @$(CC) $(CFLAGS) $(LINKING) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(CORE_LIBS)

$(BUILD)/streamlab: $(BUILD)/sim/cli/main.o $(BUILD)/core.a
	$(LINK)

$(BUILD)/streamlab-view: $(call objects,$(VIEW_MAIN)) $(BUILD)/view.a $(BUILD)/core.a
	$(LINK) $(VIEW_LIBS)

$(UNITS): %: %.o $(BUILD)/support.a $(BUILD)/view.a $(BUILD)/core.a
	$(LINK) $(VIEW_LIBS) -lcmocka

# A scene can be made with no graphics library. This test is linked without one, to keep it so.
$(BUILD)/tests/unit/test_view_scene: VIEW_LIBS :=

$(BUILD)/scripts/bench/viewer: %: %.o $(BUILD)/view.a $(BUILD)/core.a
	$(LINK) $(VIEW_LIBS)

units: $(UNITS)
	@set -e; for unit in $^; do $$unit; done

test: programs units
	STREAMLAB=$(abspath $(BUILD))/streamlab HEADLESS=$(HEADLESS) SANITIZE=$(SANITIZE) \
	    $(PYTHON) -B -m pytest -q -n auto -p no:cacheprovider tests/e2e

FUZZ_SECONDS ?= 60
HARNESSES := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/fuzz_*.c))

$(HARNESSES): %: %.o $(addprefix $(BUILD)/tests/fuzz/,mutate.o intern.o) $(BUILD)/core.a
	$(LINK) -fsanitize=fuzzer

fuzz: $(HARNESSES)
	@scripts/fuzz $(FUZZ_SECONDS) $^

.PHONY: bench
bench: programs $(if $(HEADLESS),,$(BUILD)/scripts/bench/viewer)
	@BUILD=$(BUILD) $(PYTHON) -B scripts/bench/bench.py $(PARTS)

C_FILES := $(wildcard sim/*/*.[ch] sim/*/*/*.[ch] tests/*/*.[ch] scripts/*.[ch] scripts/*/*.[ch])
scripts_for = $(shell grep -rlE '^.!.*\b$(1)$$' scripts .ci)

$(BUILD)/tidy/%.ok: %.c $(filter %.h,$(C_FILES)) .clang-tidy
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(INCLUDES) 2>$@.log || { cat $@.log; false; }
	@touch $@

# sim/web/port/ includes Lua's own source, which only the browser's build has.
lint: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter-out sim/web/port/%,$(filter %.c,$(C_FILES))))
	@clang-format --dry-run --Werror $(C_FILES)
	luacheck --quiet --no-color assets labs scripts tests
	shellcheck $(call scripts_for,(ba)?sh) scripts/completion.bash
	$(PYTHON) -m flake8 scripts tests sim labs
	$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy scripts
	$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy sim/python/adapter sim/python/module

format:
	@clang-format -i $(C_FILES)

-include $(wildcard $(BUILD)/sim/*/*.d $(BUILD)/sim/*/*/*.d $(BUILD)/tests/*/*.d \
                    $(BUILD)/scripts/*/*.d)
