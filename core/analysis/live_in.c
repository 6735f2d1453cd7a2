/* Liveness as the public header offers it to other people's allocators. */
#include "core/analysis/liveness.h"

const SwVarList *sw_live_in(SwArena *arena, const SwFunction *fn) {
    SwPreds preds = sw_preds(arena, fn);
    SwLiveness liveness;
    if (!sw_liveness(arena, fn, &preds, &liveness, &(SwError){0}))
        return NULL;
    SwVarList *lists = SW_NEW(arena, SwVarList, fn->block_count);
    for (uint32_t block = 0; block < fn->block_count; block++) {
        SwList live = sw_list(&liveness.in, block);
        lists[block] = (SwVarList){live.at, live.count};
    }
    return lists;
}
