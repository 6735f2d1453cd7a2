/* One nest in each function. tests/interchange/nests.c has the verdict that each should get. */
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))
#define EACH(counter, from, to) for (int counter = (from); counter < (to); counter++)

enum { N = 40 };

int a[N][N], b[N][N], c[N][N], sums[N];
double real[N][N];

APART void columns(void) { EACH(j, 0, N) EACH(i, 0, N) real[i][j] = real[i][j] * 2 + i + j; }

APART void rows(void) { EACH(i, 0, N) EACH(j, 0, N) a[i][j] += 3 * i + j; }

APART void downwards(void) {
    for (unsigned j = N - 1; j > 0; j--)
        for (unsigned i = N - 1; i > 0; i--)
            b[i][j] = (int)(i * 7 ^ j);
}

APART void from_above(void) { EACH(j, 0, N) EACH(i, 1, N) a[i][j] += a[i - 1][j]; }

APART void from_above_left(void) { EACH(j, 1, N) EACH(i, 1, N) a[i][j] ^= a[i - 1][j - 1]; }

APART void from_above_right(void) { EACH(j, 0, N - 1) EACH(i, 1, N) a[i][j] = a[i - 1][j + 1] + j; }

APART void transpose(void) { EACH(j, 0, N) EACH(i, 0, N) b[i][j] += b[j][i]; }

APART void product(void) {
    EACH(i, 0, N) EACH(j, 0, N) EACH(k, 0, N) c[i][j] += a[i][k] % 9 * b[k][j];
}

APART void column_sums(void) { EACH(j, 0, N) EACH(i, 0, N) sums[j] += a[i][j]; }

APART void conditional(void) { EACH(j, 0, N) EACH(i, 0, N) if (a[i][j] & 1) c[i][j] = i; }

APART long total(int (*matrix)[N], int height, int width) {
    long sum = 0;
    EACH(j, 0, width) EACH(i, 0, height) sum += matrix[i][j];
    return sum;
}

APART double real_total(void) {
    double sum = 0;
    EACH(j, 0, N) EACH(i, 0, N) sum += real[i][j] / 3;
    return sum;
}

APART unsigned hash(int (*matrix)[N]) {
    unsigned sum = 0;
    EACH(j, 0, N) EACH(i, 0, N) sum = sum * 31 + (unsigned)matrix[i][j];
    return sum;
}

APART void square(int n, int *cells) { EACH(j, 0, n) EACH(i, 0, n) cells[i * n + j] += i - j; }

APART void pointers(int (*to)[N], int (*from)[N]) {
    EACH(j, 0, N - 1) EACH(i, 1, N) to[i][j] = from[i - 1][j];
}

APART void triangle(void) { EACH(j, 0, N) EACH(i, j, N) c[i][j] += j; }

APART void prints(void) { EACH(j, 0, 3) EACH(i, 0, 3) printf("%d ", c[i][j]); }

APART int *on_the_heap(void) {
    int(*to)[N] = calloc(N, sizeof *to);
    if (!to)
        abort();
    EACH(j, 0, N) EACH(i, 0, N) to[i][j] = a[i][j] - b[i][j];
    return to[0];
}

int main(void) {
    void (*const steps[])(void) = {
        columns,   rows,    downwards,   from_above,  from_above_left, from_above_right,
        transpose, product, column_sums, conditional, triangle,        prints};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        steps[i]();
    int *cells = on_the_heap();
    square(N, cells);
    pointers(a, (int(*)[N])(&a[0][1]));
    printf("%u %u %u %u %d\n", hash(a), hash(b), hash(c), hash((int(*)[N])cells), sums[7]);
    printf("%ld %ld %a\n", total(a, N - 1, N - 2), total(a, 0, N), real_total());
    free(cells);
    return 0;
}
