// Carries out a plan (see plan.h) on one function, through the target's own hooks. Each operand
// first gets a virtual register of its own, as the hook for folding expects.
#ifndef SW_LLVM_PROBE_WRITER_H
#define SW_LLVM_PROBE_WRITER_H

#include "core/llvm/plan.h"
#include "core/llvm/probe/edges.h"
#include "core/llvm/probe/liveness.h"
#include "core/llvm/probe/shape.h"

#include <llvm/CodeGen/TargetFrameLowering.h>

#include <map>

namespace probe {

class Writer {
  public:
    Writer(MachineFunction &fn, ArrayRef<SwPlanStep> steps)
        : fn(fn), steps(steps), frame(fn.getFrameInfo()), virtuals(fn.getRegInfo()),
          regs(*fn.getSubtarget().getRegisterInfo()), opcodes(*fn.getSubtarget().getInstrInfo()),
          edges(fn), made(steps.size()) {
        for (MachineBasicBlock &each : fn)
            for (MachineInstr &inst : each)
                if (!inst.isDebugInstr())
                    insts.push_back(&inst);
    }

    // Adds the blocks that the plan needs. Returns null, or why it cannot be carried out.
    const char *add_blocks() {
        if (steps[0].b != edges.count() || steps[0].c != insts.size())
            return "LLVM gave other code on its second run";
        for (const SwPlanStep &step : steps) {
            if (step.kind == SW_PLAN_THROW &&
                !edges.end_at_call(step.a, *insts[step.b], *insts[step.c]))
                return "a call that may throw cannot be made to end its block";
            if (step.kind == SW_PLAN_EDGE && !edge_blocks.emplace_back(edges.split(step.a, step.b)))
                return "an indirect jump's edge needs code, and can be given no block";
        }
        return nullptr;
    }

    void write() {
        for (size_t index = 1; index < steps.size(); index++)
            made[index] = carry_out(steps[index]);
        for (const SwPlanStep &step : steps)
            if (step.kind == SW_PLAN_DELETE)
                insts[step.a]->eraseFromParent();
        for (MachineBasicBlock &each : fn)
            for (MachineInstr &inst : each)
                assign(inst);
        mark_liveness(fn);
    }

  private:
    struct Assignment {
        unsigned reg = 0, live_after = 0;
        bool was_live = false;
    };

    // Returns the instruction that the step made or took, if any.
    MachineInstr *carry_out(const SwPlanStep &step) {
        switch (step.kind) {
        case SW_PLAN_SLOT:
            add_slot(step.a);
            return nullptr;
        case SW_PLAN_BEFORE:
            return go_to(*insts[step.a]->getParent(), insts[step.a]);
        case SW_PLAN_END:
            return go_to_end(edges.last(step.a));
        case SW_PLAN_EDGE:
            return go_to_end(*edge_blocks[edges_done++]);
        case SW_PLAN_MOVE:
            return renamable(build(TargetOpcode::COPY, step.a).addReg(step.b));
        case SW_PLAN_SPILL:
        case SW_PLAN_RELOAD:
            insert_transfer(*block, place, step.kind == SW_PLAN_SPILL, step.a, slots[step.b],
                            regs.getRegClass(step.c));
            return renamable(&*std::prev(place));
        case SW_PLAN_UNDEFINE:
            return build(TargetOpcode::IMPLICIT_DEF, step.a);
        case SW_PLAN_WIDEN:
            return build(TargetOpcode::KILL, step.b)
                .addReg(step.b)
                .addReg(step.a, RegState::ImplicitDefine);
        case SW_PLAN_TAKE:
        case SW_PLAN_KEEP:
        case SW_PLAN_REPEAT:
            names.clear();
            return current = step.kind == SW_PLAN_TAKE ? insts[step.a] : repeat(step);
        case SW_PLAN_OPERAND:
        case SW_PLAN_PARTIAL:
        case SW_PLAN_MEMBERS:
            name_operand(step);
            return nullptr;
        case SW_PLAN_FOLD:
            fold(step);
            return nullptr;
        default:
            return nullptr;
        }
    }

