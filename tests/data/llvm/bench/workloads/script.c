/* Runs much the same script in Lua, MuJS or Duktape: calls, loops, tables, sorting and strings. */
#include <stddef.h>
#include <stdio.h>

#define JAVASCRIPT                                                                                 \
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"                              \
    "var seed = 1, list = [], counts = {}, sum = 0, i;"                                            \
    "for (i = 0; i < 1500; i++) { seed = seed * 16807 % 2147483647; list.push(seed % 1000); }"     \
    "list.sort(function (a, b) { return a - b; });"                                                \
    "for (i = 0; i < 1500; i++) { var key = 'k' + list[i]; counts[key] = (counts[key] || 0) + 1; " \
    "}"                                                                                            \
    "for (i = 0; i < 20000; i++) sum += list[i % 1500] * (i & 7);"                                 \
    "fib(18) + sum + JSON.stringify(counts).replace(/k1+/g, 'x').length"

#if defined LUA
void *luaL_newstate(void);
void luaL_openlibs(void *);
int luaL_loadstring(void *, const char *);
void lua_callk(void *, int, int, long, void *);
double lua_tonumberx(void *, int, int *);
void lua_close(void *);

static double evaluate(void) {
    void *state = luaL_newstate();
    luaL_openlibs(state);
    luaL_loadstring(
        state,
        "local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end "
        "local seed, list, counts, sum = 1, {}, {}, 0 "
        "for i = 1, 1500 do seed = seed * 16807 % 2147483647 list[i] = seed % 1000 end "
        "table.sort(list, function (a, b) return a < b end) "
        "for i = 1, 1500 do local key = 'k' .. list[i] counts[key] = (counts[key] or 0) + 1 end "
        "for i = 0, 19999 do sum = sum + list[i % 1500 + 1] * (i & 7) end "
        "return fib(18) + sum + #table.concat(list, ',k'):gsub('k1+', 'x')");
    lua_callk(state, 0, 1, 0, NULL);
    double result = lua_tonumberx(state, -1, NULL);
    lua_close(state);
    return result;
}
#elif defined MUJS
void *js_newstate(void *, void *, int);
void js_loadstring(void *, const char *, const char *);
void js_pushundefined(void *);
void js_call(void *, int);
double js_tonumber(void *, int);
void js_freestate(void *);

static double evaluate(void) {
    void *state = js_newstate(NULL, NULL, 0);
    js_loadstring(state, "script", JAVASCRIPT);
    js_pushundefined(state);
    js_call(state, 0);
    double result = js_tonumber(state, -1);
    js_freestate(state);
    return result;
}
#else
#include <duktape.h>

static double evaluate(void) {
    duk_context *context = duk_create_heap_default();
    duk_eval_string(context, JAVASCRIPT);
    double result = duk_get_number(context, -1);
    duk_destroy_heap(context);
    return result;
}
#endif

int main(void) {
    double result = evaluate();
    printf("%.0f\n", result);
    return !(result > 0);
}
