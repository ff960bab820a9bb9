#include "view/export/export.h"

#include <cairo-svg.h>

#include "base/limits.h"
#include "view/export/gif.h"
#include "view/painter/painter.h"
#include "view/panes/layout.h"

enum { GIF_FRAME_MS = 50, GIF_SAMPLE_MS = 200, GIF_END_MS = 3000 };

typedef struct {
    Viewer *viewer;
    Shaper *shaper;
    int width, height;
    GByteArray *bytes;
} Export;

static cairo_status_t collect(void *bytes, const unsigned char *data, unsigned int length) {
    g_byte_array_append(bytes, data, length);
    return CAIRO_STATUS_SUCCESS;
}

static void draw(const Export *export, cairo_surface_t *surface) {
    g_autoptr(Scene) scene =
        layout_scene(export->viewer, &export->shaper->measurer, export->width, export->height, 1);
    paint_scene(surface, export->shaper, scene, export->viewer->dark);
}

static cairo_surface_t *new_image(const Export *export) {
    return cairo_image_surface_create(CAIRO_FORMAT_RGB24, export->width, export->height);
}

static void make_png(const Export *export) {
    cairo_surface_t *image = new_image(export);
    draw(export, image);
    cairo_surface_write_to_png_stream(image, collect, export->bytes);
    cairo_surface_destroy(image);
}

static void make_svg(const Export *export) {
    cairo_surface_t *page =
        cairo_svg_surface_create_for_stream(collect, export->bytes, export->width, export->height);
    cairo_svg_surface_set_document_unit(page, CAIRO_SVG_UNIT_PX);
    draw(export, page);
    cairo_surface_destroy(page);
}

/* Drawing a frame takes about as long as encoding one, so each is encoded on a thread of its own
 * while the next is drawn. The two images take turns. */
typedef struct {
    Gif *gif;
    cairo_surface_t *drawing, *encoding;
    int shown_ms;
    GThread *encoder; /* or NULL. Until it is joined, only `drawing` may be touched */
} GifWriter;

static void *encode(void *data) {
    const GifWriter *writer = data;
    gif_add(writer->gif, writer->encoding, writer->shown_ms);
    return NULL;
}

static void add_frame(const Export *export, GifWriter *writer, int shown_ms) {
    draw(export, writer->drawing);
    if (writer->encoder) g_thread_join(writer->encoder);
    *writer = (GifWriter){writer->gif, .drawing = writer->encoding, .encoding = writer->drawing,
                          shown_ms};
    writer->encoder = g_thread_new("gif", encode, writer);
}

/* Plays as the window would. A run too long for that is shown at evenly spaced steps. */
static void make_gif(const Export *export) {
    Viewer *viewer = export->viewer;
    GifWriter writer = {gif_new(export->bytes, export->width, export->height, viewer->dark),
                        .drawing = new_image(export), .encoding = new_image(export)};
    size_t last = viewer->step, shown = MIN(last, LIMIT_GIF_STEPS);
    for (size_t i = MIN(shown, 1); i <= shown; i++) {
        viewer_do(viewer,
                  (Intent){.kind = INTENT_GO, .amount = (int64_t)(last * i / MAX(shown, 1))});
        viewer->playing = true;
        if (shown == last) viewer->dwelt_ms = 0;
        for (; viewer_progress(viewer) < 1; viewer->dwelt_ms += GIF_FRAME_MS)
            add_frame(export, &writer, GIF_FRAME_MS);
        add_frame(export, &writer,
                  i == shown      ? GIF_END_MS
                  : shown == last ? (int)viewer_rest_ms(viewer)
                                  : GIF_SAMPLE_MS);
    }
    g_thread_join(writer.encoder);
    gif_finish(writer.gif);
    cairo_surface_destroy(writer.drawing);
    cairo_surface_destroy(writer.encoding);
}

static const struct {
    const char *ending;
    void (*make)(const Export *export);
} formats[] = {[EXPORT_PNG] = {".png", make_png},
               [EXPORT_SVG] = {".svg", make_svg},
               [EXPORT_GIF] = {".gif", make_gif}};

bool export_format(const char *path, ExportFormat *format, GError **error) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    for (*format = 0; *format < G_N_ELEMENTS(formats); ++*format)
        if (g_str_has_suffix(lower, formats[*format].ending)) return true;
    return fail_with(error, STATUS_USAGE,
                     "--export takes a name that ends in .png, .svg or .gif, not '{path}'.",
                     PLACE(path, path));
}

GBytes *export_picture(Viewer *viewer, ExportFormat format, int width, int height) {
    g_autoptr(Shaper) shaper = shaper_new();
    Export export = {viewer, shaper, width, height, g_byte_array_new()};
    formats[format].make(&export);
    return g_byte_array_free_to_bytes(export.bytes);
}
