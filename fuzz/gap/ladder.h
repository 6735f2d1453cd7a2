/* Turns a number into coverage, which is the only feedback that both engines understand. */
#ifndef SW_FUZZ_LADDER_H
#define SW_FUZZ_LADDER_H

enum { LADDERS = 8, RUNGS = 64 };

/* Runs a block of code that no other ladder and rung do, and returns its number. */
unsigned step_on_rung(unsigned ladder, unsigned rung);

#endif
