#include "base/status.h"

static GQuark domain(void) {
    return g_quark_from_static_string("streamlab");
}

bool status_set(GError **error, Status status, const char *sentence, const Place *places) {
    g_autofree char *message = say_new(sentence, places);
    g_set_error_literal(error, domain(), (int)status, message);
    return false;
}

Status status_of(const GError *error) {
    if (!error) return STATUS_OK;
    return error->domain == domain() ? (Status)error->code : STATUS_USAGE;
}
