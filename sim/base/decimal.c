#include "base/decimal.h"

#include <float.h>

char *decimal_shortest(double number, char style, int least_digits, char text[DECIMAL_TEXT_MAX]) {
    g_assert((style == 'e' || style == 'g') && least_digits >= 1);
    for (int digits = least_digits;; digits++) {
        /* The precision of 'e' does not count the digit before the point. */
        int precision = style == 'e' ? digits - 1 : digits;
        char format[] = {'%',   '.', (char)('0' + precision / 10), (char)('0' + precision % 10),
                         style, '\0'};
        g_ascii_formatd(text, DECIMAL_TEXT_MAX, format, number);
        if (digits >= DBL_DECIMAL_DIG || g_ascii_strtod(text, NULL) == number) return text;
    }
}
