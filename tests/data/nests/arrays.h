/* What the loop nests share. Each is one program, whose kernel is inlined between the code that
 * fills its arrays and the code that prints them, as in the usual benchmarks of loop optimisers. */
#include <stdio.h>
#include <stdlib.h>

#define FOR(i, from, to) for (int i = (from); i < (to); i++)

void *new_array(size_t count, size_t size);

#define ARRAY(type, name, rows, columns)                                                           \
    type(*name)[columns] = new_array((size_t)(rows) * (columns), sizeof(type));                    \
    FOR(i, 0, rows)                                                                                \
    FOR(j, 0, columns) name[i][j] = (type)((i * (j + __LINE__) + 1) % (rows)) / (columns)

#define PRINT(name, rows, columns)                                                                 \
    if (argc > 9 && !argv[0][0]) {                                                                 \
        fprintf(stderr, "%s:", #name);                                                             \
        FOR(i, 0, rows) FOR(j, 0, columns) {                                                       \
            if ((i * rows + j) % 16 == 0)                                                          \
                fprintf(stderr, "\n");                                                             \
            fprintf(stderr, "%.3f ", (double)name[i][j]);                                          \
        }                                                                                          \
    }                                                                                              \
    free(name)
