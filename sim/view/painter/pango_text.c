#include "view/painter/pango_text.h"

#include <math.h>

enum { CACHED_LINES = 3000 };

#ifdef __SANITIZE_ADDRESS__
/* Fontconfig keeps offsets where others keep pointers, so to LeakSanitizer its caches look lost. */
const char *__lsan_default_suppressions(void) {
    return "leak:libfontconfig";
}

const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
#endif

/* What is not cut is wrapped. A width of -1 is no limit. */
static PangoLayout *shape(Shaper *shaper, TextLine line, double scale) {
    static const PangoEllipsizeMode modes[] = {[CUT_NONE] = PANGO_ELLIPSIZE_NONE,
                                               [CUT_END] = PANGO_ELLIPSIZE_END,
                                               [CUT_MIDDLE] = PANGO_ELLIPSIZE_MIDDLE};
    if (scale != shaper->scale) g_hash_table_remove_all(shaper->lines);
    shaper->scale = scale;
    int units = line.most_width < 0 ? -1 : (int)floor(line.most_width * scale) * PANGO_SCALE;
    g_autofree char *key = g_strdup_printf("%d %d %d %s", line.font, units, line.cut, line.text);
    PangoLayout *layout = g_hash_table_lookup(shaper->lines, key);
    if (layout) return layout;

    FontStyle style = font_style(line.font);
    PangoFontDescription *face = pango_font_description_new();
    pango_font_description_set_family_static(face, style.fixed
                                                       ? "DejaVu Sans Mono,WenQuanYi Micro Hei Mono"
                                                       : "WenQuanYi Micro Hei,DejaVu Sans");
    if (style.bold) pango_font_description_set_weight(face, PANGO_WEIGHT_BOLD);
    pango_font_description_set_absolute_size(face, style.size * shaper->scale * PANGO_SCALE);
    layout = pango_layout_new(shaper->context);
    pango_layout_set_font_description(layout, face);
    pango_font_description_free(face);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_layout_set_auto_dir(layout, FALSE);
    pango_layout_set_width(layout, units);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_ellipsize(layout, modes[line.cut]);
    pango_layout_set_text(layout, line.text, -1);

    if (g_hash_table_size(shaper->lines) >= CACHED_LINES) g_hash_table_remove_all(shaper->lines);
    g_hash_table_insert(shaper->lines, g_steal_pointer(&key), layout);
    return layout;
}

PangoLayout *shaper_line(Shaper *shaper, TextLine line, double scale) {
    if (line.cut == CUT_NONE) line.most_width = -1;
    return shape(shaper, line, scale);
}

static double width_of(Measurer *measurer, TextLine line, double scale) {
    int pixels;
    pango_layout_get_pixel_size(shaper_line((Shaper *)measurer, line, scale), &pixels, NULL);
    return pixels / scale;
}

static char **wrap(Measurer *measurer, TextLine text, double scale, int most_lines) {
    PangoLayout *layout = shape((Shaper *)measurer, text, scale);
    int count = CLAMP(most_lines, 0, pango_layout_get_line_count(layout));
    char **lines = g_new0(char *, (size_t)count + 1);
    for (int i = 0; i < count; i++) {
        const PangoLayoutLine *line = pango_layout_get_line_readonly(layout, i);
        const char *start = text.text + line->start_index;
        lines[i] =
            g_strchomp(g_strndup(start, i + 1 < count ? (size_t)line->length : strlen(start)));
    }
    return lines;
}

Shaper *shaper_new(void) {
    Shaper *shaper = g_new(Shaper, 1);
    *shaper =
        (Shaper){.measurer = {width_of, wrap},
                 .context = pango_font_map_create_context(pango_cairo_font_map_get_default()),
                 .lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref)};
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    pango_cairo_context_set_font_options(shaper->context, options);
    cairo_font_options_destroy(options);
    return shaper;
}

void shaper_free(Shaper *shaper) {
    g_hash_table_unref(shaper->lines);
    g_object_unref(shaper->context);
    g_free(shaper);
}
