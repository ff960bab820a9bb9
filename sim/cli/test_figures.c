/* A lab's handout against what the lab declares, so that the two cannot drift apart. The section
 * "How it is judged" must state every bound of the lab, in digits, and no other number. */
#include "base/text.h"
#include "base/translation.h"
#include "cli/test.h"
#include "lab/code.h"

#define NUMBER "(\\d+(?:,\\d{3})*(?:\\.\\d+)?)"
/* Code in backquotes or a comment, which is passed over; or "5", "5 s" or "1.5 to 2 s", but not
 * "m01". The words for "to" go in its one gap. */
#define FIGURE                                                                                     \
    "`[^`]*`|<!--.*?-->|(?<![A-Za-z0-9_-])" NUMBER "(?:\\s*(?:%s)\\s*" NUMBER ")?(?:\\s*(\\w+))?"

/* The words that a handout in one language uses. They are messages, so that a translator can give
 * them. Each lists its spellings, with a | between them. */
typedef struct {
    const char *heading, *between;
    const char *units[4];
} Vocabulary;

static Vocabulary words_in(const char *language) {
    const char *readers = translation_switch(language);
    Vocabulary words = {
        translation_of(SENTENCE("How it is judged")),
        translation_of(SENTENCE("to|or")),
        {translation_of(SENTENCE("s|seconds")), translation_of(SENTENCE("minute|minutes")),
         translation_of(SENTENCE("hour|hours")), translation_of(SENTENCE("day|days"))}};
    translation_switch(readers);
    return words;
}

/* Chinese has no space after a unit, so only a Latin letter makes it part of another word. */
static double ms_in(const char *unit, const Vocabulary *words) {
    static const double ms[] = {1e3, 6e4, 36e5, 864e5};
    for (size_t i = 0; unit && i < G_N_ELEMENTS(ms); i++) {
        g_autofree char *pattern = g_strdup_printf("^(?:%s)(?![A-Za-z0-9_])", words->units[i]);
        if (g_regex_match_simple(pattern, unit, 0, 0)) return ms[i];
    }
    return 1;
}

/* Every handout speaks of none and of one. */
static bool goes_without_saying(int64_t value) {
    return value <= 1;
}

/* Marks the declared figures that have this value, and says whether there is any. */
static bool mark_stated(const GArray *figures, bool *is_stated, int64_t value) {
    bool is_declared = goes_without_saying(value);
    for (guint i = 0; i < figures->len; i++)
        if (g_array_index(figures, Figure, i).value == value) is_declared = is_stated[i] = true;
    return is_declared;
}

static void test_figure(const GMatchInfo *match, const Vocabulary *words, const GArray *figures,
                        bool *is_stated, GString *report) {
    g_autofree char *unit = g_match_info_fetch(match, 3);
    for (int group = 1; group <= 2; group++) {
        g_autofree char *written = g_match_info_fetch(match, group);
        if (!written || !*written) continue;
        g_autoptr(GString) digits = g_string_new(written);
        g_string_replace(digits, ",", "", 0);
        int64_t value =
            (int64_t)MIN(g_ascii_strtod(digits->str, NULL) * ms_in(unit, words) + 0.5, 1e18);
        if (mark_stated(figures, is_stated, value)) continue;
        g_autofree char *phrase = g_match_info_fetch(match, 0);
        say_to(report, "The handout says '{phrase}', but lab.lua declares no {value}.\n",
               PLACE(phrase, g_strdelimit(phrase, "\n", ' ')), PLACE(value, value));
    }
}

static char *section_of(const Source *handout, const Vocabulary *words) {
    g_autofree char *pattern =
        g_strdup_printf("(?ms)^## (?:%s)\\n(.*?)(?=^## |\\z)", words->heading);
    g_auto(GStrv) parts = g_regex_split_simple(pattern, handout->text, 0, 0);
    return g_strdup(parts[0] && parts[1] ? parts[1] : "");
}

void test_figures(Tally *tally, const Lab *lab, const char *language) {
    const GArray *figures = lab->code->bounds.figures;
    g_autofree char *file = translation_page_name("README.md", language);
    g_autoptr(Source) handout = figures ? lab_read(lab, file, NULL) : NULL;
    if (!handout) return;
    /* A private lab's README.md may itself be in any language. */
    Vocabulary words = words_in(language);
    g_autofree char *section = section_of(handout, &words);
    for (size_t i = 0; !language && !*section && translation_languages()[i]; i++) {
        words = words_in(translation_languages()[i]);
        g_free(section);
        section = section_of(handout, &words);
    }
    g_autofree char *figure_pattern = g_strdup_printf(FIGURE, words.between);
    g_autofree bool *is_stated = g_new0(bool, figures->len + 1);
    g_autoptr(GRegex) regex = g_regex_new(figure_pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, section, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        test_figure(match, &words, figures, is_stated, tally->report);

    for (guint i = 0; i < figures->len; i++) {
        const Figure *figure = &g_array_index(figures, Figure, i);
        if (!figure->must_be_stated || is_stated[i] || goes_without_saying(figure->value)) continue;
        mark_stated(figures, is_stated, figure->value);
        g_autoptr(GString) name = g_string_new(NULL);
        text_append_safe(name, str_of(figure->name));
        say_to(tally->report,
               "lab.lua declares {value} for '{name}', but 'How it is judged' does not say so in "
               "digits.\n",
               PLACE(value, figure->value), PLACE(name, name->str));
    }
    g_autofree char *name = say("{handout} (its figures)", PLACE(handout, handout->name));
    tally_add(tally, tally->report->len ? STATUS_WRONG : STATUS_OK, name);
}
