/* Inline assembly with no instructions. */
#include <stdio.h>

int cell = 5;

int main(int argc, char **argv) {
    for (int round = argc; round < 6; round++) {
        int small = -round;
        char letter = (char)('a' + round);
        long large = 1L << (30 + round);
        long copy = 0;
        long either = 3 * large;
        __asm__ volatile("" ::: "memory");
        __asm__ volatile(" \n\t" : "+r"(small));
        __asm__("" : "+r"(letter), "+m"(cell), "=r"(copy) : "2"(large), "r"(argv));
        __asm__ volatile("" : "+rm"(either) : "g"(&small) : "memory");
        printf("round %d: %d %c %ld %ld %d\n", round, small, letter, copy, either, cell++);
    }
    return 0;
}
