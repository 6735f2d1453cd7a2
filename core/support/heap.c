#include "core/support/heap.h"

/* 1 or 0, found without a branch: the processor could not predict one. */
static uint32_t precedes(SwHeapItem a, SwHeapItem b) {
    return (uint32_t)(a.key < b.key) | ((uint32_t)(a.key <= b.key) & (a.id < b.id));
}

void sw_heap_push(SwArena *arena, SwHeap *heap, double key, uint32_t id) {
    SwHeapItem item = {key, id};
    uint32_t hole = heap->count;
    SW_PUSH(arena, *heap, item);
    for (; hole > 0 && precedes(item, heap->at[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap->at[hole] = heap->at[(hole - 1) / 2];
    heap->at[hole] = item;
}

SwHeapItem sw_heap_pop(SwHeap *heap) {
    SwHeapItem least = heap->at[0];
    SwHeapItem last = heap->at[--heap->count];
    uint32_t hole = 0;
    for (uint32_t child = 1; child < heap->count; child = 2 * hole + 1) {
        if (child + 1 < heap->count)
            child += precedes(heap->at[child + 1], heap->at[child]);
        if (!precedes(heap->at[child], last))
            break;
        heap->at[hole] = heap->at[child];
        hole = child;
    }
    heap->at[hole] = last;
    return least;
}
