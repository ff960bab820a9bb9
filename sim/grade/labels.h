/* What a report calls its students. */
#pragma once

#include "report/gradebook.h"

/* Gives a label and a folder to each student who has none. Those who have one keep it. */
void labels_give(Gradebook *book);
