/* Diffusion on a 3-D grid by a 27-point stencil, whose weights alone nearly fill the
 * floating-point registers. A product of sine waves must shrink by a known factor in each step. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

enum { SIDE = 18, STEPS = 12, AXES = 3 }; /* the outermost cells stay at zero */

typedef double Grid[SIDE][SIDE][SIDE];

/* Along each axis: the share that flows to each neighbour, and the half waves across the grid. */
static const double flow[AXES] = {0.05, 0.11, 0.17};
static const int half_waves[AXES] = {1, 2, 3};

static inline double weigh_row(const double weights[3], const double *centre) {
    return weights[0] * centre[-1] + weights[1] * centre[0] + weights[2] * centre[1];
}

static inline double weigh_plane(double weights[3][3], double plane[SIDE][SIDE], int y, int x) {
    return weigh_row(weights[0], &plane[y - 1][x]) + weigh_row(weights[1], &plane[y][x]) +
           weigh_row(weights[2], &plane[y + 1][x]);
}

void sweep(double to[restrict SIDE][SIDE][SIDE], Grid from, double weights[3][3][3]) {
    for (int z = 1; z < SIDE - 1; z++)
        for (int y = 1; y < SIDE - 1; y++)
            for (int x = 1; x < SIDE - 1; x++)
                to[z][y][x] = weigh_plane(weights[0], from[z - 1], y, x) +
                              weigh_plane(weights[1], from[z], y, x) +
                              weigh_plane(weights[2], from[z + 1], y, x);
}

static double share(int axis, int tap) { return tap == 1 ? 1 - 2 * flow[axis] : flow[axis]; }

static double wave_number(int axis) { return M_PI * half_waves[axis] / (SIDE - 1); }

static void fill_with_waves(Grid grid) {
    double wave[AXES][SIDE];
    for (int axis = 0; axis < AXES; axis++)
        for (int i = 0; i < SIDE; i++)
            wave[axis][i] = sin(wave_number(axis) * i);
    for (int z = 1; z < SIDE - 1; z++)
        for (int y = 1; y < SIDE - 1; y++)
            for (int x = 1; x < SIDE - 1; x++)
                grid[z][y][x] = wave[0][z] * wave[1][y] * wave[2][x];
}

/* The stencil's eigenvalue for those waves, over all the steps. */
static double predicted_decay(void) {
    double factor = 1;
    for (int axis = 0; axis < AXES; axis++)
        factor *= 1 - 2 * flow[axis] * (1 - cos(wave_number(axis)));
    return pow(factor, STEPS);
}

static bool is_multiple(Grid grid, double factor, Grid original) {
    bool ok = true;
    for (int z = 0; z < SIDE; z++)
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                ok &= fabs(grid[z][y][x] - factor * original[z][y][x]) < 1e-12;
    return ok;
}

int main(void) {
    static Grid start, grids[2];
    double weights[3][3][3];
    for (int i = 0; i < 27; i++)
        weights[i / 9][i / 3 % 3][i % 3] = share(0, i / 9) * share(1, i / 3 % 3) * share(2, i % 3);
    fill_with_waves(start);
    for (int step = 1; step <= STEPS; step++)
        sweep(grids[step % 2], step == 1 ? start : grids[(step - 1) % 2], weights);
    double decay = predicted_decay();
    printf("decay in %d steps: %.6f, predicted %.6f\n", STEPS,
           grids[STEPS % 2][8][4][3] / start[8][4][3], decay);
    bool ok = is_multiple(grids[STEPS % 2], decay, start);
    puts(ok ? "ok" : "FAILED");
    return !ok;
}
