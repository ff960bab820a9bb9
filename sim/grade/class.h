/* A download as students and their answers. Every file ends up with exactly one student, or in the
 * list of strays: nobody is dropped, and two people with one name stay two. */
#pragma once

#include "grade/answer.h"

typedef struct {
    Sender sender;
    GArray *answers;  /* of Answer, one for each lab that is graded */
    GPtrArray *files; /* of File, only while the download is being read */
} Submission;

typedef struct {
    GPtrArray *submissions; /* of Submission */
    GPtrArray *strays;      /* the paths that belong to no student */
    bool named_by_teacher;  /* with --student */
} Class;

/* Fails if the download cannot be read, holds no student, or is of another lab. */
Class *class_read(const Download *download, const Assignments *assignments, GError **error);
void class_free(Class *class);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Class, class_free)

/* The same for all of one sender's files, and for nobody else's. The caller frees it. */
char *sender_key(const Sender *sender);
