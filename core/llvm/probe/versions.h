// The few calls whose signatures differ between LLVM's releases.
#ifndef SW_LLVM_PROBE_VERSIONS_H
#define SW_LLVM_PROBE_VERSIONS_H

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/Target/TargetMachine.h>

namespace probe {
using namespace llvm;

#if LLVM_VERSION_MAJOR >= 20
using CodeGenMachine = TargetMachine;
#else
using CodeGenMachine = LLVMTargetMachine;
#endif

#if LLVM_VERSION_MAJOR >= 18
using OptLevel = CodeGenOptLevel;
constexpr auto NO_FILE = CodeGenFileType::Null;
#else
using OptLevel = CodeGenOpt::Level;
constexpr auto NO_FILE = CGFT_Null;
#endif

#if LLVM_VERSION_MAJOR >= 21
using SlotBytes = TypeSize;
inline unsigned fixed(TypeSize bytes) { return bytes.getKnownMinValue(); }
inline bool is_scalable(TypeSize bytes) { return bytes.isScalable(); }
inline TypeSize no_bytes() { return TypeSize::getZero(); }
inline const Triple &spelt(const Triple &triple) { return triple; }
#else
using SlotBytes = unsigned;
inline unsigned fixed(unsigned bytes) { return bytes; }
inline bool is_scalable(unsigned /*bytes*/) { return false; }
inline unsigned no_bytes() { return 0; }
inline std::string spelt(const Triple &triple) { return triple.str(); }
#endif

inline bool is_invariant_load(const MachineInstr &inst) {
#if LLVM_VERSION_MAJOR >= 15
    return inst.isDereferenceableInvariantLoad();
#else
    // Here the allocator asks alias analysis, which knows the constant globals.
    auto is_constant = [](const Value *object) {
        const auto *global = dyn_cast<GlobalVariable>(object);
        return global && global->isConstant();
    };
    auto reads_constants = [&](const MachineMemOperand *access) {
        SmallVector<const Value *> objects;
        if (access->getValue() && access->isUnordered() && !access->isStore())
            getUnderlyingObjects(access->getValue(), objects);
        return !objects.empty() && all_of(objects, is_constant);
    };
    return inst.isDereferenceableInvariantLoad(nullptr) ||
           (!inst.memoperands_empty() && all_of(inst.memoperands(), reads_constants));
#endif
}

inline void print_operand(raw_ostream &out, ModuleSlotTracker &slots, const MachineOperand &operand,
                          const TargetRegisterInfo &regs) {
#if LLVM_VERSION_MAJOR >= 21
    operand.print(out, slots, LLT(), {}, false, false, false, 0, &regs);
#else
    operand.print(out, slots, LLT(), {}, false, false, false, 0, &regs, nullptr);
#endif
}

// An empty function beside `model`, in which the target's hooks can be tried without harm.
inline std::unique_ptr<MachineFunction> function_like(MachineFunction &model) {
#if LLVM_VERSION_MAJOR >= 20
    auto fn = std::make_unique<MachineFunction>(model.getFunction(), model.getTarget(),
                                                model.getSubtarget(), model.getContext(), 0);
#else
    auto fn = std::make_unique<MachineFunction>(model.getFunction(), model.getTarget(),
                                                model.getSubtarget(), 0, model.getMMI());
#endif
#if LLVM_VERSION_MAJOR >= 16
    fn->initTargetMachineFunctionInfo(model.getSubtarget());
#endif
    return fn;
}

// Whether copy propagation may rewrite an instruction, and its hook for that.
constexpr bool SIMPLIFIES = LLVM_VERSION_MAJOR >= 21;

inline void simplify([[maybe_unused]] MachineInstr &inst) {
#if LLVM_VERSION_MAJOR >= 21
    inst.getMF()->getSubtarget().getInstrInfo()->simplifyInstruction(inst);
#endif
}

inline bool passes_verifier(const MachineFunction &fn) {
#if LLVM_VERSION_MAJOR >= 20
    return fn.verify(nullptr, "After Spillway's allocation", &errs(), false);
#else
    return fn.verify(nullptr, "After Spillway's allocation", false);
#endif
}

inline void remove_operand(MachineInstr &inst, unsigned at) {
#if LLVM_VERSION_MAJOR >= 15
    inst.removeOperand(at);
#else
    inst.RemoveOperand(at);
#endif
}

// For a block that leads straight to `next`.
inline void share_call_frame([[maybe_unused]] MachineBasicBlock &block,
                             [[maybe_unused]] const MachineBasicBlock &next) {
#if LLVM_VERSION_MAJOR >= 18
    block.setCallFrameSize(next.getCallFrameSize());
#endif
}

inline void insert_remat(MachineBasicBlock &block, MachineBasicBlock::iterator before,
                         const MachineInstr &inst) {
    const TargetSubtargetInfo &target = block.getParent()->getSubtarget();
    Register reg = inst.getOperand(0).getReg();
#if LLVM_VERSION_MAJOR >= 22
    target.getInstrInfo()->reMaterialize(block, before, reg, 0, inst);
#else
    target.getInstrInfo()->reMaterialize(block, before, reg, 0, inst, *target.getRegisterInfo());
#endif
}

inline void insert_transfer(MachineBasicBlock &block, MachineBasicBlock::iterator before,
                            bool stores, Register reg, int slot, const TargetRegisterClass *cls) {
    const TargetSubtargetInfo &target = block.getParent()->getSubtarget();
#if LLVM_VERSION_MAJOR >= 22
#define SW_REST Register()
#elif LLVM_VERSION_MAJOR >= 16
#define SW_REST target.getRegisterInfo(), Register()
#else
#define SW_REST target.getRegisterInfo()
#endif
    if (stores)
        target.getInstrInfo()->storeRegToStackSlot(block, before, reg, false, slot, cls, SW_REST);
    else
        target.getInstrInfo()->loadRegFromStackSlot(block, before, reg, slot, cls, SW_REST);
#undef SW_REST
}

} // namespace probe

#endif
