/* A script's `struct`: values to bytes and back, laid out by a format such as ">Hs". The sizes and
 * the byte order that a format leaves open are those of a Redis on x86-64, on every machine. */
#include "command/script/binary.h"

enum { WIDEST_INTEGER = 32, NATIVE_ALIGNMENT = 8 };

typedef struct {
    const char *rest;
    ByteOrder order;
    size_t alignment;
    bool skips_unknown; /* letters and digits, as struct.size does */
} Format;

typedef enum {
    FIELD_NONE, /* the option only changes the Format */
    FIELD_SIGNED,
    FIELD_UNSIGNED,
    FIELD_FLOAT,
    FIELD_PADDING,
    FIELD_CHARS, /* "c5"; with a size of 0, as many as there are */
    FIELD_STRING /* "s", which ends with a NUL */
} FieldKind;

typedef struct {
    FieldKind kind;
    size_t size;
} Field;

static Format format_of(lua_State *L) {
    Format format = {luaL_checkstring(L, 1), LOW_BYTE_FIRST, .alignment = 1};
    engine_spend((int64_t)lua_objlen(L, 1));
    return format;
}

/* The number that may follow an option. */
static size_t read_size(lua_State *L, Format *format, size_t usual) {
    if (!g_ascii_isdigit(*format->rest)) return usual;
    int64_t size = 0;
    while (g_ascii_isdigit(*format->rest)) {
        size = size * 10 + (*format->rest++ - '0');
        if (size > INT32_MAX) luaL_error(L, "integral size overflow");
    }
    return (size_t)size;
}

static size_t read_integer_size(lua_State *L, Format *format) {
    size_t size = read_size(L, format, 4);
    if (size > WIDEST_INTEGER)
        luaL_error(L, "integral size %d is larger than limit of %d", (int)size, WIDEST_INTEGER);
    return size;
}

static size_t read_alignment(lua_State *L, Format *format) {
    size_t alignment = read_size(L, format, NATIVE_ALIGNMENT);
    if (alignment == 0 || alignment & (alignment - 1))
        luaL_error(L, "alignment %d is not a power of 2", (int)alignment);
    return alignment;
}

static Field read_field(lua_State *L, Format *format) {
    char option = *format->rest++;
    switch (option) {
    case 'b': return (Field){FIELD_SIGNED, 1};
    case 'B': return (Field){FIELD_UNSIGNED, 1};
    case 'h': return (Field){FIELD_SIGNED, 2};
    case 'H': return (Field){FIELD_UNSIGNED, 2};
    case 'i': return (Field){FIELD_SIGNED, read_integer_size(L, format)};
    case 'I': return (Field){FIELD_UNSIGNED, read_integer_size(L, format)};
    case 'l': return (Field){FIELD_SIGNED, 8};
    case 'L':
    case 'T': return (Field){FIELD_UNSIGNED, 8};
    case 'f': return (Field){FIELD_FLOAT, 4};
    case 'd': return (Field){FIELD_FLOAT, 8};
    case 'x': return (Field){FIELD_PADDING, 1};
    case 'c': return (Field){FIELD_CHARS, read_size(L, format, 1)};
    case 's': return (Field){FIELD_STRING, 0};
    case '<': format->order = LOW_BYTE_FIRST; break;
    case '>': format->order = HIGH_BYTE_FIRST; break;
    case '!': format->alignment = read_alignment(L, format); break;
    case ' ': break;
    default:
        if (format->skips_unknown && g_ascii_isalnum(option)) break;
        luaL_argerror(L, 1, lua_pushfstring(L, "invalid format option '%c'", option));
    }
    return (Field){FIELD_NONE, 0};
}

/* The bytes to skip before a field. For a size that is no power of 2 this aligns nothing, but it
 * is what Redis skips. */
static size_t gap_before(Field field, const Format *format, uint64_t offset) {
    if (field.size == 0 || field.kind == FIELD_CHARS) return 0;
    size_t unit = MIN(field.size, format->alignment), mask = unit - 1;
    return (unit - (size_t)(offset & mask)) & mask;
}

/* C leaves a number that does not fit undefined. These are the bits that Redis gives it. */
static uint64_t integer_bits(double number) {
    if (number >= 0x1p64) return 0;
    if (number >= 0) return (uint64_t)number;
    return (uint64_t)(number >= -0x1p63 ? (int64_t)number : INT64_MIN);
}

static void pack_text(lua_State *L, int argument, Field field, GString *out) {
    luaL_checkstring(L, argument);
    Str text = str_at(L, argument);
    /* Redis names the argument after the one that is at fault. */
    luaL_argcheck(L, text.length >= field.size, argument + 1, "string too short");
    binary_add(out, (Str){text.data, field.size ? field.size : text.length});
    if (field.kind == FIELD_STRING) binary_add(out, (Str){"", 1});
}

