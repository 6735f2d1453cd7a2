/* The cheapest order of a chain of products, by dynamic programming. */
#include "arrays.h"

int main(int argc, char **argv) {
    enum { N = 2000 };
    ARRAY(int, cost, N, N);
    ARRAY(int, size, 1, N + 1);
    FOR(length, 1, N) FOR(i, 0, N - length) {
        int j = i + length;
        cost[i][j] = cost[i + 1][j] < cost[i][j - 1] ? cost[i][j - 1] : cost[i + 1][j];
        FOR(k, i, j) {
            int here = cost[i][k] + cost[k + 1][j] + size[0][i] * size[0][k + 1] * size[0][j + 1];
            cost[i][j] = here < cost[i][j] ? here : cost[i][j];
        }
    }
    PRINT(cost, N, N);
    free(size);
    return 0;
}
