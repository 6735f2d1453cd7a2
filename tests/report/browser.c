#include "tests/report/browser.h"

#include "core/support/text.h"

#include <glib.h>

#define WATCH                                                                                      \
    "<script>var errors = []; addEventListener('error', (e) => errors.push(e.message));</script>"

/* The answer is percent-encoded, so that the dump of the page leaves it as it is. */
#define DRIVE                                                                                      \
    "<script>{ const text = (id) => document.getElementById(id).textContent; let answer;"          \
    "try { answer = String((() => { %s })()); } catch (e) { errors.push(e.message); }"             \
    "document.documentElement.textContent = 'ANSWER=' + encodeURIComponent("                       \
    "errors.length ? 'error: ' + errors.join('; ') : answer); }</script>"

const char *browse(const char *path, const char *script) {
    char *page = test_replace(test_read(path), "<title>", WATCH "<title>");
    const char *driven =
        test_file("driven.html", sw_format(test_arena(), "%s" DRIVE, page, script));
    Outcome outcome =
        RUN("chromium", "--headless", "--no-sandbox", "--disable-gpu",
            "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
            sw_format(test_arena(), "--user-data-dir=%s", test_path("profile")), "--dump-dom",
            sw_format(test_arena(), "file://%s", driven));
    assert_status(outcome, 0);
    assert_contains(outcome.out, ">ANSWER=");
    const char *start = strstr(outcome.out, ">ANSWER=") + strlen(">ANSWER=");
    g_autofree char *answer = g_uri_unescape_segment(start, strchr(start, '<'), NULL);
    cr_assert(answer && !g_str_has_prefix(answer, "error: "), "%s", answer ? answer : start);
    return sw_format(test_arena(), "%s", answer);
}
