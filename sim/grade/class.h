/* A download as students and their answers. Every file ends up with exactly one student, or in the
 * list of strays: nobody is dropped, and two people with one name stay two. */
#pragma once

#include "grade/answer.h"

typedef struct {
    Sender sender;   /* with PLATFORM_NONE, the name of a folder or file, and no id */
    char *label;     /* the name, with an id if a classmate shares it */
    char *folder;    /* unique, and safe as a file name on any system */
    GArray *answers; /* of Answer, one for each lab wanted */
} Student;

typedef struct {
    GPtrArray *students; /* of Student, by label */
    GPtrArray *strays;   /* the paths that belong to no student */
} Class;

typedef struct {
    const char *path;    /* a folder or a zip */
    const char *skip;    /* a folder inside it to leave out */
    const char *student; /* if set, all of it is this one student's work */
    const Wanted *labs;
    size_t lab_count;
} Download;

/* Fails if the download cannot be read or holds no student. */
Class *class_read(const Download *download, GError **error);
void class_free(Class *class);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Class, class_free)
