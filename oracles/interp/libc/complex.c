/* <complex.h>, and the compiler's helpers for it. A complex number travels as two reals. */
#include "oracles/interp/libc/real.h"

#include <complex.h>

static double complex double_arg(SwMachine *m, uint32_t position) {
    return __builtin_complex(sw_as_double(sw_float_arg(m, position)),
                             sw_as_double(sw_float_arg(m, position + 1)));
}

static float complex single_arg(SwMachine *m, uint32_t position) {
    return __builtin_complex(sw_as_single(sw_float_arg(m, position)),
                             sw_as_single(sw_float_arg(m, position + 1)));
}

static uint64_t double_result(SwMachine *m, double complex value) {
    sw_library(m)->second_result = sw_from_double(cimag(value));
    return sw_from_double(creal(value));
}

static uint64_t single_result(SwMachine *m, float complex value) {
    sw_library(m)->second_result = sw_from_single(cimagf(value));
    return sw_from_single(crealf(value));
}

static uint64_t unary(SwMachine *m) {
    if (sw_is_single(m))
        return single_result(m, SW_HOST(m, float complex (*)(float complex))(single_arg(m, 0)));
    return double_result(m, SW_HOST(m, double complex (*)(double complex))(double_arg(m, 0)));
}

static uint64_t to_real(SwMachine *m) {
    if (sw_is_single(m))
        return sw_from_single(SW_HOST(m, float (*)(float complex))(single_arg(m, 0)));
    return sw_from_double(SW_HOST(m, double (*)(double complex))(double_arg(m, 0)));
}

static uint64_t multiply(SwMachine *m) {
    return sw_is_single(m) ? single_result(m, single_arg(m, 0) * single_arg(m, 2))
                           : double_result(m, double_arg(m, 0) * double_arg(m, 2));
}

static uint64_t divide(SwMachine *m) {
    return sw_is_single(m) ? single_result(m, single_arg(m, 0) / single_arg(m, 2))
                           : double_result(m, double_arg(m, 0) / double_arg(m, 2));
}

static uint64_t power(SwMachine *m) {
    return sw_is_single(m) ? single_result(m, cpowf(single_arg(m, 0), single_arg(m, 2)))
                           : double_result(m, cpow(double_arg(m, 0), double_arg(m, 2)));
}

/* clang-format off */
#define UNARY(name) SW_HOSTED(name, unary, FLOATS)

const SwBuiltin sw_complex_h[] = {
    UNARY(cexp), UNARY(clog), UNARY(csqrt), UNARY(conj), UNARY(cproj),
    UNARY(csin), UNARY(ccos), UNARY(ctan), UNARY(casin), UNARY(cacos), UNARY(catan),
    UNARY(csinh), UNARY(ccosh), UNARY(ctanh), UNARY(casinh), UNARY(cacosh), UNARY(catanh),
    SW_HOSTED(cabs, to_real, FLOAT), SW_HOSTED(carg, to_real, FLOAT),
    SW_VARIANT("cpow", power, FLOATS, SW_DOUBLE), SW_VARIANT("cpowf", power, FLOATS, SW_SINGLE),
    SW_VARIANT("__muldc3", multiply, FLOATS, SW_DOUBLE),
    SW_VARIANT("__mulsc3", multiply, FLOATS, SW_SINGLE),
    SW_VARIANT("__divdc3", divide, FLOATS, SW_DOUBLE),
    SW_VARIANT("__divsc3", divide, FLOATS, SW_SINGLE),
    {0},
};
/* clang-format on */
