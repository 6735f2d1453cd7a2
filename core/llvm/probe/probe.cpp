// The probe: linked to the user's own LLVM, it writes out the target, and the code on either side
// of the register allocator and its neighbours (see protocol.h). It judges nothing.
//
//     probe [LLC'S OPTIONS] -mtriple=T [-fast] FILE.ll   runs llc's pipeline at -O2, or at -O0
//     probe [LLC'S OPTIONS] -mtriple=T -mir FILE         runs it from the allocator on
//     probe [LLC'S OPTIONS] -mtriple=T -mir FILE AFTER   runs nothing, and writes the pair
//     probe [LLC'S OPTIONS] -mtriple=T [-fast] -serve -  takes modules, each ended by a NUL, and
//                                                        answers each with a line of base64
//     probe [LLC'S OPTIONS] -mtriple=T [-plan=P] -o OUT FILE.ll
//                                                        runs it all, and heeds the plan (plan.h)
#include "core/llvm/probe/pipeline.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/CodeGen/MIRParser/MIRParser.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/InitializePasses.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

#include <iostream>

namespace probe {
namespace {

const codegen::RegisterCodeGenFlags llc_flags;
cl::list<std::string> paths(cl::Positional, cl::OneOrMore);
cl::opt<std::string> triple_name("mtriple", cl::Required);
cl::opt<unsigned> level("O", cl::Prefix, cl::ZeroOrMore, cl::init(2));
cl::opt<bool> fast("fast"), mir("mir"), to_allocator("to-allocator"), serves("serve");
cl::opt<bool> like_clang("like-clang"), every_fold("every-fold");
cl::opt<std::string> code_path("o"), plan_path("plan");

[[noreturn]] void fail(const Twine &message) {
    outs().flush();
    errs() << message << '\n';
    std::_Exit(1);
}

[[noreturn]] void fail(const SMDiagnostic &diagnostic) {
    fail(diagnostic.getFilename() + ":" + Twine(std::max(diagnostic.getLineNo(), 0)) +
         ": error: " + diagnostic.getMessage());
}

struct Diagnostics : DiagnosticHandler {
    Recorder &recorder;

    explicit Diagnostics(Recorder &recorder) : recorder(recorder) {}

    bool handleDiagnostics(const DiagnosticInfo &info) override {
        if (info.getSeverity() != DS_Error)
            return true;
        if (const auto *parse = dyn_cast<DiagnosticInfoMIRParser>(&info))
            fail(parse->getDiagnostic());
        std::string message;
        raw_string_ostream out(message);
        DiagnosticPrinterRawOStream printer(out);
        info.print(printer);
        if (!code_path.empty())
            fail("error: " + out.str());
        recorder.fail(out.str());
        return true;
    }
};

// A file, and the machine that it is compiled for. The context frees the module, and the pipeline
// the functions.
struct Unit {
    Module *module = nullptr;
    CodeGenMachine *machine = nullptr;
    MachineModuleInfoWrapperPass *functions = nullptr;

    Unit(MemoryBufferRef text, LLVMContext &context) {
        SMDiagnostic diagnostic;
        module = parseIR(text, diagnostic, context).release();
        prepare("<stdin>", diagnostic);
    }

    Unit(const std::string &path, LLVMContext &context) {
        SMDiagnostic diagnostic;
        std::unique_ptr<MIRParser> parser;
        if (mir)
            parser = createMIRParserFromFile(path, diagnostic, context, set_attributes);
        module = (parser ? parser->parseIRModule()
                  : mir  ? nullptr
                         : parseIRFile(path, diagnostic, context))
                     .release();
        prepare(path, diagnostic);
        if (parser && parser->parseMachineFunctions(*module, functions->getMMI()))
            fail(path + ":0: error: it is not valid MIR");
    }

    void prepare(const std::string &path, const SMDiagnostic &diagnostic) {
        if (!module)
            fail(diagnostic);
        choose_machine();
        std::string faults;
        raw_string_ostream out(faults);
        if (verifyModule(*module, &out))
            fail(path + ":0: error: " + out.str());
        functions = new MachineModuleInfoWrapperPass(machine);
    }

