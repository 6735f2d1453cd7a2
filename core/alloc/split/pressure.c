/* The pressure at each point, and its capacity: the registers that the instruction's operands leave
 * for values that live through it. Where the pressure is within it, assign.c always finds a
 * register. */
#include "core/alloc/split/spill_problem.h"

SwFixed sw_fixed_at(const SwFunction *fn, const SwInst *inst) {
    SwFixed fixed = {0};
    for (int i = 0; i < inst->def_count + inst->use_count; i++) {
        const SwOperand *operand = &sw_defs(fn, inst)[i];
        if (!sw_is_fixed(operand))
            continue;
        if (i < inst->def_count)
            fixed.writing |= sw_reg_bit(operand->reg);
        if (i >= inst->def_count || operand->early)
            fixed.reading |= sw_reg_bit(operand->reg);
    }
    return fixed;
}

bool sw_is_tied_source(const SwFunction *fn, const SwInst *inst, uint32_t use) {
    for (uint32_t i = 0; i < inst->def_count; i++)
        if (sw_defs(fn, inst)[i].tied == use + 1)
            return true;
    return false;
}

/* Of the operands that are not fixed, by class. */
typedef struct {
    int32_t reading[SW_CLASSES], writing[SW_CLASSES];
    int32_t spanning[SW_CLASSES]; /* results that hold their registers at both points */
} OperandCounts;

/* Whether another source's register will hold this one's value too. */
static bool can_share(const SwPlan *plan, const SwInst *inst, uint32_t use) {
    const SwOperand *uses = sw_uses(plan->fn, inst);
    const uint32_t *segment_of = plan->segment_of + inst->first_operand + inst->def_count;
    for (uint32_t i = 0; i < inst->use_count; i++)
        if (i != use && segment_of[i] == segment_of[use] && uses[i].reg == SW_NO_REG &&
            (i < use || sw_is_tied_source(plan->fn, inst, i)))
            return true;
    return false;
}

static OperandCounts count_operands(const SwPlan *plan, const SwInst *inst) {
    const SwFunction *fn = plan->fn;
    OperandCounts operands = {0};
    for (uint32_t i = 0; i < inst->def_count; i++) {
        const SwOperand *def = &sw_defs(fn, inst)[i];
        SwClass cls = fn->vars[def->var].cls;
        SwVar value = plan->segments.at[plan->segment_of[inst->first_operand + i]].value;
        if (def->reg != SW_NO_REG || plan->remat_def[value] != SW_NONE)
            continue;
        operands.writing[cls]++;
        operands.reading[cls] += def->early || def->tied;
        operands.spanning[cls] += def->early || def->tied;
    }
    for (uint32_t i = 0; i < inst->use_count; i++) {
        const SwOperand *use = &sw_uses(fn, inst)[i];
        if (use->reg == SW_NO_REG && !sw_is_tied_source(fn, inst, i) && !can_share(plan, inst, i))
            operands.reading[fn->vars[use->var].cls]++;
    }
    return operands;
}

static int32_t count_without(SwRegSet regs, int32_t count, SwRegSet forbidden) {
    return regs & forbidden ? (int32_t)sw_reg_count(regs & ~forbidden) : count;
}

static void set_capacity(const SwPlan *plan, SwSpecialSite site, const SwClassPressure *pressures) {
    const SwInst *inst = &plan->fn->insts[site.inst];
    OperandCounts operands = count_operands(plan, inst);
    SwFixed fixed = sw_fixed_at(plan->fn, inst);
    for (SwClass cls = SW_INT; cls <= SW_FLOAT; cls++) {
        if (!pressures[cls].points)
            continue;
        SwRegSet regs = plan->problem->regs & sw_class_regs(cls);
        int32_t all = pressures[cls].regs;
        int32_t through = count_without(regs, all, inst->clobbers | fixed.reading | fixed.writing);
        int32_t writing = count_without(regs, all, fixed.writing) - operands.writing[cls];
        SwRegSet reading = fixed.reading;
        if (operands.spanning[cls]) {
            reading |= fixed.writing;
            through = SW_MIN(through, count_without(regs, all, reading) - operands.spanning[cls]);
        }
        SwPointPressure *points = pressures[cls].points + site.point;
        points[0].capacity = count_without(regs, all, reading) - operands.reading[cls];
        points[1].capacity = SW_MIN(writing, through);
    }
}

/* Leaves in `live` how many more segments cross each point than the one before. At a plain site,
 * each operand that needs a register is the lead of one segment. */
static void add_segments(const SwPlan *plan, SwClassPressure *pressures) {
    for (uint32_t id = 0; id < plan->segments.count; id++) {
        SwSegment segment = plan->segments.at[id];
        SwPointPressure *points = pressures[segment.cls].points;
        points[segment.from - segment.lead].capacity -= segment.lead;
        if (segment.barred) {
            pressures[segment.cls].has_barred = true;
            continue;
        }
        uint32_t length = segment.to - segment.from;
        points[segment.from].live++;
        points[segment.to].live--;
        points[segment.from].longest_starting =
            SW_MAX(points[segment.from].longest_starting, length);
        points[segment.to].longest_ending = SW_MAX(points[segment.to].longest_ending, length);
    }
}

void sw_measure_pressure(const SwPlan *plan, SwClassPressure pressures[SW_CLASSES]) {
    for (SwClass cls = SW_INT; cls <= SW_FLOAT; cls++)
        pressures[cls] =
            (SwClassPressure){cls, (int32_t)sw_reg_count(plan->problem->regs & sw_class_regs(cls)),
                              .points = plan->has_class[cls] ? SW_NEW(plan->arena, SwPointPressure,
                                                                      plan->point_count + 1)
                                                             : NULL};
    add_segments(plan, pressures);
    for (SwClass cls = SW_INT; cls <= SW_FLOAT; cls++) {
        SwPointPressure *points = pressures[cls].points;
        int32_t regs = pressures[cls].regs;
        int32_t live = 0;
        for (uint32_t point = 0, count = points ? plan->point_count : 0; point < count; point++) {
            points[point].live = live += points[point].live;
            points[point].capacity += regs;
        }
    }
    for (uint32_t i = 0; i < plan->special_sites.count; i++)
        set_capacity(plan, plan->special_sites.at[i], pressures);
}
