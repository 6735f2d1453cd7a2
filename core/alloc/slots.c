#include "core/alloc/common.h"

#include "core/support/fault.h"
#include "core/support/heap.h"

SwSlots sw_pack_slots(SwArena *arena, const SwSpan *extents, uint32_t count) {
    SwSlots slots = {SW_NEW(arena, SwLoc, count), 0};
    SwHeap waiting = {0};
    SwHeap taken = {0};
    for (SwVar var = 0; var < count; var++)
        if (extents[var].start < extents[var].end)
            sw_heap_push(arena, &waiting, extents[var].start, var);
    while (waiting.count) {
        SwHeapItem next = sw_heap_pop(&waiting);
        bool reuse = taken.count && taken.at[0].key <= next.key;
        SW_FAULT(SLOT_REUSE, reuse = taken.count && taken.at[0].key < extents[next.id].end);
        slots.of_var[next.id] = reuse ? sw_heap_pop(&taken).id : sw_slot(slots.count++);
        sw_heap_push(arena, &taken, extents[next.id].end, slots.of_var[next.id]);
    }
    return slots;
}

SwSlots sw_assign_slots(SwArena *arena, const SwProblem *problem, const SwLiveness *liveness,
                        const bool *spilled) {
    uint32_t count = problem->function->var_count;
    SwWebs webs = sw_coalesce_webs(arena, problem, liveness, spilled, SW_WEBS_DISJOINT);
    SwSlots slots = sw_pack_slots(arena, webs.extents, count);
    for (SwVar var = 0; var < count; var++)
        slots.of_var[var] = slots.of_var[webs.of_var[var]];
    return slots;
}
