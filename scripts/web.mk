# The course in a browser: the simulator as WebAssembly, and the page around it. Run it through the
# Makefile, from the top of the checkout. docs/web.md says how the parts fit.

BUILD ?= build
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/streamlab
SITE  ?= $(BUILD)/web
WORK  := $(BUILD)/web-work
FROM  := $(WORK)/sources
LINK_OPTIMISATION ?= -O2

export CONDA_PREFIX := $(TOOLS)/emscripten-4.0.9
export EM_BINARYEN_ROOT := $(TOOLS)/binaryen-121
# That folder has a linker and a Python of its own, which nothing else must find.
TOOL := PATH="$(CONDA_PREFIX)/bin:$$PATH"
NODE := $(CONDA_PREFIX)/bin/node
BIN  := sim/web/node_modules/.bin

.PHONY: tools site test bench lint format
.DELETE_ON_ERROR:

# It comes first, in a make of its own: the lists below are read from what it fetches.
tools:
	@scripts/web-tools "$(TOOLS)" $(FROM) lua5.4 lua5.1 lua-cjson lua-bitop glib2.0 pcre2 \
	    jansson xxhash

# C sees 64-bit pointers, as on Linux, so Lua's objects have their native sizes and every budget
# runs out at the same instruction. The linker lowers the result to ordinary 32-bit WebAssembly.
EMCC    := $(TOOL) emcc -sMEMORY64=2 -sSUPPORT_LONGJMP=wasm
COMPILE  = @mkdir -p $(@D) && $(EMCC) -O2 -I$(WORK)/include -MMD -MP -c -o $@
stems    = $(basename $(notdir $(wildcard $(1))))

