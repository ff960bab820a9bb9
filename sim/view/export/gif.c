#include "view/export/gif.h"

#include <gif_lib.h>
#include <string.h>

#include "view/scene/theme.h"

enum { COLOURS = 256, UNCHANGED = COLOURS - 1, SHADES = 8, MATCHES = 1 << 12 };

struct Gif {
    GifFileType *file;
    int width, height;
    GifColorType palette[COLOURS];
    int colours;
    struct {
        uint32_t rgb;
        GifByteType index;
    } matches[MATCHES]; /* colours that were looked up lately */
    uint32_t *drawn;    /* the last frame, as it was given */
    GifByteType *shown, *changes;
};

static int collect(GifFileType *file, const GifByteType *data, int length) {
    g_byte_array_append(file->UserData, data, (guint)length);
    return length;
}

static GifByteType mix(uint32_t from, uint32_t to, int shift, int shade) {
    return (GifByteType)(((int)(from >> shift & 255) * (SHADES - shade) +
                          (int)(to >> shift & 255) * shade) /
                         SHADES);
}

static void add_shades(Gif *gif, Ink ground, Ink ink, bool dark) {
    uint32_t from = theme_colour(ground, dark), to = theme_colour(ink, dark);
    for (int shade = 0; shade <= SHADES && gif->colours < UNCHANGED; shade++)
        gif->palette[gif->colours++] = (GifColorType){
            mix(from, to, 16, shade), mix(from, to, 8, shade), mix(from, to, 0, shade)};
}

/* Every pixel is an ink, or the smoothed edge of one on its ground. A palette of just those keeps
 * flat colours exact, which a general quantizer does not. */
static void mix_palette(Gif *gif, bool dark) {
    static const Ink inks[] = {INK_LINE, INK_FAINT,   INK_MUTED, INK_TEXT,
                               INK_NOW,  INK_PENDING, INK_DONE,  INK_WRONG};
    static const Ink soft_grounds[] = {INK_NOW_SOFT, INK_PENDING_SOFT, INK_DONE_SOFT,
                                       INK_WRONG_SOFT};
    for (size_t i = 0; i < G_N_ELEMENTS(inks); i++) {
        add_shades(gif, INK_PANEL, inks[i], dark);
        add_shades(gif, theme_soft(inks[i]), inks[i], dark);
    }
    add_shades(gif, INK_PAGE, INK_TEXT, dark);
    for (size_t i = 0; i < G_N_ELEMENTS(soft_grounds); i++)
        add_shades(gif, soft_grounds[i], INK_TEXT, dark);
}

static GifByteType nearest(Gif *gif, uint32_t pixel) {
    uint32_t rgb = pixel | 0xff000000, slot = rgb * 2654435761U >> 20;
    if (gif->matches[slot].rgb == rgb) return gif->matches[slot].index;
    gif->matches[slot].rgb = rgb;
    for (int i = 0, least = INT_MAX; i < gif->colours; i++) {
        int red = gif->palette[i].Red - (int)(rgb >> 16 & 255);
        int green = gif->palette[i].Green - (int)(rgb >> 8 & 255);
        int blue = gif->palette[i].Blue - (int)(rgb & 255);
        int distance = red * red + green * green + blue * blue;
        if (distance >= least) continue;
        least = distance;
        gif->matches[slot].index = (GifByteType)i;
    }
    return gif->matches[slot].index;
}

Gif *gif_new(GByteArray *bytes, int width, int height, bool dark) {
    Gif *gif = g_new0(Gif, 1);
    size_t pixels = (size_t)width * (size_t)height;
    gif->file = EGifOpen(bytes, collect, NULL);
    gif->width = width;
    gif->height = height;
    gif->shown = memset(g_malloc(pixels), UNCHANGED, pixels);
    gif->changes = g_malloc(pixels);
    gif->drawn = g_new0(uint32_t, pixels);
    mix_palette(gif, dark);
    EGifSetGifVersion(gif->file, true);
    EGifPutScreenDesc(gif->file, width, height, 8, 0,
                      &(ColorMapObject){COLOURS, 8, false, gif->palette});
    /* The extension by which browsers know to repeat it for ever. */
    EGifPutExtensionLeader(gif->file, APPLICATION_EXT_FUNC_CODE);
    EGifPutExtensionBlock(gif->file, 11, "NETSCAPE2.0");
    EGifPutExtensionBlock(gif->file, 3, "\1\0\0");
    EGifPutExtensionTrailer(gif->file);
    return gif;
}

typedef struct {
    int left, right, top, bottom; /* all included */
} Box;

static void compare_row(Gif *gif, const uint32_t *row, int y, Box *changed) {
    size_t width = (size_t)gif->width, start = (size_t)y * width;
    uint32_t *drawn = gif->drawn + start;
    GifByteType *shown = gif->shown + start,
                *changes = memset(gif->changes + start, UNCHANGED, width);
    if (shown[0] != UNCHANGED && memcmp(row, drawn, width * sizeof *row) == 0) return;
    for (int x = 0; x < gif->width; x++) {
        if (row[x] == drawn[x] && shown[x] != UNCHANGED) continue;
        drawn[x] = row[x];
        GifByteType index = nearest(gif, row[x]);
        if (index == shown[x]) continue;
        shown[x] = changes[x] = index;
        *changed = (Box){MIN(changed->left, x), MAX(changed->right, x), MIN(changed->top, y), y};
    }
}

/* A frame holds only the box in which something has changed, and there only the pixels that have.
 */
void gif_add(Gif *gif, cairo_surface_t *image, int shown_ms) {
    Box box = {.left = INT_MAX, .top = INT_MAX};
    for (int y = 0; y < gif->height; y++)
        compare_row(gif,
                    (const void *)(cairo_image_surface_get_data(image) +
                                   y * cairo_image_surface_get_stride(image)),
                    y, &box);
    if (box.left == INT_MAX) box = (Box){0};
    GifByteType control[4];
    EGifGCBToExtension(&(GraphicsControlBlock){DISPOSE_DO_NOT, false, shown_ms / 10, UNCHANGED},
                       control);
    EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE, sizeof control, control);
    int width = box.right - box.left + 1;
    EGifPutImageDesc(gif->file, box.left, box.top, width, box.bottom - box.top + 1, false, NULL);
    for (int y = box.top; y <= box.bottom; y++)
        EGifPutLine(gif->file, gif->changes + y * gif->width + box.left, width);
}

void gif_finish(Gif *gif) {
    EGifCloseFile(gif->file, NULL);
    g_free(gif->shown);
    g_free(gif->changes);
    g_free(gif->drawn);
    g_free(gif);
}
