/* A product of four matrices. */
#include "arrays.h"

int main(int argc, char **argv) {
    ARRAY(double, a, 600, 700);
    ARRAY(double, b, 700, 800);
    ARRAY(double, c, 800, 900);
    ARRAY(double, d, 900, 500);
    ARRAY(double, ab, 600, 800);
    ARRAY(double, abc, 600, 900);
    ARRAY(double, all, 600, 500);
    FOR(i, 0, 600) FOR(j, 0, 800) FOR(k, 0, 700) ab[i][j] += 1.25 * a[i][k] * b[k][j];
    FOR(i, 0, 600) FOR(j, 0, 900) FOR(k, 0, 800) abc[i][j] += ab[i][k] * c[k][j];
    FOR(i, 0, 600) FOR(j, 0, 500) FOR(k, 0, 900) all[i][j] += abc[i][k] * d[k][j];
    PRINT(all, 600, 500);
    free(a), free(b), free(c), free(d), free(ab), free(abc);
    return 0;
}
