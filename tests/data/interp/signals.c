/* Signals that the program sends itself. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void note(int number) { printf("%s\n", number == SIGUSR1 ? "user" : "other"); }

static void leave(int number) { exit(number); }

int main(void) {
    printf("%d\n", signal(SIGUSR1, note) == SIG_DFL);
    printf("%d\n", raise(SIGUSR1));
    printf("%d\n", raise(SIGUSR1));
    printf("%d\n", signal(SIGUSR1, SIG_IGN) == note);
    printf("%d\n", raise(SIGUSR1));
    printf("%d %d\n", signal(SIGKILL, note) == SIG_ERR, raise(1000));
    signal(SIGABRT, leave);
    abort();
}
