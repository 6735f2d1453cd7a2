/* Tridiagonal systems along the rows and then the columns of a grid. */
#include "arrays.h"

int main(int argc, char **argv) {
    enum { N = 900 };
    ARRAY(double, x, N, N);
    ARRAY(double, y, N, N);
    ARRAY(double, up, N, N);
    ARRAY(double, rest, N, N);
    FOR(t, 0, 300) {
        FOR(i, 1, N - 1) {
            FOR(j, 1, N - 1) {
                double pivot = 2.5 - 0.7 * up[i][j - 1];
                up[i][j] = 0.7 / pivot;
                rest[i][j] = (x[j][i - 1] + 3.1 * x[j][i] + x[j][i + 1] + rest[i][j - 1]) / pivot;
            }
            for (int j = N - 2; j > 0; j--)
                y[j][i] = up[i][j] * y[j + 1][i] + rest[i][j];
        }
        FOR(i, 1, N - 1) {
            FOR(j, 1, N - 1) {
                double pivot = 2.2 - 0.4 * up[i][j - 1];
                up[i][j] = 0.4 / pivot;
                rest[i][j] = (y[i - 1][j] + 1.9 * y[i][j] + y[i + 1][j] + rest[i][j - 1]) / pivot;
            }
            for (int j = N - 2; j > 0; j--)
                x[i][j] = up[i][j] * x[i][j + 1] + rest[i][j];
        }
    }
    PRINT(x, N, N);
    free(y), free(up), free(rest);
    return 0;
}
