/* A square root is an instruction, but a negative argument must still set errno.
 * native: same as the interpreter and GCC
 */
#include <errno.h>
#include <math.h>
#include <stdio.h>

volatile double values[] = {6.25, -0.0, 1e-310, INFINITY, -1};

int main(void) {
    for (int i = 0; i < 5; i++) {
        double root = sqrt(values[i]);
        int after_double = *(volatile int *)&errno;
        errno = 0;
        float single = sqrtf((float)values[i]);
        printf("%g %g ", isnan(root) ? 99 : root, isnan(single) ? 99 : single);
        printf("%d %d\n", after_double == EDOM, errno == EDOM);
    }
    return 0;
}
