/* swcc's segments: each one's demand, grant and relief. */
#include "cli/explain/explain.h"
#include "cli/explain/listing.h"
#include "core/alloc/swcc/swcc.h"
#include "core/support/text.h"

static json_t *reliefs_json(const SwSwccSegment *segment) {
    json_t *reliefs = json_array();
    for (uint32_t i = 0; i < segment->relief_count; i++) {
        const SwSwccRelief *relief = &segment->reliefs[i];
        json_array_append_new(reliefs,
                              json_pack("{ss si so}", "what", sw_swcc_relief_text(relief->kind),
                                        "inst", relief->inst, "var", id_json(relief->value)));
    }
    return reliefs;
}

static json_t *segment_json(const SwSwccSegment *segment) {
    return json_pack("{si si si s[ii] s[ii] s[ii] si so}", "block", segment->block, "first",
                     segment->first_inst, "count", segment->inst_count, "demand",
                     segment->demand[SW_INT], segment->demand[SW_FLOAT], "reserved",
                     segment->reserved[SW_INT], segment->reserved[SW_FLOAT], "grant",
                     sw_reg_count(segment->grant & sw_class_regs(SW_INT)),
                     sw_reg_count(segment->grant & sw_class_regs(SW_FLOAT)), "fat_points",
                     segment->fat_point_count, "reliefs", reliefs_json(segment));
}

static void note(const Explanation *explanation, const SwSwccTrace *trace, SwVar value,
                 const char *phase, uint32_t segment, const char *why) {
    if (value == SW_NONE || explanation->notes[value])
        return;
    const SwBlock *block = &explanation->problem->function->blocks[trace->segments[segment].block];
    explanation->notes[value] =
        sw_format(explanation->arena, "%s phase, in block %s: %s", phase, block->name, why);
}

static void observe(void *context, const SwSwccTrace *trace) {
    const Explanation *explanation = context;
    for (uint32_t i = 0; i < trace->global_count; i++) {
        const SwSwccGlobal *global = &trace->globals[i];
        if (global->reason != SW_SWCC_NOT_SPILLED && global->segment != SW_NONE)
            note(explanation, trace, global->value, "global", global->segment,
                 sw_swcc_reason_text(global->reason));
    }
    json_t *segments = json_array();
    for (uint32_t number = 0; number < trace->segment_count; number++) {
        const SwSwccSegment *segment = &trace->segments[number];
        json_array_append_new(segments, segment_json(segment));
        for (uint32_t i = 0; i < segment->relief_count; i++)
            note(explanation, trace, segment->reliefs[i].value, "local", number,
                 sw_swcc_relief_text(segment->reliefs[i].kind));
    }
    json_object_set_new(explanation->json, "segments", segments);
}

const SwAllocator *watch_swcc(Explanation *explanation, const SwAllocator *allocator) {
    const SwSwccSettings *original = sw_swcc_settings(allocator);
    if (!original)
        return allocator;
    SwSwccSettings *settings = sw_copy(explanation->arena, original, 1, sizeof *settings);
    settings->observe = observe;
    settings->context = explanation;
    SwAllocator *copy = sw_copy(explanation->arena, allocator, 1, sizeof *copy);
    copy->settings = settings;
    return copy;
}
