/* What the WebAssembly module asks of JavaScript, and what it offers. worker/simulator.ts is the
 * other side. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name)))
#else
#define EXPORT(name)
#endif

/* How much memory to set aside for a region that may grow to `most_bytes`. */
double host_room(double most_bytes);
/* That was too little. The request starts again in a new instance, which sets more aside. */
_Noreturn void host_outgrown(double most_bytes, double needed_bytes);
_Noreturn void host_exit(const char *text);

/* In milliseconds. */
double host_now(void);
/* Work goes on, and the request has played so many schedules. */
void host_progress(double schedules);

/* The painter's side of a Measurer, in points. A line's end is an offset in bytes. */
double host_width(const char *text, int font, int cut, double most, double scale);
int host_line_end(const char *text, int font, double most, double scale);

/* One scene: host_begin, then for each item host_place and one of the others. */
void host_begin(double scale, bool dark);
void host_place(double x, double y, double w, double h, double fade);
void host_box(int fill, int edge, double radius, bool thick, bool dashed);
void host_text(const char *text, int font, int cut, double most, int ink);
void host_icon(int icon, int ink);
void host_plot(const double *heights, int count, int ink, int soft_ink);
void host_veil(void);

/* Room for a request, which is JSON with a NUL at its end; and the reply to what was put there,
 * which lasts until the next. */
EXPORT(requestRoom) char *request_room(int bytes);
EXPORT(requestAnswer) const char *request_answer(void);
