/* On a machine, the exit status is whatever `printf` left in the result register.
 * native: same as the interpreter and GCC
 */
#include <stdio.h>

#pragma clang diagnostic ignored "-Wmain-return-type"

void main(void) { printf("%d\n", 42); }
