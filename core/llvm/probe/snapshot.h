// One function, as records.
#ifndef SW_LLVM_PROBE_SNAPSHOT_H
#define SW_LLVM_PROBE_SNAPSHOT_H

#include "core/llvm/probe/registers.h"
#include "core/llvm/probe/shape.h"

#include <llvm/CodeGen/MachineBranchProbabilityInfo.h>
#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/CodeGen/MachineJumpTableInfo.h>
#include <llvm/CodeGen/TargetFrameLowering.h>
#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

namespace probe {

// What the snapshots of one module share.
struct Describer {
    Output &output;
    Registers &registers;
    Shapes &shapes;
    bool with_fixtures;
};

class Snapshot {
  public:
    Snapshot(const Describer &describer, MachineFunction &fn)
        : output(describer.output), registers(describer.registers), shapes(describer.shapes),
          fn(fn), frame(fn.getFrameInfo()), virtuals(fn.getRegInfo()),
          regs(*fn.getSubtarget().getRegisterInfo()), opcodes(*fn.getSubtarget().getInstrInfo()),
          places(fn.getNumBlockIDs()), virtual_ids(virtuals.getNumVirtRegs(), NONE),
          slot_ids(frame.getObjectIndexEnd(), NONE) {
        head.unmodelled = NONE;
        uint32_t place = 0;
        for (const MachineBasicBlock &block : fn)
            places[block.getNumber()] = place++;
        add_conventions();
        for (const MachineBasicBlock &block : fn)
            add_block(block);
        for (const MachineBasicBlock &block : fn)
            for (const MachineInstr &inst : block)
                note_source_name(inst);
        if (describer.with_fixtures)
            add_fixtures();
    }

    std::string bytes() {
        head.block_count = blocks.size();
        head.inst_count = insts.size();
        head.operand_count = operands.size();
        head.edge_count = edges.size();
        head.value_count = values.size();
        head.fixture_count = fixtures.size();
        Record record;
        record.add(head).add_all(blocks).add_all(insts).add_all(operands).add_all(edges);
        return std::move(record.add_all(values).add_all(fixtures).bytes);
    }

  private:
    void give_up(const Twine &what) {
        if (head.unmodelled == NONE)
            head.unmodelled = output.text(what.str());
    }

    // ---- Operands ----

    uint32_t value_id(uint32_t &id, SwProbeValue value) {
        if (id == NONE) {
            id = values.size();
            values.push_back(value);
        }
        return id;
    }

    SwProbeOperand physical(MCRegister reg, unsigned flags) {
        if (virtuals.isReserved(reg))
            flags |= SW_PROBE_RESERVED | (virtuals.isConstantPhysReg(reg) ? SW_PROBE_CONSTANT : 0);
        // Whatever its marks say, a constant register is never undefined.
        flags &= flags & SW_PROBE_CONSTANT ? ~unsigned(SW_PROBE_UNDEF) : ~0U;
        uint32_t part = registers.part_of(reg);
        if (part == NONE)
            give_up("the scalable register $" + registers.name_of(reg));
        return {SW_PROBE_PHYSICAL, 0, uint16_t(flags), reg, part, NONE};
    }

    SwProbeOperand in_register(Register reg, unsigned index, unsigned flags) {
        if (reg.isPhysical())
            return physical(index ? regs.getSubReg(reg, index) : reg.asMCReg(), flags);
        const TargetRegisterClass *cls = virtuals.getRegClassOrNull(reg);
        uint32_t part = cls ? registers.part_of(*cls, index) : NONE;
        if (part == NONE) {
            give_up(cls ? "the register class " + StringRef(regs.getRegClassName(cls)).lower()
                        : "a virtual register with no class");
            return {};
        }
        unsigned number = VirtReg2IndexFunctor()(reg);
        uint32_t id =
            value_id(virtual_ids[number], {number, registers.bytes_of(*cls), cls->getID(), NONE});
        return {SW_PROBE_VIRTUAL, 0, uint16_t(flags), id, part, NONE};
    }

