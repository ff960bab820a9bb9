/* The reader's language, and its catalogues. docs/languages.md says how one is chosen and added.
 * A language is named as its folder in assets/po is: "zh_CN". English is NULL, and reads no file.
 */
#pragma once

#include "base/po.h"

/* At first, the one that the environment asks for. */
const char *translation_language(void);

/* Takes the first that there is of a list like "zh-CN:fr_FR.UTF-8", or else English. */
void translation_choose(const char *wishes);

/* Speaks this language from now on, and returns the one before. It is cheap. */
const char *translation_switch(const char *language);

/* All but English. The list ends in NULL. */
const char *const *translation_languages(void);

/* One of the program's own sentences in the reader's language, or else as it is. */
const char *translation_of(const char *sentence);

/* The messages in a folder's "zh_CN.po". The reader's language must not be English. */
const Po *translation_in(const char *folder);

/* "README.md" in that language: "README.zh_CN.md". The caller frees it. */
char *translation_page_name(const char *name, const char *language);