static int struct_pack(lua_State *L) {
    Format format = format_of(L);
    GString *out = engine_scratch();
    lua_pushnil(L); /* an error calls a missing value nil */
    for (int argument = 2; *format.rest;) {
        Field field = read_field(L, &format);
        binary_add_bits(out, 0, gap_before(field, &format, out->len), format.order);
        switch (field.kind) {
        case FIELD_NONE:
        case FIELD_PADDING: binary_add_bits(out, 0, field.size, format.order); break;
        case FIELD_SIGNED:
        case FIELD_UNSIGNED:
            binary_add_bits(out, integer_bits(luaL_checknumber(L, argument++)), field.size,
                            format.order);
            break;
        case FIELD_FLOAT:
            binary_add_float(out, luaL_checknumber(L, argument++), field.size, format.order);
            break;
        case FIELD_CHARS:
        case FIELD_STRING: pack_text(L, argument++, field, out); break;
        }
    }
    push_str(L, str_of_buffer(out));
    return 1;
}

/* The data from `offset` on, which must have `size` bytes. */
static Str data_from(lua_State *L, uint64_t offset, double size) {
    Str data = str_at(L, 2);
    luaL_argcheck(L,
                  offset <= data.length && size > -1 && size < (double)(data.length - offset + 1),
                  2, "data string too short");
    return (Str){data.data + offset, data.length - (size_t)offset};
}

/* For "c0": the value before it is its size, and is no result. */
static size_t pop_size(lua_State *L, int results, uint64_t offset) {
    if (results == 0 || !lua_isnumber(L, -1)) luaL_error(L, "format 'c0' needs a previous size");
    double size = lua_tonumber(L, -1);
    lua_pop(L, 1);
    data_from(L, offset, size);
    return (size_t)size;
}

/* Returns how many bytes the string and its NUL take. */
static size_t push_string(lua_State *L, Str rest) {
    const char *end = memchr(rest.data, '\0', rest.length);
    size_t length = end ? (size_t)(end - rest.data) : rest.length;
    engine_spend((int64_t)(length / COPIED_BYTES));
    if (!end) luaL_error(L, "unfinished string in data");
    push_str(L, (Str){rest.data, length});
    return length + 1;
}

static int struct_unpack(lua_State *L) {
    enum { ARGUMENTS = 3 };
    Format format = format_of(L);
    luaL_checkstring(L, 2);
    uint64_t offset = integer_bits(luaL_optnumber(L, 3, 1));
    luaL_argcheck(L, offset > 0, 3, "offset must be 1 or greater");
    offset--;
    lua_settop(L, ARGUMENTS);
    while (*format.rest) {
        Field field = read_field(L, &format);
        offset += gap_before(field, &format, offset);
        Str rest = data_from(L, offset, (double)field.size);
        luaL_checkstack(L, 2, "too many results");
        if (field.kind == FIELD_CHARS && field.size == 0)
            field.size = pop_size(L, lua_gettop(L) - ARGUMENTS, offset);
        engine_spend((int64_t)(field.size / COPIED_BYTES));
        Str bytes = {rest.data, field.size};
        switch (field.kind) {
        case FIELD_NONE:
        case FIELD_PADDING: break;
        case FIELD_SIGNED: lua_pushnumber(L, (double)binary_signed(bytes, format.order)); break;
        case FIELD_UNSIGNED: lua_pushnumber(L, (double)binary_bits(bytes, format.order)); break;
        case FIELD_FLOAT: lua_pushnumber(L, binary_float(bytes, format.order)); break;
        case FIELD_CHARS: push_str(L, bytes); break;
        case FIELD_STRING: field.size = push_string(L, rest); break;
        }
        offset += field.size;
    }
    lua_pushnumber(L, (double)(int64_t)(offset + 1)); /* where to go on */
    return lua_gettop(L) - ARGUMENTS;
}

static int struct_size(lua_State *L) {
    Format format = format_of(L);
    format.skips_unknown = true;
    uint64_t size = 0;
    while (*format.rest) {
        Field field = read_field(L, &format);
        luaL_argcheck(L, field.kind != FIELD_STRING, 1, "option 's' has no fixed size");
        luaL_argcheck(L, field.kind != FIELD_CHARS || field.size, 1,
                      "option 'c0' has no fixed size");
        size += gap_before(field, &format, size) + field.size;
    }
    lua_pushnumber(L, (double)size);
    return 1;
}

int struct_open(lua_State *L) {
    luaL_register(
        L, "struct",
        (luaL_Reg[]){{"pack", struct_pack}, {"unpack", struct_unpack}, {"size", struct_size}, {0}});
    return 1;
}