    static unsigned flags_of(const MachineOperand &operand) {
        bool renamable = operand.getReg().isPhysical() && operand.isRenamable();
        return (operand.isDef() ? SW_PROBE_DEF : SW_PROBE_USE) |
               (operand.isEarlyClobber() ? SW_PROBE_EARLY : 0) |
               (renamable ? SW_PROBE_RENAMABLE : 0) | (operand.isUndef() ? SW_PROBE_UNDEF : 0) |
               (operand.isKill() ? SW_PROBE_KILLED : 0) | (operand.isDead() ? SW_PROBE_DEAD : 0);
    }

    SwProbeOperand in_slot(const MachineInstr &inst, int index) {
        uint32_t bytes = frame.getObjectSize(index);
        // A push or a call that has a slot for its operand stores elsewhere.
        bool writes =
            inst.mayStore() && !inst.isCall() && !inst.modifiesRegister(stack_pointer, &regs);
        unsigned flags =
            (inst.mayLoad() || !writes ? SW_PROBE_USE : 0) | (writes ? SW_PROBE_DEF : 0);
        if (!isTargetSpecificOpcode(inst.getOpcode()))
            give_up("a spill slot in " + opcodes.getName(inst.getOpcode()));
        return {SW_PROBE_SLOT,
                0,
                uint16_t(flags),
                value_id(slot_ids[index], {uint32_t(index), bytes, NONE, NONE}),
                registers.first_bytes(bytes),
                NONE};
    }

    // The place of MIR's operand number `at` among the records' operands.
    unsigned place_of(const MachineInstr &inst, unsigned at) const {
        return std::count_if(inst.operands_begin(), inst.operands_begin() + at,
                             [&](const MachineOperand &each) { return is_hole(each, frame); });
    }

    SwProbeOperand describe(const MachineInstr &inst, unsigned at) {
        const MachineOperand &operand = inst.getOperand(at);
        if (operand.isMBB())
            return {SW_PROBE_BLOCK, 0, 0, places[operand.getMBB()->getNumber()], NONE, NONE};
        if (operand.isRegMask())
            return {SW_PROBE_MASK,
                    0,
                    0,
                    mask_name(operand.getRegMask()),
                    registers.destroyed_by(operand.getRegMask()),
                    NONE};
        if (operand.isFI())
            return in_slot(inst, operand.getIndex());
        SwProbeOperand result =
            in_register(operand.getReg(), operand.getSubReg(), flags_of(operand));
        if (operand.isDef() && operand.isTied() &&
            inst.getOperand(inst.findTiedOperandIdx(at)).getReg())
            result.tied = 1 + place_of(inst, inst.findTiedOperandIdx(at));
        // To be safe, x86 says that no pseudo takes r16 to r31. This one gets them, and can.
        if (!operand.isImplicit() && opcodes.getName(inst.getOpcode()) != "MOV32ri64")
            if (const TargetRegisterClass *cls = inst.getRegClassConstraint(at, &opcodes, &regs))
                result.cls = cls->getID();
        return result;
    }

    uint32_t mask_name(const uint32_t *mask) {
        size_t index = find(regs.getRegMasks(), mask) - regs.getRegMasks().begin();
        return output.text(index < regs.getRegMasks().size()
                               ? StringRef(regs.getRegMaskNames()[index]).lower()
                               : "CustomRegMask");
    }

    // ---- Copies, spills and reloads ----

