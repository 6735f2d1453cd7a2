/* Solves a dense system as mixed-precision Linpack does: a blocked LU factorisation with partial
 * pivoting in single precision, then refinement in double. The solution is known beforehand. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 96, BLOCK = 8, REFINEMENTS = 4 };

static double matrix[N][N];
static float factors[N][N]; /* L below the diagonal, U on and above it */
static int row_order[N];

static void swap_rows(int one, int other) {
    int index = row_order[one];
    row_order[one] = row_order[other];
    row_order[other] = index;
    for (int j = 0; j < N; j++) {
        float entry = factors[one][j];
        factors[one][j] = factors[other][j];
        factors[other][j] = entry;
    }
}

/* Eliminates within the block of columns that starts at `first`. */
void factor_panel(int first) {
    for (int k = first; k < first + BLOCK; k++) {
        int pivot = k;
        for (int i = k + 1; i < N; i++)
            if (fabsf(factors[i][k]) > fabsf(factors[pivot][k]))
                pivot = i;
        swap_rows(k, pivot);
        for (int i = k + 1; i < N; i++) {
            factors[i][k] /= factors[k][k];
            for (int j = k + 1; j < first + BLOCK; j++)
                factors[i][j] -= factors[i][k] * factors[k][j];
        }
    }
}

/* Completes the rows of U to the right of the panel. */
void solve_block_row(int first) {
    for (int k = first; k < first + BLOCK; k++)
        for (int i = k + 1; i < first + BLOCK; i++)
            for (int j = first + BLOCK; j < N; j++)
                factors[i][j] -= factors[i][k] * factors[k][j];
}

/* Updates the rest of the matrix four rows at a time, with their 32 multipliers at hand. */
void update_rest(int first) {
    for (int i = first + BLOCK; i < N; i += 4) {
        float l0[BLOCK], l1[BLOCK], l2[BLOCK], l3[BLOCK];
        for (int k = 0; k < BLOCK; k++) {
            l0[k] = factors[i][first + k];
            l1[k] = factors[i + 1][first + k];
            l2[k] = factors[i + 2][first + k];
            l3[k] = factors[i + 3][first + k];
        }
        for (int j = first + BLOCK; j < N; j++) {
            float sum0 = 0, sum1 = 0, sum2 = 0, sum3 = 0;
            for (int k = 0; k < BLOCK; k++) {
                float u = factors[first + k][j];
                sum0 += l0[k] * u;
                sum1 += l1[k] * u;
                sum2 += l2[k] * u;
                sum3 += l3[k] * u;
            }
            factors[i][j] -= sum0;
            factors[i + 1][j] -= sum1;
            factors[i + 2][j] -= sum2;
            factors[i + 3][j] -= sum3;
        }
    }
}

/* Solves for what `x` leaves of the right-hand side, and adds that to it. */
void refine(double *x, const double *right_side) {
    double step[N];
    for (int i = 0; i < N; i++) {
        step[i] = right_side[row_order[i]];
        for (int j = 0; j < N; j++)
            step[i] -= matrix[row_order[i]][j] * x[j];
        for (int j = 0; j < i; j++)
            step[i] -= factors[i][j] * step[j];
    }
    for (int i = N - 1; i >= 0; i--) {
        for (int j = i + 1; j < N; j++)
            step[i] -= factors[i][j] * step[j];
        step[i] /= factors[i][i];
        x[i] += step[i];
    }
}

/* A random system whose solution is 1, 2, ..., N. */
static void pose(double *right_side) {
    uint32_t state = 1;
    for (int i = 0; i < N; i++) {
        row_order[i] = i;
        for (int j = 0; j < N; j++) {
            state = state * 1664525 + 1013904223;
            matrix[i][j] = state / 2147483648.0 - 1;
            factors[i][j] = (float)matrix[i][j];
            right_side[i] += matrix[i][j] * (j + 1);
        }
    }
}

int main(void) {
    static double right_side[N], x[N];
    pose(right_side);
    for (int first = 0; first < N; first += BLOCK) {
        factor_panel(first);
        solve_block_row(first);
        update_rest(first);
    }
    for (int round = 0; round < REFINEMENTS; round++)
        refine(x, right_side);
    printf("first pivots in rows %d, %d and %d\n", row_order[0], row_order[1], row_order[2]);
    printf("x = %.8f, %.8f, ..., %.8f\n", x[0], x[1], x[N - 1]);
    bool ok = true;
    for (int i = 0; i < N; i++)
        ok &= fabs(x[i] - (i + 1)) < 1e-9;
    puts(ok ? "ok" : "FAILED");
    return !ok;
}
