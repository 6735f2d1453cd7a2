/* Time, in seconds. */
#ifndef SW_HOST_CLOCK_H
#define SW_HOST_CLOCK_H

/* On a clock that never goes back. */
double sw_wall_clock(void);

/* The processor time that this thread has used. */
double sw_cpu_seconds(void);

/* That of another process, by its id; 0 if it is gone. */
double sw_process_cpu_seconds(int process);

/* The processor time of every child that has ended. */
double sw_children_cpu_seconds(void);

#endif
