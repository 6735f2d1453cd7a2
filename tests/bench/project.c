/* A project with Duktape in it, built by its own Makefile with `spillway cc` and with Alpha's GCC.
 */
#include "core/support/text.h"
#include "oracles/native/alpha.h"
#include "tests/bench/support/bench.h"

#include <stdio.h>
#include <string.h>

#define PROJECT "tests/data/project/duktape"

static const char SCRIPT[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
    "var words = 'the quick brown fox jumps over the lazy dog'.split(/\\s+/).sort();"
    "try { null.x; } catch (e) { print(e.name); }"
    "print(fib(24), JSON.stringify({w: words, pi: Math.PI}), (1e21 / 7).toFixed(3));";

#define RUN(...) bench_run(arena, (const char *const[]){__VA_ARGS__, NULL})

/* Returns what the program prints. */
static const char *add_row(Table *table, const char *name, const char *compiler) {
    SwArena *arena = table->arena;
    SwError error;
    const char *folder = sw_folder_new(arena, &error);
    if (!folder)
        bench_fail(PROJECT, &error);
    RUN("cp", "-rT", PROJECT, folder);
    SwProcess made =
        RUN("env", "-u", "MAKEFLAGS", "make", "-C", folder, sw_format(arena, "CC=%s", compiler));
    SwProcess ran = RUN("qemu-alpha", "-L", "/usr/alpha-linux-gnu",
                        sw_format(arena, "%s/shell", folder), SCRIPT);
    sw_folder_remove(folder);
    table_add(table, "%s\t%.1f\t%.2f", name, made.seconds, ran.seconds);
    table_end_row(table);
    return ran.output.bytes;
}

int main(void) {
    SwArena *arena = bench_options().arena;
    Table table = {arena, "lrr", {0}};
    table_add(&table, "CC\tbuild s\trun s");
    table_end_row(&table);
    g_autofree char *command = g_canonicalize_filename("build/spillway", NULL);
    g_autofree char *quoted = g_shell_quote(command);
    const char *ours = add_row(&table, "spillway cc", sw_format(arena, "%s cc", quoted));
    const char *theirs = add_row(&table, SW_ALPHA_GCC, SW_ALPHA_GCC " -mcpu=ev67 -mieee");
    SwError error;
    if (strcmp(ours, theirs) != 0 || !strstr(ours, "46368")) {
        sw_finding(&error, "native", "it prints %s, and GCC's build %s", ours, theirs);
        bench_fail(PROJECT, &error);
    }
    puts("Duktape from a Makefile at -O2, run under QEMU. Both builds print the same.");
    table_print(&table);
    return 0;
}
