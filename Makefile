# What to type. How things are compiled is in scripts/build.mk, which is read only once the
# packages are known to be there.
#
#   make            build; installs nothing        make test       set up, run every test
#   make demo       set up, build, show a crash    make sanitize   the tests under ASan and UBSan
#   make setup      install the missing packages   make lint       every linter
#   make install    under PREFIX, within DESTDIR   make dist       a tarball of the source
#   make uninstall  remove that again              make deb        a Debian package
#   make fuzz       the parsers, under libFuzzer  make bench      speed, beside Redis 8.8
#   make conformance REDIS_SERVER=...              every reply beside a real Redis 8.8's
#   make web        the course as a static site    make test-web   its tests, in Chromium
#   make web COURSE=DIR                            the same for a pack
#
# HEADLESS=1 leaves out the window and its packages.

BUILD ?= build
PREFIX ?= /usr/local
PROGRAMS := streamlab $(if $(HEADLESS),,streamlab-view)
NEEDS := core $(if $(HEADLESS),,view)
INNER  = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell nproc)) \
         -f scripts/build.mk BUILD=$(BUILD)
WEB    = $(INNER:scripts/build.mk=scripts/web.mk)

.PHONY: web test-web bench-web format-web
.PHONY: all bench setup demo test sanitize fuzz conformance lint format install uninstall dist deb clean

all:
	@scripts/setup check $(NEEDS)
	@+$(INNER) programs

setup:
	@scripts/setup install $(NEEDS)

demo: setup
	@+$(INNER) programs
	@if [ -z "$(HEADLESS)" ] && [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ]; \
	then $(BUILD)/streamlab view labs/demos/xclaim.lua; \
	else $(BUILD)/streamlab run labs/demos/xclaim.lua --trace; fi

test:
	@scripts/setup install $(NEEDS) test
	@+$(INNER) test

sanitize:
	@scripts/setup install $(NEEDS) test
	@+$(INNER) BUILD=$(BUILD)/sanitize SANITIZE=1 test

web:
	@scripts/setup install core web
	@+$(WEB) tools
	@+$(WEB) site

test-web:
	@scripts/setup install core web test-web
	@+$(INNER) $(BUILD)/streamlab HEADLESS=1
	@+$(WEB) tools
	@+$(WEB) test

bench-web:
	@scripts/setup install core web test-web
	@+$(WEB) tools
	@+$(WEB) bench

format-web:
	@+$(WEB) tools
	@+$(WEB) format

fuzz:
	@scripts/setup install core fuzz
	@+$(INNER) BUILD=$(BUILD)/fuzz HEADLESS=1 SANITIZE=1 FUZZ=1 CC=clang fuzz

bench: setup
	@scripts/setup install test
	@+$(INNER) bench

COMMANDS ?= 1000000
SEED ?= 1
COMPARE = scripts/conformance/compare.py $(BUILD)/streamlab --keep $(BUILD)/conformance --seed $(SEED)
conformance: export PYTHONDONTWRITEBYTECODE := 1
conformance: all
	@scripts/conformance/record.py --check tests/transcripts/*/*.redis
	@$(COMPARE) --commands $(COMMANDS)
	@$(COMPARE) --commands $$(($(COMMANDS) / 20)) --resp 2
	@$(COMPARE) --commands $$(($(COMMANDS) / 20)) --resp 3
	@$(COMPARE) --commands $$(($(COMMANDS) / 10)) --replica

lint format:
	@scripts/setup install core view test lint
	@+$(INNER) $@

# Not every shell expands the ~ of PREFIX=~/.local.
ROOT = $(DESTDIR)$(if $(filter ~/%,$(PREFIX)),$(PREFIX:~/%=$(HOME)/%),$(PREFIX))

install: all
	@scripts/install add $(BUILD) "$(ROOT)" $(PROGRAMS)

uninstall:
	@scripts/install remove "$(ROOT)"

dist:
	@scripts/package dist $(BUILD)

deb:
	@scripts/setup install $(NEEDS) deb
	@+$(INNER) programs
	@scripts/package deb $(BUILD) $(PROGRAMS)

clean:
	rm -rf $(BUILD)
