// Asks the target which other instructions do the work of one of the source's. Its tables of folded
// and commuted opcodes are not exported, so its hooks are tried on copies, in a scratch function.
#ifndef SW_LLVM_PROBE_FORMS_H
#define SW_LLVM_PROBE_FORMS_H

#include "core/llvm/probe/shape.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/CodeGen/MachineConstantPool.h>

namespace probe {

// A function's instructions before a pass, which outlive whatever the pass does to them.
struct Source {
    std::vector<const MachineInstr *> insts;          // as a snapshot numbers them; null for a copy
    std::vector<const TargetRegisterClass *> classes; // by virtual register
    DenseMap<unsigned, unsigned> opcode_counts;

    explicit Source(MachineFunction &fn) {
        for (unsigned index = 0; index < fn.getRegInfo().getNumVirtRegs(); index++)
            classes.push_back(fn.getRegInfo().getRegClassOrNull(Register::index2VirtReg(index)));
        for (const MachineBasicBlock &block : fn) {
            for (const MachineInstr &inst : block.instrs()) {
                if (inst.isDebugInstr())
                    continue;
                bool may_change = !inst.isCopyLike() && !inst.isInlineAsm() && !inst.isBundled() &&
                                  !inst.isPreISelOpcode() &&
                                  isTargetSpecificOpcode(inst.getOpcode());
                insts.push_back(may_change ? fn.CloneMachineInstr(&inst) : nullptr);
                opcode_counts[inst.getOpcode()]++;
            }
        }
    }
};

class Forms {
  public:
    // Without `every`, a form is left out if the result has no instruction of its opcode.
    Forms(Shapes &shapes, const Source &source, MachineFunction &after, SwProbePass pass,
          bool every)
        : shapes(shapes), source(source), opcodes(*after.getSubtarget().getInstrInfo()),
          regs(*after.getSubtarget().getRegisterInfo()), real(after.getRegInfo()), every(every) {
        find_new_opcodes(after);
        bool may_fold = pass <= SW_PROBE_ALLOCATOR && (every || !new_opcodes.empty());
        if (!may_fold && pass == SW_PROBE_ALLOCATOR)
            return;
        set_up(after);
        for (at = 0; at < source.insts.size(); at++) {
            if (!source.insts[at])
                continue;
            if (pass == SW_PROBE_COALESCER)
                try_commuting();
            if (may_fold)
                try_rematerialising();
            for (unsigned operand = 0; may_fold && operand < explicit_end(original()); operand++)
                try_folding(operand);
            if (pass == SW_PROBE_COPY_PROPAGATION)
                try_simplifying();
        }
    }

    std::vector<SwProbeForm> forms;
    std::vector<uint32_t> origins;

  private:
    const MachineInstr &original() const { return *source.insts[at]; }

    // Only a form that the result could be is of interest. A rematerialised load that is folded
    // brings no slot, but it does bring another opcode.
    void find_new_opcodes(const MachineFunction &after) {
        DenseMap<unsigned, unsigned> counts;
        for (const MachineBasicBlock &block : after) {
            for (const MachineInstr &inst : block.instrs()) {
                unsigned opcode = inst.getOpcode();
                present.insert(opcode);
                if (isTargetSpecificOpcode(opcode) &&
                    ++counts[opcode] > source.opcode_counts.lookup(opcode))
                    new_opcodes.insert(opcode);
            }
        }
    }

    void set_up(MachineFunction &after) {
        scratch = function_like(after);
        block = scratch->CreateMachineBasicBlock();
        scratch->push_back(block);
        for (const TargetRegisterClass *cls : source.classes)
            if (Register reg = scratch->getRegInfo().createIncompleteVirtualRegister(); cls)
                scratch->getRegInfo().setRegClass(reg, cls);
        // The objects and constants keep their numbers, which are part of a shape.
        MachineFrameInfo &frame = scratch->getFrameInfo();
        const MachineFrameInfo &model = after.getFrameInfo();
        for (int index = -1; index >= model.getObjectIndexBegin(); index--)
            frame.CreateFixedObject(std::max<int64_t>(model.getObjectSize(index), 1),
                                    model.getObjectOffset(index),
                                    model.isImmutableObjectIndex(index));
        for (int index = 0; index < model.getObjectIndexEnd(); index++)
            frame.CreateStackObject(1, Align(1), false);
        for (const MachineConstantPoolEntry &entry : after.getConstantPool()->getConstants())
            if (!entry.isMachineConstantPoolEntry())
                scratch->getConstantPool()->getConstantPoolIndex(entry.Val.ConstVal,
                                                                 entry.getAlign());
        for (uint32_t number = 0; number < source.insts.size(); number++)
            if (const MachineInstr *inst = source.insts[number]; inst && inst->canFoldAsLoad())
                loads[inst->getOperand(0).getReg()].push_back(number);
    }

