// Gives an edge a block of its own, so that it can hold code. No terminator is made anew, since a
// plan knows each by its number.
#ifndef SW_LLVM_PROBE_EDGES_H
#define SW_LLVM_PROBE_EDGES_H

#include "core/llvm/probe/versions.h"

#include <llvm/CodeGen/LivePhysRegs.h>
#include <llvm/CodeGen/MachineBranchProbabilityInfo.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/MachineJumpTableInfo.h>
#include <llvm/MC/MCContext.h>

#include <set>

namespace probe {

class Edges {
  public:
    using Block = MachineBasicBlock;

    explicit Edges(MachineFunction &fn) : fn(fn), opcodes(*fn.getSubtarget().getInstrInfo()) {
        for (Block &block : fn)
            parts.push_back({&block, &block, &block, nullptr});
    }

    size_t count() const { return parts.size(); }

    // The piece that has the terminators of what was block `number`.
    Block &last(uint32_t number) const { return *parts[number].last; }

    // LLVM takes what a landing pad needs to be live to the end of the block, so the block is made
    // to end with the call.
    bool end_at_call(uint32_t number, MachineInstr &call, MachineInstr &label) {
        Block &head = *call.getParent();
        Block::iterator after = std::next(call.getIterator());
        if (opcodes.isFrameInstr(*after))
            ++after;
        if (std::any_of(after, Block::iterator(label),
                        [&](const MachineInstr &inst) { return opcodes.isFrameInstr(inst); }))
            return false;
        if (&*after != &label)
            head.splice(after, &head, label);
        Block &tail = cut(number, head, std::next(label.getIterator()));
        auto pad = find_if(tail.successors(), [](Block *next) { return next->isEHPad(); });
        BranchProbability chance = probability(tail, pad);
        head.setSuccProbability(head.succ_begin(), chance.getCompl());
        head.addSuccessor(*pad, chance);
        tail.removeSuccessor(pad, true);
        find_live_ins(tail);
        parts[number].label = &label;
        return true;
    }

    // Null if the edge can have none.
    Block *split(uint32_t from, uint32_t to) {
        if (parts[to].first->isEHPad())
            return parts[from].label ? own_pad(*parts[from].label, to) : nullptr;
        if (!jumps_indirectly(last(from)))
            return split_direct(last(from), *parts[to].body);
        if (Block *block = split_in_tables(last(from), *parts[to].first, *parts[to].body))
            return block;
        return keep_for_indirect(last(from), to);
    }

  private:
    struct Parts {
        Block *first, *body, *last; // ordinary edges lead to the body
        MachineInstr *label;
    };

    static BranchProbability probability(const Block &block, Block::const_succ_iterator next) {
        return MachineBranchProbabilityInfo().getEdgeProbability(&block, next);
    }

    static bool jumps_indirectly(const Block &block) {
        return any_of(block.terminators(), [](auto &inst) { return inst.isIndirectBranch(); });
    }

    static bool falls_into(const Block &block, const Block &next) {
        auto end = block.getLastNonDebugInstr();
        return block.isLayoutSuccessor(&next) && (end == block.end() || !end->isBarrier());
    }

    static std::set<Block *> successors(Block &block) {
        return {block.succ_begin(), block.succ_end()};
    }

    static void find_live_ins(Block &block) {
        LivePhysRegs live;
        block.clearLiveIns();
        computeAndAddLiveIns(live, block);
    }

    Block &cut(uint32_t number, Block &head, Block::iterator at) {
        Block &tail = *fn.CreateMachineBasicBlock(head.getBasicBlock());
        fn.insert(std::next(head.getIterator()), &tail);
        tail.splice(tail.end(), &head, at, head.end());
        tail.transferSuccessors(&head);
        head.addSuccessor(&tail, BranchProbability::getOne());
        find_live_ins(tail);
        if (parts[number].last == &head)
            parts[number].last = &tail;
        return tail;
    }

    // It goes after `previous`, or else last.
    Block &new_block_to(Block &to, Block *previous) {
        Block &block = *fn.CreateMachineBasicBlock();
        fn.insert(previous ? std::next(previous->getIterator()) : fn.end(), &block);
        block.addSuccessor(&to, BranchProbability::getOne());
        if (!previous)
            opcodes.insertUnconditionalBranch(block, &to, DebugLoc());
        share_call_frame(block, to);
        find_live_ins(block);
        return block;
    }

