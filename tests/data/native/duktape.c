/* Duktape runs a JavaScript program. Exits with 0 only if the answer is right. */
#include "/usr/share/duktape/duktape.c"

#include <stdio.h>
#include <string.h>

static const char SCRIPT[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
    "var primes = [];\n"
    "for (var n = 2; n < 2000; n++)\n"
    "    if (primes.every(function (p) { return n % p; })) primes.push(n);\n"
    "var caught;\n"
    "try { null.field; } catch (error) { caught = error.name; }\n"
    "var words = 'pear fig apple'.split(/\\s+/).sort().join('+').toUpperCase();\n"
    "var copy = JSON.parse(JSON.stringify({list: [1.5, 'two', null]}));\n"
    "[fib(20), primes.length, primes.pop(), caught, words, copy.list[1], Math.sqrt(2),\n"
    " (255).toString(16), 0.1 + 0.2, new Date(86400000).toISOString()].join(' ');\n";

static const char ANSWER[] = "6765 303 1999 TypeError APPLE+FIG+PEAR two 1.4142135623730951 ff "
                             "0.30000000000000004 1970-01-02T00:00:00.000Z";

int main(void) {
    duk_context *context = duk_create_heap_default();
    duk_peval_string(context, SCRIPT);
    const char *answer = duk_safe_to_string(context, -1);
    int right = !strcmp(answer, ANSWER);
    printf("%s\n%s\n", answer, right ? "ok" : "wrong");
    duk_destroy_heap(context);
    return !right;
}
