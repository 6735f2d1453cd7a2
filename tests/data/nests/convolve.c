/* A layer of a convolutional network: six loops deep. */
#include "arrays.h"

int main(int argc, char **argv) {
    enum { IN = 24, OUT = 40, N = 130, K = 5 };
    ARRAY(float, image, IN *N, N);
    ARRAY(float, filter, OUT *IN, K *K);
    ARRAY(float, result, OUT *N, N);
    FOR(o, 0, OUT) FOR(y, 0, N - K) FOR(x, 0, N - K) {
        float sum = 0;
        FOR(c, 0, IN)
        FOR(i, 0, K)
        FOR(j, 0, K) sum += image[c * N + y + i][x + j] * filter[o * IN + c][i * K + j];
        result[o * N + y][x] = sum > 0 ? sum : 0.1F * sum;
    }
    PRINT(result, OUT * N, N);
    free(image), free(filter);
    return 0;
}