    static void set_attributes(Function &fn) {
        codegen::setFunctionAttributes(codegen::getCPUStr(), codegen::getFeaturesStr(), fn);
    }

    CodeGenMachine *new_machine(const Triple &triple) const {
        auto relocation = codegen::getExplicitRelocModel();
        if (like_clang)
            relocation = module->getPICLevel() == PICLevel::NotPIC ? Reloc::Static : Reloc::PIC_;
        std::string cause;
        const Target *target = TargetRegistry::lookupTarget(spelt(triple), cause);
        if (!target)
            fail("error: it has no target for " + triple_name);
        return static_cast<CodeGenMachine *>(target->createTargetMachine(
            spelt(triple), codegen::getCPUStr(), codegen::getFeaturesStr(),
            codegen::InitTargetOptionsFromCodeGenFlags(triple), relocation,
            codegen::getExplicitCodeModel() ? codegen::getExplicitCodeModel()
                                            : module->getCodeModel(),
            fast ? OptLevel::None : OptLevel(std::clamp<unsigned>(level, 1, 3))));
    }

    // The module's own triple stands if it names the same architecture. A machine takes longer to
    // set up than a small function to compile, so a server keeps it.
    void choose_machine() {
        static std::map<std::string, CodeGenMachine *> kept;
        Triple triple(Triple::normalize(triple_name));
        if (Triple own(module->getTargetTriple()); own.getArch() == triple.getArch())
            triple = own;
        int model = module->getCodeModel() ? int(*module->getCodeModel()) : -1;
        CodeGenMachine *&entry = kept[triple.str() + " " + std::to_string(model)];
        machine = entry = serves && entry ? entry : new_machine(triple);
        module->setTargetTriple(spelt(triple));
        module->setDataLayout(machine->createDataLayout());
        for (Function &fn : *module)
            set_attributes(fn);
    }

