// llc's own pipeline, with the recorder on either side of each pass of interest.
#ifndef SW_LLVM_PROBE_PIPELINE_H
#define SW_LLVM_PROBE_PIPELINE_H

#include "core/llvm/probe/recorder.h"

#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/IR/LegacyPassManager.h>

namespace probe {

class Observer : public MachineFunctionPass {
  public:
    explicit Observer(std::function<void(MachineFunction &)> observe)
        : MachineFunctionPass(id), observe(std::move(observe)) {}

    StringRef getPassName() const override { return "Spillway's probe"; }

    void getAnalysisUsage(AnalysisUsage &usage) const override {
        usage.setPreservesAll();
        MachineFunctionPass::getAnalysisUsage(usage);
    }

    bool runOnMachineFunction(MachineFunction &fn) override {
        observe(fn);
        return false;
    }

  private:
    static inline char id = 0;
    std::function<void(MachineFunction &)> observe;
};

// Collects the passes that the target adds, so that those which matter can be picked.
class Pipeline : public legacy::PassManagerBase {
  public:
    void add(Pass *pass) override { passes.push_back(pass); }

    // Nothing runs after the last pass of interest. For MIR, nothing runs before the allocator.
    void run(Module &module, Recorder &recorder, bool from_allocator, bool to_allocator) {
        legacy::PassManager manager;
        size_t first = from_allocator ? find_if(passes, is_allocator) - passes.begin() : 0;
        size_t end = passes.size();
        while (end &&
               !(to_allocator ? ends_allocation(passes[end - 1]) : ends_stage(passes[end - 1])))
            end--;
        bool open = false;
        for (size_t at = 0; at < end; at++) {
            Pass *pass = passes[at];
            if (at < first && !pass->getAsImmutablePass())
                continue;
            if (std::optional<SwProbePass> kind = kind_of(pass); kind && !open) {
                bool follows = at > first && ends_stage(passes[at - 1]);
                manager.add(new Observer([&recorder, kind, follows](MachineFunction &fn) {
                    recorder.before(fn, *kind, follows);
                }));
                open = true;
            }
            manager.add(pass);
            if (open && ends_stage(pass)) {
                manager.add(new Observer([&](MachineFunction &fn) { recorder.after(fn); }));
                open = false;
            }
        }
        manager.add(new Observer([&](MachineFunction &fn) { recorder.finish(fn.getFunction()); }));
        manager.add(createFreeMachineFunctionPass());
        manager.run(module);
        for (Pass *unused : drop_begin(passes, end))
            delete unused;
    }

  private:
    // PBQP has no identifier that is exported.
    static bool is_allocator(Pass *pass) {
        return pass->getPassName().contains(" Register Allocator");
    }

    static bool ends_allocation(Pass *pass) {
        return pass->getPassID() == &VirtRegRewriterID ||
               pass->getPassName() == "Fast Register Allocator";
    }

    static bool ends_stage(Pass *pass) {
        return ends_allocation(pass) || (kind_of(pass) && !is_allocator(pass));
    }

    static std::optional<SwProbePass> kind_of(Pass *pass) {
        if (pass->getPassID() == &RegisterCoalescerID)
            return SW_PROBE_COALESCER;
        if (pass->getPassID() == &StackSlotColoringID)
            return SW_PROBE_SLOT_COLORING;
        if (pass->getPassID() == &MachineCopyPropagationID)
            return SW_PROBE_COPY_PROPAGATION;
        if (is_allocator(pass))
            return SW_PROBE_ALLOCATOR;
        return std::nullopt;
    }

    std::vector<Pass *> passes;
};

} // namespace probe

#endif
