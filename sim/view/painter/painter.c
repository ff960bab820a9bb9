#include "view/painter/painter.h"

#include <math.h>

typedef struct {
    cairo_t *cairo;
    Shaper *shaper;
    double scale;
    bool dark;
    double opacity;
} Brush;

static void set_ink(const Brush *brush, Ink ink) {
    uint32_t rgb = theme_colour(ink, brush->dark);
    cairo_set_source_rgba(brush->cairo, (rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0,
                          (rgb & 255) / 255.0, brush->opacity);
}

/* Edges fall between pixels, which keeps them crisp and is also cairo's fast case. */
static Rect in_pixels(const Brush *brush, Rect rect) {
    double x = round(rect.x * brush->scale), y = round(rect.y * brush->scale);
    return (Rect){x, y, MAX(round((rect.x + rect.w) * brush->scale) - x, 1),
                  MAX(round((rect.y + rect.h) * brush->scale) - y, 1)};
}

static void outline(cairo_t *cairo, Rect rect, double radius) {
    radius = MIN(radius, MIN(rect.w, rect.h) / 2);
    if (radius <= 0) {
        cairo_rectangle(cairo, rect.x, rect.y, rect.w, rect.h);
        return;
    }
    Rect centres = rect_inset(rect, radius, radius);
    cairo_new_sub_path(cairo);
    for (int corner = 0; corner < 4; corner++)
        cairo_arc(cairo, centres.x + (corner == 0 || corner == 3 ? centres.w : 0),
                  centres.y + (corner < 2 ? centres.h : 0), radius, corner * G_PI / 2,
                  (corner + 1) * G_PI / 2);
    cairo_close_path(cairo);
}

static void paint_box(const Brush *brush, Rect rect, Look look) {
    cairo_t *cairo = brush->cairo;
    double radius = look.radius * brush->scale;
    if (look.fill) {
        set_ink(brush, look.fill);
        outline(cairo, rect, radius);
        cairo_fill(cairo);
    }
    if (!look.edge) return;
    double width = MAX(round((look.thick ? 2 : 1) * brush->scale), 1);
    set_ink(brush, look.edge);
    cairo_set_line_width(cairo, width);
    cairo_set_dash(cairo, (double[]){4 * brush->scale}, look.dashed, 0);
    outline(cairo, rect_inset(rect, width / 2, width / 2), radius - width / 2);
    cairo_stroke(cairo);
    cairo_set_dash(cairo, NULL, 0, 0);
}

/* A staircase, since counts jump, with the area under it tinted. */
static void paint_plot(const Brush *brush, Rect rect, const Item *item) {
    cairo_t *cairo = brush->cairo;
    double width = 1.5 * brush->scale, floor_y = rect.y + rect.h;
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < item->heights->len; i++) {
            double y =
                floor_y - width / 2 - g_array_index(item->heights, double, i) * (rect.h - width);
            cairo_line_to(cairo, rect.x + rect.w * i / item->heights->len, y);
            cairo_line_to(cairo, rect.x + rect.w * (i + 1) / item->heights->len, y);
        }
        if (pass == 0) {
            cairo_line_to(cairo, rect.x + rect.w, floor_y);
            cairo_line_to(cairo, rect.x, floor_y);
            set_ink(brush, theme_soft(item->look.fill));
            cairo_fill(cairo);
        }
    }
    set_ink(brush, item->look.fill);
    cairo_set_line_width(cairo, width);
    cairo_stroke(cairo);
}

static void follow_orders(cairo_t *cairo, Icon icon) {
    cairo_set_line_width(cairo, ICON_LINE_WIDTH);
    for (char *at = (char *)icon_orders(icon); *at;) {
        char order = *at++;
        double n[5] = {0};
        for (size_t i = 0; i < G_N_ELEMENTS(n); i++) n[i] = g_ascii_strtod(at, &at);
        switch (order) {
        case 'M': cairo_move_to(cairo, n[0], n[1]); break;
        case 'L': cairo_line_to(cairo, n[0], n[1]); break;
        case 'A':
            cairo_new_sub_path(cairo);
            cairo_arc(cairo, n[0], n[1], n[2], n[3] * 2 * G_PI, n[4] * 2 * G_PI);
            break;
        case 'W': cairo_set_line_width(cairo, n[0]); break;
        case 'Z': cairo_close_path(cairo); break;
        case 'S': cairo_stroke(cairo); break;
        case 'F': cairo_fill(cairo); break;
        default: break;
        }
    }
}

static void paint_icon(const Brush *brush, Rect rect, Icon icon, Ink ink) {
    cairo_save(brush->cairo);
    cairo_translate(brush->cairo, rect.x, rect.y);
    cairo_scale(brush->cairo, rect.w / ICON_GRID, rect.w / ICON_GRID);
    cairo_set_line_cap(brush->cairo, CAIRO_LINE_CAP_ROUND);
    set_ink(brush, ink);
    follow_orders(brush->cairo, icon);
    cairo_restore(brush->cairo);
}

static void paint_item(Brush *brush, const Item *item) {
    Rect rect = in_pixels(brush, item->rect);
    brush->opacity = 1 - item->fade;
    switch (item->kind) {
    case ITEM_BOX: paint_box(brush, rect, item->look); break;
    case ITEM_ICON: paint_icon(brush, rect, item->icon, item->look.fill); break;
    case ITEM_PLOT: paint_plot(brush, rect, item); break;
    case ITEM_TEXT:
        set_ink(brush, item->look.fill);
        cairo_move_to(brush->cairo, rect.x,
                      round((item->rect.y + font_baseline(item->line.font)) * brush->scale));
        pango_cairo_show_layout_line(brush->cairo,
                                     pango_layout_get_line_readonly(
                                         shaper_line(brush->shaper, item->line, brush->scale), 0));
        cairo_new_path(brush->cairo);
        break;
    case ITEM_VEIL:
        cairo_set_source_rgba(brush->cairo, 0.03, 0.05, 0.09, 0.55);
        cairo_paint(brush->cairo);
        break;
    }
}

void paint_scene(cairo_surface_t *surface, Shaper *shaper, const Scene *scene, bool dark) {
    Brush brush = {cairo_create(surface), shaper, scene->scale, dark, 1};
    cairo_set_line_join(brush.cairo, CAIRO_LINE_JOIN_ROUND);
    set_ink(&brush, INK_PAGE);
    cairo_paint(brush.cairo);
    for (guint i = 0; i < scene->items->len; i++)
        paint_item(&brush, &g_array_index(scene->items, Item, i));
    cairo_destroy(brush.cairo);
    cairo_surface_flush(surface);
}
