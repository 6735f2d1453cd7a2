/* Columns are standardised, and then set against each other. */
#include "arrays.h"

#include <math.h>

int main(int argc, char **argv) {
    enum { ROWS = 1300, N = 1100 };
    ARRAY(double, data, ROWS, N);
    ARRAY(double, moments, 2, N);
    ARRAY(double, pairs, N, N);
    FOR(j, 0, N) {
        FOR(i, 0, ROWS) moments[0][j] += data[i][j] / ROWS;
        FOR(i, 0, ROWS) moments[1][j] += pow(data[i][j] - moments[0][j], 2);
        moments[1][j] = moments[1][j] < 0.01 ? 1 : sqrt(moments[1][j] / ROWS);
    }
    FOR(i, 0, ROWS) FOR(j, 0, N) data[i][j] = (data[i][j] - moments[0][j]) / sqrt(moments[1][j]);
    FOR(i, 0, N) FOR(j, i, N) {
        FOR(k, 0, ROWS) pairs[i][j] += data[k][i] * data[k][j];
        pairs[j][i] = pairs[i][j];
    }
    PRINT(pairs, N, N);
    free(data), free(moments);
    return 0;
}
