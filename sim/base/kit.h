/* This copy of streamlab: its version, and where its own files are. */
#pragma once

#define KIT_VERSION "2.0.0"

/* The path of "labs", "assets/icon.png" and the like, in the checkout or once installed, whatever
 * the working directory. The caller frees it. */
char *kit_path(const char *relative);

/* The path of a program that stands beside the running one. The caller frees it. */
char *kit_program(const char *name);
