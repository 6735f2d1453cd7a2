/* The lecture's nest. It streams both arrays through the cache nine times, or once if its loops are
 * swapped: compare `spillway run --cache` with and without --interchange. */
#include <stdio.h>

enum { LENGTH = 1000000 };

unsigned a[LENGTH], b[LENGTH];

__attribute__((noinline)) void nest(void) {
    for (int j = 1; j < 10; j++)
        for (int i = 1; i < LENGTH; i++)
            a[i] *= b[i];
}

int main(void) {
    for (unsigned i = 0; i < LENGTH; i++) {
        a[i] = i;
        b[i] = 2 * i + 3;
    }
    nest();
    unsigned hash = 0;
    for (int i = 0; i < LENGTH; i++)
        hash = hash * 31 + a[i];
    printf("%u\n", hash);
    return 0;
}