    MachineInstr &add_copy(const MachineInstr &inst) {
        block->push_back(scratch->CloneMachineInstr(&inst));
        return block->back();
    }

    // ---- Records ----

    // The source has no slot that a form could come from, so any frame will do.
    uint32_t place_of(const MachineInstr &inst, unsigned operand) const {
        return std::count_if(inst.operands_begin(), inst.operands_begin() + operand,
                             [&](auto &each) { return is_hole(each, scratch->getFrameInfo()); });
    }

    uint32_t find_origin(const MachineOperand &operand, const MachineInstr &inst) const {
        for (unsigned index = 0; index < inst.getNumOperands(); index++) {
            const MachineOperand &other = inst.getOperand(index);
            bool same = operand.isReg() && other.isReg()
                            ? operand.getReg() == other.getReg() &&
                                  operand.isDef() == other.isDef() &&
                                  operand.getSubReg() == other.getSubReg() &&
                                  operand.isUndef() == other.isUndef()
                            : operand.isIdenticalTo(other);
            if (same)
                return place_of(inst, index);
        }
        return NONE;
    }

    void add_form(const MachineInstr *inst, SwProbeForm form) { add_form(inst, form, original()); }

    // `pattern` has the original's operands, in their order.
    void add_form(const MachineInstr *inst, SwProbeForm form, const MachineInstr &pattern,
                  const MachineInstr *load = nullptr) {
        if (!inst || !(every || form.zero != NONE || present.contains(inst->getOpcode())))
            return;
        form.inst = at;
        form.shape = shapes.of(*inst);
        form.first_origin = origins.size();
        for (unsigned index = 0; index < explicit_end(*inst); index++) {
            const MachineOperand &operand = inst->getOperand(index);
            if (!is_hole(operand, scratch->getFrameInfo()))
                continue;
            uint32_t origin = operand.isFI() ? SW_PROBE_FOLDED : find_origin(operand, pattern);
            if (origin == NONE && load && find_origin(operand, *load) != NONE)
                origin = SW_PROBE_FROM_LOAD + find_origin(operand, *load);
            if (origin == NONE && operand.isReg() && operand.getReg().isPhysical() &&
                real.isReserved(operand.getReg()))
                origin = SW_PROBE_LITERAL + operand.getReg().id();
            if (origin == NONE)
                return origins.resize(form.first_origin);
            origins.push_back(origin);
        }
        forms.push_back(form);
    }

    static constexpr SwProbeForm PLAIN = {0, 0, 0, NONE, NONE, NONE, NONE};

    // ---- The hooks ----

    // The coalescer commutes the source that a result is tied to with another.
    void try_commuting() {
        unsigned tied = 0;
        if (!original().isCommutable() || !original().isRegTiedToUseOperand(0, &tied))
            return;
        MachineInstr &copy = add_copy(original());
        unsigned other = TargetInstrInfo::CommuteAnyOperandIndex;
        if (opcodes.findCommutedOpIndices(copy, tied, other) &&
            opcodes.commuteInstruction(copy, false, tied, other) == &copy) {
            copy.getOperand(0).setReg(original().getOperand(0).getReg());
            copy.getOperand(0).setSubReg(original().getOperand(0).getSubReg());
            add_form(&copy, PLAIN);
        }
        block->clear();
    }

    // Where the flags are live, a constant that would change them is made in another way.
    void try_rematerialising() {
        if (!original().getDesc().isRematerializable() || explicit_end(original()) == 0 ||
            explicit_end(original()) == original().getNumOperands())
            return;
        for (const MachineOperand &operand : original().implicit_operands())
            if (operand.isReg() && operand.isDef() && operand.getReg().isPhysical())
                block->addLiveIn(operand.getReg());
        if (block->succ_empty())
            block->addSuccessor(block);
        insert_remat(*block, block->end(), original());
        if (block->back().getOpcode() != original().getOpcode())
            add_form(&block->back(), PLAIN);
        block->clear();
        block->clearLiveIns();
    }

