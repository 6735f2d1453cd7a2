// llc's own pipeline, with the recorder on either side of each pass of interest.
#ifndef SW_LLVM_PROBE_PIPELINE_H
#define SW_LLVM_PROBE_PIPELINE_H

#include "core/llvm/probe/recorder.h"
#include "core/llvm/probe/writer.h"

#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/IR/LegacyPassManager.h>

namespace probe {

// With `changes`, LLVM keeps none of its analyses across it.
class Observer : public MachineFunctionPass {
  public:
    explicit Observer(std::function<void(MachineFunction &)> observe, bool changes = false)
        : MachineFunctionPass(id[changes]), observe(std::move(observe)), changes(changes) {}

    StringRef getPassName() const override { return "Spillway's probe"; }

    void getAnalysisUsage(AnalysisUsage &usage) const override {
        if (!changes)
            usage.setPreservesAll();
        MachineFunctionPass::getAnalysisUsage(usage);
    }

    bool runOnMachineFunction(MachineFunction &fn) override {
        observe(fn);
        return changes;
    }

  private:
    static inline char id[2];
    std::function<void(MachineFunction &)> observe;
    bool changes;
};

using Plans = DenseMap<const Function *, ArrayRef<SwPlanStep>>;

// The blocks that edges need are added first, so that both sides of the stage have them. Greedy
// then runs all the same, on whatever is left.
inline void write_back(MachineFunction &fn, ArrayRef<SwPlanStep> plan, Recorder &recorder) {
    std::optional<Writer> writer;
    const char *obstacle = plan.empty() ? nullptr : writer.emplace(fn, plan).add_blocks();
    recorder.before(fn, SW_PROBE_ALLOCATOR, false);
    if (obstacle)
        recorder.fail(obstacle);
    if (!writer || obstacle)
        return;
    writer->write();
    if (!passes_verifier(fn))
        recorder.fail("LLVM's machine verifier rejects the code");
}

struct Span {
    bool from_allocator, to_allocator, to_end;
};

// Collects the passes that the target adds, so that those which matter can be picked.
class Pipeline : public legacy::PassManagerBase {
  public:
    void add(Pass *pass) override { passes.push_back(pass); }

    // Short of the end, nothing runs after the last pass of interest.
    void run(Module &module, Recorder &recorder, Span span, const Plans &plans) {
        legacy::PassManager manager;
        size_t first = span.from_allocator ? find_if(passes, is_allocator) - passes.begin() : 0;
        size_t end = passes.size();
        while (end && !(span.to_allocator ? ends_allocation(passes[end - 1])
                                          : ends_stage(passes[end - 1])))
            end--;
        size_t planned = plans.empty() ? end : last_allocation();
        bool open = false;
        for (size_t at = 0; at < end; at++) {
            Pass *pass = passes[at];
            if (at < first && !pass->getAsImmutablePass())
                continue;
            if (at == planned) {
                manager.add(new Observer(
                    [&](MachineFunction &fn) {
                        write_back(fn, plans.lookup(&fn.getFunction()), recorder);
                    },
                    true));
                open = true;
            } else if (std::optional<SwProbePass> kind = kind_of(pass); kind && !open) {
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
        for (; span.to_end && end < passes.size(); end++)
            manager.add(passes[end]);
        if (!span.to_end)
            manager.add(createFreeMachineFunctionPass());
        manager.run(module);
        for (Pass *unused : drop_begin(passes, end))
            delete unused;
    }

  private:
    // Where it starts. x86 runs greedy twice before one rewriter, and RISC-V runs both twice.
    size_t last_allocation() const {
        size_t start = 0;
        bool open = false;
        for (size_t at = 0; at < passes.size(); at++) {
            start = is_allocator(passes[at]) && !open ? at : start;
            open = (open || is_allocator(passes[at])) && !ends_allocation(passes[at]);
        }
        return start;
    }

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
