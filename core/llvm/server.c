#include "core/llvm/server.h"

/* LLVM's code generator keeps a little memory from each module. */
enum { MODULES_PER_PROCESS = 2000 };

#define ANSWER_LIMIT ((size_t)1 << 30)

void sw_llvm_server_stop(SwLlvmServer *server) { sw_dialogue_stop(&server->dialogue); }

bool sw_llvm_serve(SwArena *arena, SwLlvmServer *server, const char *module, SwLlvmRun *run,
                   SwError *error) {
    const char *options[] = {sw_llvm_probe_option(server->allocator), "-serve", "-", NULL};
    SwStrings argv = sw_llvm_command(arena, server->driver, server->driver->probe);
    for (size_t i = 0; i < SW_COUNT(options); i++)
        SW_PUSH(arena, argv, options[i]);
    if (++server->served % MODULES_PER_PROCESS == 0)
        sw_llvm_server_stop(server);
    g_autoptr(GString) request = g_string_append_c(g_string_new(module), '\0');
    g_autoptr(GString) answer = g_string_new(NULL);
    const SwExchange exchange = {.command = {.argv = argv.at},
                                 .is_quiet = true,
                                 .stays_alive = true,
                                 .seconds = server->seconds,
                                 .request = request,
                                 .answer_limit = ANSWER_LIMIT};
    if (!sw_dialogue_ask(&server->dialogue, &exchange, answer, error))
        return false;
    guchar *records = sw_alloc_raw(arena, answer->len / 4 + 1, 3);
    gsize length =
        g_base64_decode_step(answer->str + 1, answer->len - 1, records, &(gint){0}, &(guint){0});
    *run = (SwLlvmRun){.allocator = server->allocator->name,
                       .pass = server->allocator->pass,
                       .dump = sw_llvm_read_dump(arena, (char *)records, length)};
    return true;
}