    // Whether the target would spill or reload a register of the class with this very instruction.
    bool is_usual_transfer(const MachineInstr &inst, const TargetRegisterClass *cls, int slot) {
        auto [entry, is_new] =
            transfers.try_emplace({cls, inst.mayStore(), frame.getStackID(slot)}, NONE);
        if (is_new) {
            std::unique_ptr<MachineFunction> scratch = function_like(fn);
            MachineBasicBlock *block = scratch->CreateMachineBasicBlock();
            scratch->push_back(block);
            int index = scratch->getFrameInfo().CreateSpillStackObject(frame.getObjectSize(slot),
                                                                       regs.getSpillAlign(*cls));
            insert_transfer(*block, block->end(), inst.mayStore(),
                            scratch->getRegInfo().createVirtualRegister(cls), index, cls);
            // A vector of unknown length needs a slot that is sized to match.
            bool fits = scratch->getFrameInfo().getStackID(index) == TargetStackID::Default ||
                        frame.getStackID(slot) != TargetStackID::Default;
            entry->second = fits && block->size() == 1 ? shapes.of(block->front()) : NONE;
        }
        return entry->second == insts.back().shape;
    }

    // That settles its width where the target does not tell it. The classes that are tried are the
    // narrowest that spills the whole register, and on x86 those that spill less, such as `half`'s.
    unsigned usual_transfer_bytes(const MachineInstr &inst, MCRegister reg, int slot) {
        const TargetRegisterClass *whole = nullptr;
        unsigned bytes = 0;
        for (const TargetRegisterClass *cls : regs.regclasses()) {
            if (!cls->isAllocatable() || !cls->contains(reg))
                continue;
            if (regs.getSpillSize(*cls) == registers.bytes_of(reg))
                whole = !whole || whole->hasSubClass(cls) ? cls : whole;
            else if (fn.getTarget().getTargetTriple().isX86() && is_usual_transfer(inst, cls, slot))
                bytes = std::max(bytes, regs.getSpillSize(*cls));
        }
        return whole && is_usual_transfer(inst, whole, slot) ? registers.bytes_of(reg) : bytes;
    }

    // The bytes that a spill or reload moves; or 0 for any other instruction.
    unsigned transfer_bytes(const MachineInstr &inst, const SwProbeOperand &reg, int slot) {
        SlotBytes bytes = no_bytes();
        int index = 0;
        bool known = inst.mayStore() ? opcodes.isStoreToStackSlot(inst, index, bytes)
                                     : opcodes.isLoadFromStackSlot(inst, index, bytes);
        if (known && fixed(bytes))
            return is_scalable(bytes) && frame.getStackID(slot) == TargetStackID::Default
                       ? 0
                       : fixed(bytes);
        return reg.base == SW_PROBE_PHYSICAL ? usual_transfer_bytes(inst, reg.id, slot) : 0;
    }

    // AArch64 spills a pair of general registers by naming both halves. Here the pair is named.
    unsigned join_pair(const MachineInstr &inst, SwProbeInst &record) {
        StringRef name = opcodes.getName(inst.getOpcode());
        if (!is_contained(std::initializer_list<StringRef>{"STPXi", "STPWi", "LDPXi", "LDPWi"},
                          name) ||
            inst.getOperand(3).getImm() || !inst.getOperand(0).getReg().isPhysical())
            return 0;
        auto first = operands.begin() + record.first_operand;
        for (MCPhysReg pair : regs.superregs(first[0].id)) {
            unsigned bytes = 2 * registers.bytes_of(first[0].id);
            if (regs.getEncodingValue(first[0].id) >= regs.getEncodingValue(first[1].id) ||
                !regs.isSubRegister(pair, first[1].id) || registers.bytes_of(pair) != bytes ||
                !registers.is_addressable(pair))
                continue;
            first[0] = physical(pair, first[0].flags & first[1].flags);
            operands.erase(first + 1);
            record.explicit_count--;
            record.operand_count--;
            record.shape =
                output.text((inst.mayStore() ? name + " \1, \2" : "\1 = " + name + " \2").str());
            return bytes;
        }
        // Copy propagation may replace one half.
        give_up("a slot for two registers that are no pair");
        return 0;
    }

