/* A priority queue of ids, least key first, then least id. It is empty when zeroed. */
#ifndef SW_SUPPORT_HEAP_H
#define SW_SUPPORT_HEAP_H

#include "core/support/arena.h"

typedef struct {
    double key;
    uint32_t id;
} SwHeapItem;

typedef SW_VEC(SwHeapItem) SwHeap;

void sw_heap_push(SwArena *arena, SwHeap *heap, double key, uint32_t id);

/* The heap must not be empty. */
SwHeapItem sw_heap_pop(SwHeap *heap);

#endif
