/* A blocked matrix product, with packed panels and a tile of 4 by 6 sums held in registers.
 * The entries are small integers, so Freivalds' test, C x = A (B x), must hold exactly. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 96, DEPTH = 32, TILE_ROWS = 4, TILE_COLUMNS = 6 };

typedef double Matrix[N][N];

typedef struct {
    double c0, c1, c2, c3, c4, c5;
} TileRow;

static Matrix a, b, c;

static int random_entry(void) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (int)(state >> 27) - 16;
}

static inline void add_multiple(TileRow *sum, double factor, const TileRow *row) {
    sum->c0 += factor * row->c0;
    sum->c1 += factor * row->c1;
    sum->c2 += factor * row->c2;
    sum->c3 += factor * row->c3;
    sum->c4 += factor * row->c4;
    sum->c5 += factor * row->c5;
}

static inline TileRow load_row(const double *from) {
    return (TileRow){from[0], from[1], from[2], from[3], from[4], from[5]};
}

static inline void store_row(double *to, const TileRow *row) {
    to[0] = row->c0;
    to[1] = row->c1;
    to[2] = row->c2;
    to[3] = row->c3;
    to[4] = row->c4;
    to[5] = row->c5;
}

/* The inner loop keeps 24 sums, a row of the panel and a factor: 31 values. */
void multiply_tile(int row, int column, int first, const TileRow *panel) {
    TileRow sum0 = load_row(&c[row][column]), sum1 = load_row(&c[row + 1][column]);
    TileRow sum2 = load_row(&c[row + 2][column]), sum3 = load_row(&c[row + 3][column]);
    for (int k = 0; k < DEPTH; k++) {
        add_multiple(&sum0, a[row][first + k], &panel[k]);
        add_multiple(&sum1, a[row + 1][first + k], &panel[k]);
        add_multiple(&sum2, a[row + 2][first + k], &panel[k]);
        add_multiple(&sum3, a[row + 3][first + k], &panel[k]);
    }
    store_row(&c[row][column], &sum0);
    store_row(&c[row + 1][column], &sum1);
    store_row(&c[row + 2][column], &sum2);
    store_row(&c[row + 3][column], &sum3);
}

void multiply(void) {
    TileRow panel[DEPTH];
    for (int first = 0; first < N; first += DEPTH) {
        for (int column = 0; column < N; column += TILE_COLUMNS) {
            for (int k = 0; k < DEPTH; k++)
                panel[k] = load_row(&b[first + k][column]);
            for (int row = 0; row < N; row += TILE_ROWS)
                multiply_tile(row, column, first, panel);
        }
    }
}

static void apply(Matrix matrix, const int64_t *vector, int64_t *result) {
    for (int i = 0; i < N; i++) {
        result[i] = 0;
        for (int j = 0; j < N; j++)
            result[i] += (int64_t)matrix[i][j] * vector[j];
    }
}

static bool passes_freivalds(void) {
    int64_t x[N], bx[N], abx[N], cx[N];
    for (int i = 0; i < N; i++)
        x[i] = 2 * random_entry() + 1;
    apply(b, x, bx);
    apply(a, bx, abx);
    apply(c, x, cx);
    bool ok = true;
    for (int i = 0; i < N; i++)
        ok &= abx[i] == cx[i];
    return ok;
}

int main(void) {
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            a[i][j] = random_entry();
            b[i][j] = random_entry();
        }
    }
    multiply();
    double trace = 0;
    for (int i = 0; i < N; i++)
        trace += c[i][i];
    printf("trace of the %d by %d product: %.0f\n", N, N, trace);
    bool ok = passes_freivalds();
    puts(ok ? "ok" : "FAILED");
    return !ok;
}
