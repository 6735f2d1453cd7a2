#include "oracles/interp/libc/library.h"

const SwBuiltin sw_ctype_h[1], sw_math_h[1], sw_printf_h[1], sw_scanf_h[1], sw_setjmp_h[1],
    sw_stdio_h[1], sw_stdlib_h[1], sw_string_h[1], sw_strto_h[1], sw_time_h[1];

uint64_t sw_library_variable(SwMachine *m, uint32_t symbol) {
    (void)m;
    (void)symbol;
    return 0;
}
void sw_exit(SwMachine *m, uint64_t result) { sw_stop_exited(m, result); }