    void note_transfer(const MachineInstr &inst, SwProbeInst &record) {
        unsigned bytes = record.explicit_count == 3 && has_slot(inst) ? join_pair(inst, record) : 0;
        SwProbeOperand *first = &operands[record.first_operand];
        if (record.explicit_count != 2 || inst.mayLoad() == inst.mayStore() ||
            (first[0].base == SW_PROBE_SLOT) == (first[1].base == SW_PROBE_SLOT))
            return;
        unsigned slot = first[1].base == SW_PROBE_SLOT;
        bytes =
            bytes ? bytes : transfer_bytes(inst, first[!slot], int(values[first[slot].id].number));
        if (!bytes)
            return;
        if (fn.getDataLayout().isBigEndian() &&
            widths.try_emplace(first[slot].id, bytes).first->second != bytes)
            give_up("a big-endian slot that is used at two widths");
        first[slot].part = registers.first_bytes(bytes);
        record.role = SW_PROBE_COPY;
        record.to = inst.mayStore() ? slot : !slot;
        record.from = !record.to;
    }

    void note_copy(const MachineInstr &inst, SwProbeInst &record, const MachineOperand &from) {
        record.role = SW_PROBE_COPY;
        record.from = place_of(inst, &from - inst.operands_begin());
        if (!inst.isSubregToReg())
            return;
        const MachineOperand &to = inst.getOperand(0);
        unsigned index = inst.getOperand(explicit_end(inst) - 1).getImm();
        operands[record.first_operand] = in_register(
            to.getReg(), regs.composeSubRegIndices(to.getSubReg(), index),
            flags_of(to) | (to.getSubReg() || to.getReg().isPhysical() ? 0 : SW_PROBE_UNDEF));
    }

    // A move that also defines a wider register is there for the zeros that it puts in that.
    bool extends(const MachineInstr &inst) const {
        Register to = inst.getOperand(0).getReg();
        return any_of(inst.implicit_operands(), [&](const MachineOperand &other) {
            return other.isReg() && other.isDef() && to.isPhysical() &&
                   other.getReg().isPhysical() && registers.writes_more_of(to, other.getReg());
        });
    }

    void find_role(const MachineInstr &inst, SwProbeInst &record) {
        if (inst.isCopyLike() && record.explicit_count == 2)
            return note_copy(inst, record,
                             inst.getOperand(explicit_end(inst) - 1 - !inst.isCopy()));
        StringRef name = opcodes.getName(inst.getOpcode());
        if (inst.isImplicitDef() || inst.isKill() || name == "INIT_UNDEF" ||
            name.contains("RVVInitUndef")) {
            record.role = inst.isKill() ? SW_PROBE_KILL : SW_PROBE_IMPLICIT_DEF;
            return;
        }
        // Once the copies have become real moves, machine-cp works on those.
        if (head.has_prologue && inst.getOperand(0).isReg() && record.explicit_count >= 2)
            if (auto copy = opcodes.isCopyInstr(inst);
                copy && copy->Destination == inst.operands_begin() && !extends(inst))
                return note_copy(inst, record, *copy->Source);
        note_transfer(inst, record);
    }

    // ---- Instructions and blocks ----

    // Null for a call through a register.
    static const MachineOperand *named_callee(const MachineInstr &call) {
        for (const MachineOperand &operand : call.operands())
            if (operand.isSymbol() || (operand.isGlobal() && isa<Function>(operand.getGlobal())))
                return &operand;
        return nullptr;
    }

    static bool is_setjmp(const MachineOperand *callee) {
        return callee && callee->isGlobal() &&
               cast<Function>(callee->getGlobal())->hasFnAttribute(Attribute::ReturnsTwice);
    }

    // Whether each call that returns twice in the IR still names its callee.
    bool names_each_setjmp() const {
        long unnamed = count_if(instructions(fn.getFunction()), [](const Instruction &inst) {
            return isa<CallBase>(inst) && cast<CallBase>(inst).hasFnAttr(Attribute::ReturnsTwice);
        });
        bool has_any = unnamed > 0;
        for (const MachineBasicBlock &block : fn)
            for (const MachineInstr &inst : block)
                unnamed -= inst.isCall() && is_setjmp(named_callee(inst));
        return has_any && unnamed == 0;
    }