    MachineInstr *go_to(MachineBasicBlock &where, MachineBasicBlock::iterator at) {
        block = &where;
        place = at;
        return nullptr;
    }

    MachineInstr *go_to_end(MachineBasicBlock &where) {
        return go_to(where, where.getFirstTerminator());
    }

    MachineInstrBuilder build(unsigned opcode, Register result) {
        return BuildMI(*block, place, DebugLoc(), opcodes.get(opcode), result);
    }

    MachineInstr *renamable(MachineInstr *inst) const {
        for (MachineOperand &operand : inst->explicit_operands())
            if (operand.isReg() && operand.getReg().isPhysical() &&
                !virtuals.isReserved(operand.getReg()))
                operand.setIsRenamable();
        return inst;
    }

    Align alignment(unsigned bytes) const {
        Align stack = fn.getSubtarget().getFrameLowering()->getStackAlign();
        return Align(bytes) > stack && !regs.canRealignStack(fn) ? stack : Align(bytes);
    }

    void add_slot(unsigned bytes) {
        slots.push_back(frame.CreateSpillStackObject(bytes, alignment(bytes)));
    }

    // ---- Instructions ----

    // A constant that went straight to a physical register may go to any now.
    MachineInstr *repeat(const SwPlanStep &step) {
        const MachineInstr &original = *insts[step.a];
        if (step.kind == SW_PLAN_KEEP)
            block->insert(place, fn.CloneMachineInstr(&original));
        else
            insert_remat(*block, place, original);
        MachineInstr &inst = *std::prev(place);
        if (step.kind == SW_PLAN_KEEP)
            inst.setDebugInstrNum(original.peekDebugInstrNum());
        Register result = inst.getOperand(0).getReg();
        if (result.isVirtual())
            return &inst;
        for (unsigned at = inst.getNumOperands(); at-- > explicit_end(inst);)
            if (regs.regsOverlap(inst.getOperand(at).getReg(), result))
                remove_operand(inst, at);
        inst.getOperand(0).setReg(
            virtuals.createVirtualRegister(regs.getMinimalPhysRegClass(result)));
        return &inst;
    }

    void name_operand(const SwPlanStep &step) {
        auto holes = make_filter_range(current->operands(), [&](const MachineOperand &operand) {
            return is_hole(operand, frame);
        });
        // A rematerialisation may be of another opcode, with fewer marks.
        if (step.a >= size_t(std::distance(holes.begin(), holes.end())))
            return;
        MachineOperand &operand = *std::next(holes.begin(), step.a);
        Register &name = names[{operand.getReg(), step.b, operand.isDef() && !operand.isTied()}];
        if (step.kind == SW_PLAN_MEMBERS) {
            name = virtuals.createVirtualRegister(regs.getMinimalPhysRegClass(step.b));
            operand.setSubReg(0);
            operand.setIsUndef(operand.isUndef() && operand.isUse());
        } else if (!name) {
            name = virtuals.cloneVirtualRegister(operand.getReg());
        }
        operand.setReg(name);
        Assignment &assignment = assignments[name];
        assignment.reg = step.b;
        if (step.c)
            assignment = {step.b, step.c, step.kind == SW_PLAN_PARTIAL};
    }

    void assign(MachineInstr &inst) {
        SmallVector<Assignment, 2> wider;
        for (MachineOperand &operand : inst.operands()) {
            if (!operand.isReg() || !operand.getReg().isVirtual())
                continue;
            if (inst.isDebugInstr()) {
                operand.setReg(Register());
                operand.setSubReg(0);
            }
            Assignment assignment = assignments.lookup(operand.getReg());
            if (!assignment.reg)
                continue;
            if (operand.isDef() && assignment.live_after)
                wider.push_back(assignment);
            operand.substPhysReg(assignment.reg, regs);
            operand.setIsRenamable();
        }
        for (const Assignment &each : wider) {
            if (each.was_live)
                inst.addOperand(MachineOperand::CreateReg(each.live_after, false, true));
            inst.addRegisterDefined(each.live_after, &regs);
        }
    }

