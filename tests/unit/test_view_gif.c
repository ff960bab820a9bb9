/* A GIF's frames hold only what has changed. Laid over one another, they must be the pictures. */
#include "view/export/gif.h"
#include "view/scene/theme.h"

#include <gif_lib.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { WIDTH = 16, HEIGHT = 9, FRAMES = 30 };

static int read_bytes(GifFileType *file, GifByteType *into, int length) {
    const guint8 **at = file->UserData;
    memcpy(into, *at, (size_t)length);
    *at += length;
    return length;
}

static void lay_over(uint32_t screen[HEIGHT][WIDTH], GifFileType *file, int frame) {
    GraphicsControlBlock control;
    assert_int_equal(DGifSavedExtensionToGCB(file, frame, &control), GIF_OK);
    const SavedImage *image = &file->SavedImages[frame];
    const GifImageDesc *box = &image->ImageDesc;
    for (int i = 0; i < box->Width * box->Height; i++) {
        if (image->RasterBits[i] == control.TransparentColor) continue;
        GifColorType colour = file->SColorMap->Colors[image->RasterBits[i]];
        screen[box->Top + i / box->Width][box->Left + i % box->Width] =
            (uint32_t)(colour.Red << 16 | colour.Green << 8 | colour.Blue);
    }
}

static void frames_add_up_to_the_pictures(G_GNUC_UNUSED void **state) {
    static uint32_t pictures[FRAMES][HEIGHT][WIDTH], screen[HEIGHT][WIDTH];
    const uint32_t inks[] = {theme_colour(INK_PANEL, false), theme_colour(INK_WRONG, false)};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    Gif *gif = gif_new(bytes, WIDTH, HEIGHT, false);
    for (int i = 0; i < WIDTH * HEIGHT; i++) pictures[0][i / WIDTH][i % WIDTH] = inks[0];
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame) memcpy(pictures[frame], pictures[frame - 1], sizeof screen);
        for (int dots = frame % 5; dots > 0; dots--) {
            int at = g_rand_int_range(random, 0, WIDTH * HEIGHT);
            pictures[frame][at / WIDTH][at % WIDTH] ^= inks[0] ^ inks[1];
        }
        cairo_surface_t *image = cairo_image_surface_create_for_data(
            (unsigned char *)pictures[frame], CAIRO_FORMAT_RGB24, WIDTH, HEIGHT, sizeof screen[0]);
        gif_add(gif, image, 50);
        cairo_surface_destroy(image);
    }
    gif_finish(gif);

    const guint8 *at = bytes->data;
    GifFileType *file = DGifOpen(&at, read_bytes, NULL);
    assert_int_equal(DGifSlurp(file), GIF_OK);
    assert_int_equal(file->ImageCount, FRAMES);
    for (int frame = 0; frame < FRAMES; frame++) {
        lay_over(screen, file, frame);
        assert_memory_equal(screen, pictures[frame], sizeof screen);
    }
    DGifCloseFile(file, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(frames_add_up_to_the_pictures)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