    MachineFunction *code_of(StringRef name) const {
        const Function *fn = module->getFunction(name);
        return fn ? functions->getMMI().getMachineFunction(*fn) : nullptr;
    }
};

Plans read_plans(const Module &module) {
    static std::unique_ptr<MemoryBuffer> file;
    auto opened = MemoryBuffer::getFile(plan_path);
    if (!opened)
        fail("error: " + plan_path + ": " + opened.getError().message());
    file = std::move(*opened);
    std::vector<const Function *> listed;
    for (const Function &fn : module)
        if (is_listed(fn))
            listed.push_back(&fn);
    Plans plans;
    ArrayRef<SwPlanStep> steps(reinterpret_cast<const SwPlanStep *>(file->getBufferStart()),
                               file->getBufferSize() / sizeof(SwPlanStep));
    for (size_t at = steps.size(); at-- > 0;) {
        if (steps[at].kind != SW_PLAN_FUNCTION)
            continue;
        if (steps[at].a < listed.size())
            plans[listed[steps[at].a]] = steps.drop_front(at);
        steps = steps.take_front(at);
    }
    return plans;
}

void compile(const Unit &unit, Recorder &recorder) {
    const bool emits = !code_path.empty();
    std::error_code failure;
    std::unique_ptr<raw_pwrite_stream> code = std::make_unique<raw_null_ostream>();
    if (emits)
        code = std::make_unique<raw_fd_ostream>(code_path, failure);
    if (failure)
        fail("error: " + code_path + ": " + failure.message());
    Pipeline pipeline;
    pipeline.add(new TargetLibraryInfoWrapperPass(Triple(unit.module->getTargetTriple())));
    if (unit.machine->addPassesToEmitFile(pipeline, *code, nullptr,
                                          emits ? codegen::getFileType() : NO_FILE, true,
                                          unit.functions))
        fail("error: the target cannot generate code");
    pipeline.run(*unit.module, recorder, {mir, to_allocator, emits},
                 plan_path.empty() ? Plans() : read_plans(*unit.module));
}

void serve() {
    std::ios::sync_with_stdio(false);
    for (std::string text; std::getline(std::cin, text, '\0');) {
        std::string records;
        raw_string_ostream out(records);
        Recorder recorder(out, false);
        LLVMContext context;
        context.setDiagnosticHandler(std::make_unique<Diagnostics>(recorder));
        Unit unit(MemoryBufferRef(text, "<stdin>"), context);
        recorder.list(*unit.module);
        compile(unit, recorder);
        // The dot keeps the line from being blank.
        outs() << '.' << encodeBase64(out.str()) << '\n';
        outs().flush();
    }
}

bool has_virtual_registers(const MachineFunction &fn) {
    for (unsigned index = 0; index < fn.getRegInfo().getNumVirtRegs(); index++)
        if (!fn.getRegInfo().reg_nodbg_empty(Register::index2VirtReg(index)))
            return true;
    return false;
}

unsigned count_slots(const MachineFunction &fn) {
    const MachineFrameInfo &frame = fn.getFrameInfo();
    return count_if(seq(0, frame.getObjectIndexEnd()), [&](int index) {
        return frame.isSpillSlotObjectIndex(index) && !frame.isDeadObjectIndex(index);
    });
}

// Two files do not say which pass lay between them, but what became of their registers does.
SwProbePass pass_between(const MachineFunction &before, const MachineFunction &after) {
    using Property = MachineFunctionProperties::Property;
    if (!has_virtual_registers(before) && before.getProperties().hasProperty(Property::NoVRegs))
        return count_slots(before) == count_slots(after) ? SW_PROBE_COPY_PROPAGATION
                                                         : SW_PROBE_SLOT_COLORING;
    bool allocated = !has_virtual_registers(after) || count_slots(after) > count_slots(before);
    return allocated ? SW_PROBE_ALLOCATOR : SW_PROBE_COALESCER;
}

size_t count_vector_type_reads(const MachineFunction &fn) {
    const TargetRegisterInfo &regs = *fn.getSubtarget().getRegisterInfo();
    for (unsigned reg = 1; reg < regs.getNumRegs(); reg++)
        if (StringRef(regs.getName(reg)) == "VTYPE")
            return count_if(fn.getRegInfo().use_operands(reg), [](auto &) { return true; });
    return 0;
}

// A pass that is not modelled, and is easily left between two files by mistake; or null.
const char *other_pass_between(const MachineFunction &before, const MachineFunction &after) {
    if (count_vector_type_reads(before) == 0 && count_vector_type_reads(after) > 0)
        return "the insertion of vsetvli";
    if (before.getFrameInfo().getStackSize() == 0 && after.getFrameInfo().getStackSize() > 0)
        return "the insertion of the prologue";
    return nullptr;
}

void compare(const Unit &before, const Unit &after, Recorder &recorder) {
    recorder.list(*after.module);
    for (const Function &fn : *before.module) {
        MachineFunction *source = before.code_of(fn.getName());
        MachineFunction *result = after.code_of(fn.getName());
        if (!source || !result)
            continue;
        if (const char *pass = other_pass_between(*source, *result))
            recorder.fail(std::string(pass) + " lies between the two files, and is not modelled");
        recorder.before(*source, pass_between(*source, *result), false);
        recorder.after(*result);
        recorder.finish(fn);
    }
}

void initialise() {
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    InitializeAllAsmParsers();
    PassRegistry &registry = *PassRegistry::getPassRegistry();
    for (auto group : {initializeCore, initializeCodeGen, initializeAnalysis, initializeScalarOpts,
                       initializeTransformUtils, initializeVectorization, initializeTarget})
        group(registry);
}

} // namespace
} // namespace probe

int main(int argc, char **argv) {
    using namespace probe;
    initialise();
    cl::ParseCommandLineOptions(argc, argv);
    if (serves) {
        serve();
        std::_Exit(0);
    }
    Recorder recorder(outs(), paths.size() > 1, every_fold);
    LLVMContext context;
    context.setDiagnosticHandler(std::make_unique<Diagnostics>(recorder));
    Unit unit(paths[0], context);
    recorder.list(*unit.module);
    if (paths.size() > 1)
        compare(unit, Unit(paths[1], context), recorder);
    else
        compile(unit, recorder);
    outs().flush();
    std::_Exit(0);
}
