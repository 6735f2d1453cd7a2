/* No two runs print the same time, GCC's included.
 * native: inconclusive: it shows an address, the time
 */
#include <stdio.h>
#include <time.h>

int main(void) {
    printf("ready after %ld ticks\n", (long)clock());
    return 0;
}
