/* The test that llvm-reduce runs: `ask FILE` puts the question to fuzz/llvm/reduce.c, through two
 * named pipes in the current folder, and exits with 0 if the file is interesting. */
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    bool holds = false;
    bool answered = argc == 2 &&
                    write(open("questions", O_WRONLY | O_CLOEXEC), argv[1], strlen(argv[1])) > 0 &&
                    read(open("answers", O_RDONLY | O_CLOEXEC), &holds, sizeof holds) > 0;
    return !(answered && holds);
}
