/* C lets clang assume that a loop without effects ends, so this is a trap for us alone.
 * native: GCC's build runs out of time
 */
int main(void) {
    for (unsigned char count = 0; count != 7; count += 2)
        continue;
    return 0;
}
