/* A star cluster under gravity, by the leapfrog method, with forces summed for four stars at once.
 * Energy, momentum and angular momentum must be conserved. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { STARS = 48, STEPS = 60 };

#define TIME_STEP 0.005
#define SOFTENING 0.04 /* added to each squared distance */

typedef struct {
    double x, y, z;
} Vector;

typedef struct {
    Vector position, velocity;
    double mass;
} Star;

typedef struct {
    double energy;
    Vector momentum, spin;
} Totals;

static inline Vector add_scaled(Vector a, double factor, Vector b) {
    return (Vector){a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

static inline Vector sub(Vector a, Vector b) { return (Vector){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline double square(Vector a) { return a.x * a.x + a.y * a.y + a.z * a.z; }

static Vector cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* A star's pull on itself has no direction, and so adds nothing. */
static inline Vector add_pull(Vector sum, Vector position, const Star *source) {
    Vector towards = sub(source->position, position);
    double squared = square(towards) + SOFTENING;
    return add_scaled(sum, source->mass / (squared * sqrt(squared)), towards);
}

void kick(Star *stars, double time) {
    for (Star *four = stars; four < stars + STARS; four += 4) {
        const Vector at[4] = {four[0].position, four[1].position, four[2].position,
                              four[3].position};
        Vector pull[4] = {{0}};
        for (const Star *source = stars; source < stars + STARS; source++) {
            pull[0] = add_pull(pull[0], at[0], source);
            pull[1] = add_pull(pull[1], at[1], source);
            pull[2] = add_pull(pull[2], at[2], source);
            pull[3] = add_pull(pull[3], at[3], source);
        }
        for (int i = 0; i < 4; i++)
            four[i].velocity = add_scaled(four[i].velocity, time, pull[i]);
    }
}

void drift(Star *stars, double time) {
    for (int i = 0; i < STARS; i++)
        stars[i].position = add_scaled(stars[i].position, time, stars[i].velocity);
}

/* `kinetic` receives the part of the energy that is motion. */
Totals measure(const Star *stars, double *kinetic) {
    Totals totals = {0};
    *kinetic = 0;
    for (const Star *star = stars; star < stars + STARS; star++) {
        *kinetic += star->mass * square(star->velocity) / 2;
        totals.momentum = add_scaled(totals.momentum, star->mass, star->velocity);
        totals.spin = add_scaled(totals.spin, star->mass, cross(star->position, star->velocity));
        for (const Star *other = stars; other < star; other++) {
            double distance = sqrt(square(sub(star->position, other->position)) + SOFTENING);
            totals.energy -= star->mass * other->mass / distance;
        }
    }
    totals.energy += *kinetic;
    return totals;
}

static Vector random_vector(double size) {
    static uint32_t state = 1;
    double parts[3];
    for (int i = 0; i < 3; i++) {
        state = state * 1664525 + 1013904223;
        parts[i] = size * (state / 2147483648.0 - 1);
    }
    return (Vector){parts[0], parts[1], parts[2]};
}

int main(void) {
    Star stars[STARS];
    for (int i = 0; i < STARS; i++) {
        stars[i].position = random_vector(1);
        stars[i].velocity = random_vector(0.3);
        stars[i].mass = (1.0 + i % 3) / STARS;
    }
    double kinetic_before, kinetic_after;
    Totals before = measure(stars, &kinetic_before);
    for (int step = 0; step < STEPS; step++) {
        drift(stars, TIME_STEP / 2);
        kick(stars, TIME_STEP);
        drift(stars, TIME_STEP / 2);
    }
    Totals after = measure(stars, &kinetic_after);
    printf("before: energy %.4f, kinetic %.4f\n", before.energy, kinetic_before);
    printf("after:  energy %.4f, kinetic %.4f\n", after.energy, kinetic_after);
    bool ok = kinetic_after > 1.5 * kinetic_before && /* the cluster has begun to fall together */
              fabs(after.energy - before.energy) < 1e-5 &&
              square(sub(after.momentum, before.momentum)) < 1e-24 &&
              square(sub(after.spin, before.spin)) < 1e-24;
    puts(ok ? "ok" : "FAILED");
    return !ok;
}