    // Copy propagation simplifies an instruction, often once it has put a zero register in it.
    void try_simplifying() {
        add_simplified(original(), PLAIN);
        for (unsigned index = 0; index < explicit_end(original()); index++) {
            const MachineOperand &operand = original().getOperand(index);
            const TargetRegisterClass *cls =
                operand.isReg() && operand.isUse()
                    ? add_copy(original()).getRegClassConstraint(index, &opcodes, &regs)
                    : nullptr;
            for (MCPhysReg zero :
                 cls ? ArrayRef<MCPhysReg>(cls->begin(), cls->end()) : ArrayRef<MCPhysReg>())
                if (regs.isConstantPhysReg(zero) && real.isReserved(zero))
                    simplify_with(index, zero);
        }
        block->clear();
    }

    void simplify_with(unsigned index, MCPhysReg zero) {
        MachineInstr &pattern = add_copy(original());
        pattern.getOperand(index).setReg(zero);
        SwProbeForm form = PLAIN;
        form.folded_use = place_of(original(), index);
        form.zero = zero;
        add_simplified(pattern, form);
    }

    // The hook does not always say when it has changed something.
    void add_simplified(const MachineInstr &pattern, SwProbeForm form) {
        MachineInstr &copy = add_copy(pattern);
        simplify(copy);
        if (!copy.isIdenticalTo(pattern))
            add_form(&copy, form, pattern);
    }

    void try_folding(unsigned index) {
        const MachineOperand &operand = original().getOperand(index);
        if (!operand.isReg() || !operand.getReg().isVirtual() ||
            (operand.isUse() && operand.isTied()))
            return;
        SwProbeForm form = PLAIN;
        (operand.isDef() ? form.folded_def : form.folded_use) = place_of(original(), index);
        if (operand.isTied())
            form.folded_use = place_of(original(), original().findTiedOperandIdx(index));
        fold({index}, form);
        // Both sources of `test` may be one register.
        if (operand.isUse() && index + 1 < explicit_end(original()) &&
            operand.isIdenticalTo(original().getOperand(index + 1)))
            fold({index, index + 1}, form);
    }

    // x86 takes a result that has its source's name to be tied, but a split may part the two.
    MachineInstr &add_with_own_result() {
        MachineInstr &inst = add_copy(original());
        MachineOperand &result = inst.getOperand(0);
        if (result.isReg() && result.isDef() && !result.isTied() && result.getReg().isVirtual())
            result.setReg(scratch->getRegInfo().cloneVirtualRegister(result.getReg()));
        return inst;
    }

    void fold(ArrayRef<unsigned> indices, SwProbeForm form) {
        Register reg = original().getOperand(indices[0]).getReg();
        const TargetRegisterClass *cls = scratch->getRegInfo().getRegClassOrNull(reg);
        if (!cls)
            return;
        auto [slot, is_new] = slots.try_emplace(cls, 0);
        if (is_new)
            slot->second = scratch->getFrameInfo().CreateSpillStackObject(regs.getSpillSize(*cls),
                                                                          regs.getSpillAlign(*cls));
        const MachineInstr &pattern = add_with_own_result();
        add_form(opcodes.foldMemoryOperand(add_copy(pattern), indices, slot->second), form,
                 pattern);
        block->clear();
        if (form.folded_def == NONE)
            for (uint32_t load : loads.lookup(reg))
                fold_load(indices, form, load);
    }

    // The load's inputs get new names, which tell them from the instruction's own.
    void fold_load(ArrayRef<unsigned> indices, SwProbeForm form, uint32_t number) {
        MachineInstr &load = add_copy(*source.insts[number]);
        for (MachineOperand &operand : load.uses())
            if (operand.isReg() && operand.getReg().isVirtual())
                operand.setReg(scratch->getRegInfo().cloneVirtualRegister(operand.getReg()));
        form.load = number;
        const MachineInstr &pattern = add_with_own_result();
        add_form(opcodes.foldMemoryOperand(add_copy(pattern), indices, load), form, pattern, &load);
        block->clear();
    }

    Shapes &shapes;
    const Source &source;
    const TargetInstrInfo &opcodes;
    const TargetRegisterInfo &regs;
    const MachineRegisterInfo &real;
    bool every;
    DenseSet<unsigned> present, new_opcodes; // of the result; more often than in the source
    std::unique_ptr<MachineFunction> scratch;
    MachineBasicBlock *block = nullptr;
    DenseMap<const TargetRegisterClass *, int> slots;
    DenseMap<Register, SmallVector<uint32_t, 1>> loads; // the definitions that can be folded
    uint32_t at = 0;
};

} // namespace probe

#endif
