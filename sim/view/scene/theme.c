#include "view/scene/theme.h"

static const uint32_t colours[INKS][2] = {
    [INK_PAGE] = {0xf1f3f7, 0x0e1218},         [INK_PANEL] = {0xffffff, 0x181e28},
    [INK_WELL] = {0xf1f3f7, 0x232b38},         [INK_NOW_SOFT] = {0xe6ecff, 0x1f2f57},
    [INK_PENDING_SOFT] = {0xffeecb, 0x40300f}, [INK_DONE_SOFT] = {0xdff4e7, 0x143526},
    [INK_WRONG_SOFT] = {0xfee7e7, 0x451c22},   [INK_LINE] = {0xdadfe8, 0x303a4a},
    [INK_FAINT] = {0xa3adbd, 0x5a667a},        [INK_MUTED] = {0x586377, 0x9daabe},
    [INK_TEXT] = {0x161d2b, 0xedf1f7},         [INK_NOW] = {0x2451dc, 0x86a9ff},
    [INK_PENDING] = {0xa85600, 0xf7bb52},      [INK_DONE] = {0x11713f, 0x5fd498},
    [INK_WRONG] = {0xc02433, 0xff8790},
};

uint32_t theme_colour(Ink ink, bool dark) {
    return colours[ink][dark];
}

Ink theme_soft(Ink ink) {
    static const Ink soft[INKS] = {[INK_NOW] = INK_NOW_SOFT,
                                   [INK_PENDING] = INK_PENDING_SOFT,
                                   [INK_DONE] = INK_DONE_SOFT,
                                   [INK_WRONG] = INK_WRONG_SOFT};
    return soft[ink] == INK_NONE ? INK_WELL : soft[ink];
}
