// The live-in lists and the `dead` and `killed` flags of code that has been given its registers.
#ifndef SW_LLVM_PROBE_LIVENESS_H
#define SW_LLVM_PROBE_LIVENESS_H

#include "core/llvm/probe/versions.h"

#include <llvm/CodeGen/LivePhysRegs.h>

namespace probe {

inline std::vector<unsigned> live_ins(const MachineBasicBlock &block) {
    std::vector<unsigned> regs;
    for (const auto &each : block.liveins())
        regs.push_back(each.PhysReg);
    return regs;
}

// The entry's are the arguments, and stay.
inline void find_live_ins(MachineFunction &fn) {
    for (MachineBasicBlock &block : drop_begin(fn))
        block.clearLiveIns();
    for (bool changed = true; changed;) {
        changed = false;
        for (MachineBasicBlock &block : reverse(drop_begin(fn))) {
            std::vector<unsigned> known = live_ins(block);
            LivePhysRegs live;
            computeLiveIns(live, block);
            block.clearLiveIns();
            addLiveIns(block, live);
            block.sortUniqueLiveIns();
            changed |= live_ins(block) != known;
        }
    }
}

// LLVM's own function for this takes no virtual register, and x87's are still there.
inline void mark_last_uses(MachineBasicBlock &block) {
    const MachineRegisterInfo &info = block.getParent()->getRegInfo();
    LivePhysRegs live(*info.getTargetRegisterInfo());
    live.addLiveOutsNoPristines(block);
    auto is_tracked = [&](const MachineOperand &operand) {
        return operand.isReg() && operand.getReg().isPhysical() &&
               !info.isReserved(operand.getReg());
    };
    for (MachineInstr &inst : reverse(block)) {
        if (inst.isDebugInstr())
            continue;
        for (MachineOperand &operand : inst.operands())
            if (is_tracked(operand) && operand.isDef())
                operand.setIsDead(live.available(info, operand.getReg()));
        live.removeDefs(inst);
        for (MachineOperand &operand : inst.operands())
            if (is_tracked(operand) && operand.isUse())
                operand.setIsKill(!operand.isUndef() && live.available(info, operand.getReg()));
        live.addUses(inst);
    }
}

inline void mark_liveness(MachineFunction &fn) {
    find_live_ins(fn);
    for (MachineBasicBlock &block : fn)
        mark_last_uses(block);
}

} // namespace probe

#endif
