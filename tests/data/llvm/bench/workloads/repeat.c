/* Linked with --wrap=main, this runs a program's main as many times as its argument says. If that
 * is negative, each round starts with the variables as they first were. */
#include <stdlib.h>
#include <string.h>

int program_main(int argc, char **argv) __asm__("__real_main");
int repeat(int argc, char **argv) __asm__("__wrap_main");

extern char first_variable[] __asm__("__data_start");
extern char past_variables[] __asm__("_end");

int repeat(int argc, char **argv) {
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    size_t bytes = rounds < 0 ? (size_t)(past_variables - first_variable) : 0;
    char *fresh = memcpy(malloc(bytes + 1), first_variable, bytes);
    int status = 0;
    for (rounds = labs(rounds); rounds > 0 && !status; rounds--) {
        memcpy(first_variable, fresh, bytes);
        status = program_main(1, (char *[]){argv[0], NULL});
    }
    free(fresh);
    return status;
}
