/* Exploring on every core. No sortie depends on another, so scouts can make them ahead. The
 * explorer takes over the counts of those that found nothing new, in order, and makes any other
 * itself. So a verdict is the same with any number of cores. */
#pragma once

#include "explore/sortie.h"

/* Gets the explorer past some sorties, or none. False if it must make the next one itself. */
bool scout_ahead(Explorer *explorer);