    Block *split_direct(Block &from, Block &to) {
        Block &block = new_block_to(to, falls_into(from, to) ? &from : nullptr);
        from.ReplaceUsesOfBlockWith(&to, &block);
        return &block;
    }

    // The blocks that jump indirectly to the same successors share their tables.
    static std::vector<Block *> jumping_alike(Block &from, Block &to) {
        std::vector<Block *> found;
        for (Block *block : to.predecessors())
            if (jumps_indirectly(*block) && successors(*block) == successors(from))
                found.push_back(block);
        return found;
    }

    Block *split_in_tables(Block &from, Block &to, Block &body) {
        MachineJumpTableInfo *tables = fn.getJumpTableInfo();
        const std::set<Block *> targets = successors(from);
        const std::vector<Block *> jumpers = jumping_alike(from, to);
        Block *block = nullptr;
        for (size_t index = 0; tables && index < tables->getJumpTables().size(); index++) {
            const std::vector<Block *> &entries = tables->getJumpTables()[index].MBBs;
            if (std::set<Block *>(entries.begin(), entries.end()) != targets)
                continue;
            block = block ? block : &new_block_to(body, nullptr);
            tables->ReplaceMBBInJumpTable(index, &to, block);
        }
        for (Block *jumper : block ? jumpers : std::vector<Block *>())
            jumper->replaceSuccessor(&to, block);
        return block;
    }

    // A block whose address is taken keeps it, and hands its code and its other edges on.
    Block *keep_for_indirect(Block &from, uint32_t to) {
        Block &head = *parts[to].first;
        size_t indirect =
            count_if(head.predecessors(), [](Block *b) { return jumps_indirectly(*b); });
        if (!head.hasAddressTaken() || indirect != jumping_alike(from, head).size())
            return nullptr;
        Block &body = *(parts[to].body = &cut(to, head, head.begin()));
        for (Block *block : std::vector<Block *>(head.pred_begin(), head.pred_end())) {
            if (jumps_indirectly(*block))
                continue;
            bool falls = falls_into(*block, head);
            block->ReplaceUsesOfBlockWith(&head, &body);
            if (falls)
                opcodes.insertUnconditionalBranch(*block, &body, DebugLoc());
        }
        return &head;
    }

    // `end` closes the range of the call, which gets a landing pad for itself.
    Block *own_pad(MachineInstr &end, uint32_t to) {
        Block &shared = *parts[to].first;
        if (parts[to].body == &shared) {
            auto label = find_if(shared, [](MachineInstr &inst) { return inst.isEHLabel(); });
            parts[to].body = &cut(to, shared, std::next(label));
        }
        if (shared.pred_size() == 1)
            return &shared;
        Block &pad = new_block_to(*parts[to].body, nullptr);
        pad.setIsEHPad();
        MCSymbol *symbol = fn.getContext().createTempSymbol();
        BuildMI(pad, pad.begin(), DebugLoc(), opcodes.get(TargetOpcode::EH_LABEL)).addSym(symbol);
        end.getParent()->replaceSuccessor(&shared, &pad);
        fn.getOrCreateLandingPadInfo(&pad).LandingPadLabel = symbol;
        move_range(fn.getOrCreateLandingPadInfo(&shared), fn.getOrCreateLandingPadInfo(&pad),
                   end.getOperand(0).getMCSymbol());
        return &pad;
    }

    static void move_range(LandingPadInfo &from, LandingPadInfo &to, MCSymbol *end) {
        to.TypeIds = from.TypeIds;
        for (size_t at = from.EndLabels.size(); at-- > 0;) {
            if (from.EndLabels[at] != end)
                continue;
            to.BeginLabels.push_back(from.BeginLabels[at]);
            to.EndLabels.push_back(end);
            from.BeginLabels.erase(from.BeginLabels.begin() + at);
            from.EndLabels.erase(from.EndLabels.begin() + at);
        }
    }

    MachineFunction &fn;
    const TargetInstrInfo &opcodes;
    std::vector<Parts> parts; // by the number that each block had
};

} // namespace probe

#endif
