#include "base/kit.h"

#include <glib.h>

#include "base/os.h"

char *kit_program(const char *name) {
    g_autofree char *self = os_program_path();
    g_autofree char *folder = g_path_get_dirname(self ? self : ".");
    return g_canonicalize_filename(name, folder);
}

char *kit_path(const char *relative) {
    /* Installed; build/streamlab; a variant or a unit test further down in build/. */
    static const char *const homes[] = {"../share/streamlab", "..", "../..", "../../..",
                                        "../../../.."};
    for (size_t i = 0; i < G_N_ELEMENTS(homes); i++) {
        g_autofree char *home = kit_program(homes[i]);
        g_autofree char *mark = g_build_filename(home, "labs", "lib", NULL);
        if (g_file_test(mark, G_FILE_TEST_IS_DIR)) return g_build_filename(home, relative, NULL);
    }
    g_autofree char *installed = kit_program(homes[0]);
    return g_build_filename(installed, relative, NULL);
}
