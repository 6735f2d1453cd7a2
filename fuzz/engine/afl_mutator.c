/* The structure-aware mutator, as a library for afl-fuzz to load. It has no trimming hooks, and
 * trimming bytes would ruin a program's text, so campaigns turn trimming off. */
#include "core/support/arena.h"
#include "fuzz/harness/harness.h"
#include "fuzz/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    SwArena *arena;
    Setup setup;
    Mutator mutator;
    Random random;
    uint8_t buffer[MAX_PROGRAM_BYTES];
} State;

State *afl_custom_init(void *afl, unsigned seed);
size_t afl_custom_fuzz(State *state, const uint8_t *data, size_t size, uint8_t **out,
                       const uint8_t *other, size_t other_size, size_t capacity);
void afl_custom_deinit(State *state);

State *afl_custom_init(void *afl, unsigned seed) {
    (void)afl;
    SwError error = {0};
    const char *name = getenv(ENV_HARNESS);
    const Harness *harness = name ? harness_find(name, &error) : harnesses;
    SwArena *arena = sw_arena_new(NULL);
    Setup setup = {0};
    bool is_set_up = harness && setup_inputs_from_environment(arena, &setup, &error);
    State *state = is_set_up ? malloc(sizeof *state) : NULL;
    if (!state) {
        fprintf(stderr, "spillway: %s\n", is_set_up ? "out of memory" : error.message);
        exit(2);
    }
    state->arena = arena;
    state->setup = setup;
    state->mutator = (Mutator){harness, .setup = &state->setup};
    state->random = (Random){seed};
    return state;
}

/* A turn that is left to the engine is skipped: AFL++ changes bytes in stages of its own. */
size_t afl_custom_fuzz(State *state, const uint8_t *data, size_t size, uint8_t **out,
                       const uint8_t *other, size_t other_size, size_t capacity) {
    (void)other;
    (void)other_size;
    capacity = SW_MIN(capacity, harness_input_limit(state->mutator.harness));
    Bytes bytes = {state->buffer, SW_MIN(size, capacity)};
    *out = memcpy(bytes.at, data, bytes.size);
    bool mutated = harness_mutate(state->arena, &state->mutator, &bytes, capacity,
                                  random_next(&state->random));
    sw_arena_reset(state->arena);
    return mutated ? bytes.size : 0;
}

void afl_custom_deinit(State *state) {
    sw_arena_free(state->arena);
    free(state);
}
