#include "view/type.h"

#include <math.h>
#include <stdbool.h>

enum { CACHED_LINES = 3000 };

static const struct {
    double size;
    bool bold, fixed;
} fonts[FONTS] = {
    [FONT_SMALL] = {13},
    [FONT_LABEL] = {13, .bold = true},
    [FONT_BODY] = {15},
    [FONT_STRONG] = {16, .bold = true},
    [FONT_TITLE] = {20, .bold = true},
    [FONT_LEAD] = {23},
    [FONT_ID] = {12, .fixed = true},
    [FONT_CODE] = {13.4, .fixed = true},
    [FONT_CLOCK] = {22, .bold = true, .fixed = true},
};

struct Type {
    PangoContext *context;
    double scale;
    GHashTable *lines; /* "font width text" -> PangoLayout */
};

#ifdef __SANITIZE_ADDRESS__
/* Fontconfig keeps offsets where others keep pointers, so to LeakSanitizer its caches look lost. */
const char *__lsan_default_suppressions(void) {
    return "leak:libfontconfig";
}

const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
#endif

Type *type_new(void) {
    Type *type = g_new(Type, 1);
    *type = (Type){pango_font_map_create_context(pango_cairo_font_map_get_default()), 1,
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref)};
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    pango_cairo_context_set_font_options(type->context, options);
    cairo_font_options_destroy(options);
    return type;
}

void type_free(Type *type) {
    g_hash_table_unref(type->lines);
    g_object_unref(type->context);
    g_free(type);
}

void type_set_scale(Type *type, double scale) {
    if (scale != type->scale) g_hash_table_remove_all(type->lines);
    type->scale = scale;
}

double type_height(Font font) {
    return ceil(fonts[font].size * 1.2);
}

double type_baseline(Font font) {
    return type_height(font) / 2 + fonts[font].size * 0.36;
}

/* What is not cut is wrapped. A width of -1 is no limit. */
static PangoLayout *shape(Type *type, Font font, const char *text, double width,
                          PangoEllipsizeMode cut) {
    int units = width < 0 ? -1 : (int)floor(width * type->scale) * PANGO_SCALE;
    g_autofree char *key = g_strdup_printf("%d %d %d %s", font, units, cut, text);
    PangoLayout *layout = g_hash_table_lookup(type->lines, key);
    if (layout) return layout;

    PangoFontDescription *face = pango_font_description_new();
    pango_font_description_set_family_static(face, fonts[font].fixed
                                                       ? "DejaVu Sans Mono,WenQuanYi Micro Hei Mono"
                                                       : "WenQuanYi Micro Hei,DejaVu Sans");
    if (fonts[font].bold) pango_font_description_set_weight(face, PANGO_WEIGHT_BOLD);
    pango_font_description_set_absolute_size(face, fonts[font].size * type->scale * PANGO_SCALE);
    layout = pango_layout_new(type->context);
    pango_layout_set_font_description(layout, face);
    pango_font_description_free(face);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_layout_set_auto_dir(layout, FALSE);
    pango_layout_set_width(layout, units);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_ellipsize(layout, cut);
    pango_layout_set_text(layout, text, -1);

    if (g_hash_table_size(type->lines) >= CACHED_LINES) g_hash_table_remove_all(type->lines);
    g_hash_table_insert(type->lines, g_steal_pointer(&key), layout);
    return layout;
}

static double width_of(const Type *type, PangoLayout *layout) {
    int pixels;
    pango_layout_get_pixel_size(layout, &pixels, NULL);
    return pixels / type->scale;
}

double type_width(Type *type, Font font, const char *text) {
    return width_of(type, shape(type, font, text, -1, PANGO_ELLIPSIZE_NONE));
}

PangoLayout *type_set(Type *type, Font font, const char *text, double most_width,
                      PangoEllipsizeMode cut, double *width) {
    PangoLayout *layout = shape(type, font, text, -1, PANGO_ELLIPSIZE_NONE);
    if (width_of(type, layout) > most_width + 0.001)
        layout = shape(type, font, text, most_width, cut);
    *width = width_of(type, layout);
    return g_object_ref(layout);
}

char **type_wrap(Type *type, Font font, const char *text, double width, int most_lines) {
    PangoLayout *layout = shape(type, font, text, width, PANGO_ELLIPSIZE_NONE);
    int count = CLAMP(most_lines, 0, pango_layout_get_line_count(layout));
    char **lines = g_new0(char *, (size_t)count + 1);
    for (int i = 0; i < count; i++) {
        const PangoLayoutLine *line = pango_layout_get_line_readonly(layout, i);
        const char *start = text + line->start_index;
        lines[i] =
            g_strchomp(g_strndup(start, i + 1 < count ? (size_t)line->length : strlen(start)));
    }
    return lines;
}
