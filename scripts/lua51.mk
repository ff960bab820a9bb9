# Redis's scripts are Lua 5.1 and actors are Lua 5.4, and the two libraries use the same names. So
# every name that Debian's 5.1 libraries define gets the prefix lua51_: in copies of the libraries,
# and, by a header, in the files of sim/command/script/. cjson allocates from the script's budget.

LUA51       := $(BUILD)/lua51
LUA51_NAMES := liblua5.1-cjson.a liblua5.1-bitop.a liblua5.1.a
LUA51_LIBS  := $(LUA51_NAMES:%=$(LUA51)/%)
installed    = $(shell $(CC) -print-file-name=$(1))

$(LUA51)/names: scripts/lua51.mk
	@mkdir -p $(@D)
	@nm -g --defined-only $(foreach name,$(LUA51_NAMES),$(call installed,$(name))) >$@.all
	@awk 'NF == 3 && !seen[$$3]++ { print $$3, "lua51_" $$3 }' $@.all >$@

$(LUA51)/names.h: $(LUA51)/names
	@sed 's/^/#define /' $< >$@

$(LUA51)/liblua5.1-cjson.a: RENAMES := $(foreach name,malloc realloc free,\
                                       --redefine-sym $(name)=cjson_$(name))
$(LUA51_LIBS): $(LUA51)/names
	@objcopy --redefine-syms=$< $(RENAMES) $(call installed,$(@F)) $@

ENGINE_OBJECTS := $(call objects,$(wildcard sim/command/script/*.c))
$(ENGINE_OBJECTS): INCLUDES += -include $(LUA51)/names.h
$(ENGINE_OBJECTS): $(LUA51)/names.h $(LUA51_LIBS)
CORE_LIBS := $(LUA51_LIBS) $(CORE_LIBS)
