#include "core/host/clock.h"

#include <sys/resource.h>
#include <time.h>

static double read_clock(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double sw_wall_clock(void) { return read_clock(CLOCK_MONOTONIC); }

double sw_cpu_seconds(void) { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

double sw_process_cpu_seconds(int process) {
    clockid_t clock = 0;
    return clock_getcpuclockid(process, &clock) == 0 ? read_clock(clock) : 0;
}

double sw_children_cpu_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}
