/* A stack machine: one loop around a switch, with the machine's state live through every case.
 * Its programs compute numbers that are well known. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { STACK = 256, CALLS = 64, LABELS = 8, MEMORY = 4096 };

typedef enum {
    PUSH, /* the operand */
    GET,  /* pushes the local variable that the operand numbers */
    SET,
    LOAD, /* replaces an address with what memory holds there */
    MARK, /* pops an address, and stores the operand there */
    ADD,
    SUB,
    MUL,
    DIV,
    MOD,
    LESS,
    LABEL, /* the operand is its number */
    JUMP,
    JUMP_IF, /* pops its condition */
    CALL,    /* the top of the stack becomes the callee's local variable 0 */
    RETURN,
    HALT
} Opcode;

typedef struct {
    uint8_t opcode;
    int16_t operand;
} Instruction;

typedef struct {
    int64_t value;
    long steps, jumps, calls;
} Result;

static void find_labels(const Instruction *code, const Instruction *labels[LABELS]) {
    for (; code->opcode != HALT; code++)
        if (code->opcode == LABEL)
            labels[code->operand] = code + 1;
}

/* The argument is local variable 0, and 1 and 2 start at zero. `top` caches the stack's top. */
Result run(const Instruction *next, int64_t argument) {
    static uint8_t memory[MEMORY];
    const Instruction *labels[LABELS] = {0};
    find_labels(next, labels);
    struct {
        const Instruction *next;
        int64_t *locals;
    } frames[CALLS], *frame = frames;
    int64_t stack[STACK] = {argument}, *locals = stack, *below = stack + 3, top = 0;
    for (Result result = {0};; result.steps++) {
        Instruction now = *next++;
        // clang-format off
        switch ((Opcode)now.opcode) {
        case PUSH:  *below++ = top; top = now.operand; break;
        case GET:   *below++ = top; top = locals[now.operand]; break;
        case SET:   locals[now.operand] = top; top = *--below; break;
        case LOAD:  top = memory[top]; break;
        case MARK:  memory[top] = now.operand; top = *--below; break;
        case ADD:   top = *--below + top; break;
        case SUB:   top = *--below - top; break;
        case MUL:   top = *--below * top; break;
        case DIV:   top = *--below / top; break;
        case MOD:   top = *--below % top; break;
        case LESS:  top = *--below < top; break;
        case LABEL: break;
        case JUMP:  next = labels[now.operand]; result.jumps++; break;
        // clang-format on
        case JUMP_IF:
            result.jumps += top != 0;
            next = top ? labels[now.operand] : next;
            top = *--below;
            break;
        case CALL:
            frame->next = next;
            frame++->locals = locals;
            locals = below;
            next = labels[now.operand];
            result.calls++;
            break;
        case RETURN:
            below = locals;
            locals = (--frame)->locals;
            next = frame->next;
            break;
        case HALT:
            result.value = top;
            return result;
        }
    }
}

// clang-format off
static const Instruction fibonacci[] = {
    {GET, 0}, {CALL, 0}, {JUMP, 2},
    {LABEL, 0}, {GET, 0}, {PUSH, 2}, {LESS}, {JUMP_IF, 1},      /* f(n): unless n < 2 */
    {GET, 0}, {PUSH, 1}, {SUB}, {CALL, 0},                      /* f(n - 1) */
    {GET, 0}, {PUSH, 2}, {SUB}, {CALL, 0}, {ADD},               /* + f(n - 2) */
    {LABEL, 1}, {RETURN},
    {LABEL, 2}, {HALT}};

static const Instruction collatz_steps[] = {
    {LABEL, 0}, {GET, 0}, {PUSH, 2}, {LESS}, {JUMP_IF, 2},      /* until n < 2 */
    {GET, 1}, {PUSH, 1}, {ADD}, {SET, 1},                       /* count a step */
    {GET, 0}, {PUSH, 2}, {MOD}, {JUMP_IF, 1},
    {GET, 0}, {PUSH, 2}, {DIV}, {SET, 0}, {JUMP, 0},            /* even: n / 2 */
    {LABEL, 1}, {GET, 0}, {PUSH, 3}, {MUL}, {PUSH, 1}, {ADD},   /* odd: 3 n + 1 */
    {SET, 0}, {JUMP, 0},
    {LABEL, 2}, {GET, 1}, {HALT}};

/* The sieve of Eratosthenes. The count stays on the stack. */
static const Instruction primes_up_to[] = {
    {PUSH, 0}, {PUSH, 1}, {SET, 1},
    {LABEL, 0}, {GET, 1}, {PUSH, 1}, {ADD}, {SET, 1},           /* the next p */
    {GET, 0}, {GET, 1}, {LESS}, {JUMP_IF, 2},                   /* until n < p */
    {GET, 1}, {LOAD}, {JUMP_IF, 0},                             /* skip it if marked */
    {PUSH, 1}, {ADD}, {GET, 1}, {GET, 1}, {MUL}, {SET, 2},      /* count it; m = p p */
    {LABEL, 1}, {GET, 0}, {GET, 2}, {LESS}, {JUMP_IF, 0},       /* until n < m */
    {GET, 2}, {MARK, 1},
    {GET, 2}, {GET, 1}, {ADD}, {SET, 2}, {JUMP, 1},             /* m += p */
    {LABEL, 2}, {HALT}};
// clang-format on

static bool gives(const char *name, const Instruction *code, int argument, int expected) {
    Result result = run(code, argument);
    printf("%s %d: %ld (%ld steps, %ld jumps, %ld calls)\n", name, argument, (long)result.value,
           result.steps, result.jumps, result.calls);
    return result.value == expected;
}

int main(void) {
    bool ok = gives("Fibonacci number", fibonacci, 19, 4181);
    ok &= gives("Collatz steps from", collatz_steps, 837799, 524);
    ok &= gives("primes up to", primes_up_to, 4000, 550);
    puts(ok ? "ok" : "FAILED");
    return !ok;
}
