/* How one run differs from another, in words. */
#include "core/support/text.h"
#include "oracles/native/trial.h"

#include <string.h>

enum { SHOWN_BEFORE = 24, SHOWN_BYTES = 48 };

static const char *excerpt(SwArena *arena, SwStream stream, size_t from) {
    if (from >= stream.length)
        return "nothing";
    SwText text = sw_text_new(arena);
    for (size_t at = from; at < stream.length && text.length < SHOWN_BYTES; at++) {
        unsigned char byte = (unsigned char)stream.bytes[at];
        if (byte == '\n') {
            sw_text_put(&text, "\\n");
            break;
        }
        sw_text_printf(&text, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
    }
    return sw_format(arena, "\"%s\"", text.chars);
}

/* With `cut_short`, either stream may stop early. */
static const char *stream_difference(SwArena *arena, const char *name, SwStream ours,
                                     SwStream theirs, bool cut_short) {
    size_t shorter = SW_MIN(ours.length, theirs.length);
    size_t common = 0;
    size_t line = 1;
    size_t line_start = 0;
    for (; common < shorter && ours.bytes[common] == theirs.bytes[common]; common++)
        if (ours.bytes[common] == '\n') {
            line++;
            line_start = common + 1;
        }
    if (common == shorter && (cut_short || ours.length == theirs.length))
        return NULL;
    size_t from = common - SW_MIN(common - line_start, SHOWN_BEFORE);
    return sw_format(arena, "line %zu of %s has %s, not %s", line, name, excerpt(arena, ours, from),
                     excerpt(arena, theirs, from));
}

/* A signal loses what the C library had buffered, and makes QEMU write to standard error. */
const char *sw_native_difference(SwArena *arena, const SwProcess *ours, const SwProcess *theirs) {
    if (ours->end != theirs->end || ours->code != theirs->code)
        return sw_format(arena, "it %s, and the other %s", sw_process_end_text(arena, ours),
                         sw_process_end_text(arena, theirs));
    bool cut_short = ours->end != SW_PROCESS_EXITED;
    const char *difference =
        stream_difference(arena, "the output", ours->output, theirs->output, cut_short);
    return difference || cut_short
               ? difference
               : stream_difference(arena, "standard error", ours->errors, theirs->errors, false);
}