    bool returns_twice(const MachineInstr &inst) const {
        if (!fn.exposesReturnsTwice() || !inst.isCall())
            return false;
        return named_callee(inst) ? is_setjmp(named_callee(inst)) : !setjmps_are_named;
    }

    bool has_slot(const MachineInstr &inst) const {
        return any_of(inst.operands(), [&](auto &each) { return is_slot(each, frame); });
    }

    // Other targets spill in ways that their hooks do not own up to.
    bool has_known_folds() const {
        const Triple &triple = fn.getTarget().getTargetTriple();
        return triple.isX86() || triple.isAArch64() || triple.isRISCV();
    }

    unsigned traits_of(const MachineInstr &inst) const {
        bool reads_pool = inst.memoperands_empty() && !inst.isCall() && !inst.isInlineAsm() &&
                          any_of(inst.operands(), [](auto &each) { return each.isCPI(); });
        bool loads = inst.mayLoad() && !has_slot(inst) && !reads_pool && !is_invariant_load(inst);
        bool stores =
            inst.mayStore() && (!has_slot(inst) || inst.modifiesRegister(stack_pointer, &regs));
        bool pure = !stores && !inst.isCall() && !inst.isTerminator() && !inst.isPosition() &&
                    !inst.hasUnmodeledSideEffects() && !inst.isInlineAsm() &&
                    !inst.mayRaiseFPException() && !inst.isNotDuplicable() &&
                    !opcodes.isFrameInstr(inst) && !(loads && inst.hasOrderedMemoryRef());
        return (pure ? SW_PROBE_PURE : 0) | (loads ? SW_PROBE_LOADS : 0) |
               (inst.mayLoad() && !has_slot(inst) && !loads ? SW_PROBE_READS_CONSTANT : 0) |
               (inst.getDesc().isRematerializable() ? SW_PROBE_REMAT : 0) |
               (inst.isCall() ? SW_PROBE_CALL : 0) | (inst.isReturn() ? SW_PROBE_RETURN : 0) |
               (inst.isTerminator() ? SW_PROBE_TERMINATOR : 0) |
               (inst.isBarrier() ? SW_PROBE_BARRIER : 0) |
               (inst.isEHLabel() ? SW_PROBE_EH_LABEL : 0) |
               (inst.isInlineAsm() ? SW_PROBE_ASM : 0) |
               (inst.getOpcode() == TargetOpcode::INLINEASM_BR ? SW_PROBE_ASM_GOTO : 0) |
               (returns_twice(inst) ? SW_PROBE_RETURNS_TWICE : 0) |
               (opcodes.isFrameInstr(inst) ? SW_PROBE_FRAME_SETUP : 0);
    }

    static std::string path_of(const DILocation &location) {
        StringRef name = location.getFilename();
        bool is_whole = name.substr(0, 1) == "/" || location.getDirectory().empty();
        return is_whole ? name.str() : (location.getDirectory() + "/" + name).str();
    }

    static bool is_users(const DILocation &location) {
        StringRef name = location.getFilename();
        return location.getLine() && !(name.substr(0, 5) == "/usr/" && name.contains("/include/"));
    }

    void note_source_name(const MachineInstr &inst) {
        if (!inst.isNonListDebugValue() || inst.isIndirectDebugValue() ||
            inst.getDebugExpression()->getNumElements() ||
            inst.getDebugVariable()->getName().empty())
            return;
        const MachineOperand &operand = inst.getDebugOperand(0);
        if (!operand.isReg() || !operand.getReg().isVirtual())
            return;
        uint32_t id = virtual_ids[VirtReg2IndexFunctor()(operand.getReg())];
        if (id != NONE && values[id].name == NONE)
            values[id].name = output.text(inst.getDebugVariable()->getName());
    }