# Lua. As in the native build, some of its calls are handed to sim/lua/. WebAssembly's linker would
# also redirect a call within the file that defines the function, so the compiler does it instead.
LUA       := $(FROM)/lua5.4/src
LUA_WRAPS := $(shell sed -n 's/^LUA_WRAPS *:= *//p' scripts/build.mk) lua_resume lua_yieldk
LUA_FILES := $(filter-out lua luac linit liolib loslib loadlib,$(call stems,$(LUA)/*.c))
defines    = $(shell grep -lE '^[A-Za-z].*\b$(1) ' $(2))
wraps_in   = $(foreach name,$(LUA_WRAPS),\
             -D$(name)=__$(if $(call defines,$(name),$(1)),real,wrap)_$(name))
LUA_FLAGS  = -w -DLUA_COMPAT_5_3 -I$(LUA) -Isim $(call wraps_in,$(LUA)/$*.c)

$(WORK)/lua/%.o: sim/web/port/%.c
	$(COMPILE) $< $(LUA_FLAGS)
$(WORK)/lua/%.o: $(LUA)/%.c
	$(COMPILE) $< $(LUA_FLAGS)

# Redis's scripts are Lua 5.1, under the names that the native build gives it (see lua51.mk).
LUA51       := $(FROM)/lua5.1/src
LUA51_NAMES := $(BUILD)/lua51/names.h
LUA51_FILES := $(filter-out lua luac print linit liolib loslib loadlib ldblib,\
               $(call stems,$(LUA51)/*.c)) lua_cjson strbuf fpconv bit
LUA51_FLAGS := -w -I$(LUA51) -include $(LUA51_NAMES)

$(LUA51_NAMES): scripts/lua51.mk
	@$(MAKE) -s -f scripts/build.mk BUILD=$(BUILD) HEADLESS=1 $@
$(WORK)/lua51/ltable.o: sim/web/port/ltable51.c $(LUA51_NAMES)
	$(COMPILE) $< $(LUA51_FLAGS)
$(WORK)/lua51/%.o: $(LUA51)/%.c $(LUA51_NAMES)
	$(COMPILE) $< $(LUA51_FLAGS)
$(WORK)/lua51/%.o: $(FROM)/lua-bitop/%.c $(LUA51_NAMES)
	$(COMPILE) $< $(LUA51_FLAGS)
$(WORK)/lua51/%.o: $(FROM)/lua-cjson/%.c $(LUA51_NAMES)
	$(COMPILE) $< $(LUA51_FLAGS) $(foreach name,malloc realloc free,-D$(name)=cjson_$(name))

# GLib's own build does not know this system, so the files that are needed are compiled directly.
# The native headers serve: both systems have 64-bit pointers and the same byte order.
GLIB         := $(FROM)/glib2.0
GLIB_HEADERS := $(filter %/glib-2.0 %/glib-2.0/include,$(shell pkg-config --cflags-only-I glib-2.0))
GLIB_FILES   := libcharset/localcharset $(call stems,$(patsubst %,$(GLIB)/glib/g%.c,arcbox array \
    atomic base64 bitlock bytes charset checksum convert dataset date dir environ error fileutils \
    gettext hash hostutils keyfile lib-init list main markup mem messages option pattern print printf \
    qsort quark queue rand rcbox refcount regex sequence shell slice slist stdio strfuncs string \
    stringchunk strvbuilder testutils thread thread-posix timer translit tree unidecomp uniprop \
    uri utf8 utils))
GLIB_WRAPS   := $(shell sed -n 's/^[^ ].*__wrap_\([a-z_]*\).*/\1/p' sim/web/engine/glib_calls.c)

$(WORK)/glib/%.o: $(GLIB)/glib/%.c
	$(COMPILE) $< -w -DGLIB_COMPILATION -DG_LOG_DOMAIN='"GLib"' -DGLIB_CHARSETALIAS_DIR='"/"' \
	    -Isim/web/port/glib -I$(GLIB) -I$(GLIB)/glib $(GLIB_HEADERS) \
	    $(addsuffix /glib,$(filter %/glib-2.0,$(GLIB_HEADERS)))

PCRE       := $(FROM)/pcre2/src
PCRE_FILES := $(filter-out %_dftables %_fuzzsupport %_printint %_ucptables %_jit_match %_jit_misc \
              %_jit_test %_chartables,$(call stems,$(PCRE)/pcre2_*.c))
PCRE_FLAGS := -Os -DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DSUPPORT_UNICODE -DHAVE_MEMMOVE \
              -I$(WORK)/include/pcre -I$(PCRE)

$(WORK)/pcre/chartables.o: $(PCRE)/pcre2_chartables.c.dist
	$(COMPILE) $(PCRE_FLAGS) -x c $<
$(WORK)/pcre/%.o: $(PCRE)/%.c
	$(COMPILE) $< $(PCRE_FLAGS)

JANSSON := $(FROM)/jansson/src

$(WORK)/jansson/%.o: $(JANSSON)/%.c
	$(COMPILE) $< -w -DHAVE_STDINT_H -DHAVE_UNISTD_H

$(WORK)/xxhash/%.o: $(FROM)/xxhash/%.c
	$(COMPILE) $<

LIBRARIES := $(patsubst %,$(WORK)/%.o,$(LUA_FILES:%=lua/%) $(GLIB_FILES:%=glib/%) xxhash/xxhash \
             $(LUA51_FILES:%=lua51/%) $(PCRE_FILES:%=pcre/%) pcre/chartables \
             $(addprefix jansson/,$(call stems,$(JANSSON)/*.c)))

# The headers that each library's own build would write.
$(WORK)/include/made:
	@mkdir -p $(@D)/pcre
	@cp $(PCRE)/pcre2.h.generic $(@D)/pcre2.h
	@cp $(PCRE)/config.h.generic $(@D)/pcre/config.h
	@sed 's/@json_inline@/inline/; s/@json_have_long_long@/1/; s/@json_have_[a-z_]*@/0/' \
	    $(JANSSON)/jansson_config.h.in >$(@D)/jansson_config.h
	@echo '#define DEB_HOST_MULTIARCH "wasm"' | tee $(@D)/lua5.4-deb-multiarch.h \
	    >$(@D)/lua5.1-deb-multiarch.h
	@ln -sfn ../sources/lua5.1/src $(@D)/lua5.1
	@touch $(@D)/jansson_private_config.h $@

# Our own code: all of it, but for what needs a terminal, a window, a socket or another process.
NATIVE_ONLY := sim/base/os_linux.c sim/grade/% sim/serve/% sim/python/% sim/report/csv.c \
               sim/view/painter/% sim/view/window/% sim/view/export/% sim/web/port/% \
               $(patsubst %,sim/cli/%.c,main view_main console grade serve view)
SOURCES := $(filter-out $(NATIVE_ONLY),$(wildcard sim/*/*.c sim/*/*/*.c))
OBJECTS := $(SOURCES:%.c=$(WORK)/%.o)
ENGINE  := $(filter $(WORK)/sim/web/%,$(OBJECTS))

# GLib's 64-bit integer is `long`, and this system's is `long long`, so its formats draw warnings.
$(WORK)/sim/%.o: sim/%.c
	@echo "  emcc $<" >&2
	$(COMPILE) $< -std=c11 -D_GNU_SOURCE -DNO_PYTHON -Wno-format -Wno-incompatible-pointer-types -Isim \
	    $(GLIB_HEADERS:-I%=-isystem %) -I$(JANSSON) -I$(FROM)/xxhash $(WHICH_LUA)

WHICH_LUA := -I$(LUA) $(foreach name,$(LUA_WRAPS),-D$(name)=__wrap_$(name))
SCRIPTING := $(filter $(WORK)/sim/command/script/%,$(OBJECTS))
$(SCRIPTING): WHICH_LUA := -include $(LUA51_NAMES)
$(SCRIPTING): $(LUA51_NAMES)

$(LIBRARIES) $(OBJECTS): | $(WORK)/include/made

$(WORK)/all.a: $(filter-out $(ENGINE),$(OBJECTS)) $(LIBRARIES)
	@rm -f $@ && $(TOOL) emar qcs $@ $^

# engine/pulse.c listens to the last two.
WRAPS := $(GLIB_WRAPS) explorer_try watchdog_note_progress

# worker/simulator.ts supplies these functions, but the linker wants to see that they exist.
$(WORK)/host.js: sim/web/engine/host.h
	@sed -n 's/^[^ /].* \(host_[a-z_]*\)(.*/addToLibrary({ \1() {} });/p' $< >$@

$(WORK)/simulator.js: $(ENGINE) $(WORK)/all.a $(WORK)/host.js
	@echo "  link $(@:.js=.wasm)" >&2
	@$(EMCC) $(LINK_OPTIMISATION) $(filter-out %.js,$^) --js-library $(WORK)/host.js -o $@ \
	    $(WRAPS:%=-Wl,--wrap=%) --no-entry -Wno-version-check \
	    -sDEFAULT_TO_CXX=0 -sSTACK_SIZE=8MB -sINITIAL_MEMORY=32MB -sALLOW_MEMORY_GROWTH \
	    -sMAXIMUM_MEMORY=4GB -sMODULARIZE -sEXPORT_NAME=createModule -sENVIRONMENT=worker \
	    -sDYNAMIC_EXECUTION=0 -sEXPORTED_RUNTIME_METHODS=FS \
	    -sINCOMING_MODULE_JS_API=instantiateWasm,stdout,stderr

# The page.
sim/web/node_modules/.package-lock.json: sim/web/package-lock.json
	@cd sim/web && $(TOOL) npm ci --loglevel=error >/dev/null
PACKAGES := sim/web/node_modules/.package-lock.json

site: $(WORK)/simulator.js $(PACKAGES)
	@$(NODE) sim/web/build/site.ts $(WORK) "$(SITE)" $(if $(COURSE),"$(COURSE:~/%=$(HOME)/%)") >&2

WITH_SITE = STREAMLAB=$(abspath $(BUILD))/streamlab WORK=$(abspath $(WORK)) \
            SITE=$(abspath $(SITE)) $(NODE)

test: lint site
	@$(WITH_SITE) --test --test-concurrency=1 $(or $(TESTS),tests/web/*.test.ts)

bench: site
	@$(WITH_SITE) tests/web/bench.ts

STYLED = --config sim/web/prettier.json --log-level warn 'sim/web/*/*.{ts,css,html}' 'tests/web/*.ts'

lint: $(PACKAGES)
	@$(NODE) $(BIN)/tsc -p sim/web
	@$(NODE) $(BIN)/eslint -c sim/web/eslint.config.js 'sim/web/*/*.ts' tests/web
	@$(NODE) $(BIN)/prettier --check $(STYLED)

format: $(PACKAGES)
	@$(NODE) $(BIN)/prettier --write $(STYLED)

-include $(wildcard $(OBJECTS:.o=.d) $(LIBRARIES:.o=.d))
