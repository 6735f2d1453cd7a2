#ifndef SW_ANALYSIS_RECIPES_H
#define SW_ANALYSIS_RECIPES_H

#include "core/spillway.h"

/* By variable: its only definition, if that is rematerialisable; else SW_NONE. */
uint32_t *sw_find_recipes(SwArena *arena, const SwFunction *fn);

#endif