    // Code that was inlined from a system header has the line that called it.
    void note_source_line(const MachineInstr &inst, SwProbeInst &record) {
        const DILocation *location = inst.getDebugLoc().get();
        while (location && location->getInlinedAt() && !is_users(*location))
            location = location->getInlinedAt();
        record.line = location ? location->getLine() : 0;
        if (record.line && location->getFile() != last_file) {
            last_file = location->getFile();
            last_file_name = output.text(path_of(*location));
        }
        record.file = record.line ? last_file_name : NONE;
    }

    void add_inst(const MachineInstr &inst) {
        constexpr unsigned MOST_OPERANDS = UINT8_MAX;
        if (inst.isBundled() || inst.isPHI() || inst.getOpcode() == TargetOpcode::STATEPOINT)
            return give_up(inst.isBundled() ? "a bundle" : opcodes.getName(inst.getOpcode()));
        if (inst.getNumOperands() > MOST_OPERANDS)
            return give_up("an instruction of more than 255 operands");
        SwProbeInst &record = insts.emplace_back();
        std::memset(&record, 0, sizeof record);
        record.shape = shapes.of(inst);
        record.first_operand = operands.size();
        for (unsigned at = 0, end = explicit_end(inst); at < inst.getNumOperands(); at++) {
            if (!is_hole(inst.getOperand(at), frame))
                continue;
            operands.push_back(describe(inst, at));
            record.operand_count++;
            record.explicit_count += at < end;
        }
        record.traits = traits_of(inst);
        record.ordinal = ordinal;
        note_source_line(inst, record);
        if (record.operand_count && head.unmodelled == NONE)
            find_role(inst, record);
        if (record.role != SW_PROBE_COPY && !has_known_folds() && has_slot(inst))
            give_up("a spill slot in " + opcodes.getName(inst.getOpcode()));
    }

    // Of a group of RISC-V's vectors, only some may be live. Other machines' masks tell of parts
    // that have no name.
    void add_live_in(MCRegister reg, LaneBitmask lanes) {
        MCSubRegIndexIterator sub(reg, &regs);
        if (lanes.all() || !sub.isValid() || !fn.getTarget().getTargetTriple().isRISCV() ||
            registers.name_of(reg)[0] != 'v')
            return operands.push_back(physical(reg, 0));
        for (; sub.isValid(); ++sub)
            if ((regs.getSubRegIndexLaneMask(sub.getSubRegIndex()) & ~lanes).none())
                operands.push_back(physical(sub.getSubReg(), 0));
    }

    void add_block(const MachineBasicBlock &block) {
        SwProbeBlock record = {uint32_t(block.getNumber()),
                               uint32_t(insts.size()),
                               0,
                               uint32_t(edges.size()),
                               uint32_t(block.succ_size()),
                               uint32_t(operands.size()),
                               0,
                               block.isEHPad(),
                               block.isInlineAsmBrIndirectTarget()};
        for (auto live = block.livein_begin_dbg(); live != block.livein_end(); ++live)
            add_live_in(live->PhysReg, live->LaneMask);
        record.live_in_count = operands.size() - record.first_live_in;
        for (const MachineInstr &inst : block.instrs()) {
            if (!inst.isDebugInstr())
                add_inst(inst);
            ordinal++;
        }
        record.inst_count = insts.size() - record.first_inst;
        for (auto next = block.succ_begin(); next != block.succ_end(); ++next)
            edges.push_back({places[(*next)->getNumber()],
                             probabilities.getEdgeProbability(&block, next).getNumerator()});
        blocks.push_back(record);
    }

