#include "oracles/color/context.h"

#include <stdlib.h>

static void on_error(Z3_context z3, Z3_error_code code) {
    (void)z3;
    (void)code;
    abort();
}

Z3_context sw_z3_context(void) {
    Z3_config config = Z3_mk_config();
    Z3_context z3 = Z3_mk_context(config);
    Z3_del_config(config);
    Z3_set_error_handler(z3, on_error);
    return z3;
}