    // ---- Folds ----

    // The operands that stand for the register which `edit` loads or spills. None if the register
    // is needed in a way that cannot be folded.
    SmallVector<unsigned, 2> folded_operands(const MachineInstr &inst, const SwPlanStep &fold) {
        const MachineInstr &edit = *made[fold.c ? fold.c : fold.b];
        Register reg = steps[fold.c ? fold.c : fold.b].a;
        if (!fold.c && steps[fold.b].kind != SW_PLAN_RELOAD)
            reg = assignments.lookup(edit.getOperand(0).getReg()).reg;
        SmallVector<unsigned, 2> found;
        for (unsigned at = 0; at < inst.getNumOperands(); at++) {
            const MachineOperand &operand = inst.getOperand(at);
            Register own = operand.isReg() ? operand.getReg() : Register();
            own = own.isVirtual() ? Register(assignments.lookup(own).reg) : own;
            if (!own || !regs.regsOverlap(own, reg) || !(operand.isDef() ? fold.c : fold.b) ||
                (operand.isUse() && (operand.isUndef() || (operand.isTied() && fold.c))))
                continue;
            if (at >= explicit_end(inst) || operand.getReg().isPhysical() ||
                (operand.isUse() && operand.isTied()) ||
                (!found.empty() && !operand.isIdenticalTo(inst.getOperand(found[0]))))
                return {};
            found.push_back(at);
        }
        return found;
    }

    // The hook goes by the slot's size, which must be the class's while it looks.
    MachineInstr *fold_slot(MachineInstr &inst, ArrayRef<unsigned> operands, int slot) {
        unsigned bytes =
            regs.getSpillSize(*virtuals.getRegClass(inst.getOperand(operands[0]).getReg()));
        int64_t whole = frame.getObjectSize(slot);
        frame.setObjectSize(slot, bytes);
        frame.setObjectAlignment(slot, alignment(bytes));
        MachineInstr *folded = opcodes.foldMemoryOperand(inst, operands, slot);
        frame.setObjectSize(slot, whole);
        frame.setObjectAlignment(slot, alignment(whole));
        return folded;
    }

    // An instruction takes in one operand at most.
    void fold(const SwPlanStep &step) {
        if (!made[step.a] || (step.b && !made[step.b]) || (step.c && !made[step.c]))
            return;
        MachineInstr &inst = *made[step.a];
        SmallVector<unsigned, 2> operands = folded_operands(inst, step);
        const SwPlanStep &edit = steps[step.c ? step.c : step.b];
        MachineInstr *folded = nullptr;
        if (!operands.empty() && (edit.kind == SW_PLAN_SPILL || edit.kind == SW_PLAN_RELOAD))
            folded = fold_slot(inst, operands, slots[edit.b]);
        else if (!operands.empty() && made[step.b]->canFoldAsLoad())
            folded = opcodes.foldMemoryOperand(inst, operands, *made[step.b]);
        if (!folded)
            return;
        if (inst.peekDebugInstrNum() && !step.c)
            fn.substituteDebugValuesForInst(inst, *folded, operands[0]);
        for (uint32_t index : {step.a, step.b, step.c})
            if (index)
                std::exchange(made[index], nullptr)->eraseFromParent();
    }

    MachineFunction &fn;
    ArrayRef<SwPlanStep> steps;
    MachineFrameInfo &frame;
    MachineRegisterInfo &virtuals;
    const TargetRegisterInfo &regs;
    const TargetInstrInfo &opcodes;
    Edges edges;
    std::vector<MachineInstr *> made, insts; // by step; by the snapshot's number
    std::vector<MachineBasicBlock *> edge_blocks;
    size_t edges_done = 0;
    std::vector<int> slots;
    MachineBasicBlock *block = nullptr;
    MachineBasicBlock::iterator place;
    MachineInstr *current = nullptr;
    // In it: by old name, register, and whether it is a result that is not tied.
    std::map<std::tuple<unsigned, unsigned, bool>, Register> names;
    DenseMap<Register, Assignment> assignments;
};

} // namespace probe

#endif
