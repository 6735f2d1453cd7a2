#include "core/support/union_find.h"
#include "oracles/bound/values/values.h"

uint32_t *sw_find_value_webs(SwArena *arena, const SwValues *values) {
    uint32_t *web = sw_new_forest(arena, values->list.count);
    for (uint32_t i = 0; i < values->links.count; i++) {
        SwLink link = values->links.at[i];
        if (sw_is_variable(values, link.from) && sw_is_variable(values, link.to))
            web[sw_find(web, link.from)] = sw_find(web, link.to);
    }
    for (uint32_t value = 0; value < values->list.count; value++)
        web[value] = sw_find(web, value);
    return web;
}
