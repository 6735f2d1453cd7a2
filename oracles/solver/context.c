#include "oracles/solver/context.h"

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

Z3_optimize sw_z3_optimizer(Z3_context z3) {
    Z3_optimize optimizer = Z3_mk_optimize(z3);
    Z3_optimize_inc_ref(z3, optimizer);
    Z3_params params = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, params);
    Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "ctrl_c"), false);
    Z3_optimize_set_params(z3, optimizer, params);
    Z3_params_dec_ref(z3, params);
    return optimizer;
}

Z3_solver sw_z3_finite_solver(Z3_context z3, uint32_t max_conflicts) {
    Z3_solver solver = Z3_mk_solver_for_logic(z3, Z3_mk_string_symbol(z3, "QF_FD"));
    Z3_solver_inc_ref(z3, solver);
    Z3_params params = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, params);
    Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "ctrl_c"), false);
    Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "max_conflicts"), max_conflicts);
    Z3_solver_set_params(z3, solver, params);
    Z3_params_dec_ref(z3, params);
    return solver;
}

Z3_ast sw_z3_value(Z3_context z3, Z3_model model, Z3_ast term) {
    if (!Z3_model_eval(z3, model, term, true, &term))
        abort();
    return term;
}

bool sw_z3_holds(Z3_context z3, Z3_model model, Z3_ast formula) {
    return Z3_get_bool_value(z3, sw_z3_value(z3, model, formula)) == Z3_L_TRUE;
}
