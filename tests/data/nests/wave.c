/* The wave equation in three dimensions, with damping. */
#include "arrays.h"

int main(int argc, char **argv) {
    enum { N = 110 };
    double(*u)[N][N] = new_array(N * N * N, sizeof(double));
    double(*v)[N][N] = new_array(N * N * N, sizeof(double));
    FOR(i, 0, N) FOR(j, 0, N) FOR(k, 0, N) u[i][j][k] = v[i][j][k] = (double)(i - j + 3 * k) / N;
    FOR(t, 0, 400) {
        FOR(i, 1, N - 1)
        FOR(j, 1, N - 1)
        FOR(k, 1, N - 1)
        v[i][j][k] = 0.99 * v[i][j][k] + 0.3 * (u[i - 1][j][k] + u[i + 1][j][k]) +
                     0.2 * (u[i][j - 1][k] + u[i][j + 1][k]) +
                     0.1 * (u[i][j][k - 1] + u[i][j][k + 1]) - 1.2 * u[i][j][k];
        FOR(i, 1, N - 1)
        FOR(j, 1, N - 1)
        FOR(k, 1, N - 1)
        u[i][j][k] += 0.01 * (v[i - 1][j][k] + v[i + 1][j][k] + v[i][j - 1][k] + v[i][j + 1][k] +
                              v[i][j][k - 1] + v[i][j][k + 1]);
    }
    PRINT(u[7], N, N);
    free(v);
    return 0;
}
