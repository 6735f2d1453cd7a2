// Writes each function before and after each pass of interest.
#ifndef SW_LLVM_PROBE_RECORDER_H
#define SW_LLVM_PROBE_RECORDER_H

#include "core/llvm/probe/forms.h"
#include "core/llvm/probe/snapshot.h"

#include <optional>

namespace probe {

inline bool is_listed(const Function &fn) {
    return !fn.isDeclaration() && !fn.hasAvailableExternallyLinkage();
}

class Recorder {
  public:
    Recorder(raw_ostream &out, bool with_fixtures, bool every_fold = false)
        : output(out), with_fixtures(with_fixtures), every_fold(every_fold) {}

    void list(const Module &module) {
        for (const Function &fn : module)
            if (is_listed(fn))
                output.write(SW_PROBE_FUNCTION, Record().add(name_of(fn)).bytes);
    }

    // `follows` says that the function is as the last call of `after` saw it.
    void before(MachineFunction &fn, SwProbePass pass, bool follows) {
        if (!follows)
            take(fn);
        stage = {name_of(fn.getFunction()), pass, last_id, NONE, 0, 0};
        source.reset();
        // Of the targets that are tested, only RISC-V has the hook.
        bool simplifies = SIMPLIFIES && fn.getTarget().getTargetTriple().isRISCV();
        if (pass <= SW_PROBE_ALLOCATOR || (pass == SW_PROBE_COPY_PROPAGATION && simplifies))
            source.emplace(fn);
    }

    void after(MachineFunction &fn) {
        take(fn);
        stage.after = last_id;
        std::optional<Forms> found;
        bool every = every_fold && (stage.pass == SW_PROBE_ALLOCATOR || with_fixtures);
        if (source && (stage.after != stage.before || every)) {
            found.emplace(*shapes, *source, fn, SwProbePass(stage.pass), every);
            stage.form_count = found->forms.size();
            stage.origin_count = found->origins.size();
        }
        Record record;
        record.add(stage);
        if (found)
            record.add_all(found->forms).add_all(found->origins);
        output.write(SW_PROBE_STAGE, record.bytes);
    }

    // For an error that LLVM reports and survives, such as running out of registers.
    void fail(const std::string &message) {
        failure = failure == NONE ? output.text(message) : failure;
    }

    void finish(const Function &fn) {
        output.write(SW_PROBE_FINISHED, Record().add(SwProbeFinished{name_of(fn), failure}).bytes);
        output.flush();
        failure = NONE;
    }

  private:
    uint32_t name_of(const Function &fn) {
        std::string name = fn.getName().str();
        if (name.empty()) {
            raw_string_ostream out(name);
            fn.printAsOperand(out, false);
        }
        return output.text(name);
    }

    // A snapshot that equals the last is not written again.
    void take(MachineFunction &fn) {
        if (!registers)
            registers.emplace(output, fn);
        if (module != fn.getFunction().getParent())
            shapes.emplace(output, fn);
        module = fn.getFunction().getParent();
        shapes->number_objects(fn.getFrameInfo());
        std::string bytes = Snapshot({output, *registers, *shapes, with_fixtures}, fn).bytes();
        if (bytes != last)
            last_id = output.write(SW_PROBE_SNAPSHOT, bytes);
        last = std::move(bytes);
    }

    Output output;
    bool with_fixtures, every_fold;
    const Module *module = nullptr;
    std::optional<Registers> registers;
    std::optional<Shapes> shapes;
    std::optional<Source> source;
    std::string last;
    uint32_t last_id = NONE, failure = NONE;
    SwProbeStage stage = {};
};

} // namespace probe

#endif