    void add_unwinding() {
        const Function &source = fn.getFunction();
        if (!source.hasPersonalityFn())
            return;
        if (const uint32_t *mask = regs.getCustomEHPadPreservedMask(fn))
            operands.push_back(
                {SW_PROBE_MASK, 0, 0, mask_name(mask), registers.destroyed_by(mask), NONE});
        const TargetLowering &lowering = *fn.getSubtarget().getTargetLowering();
        for (Register reg : {lowering.getExceptionPointerRegister(source.getPersonalityFn()),
                             lowering.getExceptionSelectorRegister(source.getPersonalityFn())})
            if (reg)
                operands.push_back(physical(reg, SW_PROBE_DEF));
    }

    void add_conventions() {
        if (fn.hasEHFunclets())
            give_up("a funclet");
        add_unwinding();
        head.unwinding = {0, uint32_t(operands.size())};
        for (const MCPhysReg *reg = virtuals.getCalleeSavedRegs(); *reg; reg++)
            if (registers.part_of(*reg) != NONE)
                operands.push_back(physical(*reg, SW_PROBE_USE));
        head.callee_saved = {head.unwinding.count,
                             uint32_t(operands.size()) - head.unwinding.count};
        head.reserved = registers.only_in(virtuals.getReservedRegs());
        bool has_frame_pointer = fn.getSubtarget().getFrameLowering()->hasFP(fn);
        head.frame_pointer = has_frame_pointer ? unsigned(regs.getFrameRegister(fn)) : NONE;
        head.has_prologue = frame.isCalleeSavedInfoValid();
        head.tracks_liveness = virtuals.tracksLiveness();
    }

    void add_fixtures() {
        for (int index = 0; index < frame.getObjectIndexEnd(); index++)
            if (!frame.isSpillSlotObjectIndex(index) && !frame.isDeadObjectIndex(index))
                fixtures.push_back(output.text(("%stack." + Twine(index) + " of " +
                                                Twine(frame.getObjectSize(index)) + " bytes")
                                                   .str()));
        std::string text;
        raw_string_ostream out(text);
        unsigned number = 0;
        for (const MachineConstantPoolEntry &entry : fn.getConstantPool()->getConstants()) {
            text.clear();
            out << "%const." << number++ << " = ";
            if (!entry.isMachineConstantPoolEntry())
                entry.Val.ConstVal->printAsOperand(out);
            fixtures.push_back(output.text(out.str()));
        }
        if (!fn.getJumpTableInfo())
            return;
        for (const MachineJumpTableEntry &table : fn.getJumpTableInfo()->getJumpTables()) {
            text = "the jump table";
            for (const MachineBasicBlock *block : table.MBBs)
                out << ' ' << places[block->getNumber()];
            fixtures.push_back(output.text(out.str()));
        }
    }

    Output &output;
    Registers &registers;
    Shapes &shapes;
    MachineFunction &fn;
    const MachineFrameInfo &frame;
    const MachineRegisterInfo &virtuals;
    const TargetRegisterInfo &regs;
    const TargetInstrInfo &opcodes;
    Register stack_pointer =
        fn.getSubtarget().getTargetLowering()->getStackPointerRegisterToSaveRestore();
    bool setjmps_are_named = fn.exposesReturnsTwice() && names_each_setjmp();
    MachineBranchProbabilityInfo probabilities;
    std::vector<uint32_t> places, virtual_ids, slot_ids; // by LLVM's numbers
    // The usual shapes, by class, direction and kind of slot.
    std::map<std::tuple<const TargetRegisterClass *, bool, unsigned>, uint32_t> transfers;
    DenseMap<uint32_t, unsigned> widths; // of the transfers to each slot
    const DIFile *last_file = nullptr;
    uint32_t last_file_name = NONE, ordinal = 0;

    SwProbeSnapshot head = {};
    std::vector<SwProbeBlock> blocks;
    std::vector<SwProbeInst> insts;
    std::vector<SwProbeOperand> operands;
    std::vector<SwProbeEdge> edges;
    std::vector<SwProbeValue> values;
    std::vector<uint32_t> fixtures;
};

} // namespace probe

#endif
