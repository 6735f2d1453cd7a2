/* Pages, as a browser shows them. */
#ifndef SW_TESTS_REPORT_BROWSER_H
#define SW_TESTS_REPORT_BROWSER_H

#include "tests/support/support.h"

/* Opens the page in headless Chromium, runs `script` as the body of a function, and returns the
 * text that that returns. An error in any script fails the test. `text(id)` gives an element's. */
const char *browse(const char *path, const char *script);

/* A name that would run code, were it ever taken for markup; and its spelling in `.sir` text. */
#define HOSTILE_NAME "</script><img src=x onerror=\"throw 1\"><!--"
#define HOSTILE_SYMBOL "@\"</script><img src=x onerror=\\22throw 1\\22><!--\""

#endif
