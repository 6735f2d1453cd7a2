/* A symmetric matrix is built, factored, and used to solve a system. */
#include "arrays.h"

#include <math.h>

int main(int argc, char **argv) {
    enum { N = 1500 };
    ARRAY(double, a, N, N);
    ARRAY(double, m, N, N);
    ARRAY(double, x, 2, N);
    FOR(k, 0, N) FOR(i, 0, N) FOR(j, 0, N) m[i][j] += a[i][k] * a[j][k];
    FOR(j, 0, N) {
        FOR(k, 0, j) m[j][j] -= m[j][k] * m[j][k];
        m[j][j] = sqrt(m[j][j]);
        FOR(i, j + 1, N) {
            FOR(k, 0, j) m[i][j] -= m[i][k] * m[j][k];
            m[i][j] /= m[j][j];
        }
    }
    FOR(i, 0, N) {
        FOR(k, 0, i) x[0][i] -= m[i][k] * x[0][k];
        x[0][i] /= m[i][i];
    }
    PRINT(x, 2, N);
    free(a), free(m);
    return 0;
}
