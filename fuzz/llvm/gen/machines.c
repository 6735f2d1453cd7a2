/* What the generator knows of each machine. No list has a register that a function may reserve. */
#include "fuzz/llvm/gen/state.h"

#include <glib.h>

#define FILE_OF(constraint, prefix, names)                                                         \
    { constraint, prefix, names, SW_COUNT(names) }

static const char *const x86_general[] = {"rax", "rdi", "rsi", "rdx", "rcx", "r8",  "r9",
                                          "r10", "r11", "r12", "r13", "r14", "r15", "rbx"};
static const char *const sixteen[] = {"0", "1", "2",  "3",  "4",  "5",  "6",  "7",
                                      "8", "9", "10", "11", "12", "13", "14", "15"};
static const char *const thirty_two[] = {
    "0",  "1",  "2",  "3",  "4",  "5",  "6",  "7",  "8",  "9",  "10", "11", "12", "13", "14", "15",
    "16", "17", "18", "19", "20", "21", "22", "23", "24", "25", "26", "27", "28", "29", "30", "31"};
static const char *const aarch64_general[] = {
    "0",  "1",  "2",  "3",  "4",  "5",  "6",  "7",  "8",  "9",  "10", "11", "12", "13",
    "14", "15", "16", "17", "18", "20", "21", "22", "23", "24", "25", "26", "27", "28"};
static const char *const riscv_general[] = {"10", "11", "12", "13", "14", "15", "16", "17", "5",
                                            "6",  "7",  "28", "29", "30", "31", "1",  "18", "19",
                                            "20", "21", "22", "23", "24", "25", "26", "27"};
static const char *const riscv_floating[] = {
    "10", "11", "12", "13", "14", "15", "16", "17", "0",  "1",  "2",  "3",  "4",  "5",  "6",  "7",
    "28", "29", "30", "31", "8",  "9",  "18", "19", "20", "21", "22", "23", "24", "25", "26", "27"};

static const Choice x86_processors[] = {
    {"+sse2", 0, 128},
    {"+sse4.2,+cx16", 0, 128},
    {"+avx2,+fma,+bmi,+bmi2,+cx16", 0, 256},
    {"+avx512f,+avx512vl,+avx512bw,+avx512dq,+bmi2,+cx16", 0, 512},
    {"+avx512f", 0, 512},
    {"+avx2,+bmi2,+egpr,+ndd", 19, 256},
    {0}};
static const Choice aarch64_processors[] = {
    {"+neon", 0, 128}, {"+neon,+lse,+fullfp16", 0, 128}, {"+neon,+strict-align", 0, 128}, {0}};
static const Choice riscv_processors[] = {{"+m,+a,+f,+d", 0, 0},
                                          {"+m,+a,+f,+d,+c,+zba,+zbb,+zfh", 0, 0},
                                          {"+m,+a,+f,+d,+v", 17, 128},
                                          {"+m,+a,+f,+d,+c,+v,+zbb,+zfh,+zvfh", 17, 128},
                                          {0}};
static const Choice any_processor[] = {{"", 0, 0}, {0}};

static const Choice x86_conventions[] = {
    {"fastcc", 0, 0},         {"coldcc", 0, 0},           {"preserve_mostcc", 0, 0},
    {"preserve_allcc", 0, 0}, {"preserve_nonecc", 19, 0}, {"win64cc", 0, 0},
    {"swiftcc", 0, 0},        {"tailcc", 0, 0},           {0}};
static const Choice aarch64_conventions[] = {{"fastcc", 0, 0},
                                             {"preserve_mostcc", 0, 0},
                                             {"preserve_allcc", 17, 0},
                                             {"preserve_nonecc", 19, 0},
                                             {"aarch64_vector_pcs", 0, 0},
                                             {"swiftcc", 0, 0},
                                             {"tailcc", 0, 0},
                                             {0}};
static const Choice riscv_conventions[] = {
    {"fastcc", 0, 0}, {"riscv_vector_cc", 19, 0}, {"preserve_mostcc", 22, 0}, {0}};
static const Choice any_convention[] = {{"fastcc", 0, 0}, {0}};

static const Machine machines[] = {
    {ARCH_X86, "#", FILE_OF("r", "", x86_general), FILE_OF("x", "xmm", sixteen), x86_processors,
     x86_conventions},
    {ARCH_AARCH64, "//", FILE_OF("r", "x", aarch64_general), FILE_OF("w", "v", thirty_two),
     aarch64_processors, aarch64_conventions},
    {ARCH_RISCV, "#", FILE_OF("r", "x", riscv_general), FILE_OF("f", "f", riscv_floating),
     riscv_processors, riscv_conventions},
    {ARCH_OTHER, NULL, {.constraint = "r"}, {0}, any_processor, any_convention}};

const Machine *machine_of(const char *triple) {
    static const char *const names[] = {"x86_64-", "aarch64-", "riscv64-"};
    Arch arch = 0;
    while (arch < ARCH_OTHER && !g_str_has_prefix(triple, names[arch]))
        arch++;
    return &machines[arch];
}

const Choice *choose(Composer *gen, const Choice *choices) {
    uint32_t count = 1;
    while (choices[count].text)
        count++;
    const Choice *choice = &choices[below(gen, count)];
    return choice->since <= gen->major ? choice : choices;
}
