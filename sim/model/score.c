#include "model/score.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"

/* The fewest digits that read back as this number, and the power of ten of the first. */
static int shortest_digits(double number, char digits[SCORE_TEXT_MAX]) {
    char text[DECIMAL_TEXT_MAX];
    const char *exponent = strchr(decimal_shortest(number, 'e', 1, text), 'e');
    int decimals = text[1] == '.' ? (int)(exponent - text) - 2 : 0;
    snprintf(digits, SCORE_TEXT_MAX, "%c%.*s", text[0], decimals, text + 2);
    return (int)strtol(exponent + 1, NULL, 10);
}

size_t score_to_text(double score, char text[SCORE_TEXT_MAX]) {
    const char *sign = signbit(score) ? "-" : "", *zeros = "0000000";
    double size = fabs(score);
    if (isinf(size) || (size <= 0x1p62 && size == floor(size)))
        return (size_t)snprintf(text, SCORE_TEXT_MAX, "%.0f", score);

    char digits[SCORE_TEXT_MAX];
    int power = shortest_digits(size, digits), length;
    int decimals = (int)strlen(digits) - 1 - power;
    /* An exponent is used for more than 7 closing zeros, or for more than 6 decimals unless the
     * number is of middling size. */
    if (decimals < -7 || (decimals > 6 && abs(power) > 3))
        length = g_snprintf(text, SCORE_TEXT_MAX, "%s%c%s%se%+d", sign, digits[0],
                            digits[1] ? "." : "", digits + 1, power);
    else if (decimals <= 0)
        length = g_snprintf(text, SCORE_TEXT_MAX, "%s%s%.*s", sign, digits, -decimals, zeros);
    else if (power < 0)
        length = g_snprintf(text, SCORE_TEXT_MAX, "%s0.%.*s%s", sign, -power - 1, zeros, digits);
    else
        length = g_snprintf(text, SCORE_TEXT_MAX, "%s%.*s.%s", sign, power + 1, digits,
                            digits + power + 1);
    return (size_t)length;
}
