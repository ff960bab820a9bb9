#include "view/gif.h"

#include <gif_lib.h>
#include <string.h>

#include "view/theme.h"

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
    for (Ink ink = INK_LINE; ink < INKS; ink++) {
        add_shades(gif, INK_PANEL, ink, dark);
        add_shades(gif, theme_soft(ink), ink, dark);
    }
    add_shades(gif, INK_PAGE, INK_TEXT, dark);
    for (Ink ground = INK_NOW_SOFT; ground <= INK_WRONG_SOFT; ground++)
        add_shades(gif, ground, INK_TEXT, dark);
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

/* A frame holds only the rows that have changed, and in them only the pixels that have. */
void gif_add(Gif *gif, cairo_surface_t *image, int shown_ms) {
    int top = -1, bottom = 0;
    for (int y = 0, at = 0; y < gif->height; y++) {
        const uint32_t *row = (const void *)(cairo_image_surface_get_data(image) +
                                             y * cairo_image_surface_get_stride(image));
        for (int x = 0; x < gif->width; x++, at++) {
            GifByteType index = nearest(gif, row[x]);
            gif->changes[at] = index == gif->shown[at] ? UNCHANGED : index;
            if (index == gif->shown[at]) continue;
            gif->shown[at] = index;
            if (top < 0) top = y;
            bottom = y;
        }
    }
    top = MAX(top, 0);
    GifByteType control[4];
    EGifGCBToExtension(&(GraphicsControlBlock){DISPOSE_DO_NOT, false, shown_ms / 10, UNCHANGED},
                       control);
    EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE, sizeof control, control);
    EGifPutImageDesc(gif->file, 0, top, gif->width, bottom - top + 1, false, NULL);
    EGifPutLine(gif->file, gif->changes + top * gif->width, gif->width * (bottom - top + 1));
}

void gif_finish(Gif *gif) {
    EGifCloseFile(gif->file, NULL);
    g_free(gif->shown);
    g_free(gif->changes);
    g_free(gif);
}
