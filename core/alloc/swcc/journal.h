/* What the local phase notes of one segment for an observer. */
#ifndef SW_ALLOC_SWCC_JOURNAL_H
#define SW_ALLOC_SWCC_JOURNAL_H

#include "core/alloc/swcc/swcc.h"
#include "core/support/arena.h"

typedef struct {
    SW_VEC(SwSwccFatPoint) fat_points;
    SW_VEC(SwSwccRelief) reliefs;
} SwccJournal;

#endif
