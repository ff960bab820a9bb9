#include "view/scene/scene.h"

#include "base/text.h"

static void item_clear(void *data) {
    Item *item = data;

    if (item->heights) g_array_unref(item->heights);
}

Scene *scene_new(Measurer *measurer, double width, double height, double scale) {
    Scene *scene = g_new(Scene, 1);
    *scene = (Scene){.measurer = measurer,
                     .width = width,
                     .height = height,
                     .scale = scale,
                     .items = g_array_sized_new(FALSE, FALSE, sizeof(Item), 512),
                     .hits = g_array_new(FALSE, FALSE, sizeof(Hit)),
                     .strings = g_string_chunk_new(4096)};
    g_array_set_clear_func(scene->items, item_clear);

    return scene;
}

void scene_free(Scene *scene) {
    if (!scene) return;
    g_array_unref(scene->items);
    g_array_unref(scene->hits);
    g_string_chunk_free(scene->strings);
    g_free(scene);
}

const char *scene_format(Scene *scene, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return scene_keep(scene, text);
}

const char *scene_keep(Scene *scene, char *text) {
    const char *kept = g_string_chunk_insert(scene->strings, text);
    g_free(text);
    return kept;
}

const char *scene_count(Scene *scene, uint64_t count) {
    if (count < 1000) return scene_format(scene, "%d", (int)count);
    return scene_format(scene, "%s,%03d", scene_count(scene, count / 1000), (int)(count % 1000));
}

const char *scene_safe(Scene *scene, Str bytes, size_t most) {
    g_autoptr(GString) text = g_string_new(NULL);
    text_append_short(text, bytes, most);
    return g_string_chunk_insert(scene->strings, text->str);
}

static void add(Scene *scene, Item item) {
    item.layer = scene->layer;
    item.fade = scene->fade;
    g_array_append_val(scene->items, item);
}

void scene_box(Scene *scene, Rect rect, Look look) {
    if (rect.w > 0 && rect.h > 0) add(scene, (Item){.kind = ITEM_BOX, .rect = rect, .look = look});
}

void scene_icon(Scene *scene, Rect room, double size, Icon icon, Ink ink) {
    Rect rect = rect_centre(room, size, size);
    if (icon) add(scene, (Item){.kind = ITEM_ICON, .rect = rect, .icon = icon, .look.fill = ink});
}

void scene_plot(Scene *scene, Rect rect, GArray *heights, Ink ink) {
    add(scene, (Item){.kind = ITEM_PLOT, .rect = rect, .heights = heights, .look.fill = ink});
}

void scene_veil(Scene *scene) {
    scene->layer = LAYER_DIALOG;
    Rect all = {0, 0, scene->width, scene->height};
    add(scene, (Item){.kind = ITEM_VEIL, .rect = all});
    scene_hit(scene, all, (Intent){.kind = INTENT_CLOSE});
}

static double width_of(const Scene *scene, TextLine line) {
    return scene->measurer->width(scene->measurer, line, scene->scale);
}

static char **wrap(const Scene *scene, Font font, const char *text, double width, int most_lines) {
    TextLine whole = {text, font, CUT_NONE, width};
    return scene->measurer->wrap(scene->measurer, whole, scene->scale, most_lines);
}

double scene_measure(const Scene *scene, Font font, const char *text) {
    return width_of(scene, (TextLine){.text = text, .font = font});
}

static double add_line(Scene *scene, Rect room, Align align, Font font, Ink ink, const char *text,
                       Cut cut) {
    double width = scene_measure(scene, font, text);
    /* An ellipsis with nothing before it would say nothing. */
    if (!*text || room.w < MIN(width - 0.001, 1.5 * font_height(font))) return 0;
    Item item = {.kind = ITEM_TEXT,
                 .line = {g_string_chunk_insert(scene->strings, text), font, CUT_NONE, room.w},
                 .look.fill = ink};
    if (width > room.w + 0.001) {
        item.line.cut = cut;
        width = width_of(scene, item.line);
    }
    item.rect = rect_centre(room, width, font_height(font));
    if (align != ALIGN_CENTRE) item.rect.x = room.x + (align == ALIGN_RIGHT ? room.w - width : 0);
    add(scene, item);
    return width;
}

double scene_text(Scene *scene, Rect room, Align align, Font font, Ink ink, const char *text) {
    return add_line(scene, room, align, font, ink, text, CUT_END);
}

void scene_name(Scene *scene, Rect room, Font font, Ink ink, const char *text) {
    add_line(scene, room, ALIGN_LEFT, font, ink, text, CUT_MIDDLE);
}

void scene_left(Scene *scene, Rect *row, Font font, Ink ink, const char *text, double gap) {
    rect_cut_left(row, scene_text(scene, *row, ALIGN_LEFT, font, ink, text) + gap);
}

void scene_right(Scene *scene, Rect *row, Font font, Ink ink, const char *text, double gap) {
    rect_cut_right(row, scene_text(scene, *row, ALIGN_RIGHT, font, ink, text) + gap);
}

void scene_sign(Scene *scene, Rect room, Icon icon, Font font, Ink ink, const char *word) {
    double size = icon ? font_height(font) - 2 : 0, gap = icon ? 5 : 0;
    double width = scene_measure(scene, font, word), spare = room.w - size - gap;
    if (icon && (!*word || spare < MIN(width - 0.001, 44))) {
        scene_icon(scene, room, size, icon, ink);
        return;
    }
    Rect row = rect_centre(room, size + gap + MIN(width, spare), room.h);
    scene_icon(scene, rect_cut_left(&row, size), size, icon, ink);
    rect_cut_left(&row, gap);
    scene_name(scene, row, font, ink, word);
}

double scene_leading(Font font) {
    return font_height(font) + 2;
}

void scene_paragraph(Scene *scene, Rect *room, Font font, Ink ink, int most_lines,
                     const char *text) {
    int fitting = (int)((room->h + 0.001) / scene_leading(font));
    g_auto(GStrv) lines = wrap(scene, font, text, room->w, MIN(most_lines, fitting));
    for (char **line = lines; *line; line++)
        scene_text(scene, rect_cut_top(room, scene_leading(font)), ALIGN_LEFT, font, ink, *line);
}

double scene_paragraph_height(Scene *scene, double width, Font font, int most_lines,
                              const char *text) {
    g_auto(GStrv) lines = wrap(scene, font, text, width, most_lines);
    return g_strv_length(lines) * scene_leading(font);
}

void scene_hit(Scene *scene, Rect rect, Intent intent) {
    Hit hit = {rect, intent};
    g_array_append_val(scene->hits, hit);
}

const Hit *scene_hit_at(const Scene *scene, double x, double y) {
    for (guint i = scene->hits->len; i-- > 0;) {
        const Hit *hit = &g_array_index(scene->hits, Hit, i);
        if (rect_has(hit->rect, x, y)) return hit;
    }
    return NULL;
}
