/* A fluid on the D3Q19 lattice, with 19 populations in each cell. Mass must be conserved, and a
 * shear wave must die away at the rate that the Navier-Stokes equations give. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

enum { NX = 24, NY = 3, NZ = 3, DIRECTIONS = 19, STEPS = 40 };

#define RELAXATION_TIME 0.9
#define VISCOSITY ((RELAXATION_TIME - 0.5) / 3)
#define WAVE_NUMBER (2 * M_PI / NX)
#define AMPLITUDE 0.01

/* Each direction's index, its step in x, y and z, and its weight in 36ths. */
// clang-format off
#define EACH_DIRECTION(DO)                                                                  \
    DO(0, 0, 0, 0, 12)                                                                      \
    DO(1, 1, 0, 0, 2)   DO(2, -1, 0, 0, 2)    DO(3, 0, 1, 0, 2)    DO(4, 0, -1, 0, 2)       \
    DO(5, 0, 0, 1, 2)   DO(6, 0, 0, -1, 2)                                                  \
    DO(7, 1, 1, 0, 1)   DO(8, -1, -1, 0, 1)   DO(9, 1, -1, 0, 1)   DO(10, -1, 1, 0, 1)      \
    DO(11, 1, 0, 1, 1)  DO(12, -1, 0, -1, 1)  DO(13, 1, 0, -1, 1)  DO(14, -1, 0, 1, 1)      \
    DO(15, 0, 1, 1, 1)  DO(16, 0, -1, -1, 1)  DO(17, 0, 1, -1, 1)  DO(18, 0, -1, 1, 1)
// clang-format on

typedef double Lattice[NX][NY][NZ][DIRECTIONS];

typedef struct {
    double density, x, y, z; /* x, y and z are the velocity */
} Flow;

static inline double equilibrium(const Flow *flow, int dx, int dy, int dz, int weight) {
    double along = dx * flow->x + dy * flow->y + dz * flow->z;
    double speed_squared = flow->x * flow->x + flow->y * flow->y + flow->z * flow->z;
    return weight / 36.0 * flow->density * (1 - 1.5 * speed_squared + along * (3 + 4.5 * along));
}

static inline Flow flow_of(const double f[DIRECTIONS]) {
    double mass = 0, x = 0, y = 0, z = 0;
#define SUM(i, dx, dy, dz, weight) mass += f[i], x += (dx)*f[i], y += (dy)*f[i], z += (dz)*f[i];
    EACH_DIRECTION(SUM)
    return (Flow){mass, x / mass, y / mass, z / mass};
}

/* The lattice is periodic. */
static inline int wrap(int i, int size) { return i < 0 ? size - 1 : i == size ? 0 : i; }

/* Each cell gathers the populations that stream into it, and relaxes them towards equilibrium. */
void stream_and_collide(Lattice to, Lattice from) {
    for (int x = 0; x < NX; x++) {
        for (int y = 0; y < NY; y++) {
            for (int z = 0; z < NZ; z++) {
                double f[DIRECTIONS];
#define GATHER(i, dx, dy, dz, weight)                                                              \
    f[i] = from[wrap(x - (dx), NX)][wrap(y - (dy), NY)][wrap(z - (dz), NZ)][i];
                EACH_DIRECTION(GATHER)
                Flow flow = flow_of(f);
#define RELAX(i, dx, dy, dz, weight)                                                               \
    to[x][y][z][i] = f[i] + (equilibrium(&flow, dx, dy, dz, weight) - f[i]) / RELAXATION_TIME;
                EACH_DIRECTION(RELAX)
            }
        }
    }
}

static void start_wave(Lattice lattice) {
    for (int x = 0; x < NX; x++) {
        double speed = AMPLITUDE * sin(WAVE_NUMBER * x);
        Flow flow = {1, 0, 0.6 * speed, 0.8 * speed};
        for (int cell = 0; cell < NY * NZ; cell++) {
            double *f = lattice[x][cell / NZ][cell % NZ];
#define SETTLE(i, dx, dy, dz, weight) f[i] = equilibrium(&flow, dx, dy, dz, weight);
            EACH_DIRECTION(SETTLE)
        }
    }
}

static double mean_density(Lattice lattice) {
    double mass = 0;
    for (int x = 0; x < NX; x++)
        for (int cell = 0; cell < NY * NZ; cell++)
            mass += flow_of(lattice[x][cell / NZ][cell % NZ]).density;
    return mass / (NX * NY * NZ);
}

int main(void) {
    static Lattice lattices[2];
    start_wave(lattices[0]);
    for (int step = 0; step < STEPS; step++)
        stream_and_collide(lattices[(step + 1) % 2], lattices[step % 2]);
    double density = mean_density(lattices[STEPS % 2]);
    Flow crest = flow_of(lattices[STEPS % 2][NX / 4][1][1]);
    double decay = sqrt(crest.y * crest.y + crest.z * crest.z) / AMPLITUDE;
    double predicted = exp(-VISCOSITY * WAVE_NUMBER * WAVE_NUMBER * STEPS);
    printf("mean density %.8f\n", density);
    printf("decay in %d steps: %.4f, predicted %.4f\n", STEPS, decay, predicted);
    bool ok = fabs(density - 1) < 1e-12 && fabs(decay / predicted - 1) < 0.005;
    puts(ok ? "ok" : "FAILED");
    return !ok;
}
