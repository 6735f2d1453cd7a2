/* Callbacks, setjmp, exit handlers, the heap and the stack. */
#include "hide.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int key, place;
} Item;

static jmp_buf escape;
static int comparisons_left = -1;

static int by_key(const void *a, const void *b) {
    if (!comparisons_left--)
        longjmp(escape, 0);
    return ((const Item *)a)->key - ((const Item *)b)->key;
}

static void sort(void) {
    static Item items[100];
    for (int i = 0; i < 100; i++)
        items[i] = (Item){i * 37 % 11, i};
    qsort(items, 100, sizeof *items, by_key);
    for (int i = 0; i < 100; i++)
        printf("%d ", items[i].place);
    const Item *found = HIDE(&bsearch)(&(Item){4}, items, 100, sizeof *items, by_key);
    printf("%d\n", found->key);

    char words[][8] = {"pear", "fig", "apple"};
    qsort(words, 3, sizeof *words, (int (*)(const void *, const void *))strcmp);
    printf("%s %s %s\n", words[0], words[1], words[2]);

    /* More often than callbacks may nest. */
    for (volatile int round = 0; round < 100; round++) {
        comparisons_left = round;
        if (!setjmp(escape))
            qsort(items, 100, sizeof *items, by_key);
    }
    printf("%d\n", comparisons_left);
}

static __attribute__((noinline)) long descend(int depth, int value) {
    volatile char room[depth % 7 + 1];
    room[0] = (char)depth;
    if (!depth && value)
        longjmp(escape, value);
    return depth ? descend(depth - 1, value) + room[0] : 0;
}

static void jump(long kept, double also_kept) {
    volatile int rounds = 0;
    int value = setjmp(escape);
    printf("%d %ld %g\n", value, kept, also_kept);
    if (++rounds < 4)
        descend(50, -rounds);
}

static void heap(void) {
    long *numbers = NULL, sum = 0;
    for (long n = 1; n < 100000; n *= 3) {
        numbers = realloc(numbers, (size_t)n * sizeof *numbers);
        numbers[n - 1] = n;
        sum += numbers[n / 3 ? n / 3 - 1 : 0];
    }
    free(numbers);
    void *aligned = NULL;
    int failed = posix_memalign(&aligned, 1 << 20, 10);
    printf("%ld %d %d\n", sum, failed, (int)((uintptr_t)HIDE(aligned) % (1 << 20)));
    free(aligned);
    printf("%d %d\n", !HIDE(malloc(HIDE(SIZE_MAX))), !HIDE(calloc(HIDE(SIZE_MAX / 2), 4)));
    printf("%d\n", HIDE((char *)calloc(3, 5))[14]);
}

static void first_handler(void) { puts("registered first"); }
static void second_handler(void) { puts("registered second"); }

int main(void) {
    atexit(first_handler);
    atexit(second_handler);
    sort();
    jump(HIDE(12345L), HIDE(0.5));
    printf("%ld\n", descend(30000, 0));
    heap();
    exit(7);
}
