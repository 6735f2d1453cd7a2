#include "core/ir/wide_allocation.h"

#include "core/ir/details.h"
#include "core/support/arena.h"
#include "core/support/error.h"

SwLocation sw_wide_location(SwLoc loc) {
    if (!sw_is_slot(loc))
        return loc;
    return loc < sw_slot(SW_MAX_SLOTS) ? SW_SPILL_AREA + 8 * (loc - SW_REGS) : SW_NONE;
}

SwWideAllocation *sw_allocation_widen(SwArena *arena, const SwFunction *fn,
                                      SwAllocation *allocation) {
    if (allocation->wide)
        return allocation->wide;
    SwWideAllocation *wide = SW_NEW(arena, SwWideAllocation, 1);
    wide->locations = SW_NEW(arena, SwLocation, fn->operand_count);
    for (uint32_t i = 0; i < fn->operand_count; i++)
        wide->locations[i] = allocation->regs[i] < SW_REGS ? allocation->regs[i] : SW_NONE;
    for (uint32_t i = 0; i < allocation->edit_count; i++) {
        SwEdit edit = allocation->edits[i];
        uint32_t from = edit.kind == SW_EDIT_REMAT ? edit.from : sw_wide_location(edit.from);
        sw_wide_allocation_add(
            arena, wide,
            (SwWideEdit){edit.point, edit.kind, sw_wide_location(edit.to), from, 8, NULL});
    }
    return allocation->wide = wide;
}

const SwWideAllocation *sw_wide_form(SwArena *arena, const SwFunction *fn,
                                     const SwAllocation *allocation) {
    SwAllocation copy = *allocation;
    return sw_allocation_widen(arena, fn, &copy);
}

static bool has_narrow_form(SwLocation location) {
    return location < SW_REGS || (sw_is_spilled(location) && location % 8 == 0 &&
                                  location - SW_SPILL_AREA < SW_MAX_SPILL_BYTES);
}

SwLoc sw_narrow_location(SwLocation location) {
    return sw_is_spilled(location) ? sw_slot((location - SW_SPILL_AREA) / 8) : location;
}

static bool is_float(SwLocation location) { return location >= 32 && location < SW_REGS; }

static bool is_narrow_edit(const SwWideEdit *edit) {
    if (edit->kind == SW_EDIT_REMAT)
        return edit->to < SW_REGS;
    bool both_regs = edit->to < SW_REGS && edit->from < SW_REGS;
    if (edit->kind == SW_EDIT_SWAP ? is_float(edit->to) || is_float(edit->from)
                                   : both_regs && is_float(edit->to) != is_float(edit->from))
        return false;
    return edit->bytes == 8 && has_narrow_form(edit->to) && has_narrow_form(edit->from);
}

bool sw_allocation_narrow(SwArena *arena, const SwFunction *fn, SwAllocation *allocation) {
    const SwWideAllocation *wide = allocation->wide;
    bool fits = !sw_is_wide(fn);
    if (!wide || !fits)
        return fits;
    for (uint32_t i = 0; i < fn->operand_count; i++)
        fits &= wide->locations[i] < SW_REGS || wide->locations[i] == SW_NONE;
    for (uint32_t i = 0; i < wide->edit_count; i++)
        fits &= is_narrow_edit(&wide->edits[i]);
    if (fits)
        sw_allocation_force_narrow(arena, fn, allocation);
    return fits;
}

void sw_allocation_force_narrow(SwArena *arena, const SwFunction *fn, SwAllocation *allocation) {
    const SwWideAllocation *wide = allocation->wide;
    allocation->regs = SW_NEW(arena, SwReg, fn->operand_count);
    for (uint32_t i = 0; i < fn->operand_count; i++)
        allocation->regs[i] = (SwReg)wide->locations[i];
    allocation->edit_count = allocation->edit_room = 0;
    allocation->edits = NULL;
    allocation->wide = NULL;
    for (uint32_t i = 0; i < wide->edit_count; i++) {
        const SwWideEdit *edit = &wide->edits[i];
        uint32_t from = edit->kind == SW_EDIT_REMAT ? edit->from : sw_narrow_location(edit->from);
        sw_allocation_add(arena, allocation,
                          (SwEdit){edit->point, edit->kind, sw_narrow_location(edit->to), from});
    }
}

bool sw_require_code(SwArena *arena, const SwFunction *fn, SwAllocation *allocation,
                     SwError *error) {
    return sw_require_plain(fn, "SW64 code", error) &&
           (sw_allocation_narrow(arena, fn, allocation) ||
            sw_refuse(error, 0,
                      "SW64 code has only whole int and float registers and 8-byte slots, and "
                      "this allocation uses others; 'check' and 'verify' can judge it"));
}

/* The locations and the number of edits; then each edit, its number of inputs, and those. */
SwIds sw_pack_wide_allocation(SwArena *arena, const SwFunction *fn, const SwWideAllocation *wide) {
    SwIds words = {0};
    for (uint32_t i = 0; i < fn->operand_count; i++)
        SW_PUSH(arena, words, wide->locations[i]);
    SW_PUSH(arena, words, wide->edit_count);
    for (uint32_t i = 0; i < wide->edit_count; i++) {
        const SwWideEdit *edit = &wide->edits[i];
        bool has_inputs = edit->kind == SW_EDIT_REMAT && edit->inputs &&
                          edit->from < fn->inst_count && fn->insts[edit->from].op == SW_OP_OPAQUE;
        uint32_t inputs = has_inputs ? fn->insts[edit->from].use_count : 0;
        const uint32_t fields[] = {edit->point, edit->kind,  edit->to,
                                   edit->from,  edit->bytes, inputs};
        for (size_t n = 0; n < SW_COUNT(fields); n++)
            SW_PUSH(arena, words, fields[n]);
        for (uint32_t n = 0; n < inputs; n++)
            SW_PUSH(arena, words, edit->inputs[n]);
    }
    return words;
}

SwWideAllocation *sw_unpack_wide_allocation(SwArena *arena, const SwFunction *fn, uint32_t *words) {
    SwWideAllocation *wide = SW_NEW(arena, SwWideAllocation, 1);
    wide->locations = words;
    words += fn->operand_count;
    for (uint32_t left = *words++; left > 0; left--, words += 6 + words[5])
        sw_wide_allocation_add(arena, wide,
                               (SwWideEdit){words[0], (SwEditKind)words[1], words[2], words[3],
                                            words[4], words[5] ? words + 6 : NULL});
    return wide;
}
