#include "lab/languages.h"

#include "base/file.h"

#ifndef NO_PYTHON
#include "python/driver.h"
#endif

const Language *const languages[] = {
#ifndef NO_PYTHON
    &python_language,
#endif
    NULL};

const Language *language_of(const char *path) {
    const Language *const *language = languages;
    while (*language && !file_has_suffix(path, (*language)->suffix)) language++;
    return *language;
}
