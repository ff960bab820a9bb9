#include "web/engine/canvas.h"

#include "web/engine/host.h"
#include "web/engine/request.h"

static double width_of(G_GNUC_UNUSED Measurer *measurer, TextLine line, double scale) {
    return host_width(line.text, (int)line.font, (int)line.cut, line.most_width, scale);
}

static char **wrap(G_GNUC_UNUSED Measurer *measurer, TextLine text, double scale, int most_lines) {
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    const char *rest = text.text;
    for (int number = 1; number <= most_lines && (*rest || number == 1); number++) {
        size_t length = number == most_lines
                            ? strlen(rest)
                            : (size_t)host_line_end(rest, (int)text.font, text.most_width, scale);
        g_autofree char *line = g_strchomp(g_strndup(rest, length));
        g_strv_builder_add(lines, line);
        rest += length;
    }
    return g_strv_builder_end(lines);
}

Measurer canvas_measurer = {width_of, wrap};

static void paint_item(const Item *item) {
    Look look = item->look;
    TextLine line = item->line;
    int ink = (int)look.fill;
    host_place(item->rect.x, item->rect.y, item->rect.w, item->rect.h, item->fade);
    switch (item->kind) {
    case ITEM_BOX: host_box(ink, (int)look.edge, look.radius, look.thick, look.dashed); break;
    case ITEM_TEXT:
        host_text(line.text, (int)line.font, (int)line.cut, line.most_width, ink);
        break;
    case ITEM_ICON: host_icon((int)item->icon, ink); break;
    case ITEM_PLOT:
        host_plot(&g_array_index(item->heights, double, 0), (int)item->heights->len, ink,
                  (int)theme_soft(look.fill));
        break;
    case ITEM_VEIL: host_veil(); break;
    }
}

void canvas_paint(const Scene *scene, bool dark) {
    host_begin(scene->scale, dark);
    for (guint i = 0; i < scene->items->len; i++) paint_item(&g_array_index(scene->items, Item, i));
}

json_t *canvas_describe(void) {
    json_t *fonts = json_array(), *inks = json_array(), *icons = json_array();
    for (Font font = 0; font < FONTS; font++) {
        FontStyle style = font_style(font);
        json_array_append_new(fonts,
                              json_pack("{sf sb sb sf}", "size", style.size, "bold", style.bold,
                                        "fixed", style.fixed, "baseline", font_baseline(font)));
    }
    for (Ink ink = 0; ink < INKS; ink++) {
        g_autofree char *light = g_strdup_printf("#%06x", theme_colour(ink, false));
        g_autofree char *dark = g_strdup_printf("#%06x", theme_colour(ink, true));
        json_array_append_new(inks, json_pack("{ss ss}", "light", light, "dark", dark));
    }
    for (Icon icon = 0; icon < ICONS; icon++)
        json_array_append_new(icons, json_string(icon_orders(icon)));
    return json_pack("{so so so sf sf si si si}", "fonts", fonts, "inks", inks, "icons", icons,
                     "iconGrid", ICON_GRID, "iconLineWidth", ICON_LINE_WIDTH, "pageInk", INK_PAGE,
                     "cutEnd", CUT_END, "cutMiddle", CUT_MIDDLE);
}
