/* Linked with --wrap=main, this runs a program again and again, and reports its mean run in
 * seconds of processor time. QEMU translates the code during the first, so that one does not count.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

extern char __data_start[], _end[]; /* around the globals, which each run must find fresh */

int __real_main(int argc, char **argv);

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int __wrap_main(int argc, char **argv) {
    size_t size = (size_t)(_end - __data_start);
    char *fresh = memcpy(malloc(size), __data_start, size);
    int status = __real_main(argc, argv);
    double taken = 0;
    int runs = 0;
    for (; !status && taken < 0.4; runs++) {
        memcpy(__data_start, fresh, size);
        taken -= now();
        status = __real_main(argc, argv);
        taken += now();
    }
    fprintf(stderr, "%.9f\n", taken / runs);
    return status;
}
