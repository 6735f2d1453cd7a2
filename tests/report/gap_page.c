/* The page of `gap`, in a browser. Starting one is slow, so each test checks several things. */
#include "core/support/text.h"
#include "tests/report/browser.h"

#include <glib.h>

#define LECTURE "corpus/examples/lecture.sir"

#define OPEN_REPORT(...)                                                                           \
    do {                                                                                           \
        assert_status(SPILLWAY_FAST("gap", __VA_ARGS__, "--html", test_path("gap.html")), 0);      \
        browser_open(test_path("gap.html"));                                                       \
    } while (0)

/* The menu, the row that is marked, the function that is shown, and whose code that is. */
#define SUBJECT                                                                                    \
    "return [$('#allocator').value, text('#functions .chosen a'), $('#detail "                     \
    "h2').firstChild.data,"                                                                        \
    "  text('#detail th:not(.origin)').split(' ')[0]];"

/* The lecture's function three times: as `first`, as `second` and under a hostile name. */
static const char *three_functions(void) {
    const char *lecture = strstr(test_read(LECTURE), "function @lecture");
    return test_file("a b&c#.sir", sw_format(test_arena(), "sir 1\n%s%s%s",
                                             test_replace(lecture, "@lecture", "@first"),
                                             test_replace(lecture, "@lecture", "@second"),
                                             test_replace(lecture, "@lecture", HOSTILE_SYMBOL)));
}

static void the_view_is_kept_in_the_address(void) {
    assert_shown(SUBJECT, "split,first,first,split");
    assert_shown("$$('#functions .pick')[1].click(); return isInSight($('#detail h2'));", "true");
    assert_shown("choose('#allocator', 'briggs');" SUBJECT, "briggs,second,second,briggs");
    browser_reload();
    assert_shown(SUBJECT, "briggs,second,second,briggs");
    browser_leave_and_return();
    assert_shown(SUBJECT, "briggs,second,second,briggs");
    assert_shown("await back();" SUBJECT, "split,second,second,split");
    assert_shown("await back();" SUBJECT, "split,first,first,split");
    browser_run("choose('#filter', 'sec');");
    browser_reload();
    assert_shown("return [$('#filter').value, column('#functions', 'Function')];", "sec,second");
}

static void every_allocator_has_a_link_to_its_explanation(void) {
    static const char *const allocators[] = {"split", "briggs"};
    for (size_t i = 0; i < SW_COUNT(allocators); i++) {
        browser_open(test_path("gap.html"));
        const char *address =
            browser_run(sw_format(test_arena(),
                                  "$$('#functions .pick')[2].click(); choose('#allocator', '%s'); "
                                  "return $('#explain').href;",
                                  allocators[i]));
        cr_assert(g_str_has_prefix(address, "file://"), "%s", address);
        browser_open(address);
        assert_shown("return [text('#title'), document.images.length];",
                     sw_format(test_arena(), "What %s spilled in " HOSTILE_NAME ", and why,0",
                               allocators[i]));
    }
    assert_shown("$('#return a').click();" SUBJECT,
                 "briggs," HOSTILE_NAME "," HOSTILE_NAME ",briggs");
    assert_shown("await back(); $('#skip').click(); return text('#caption b');",
                 "Stuck: remove %e as a spill candidate");
}

static void the_next_avoidable_spill_is_marked(void) {
    browser_run("$('#next-avoidable').focus();");
    for (int i = 1; i <= 2; i++) {
        browser_enter();
        assert_shown("return [$$('.current').length, isInSight($('.avoidable.current')),"
                     "  document.activeElement.id, text('#current-spill').split(' ')[0]];",
                     sw_format(test_arena(), "1,true,next-avoidable,%d", i));
    }
}

static void reordering_is_starred(void) {
    OPEN_REPORT("--allocator=swcc,briggs", "--regs=6", "--sweep=none", "--explain=0",
                "corpus/examples/swcc-fat.sir");
    assert_shown(
        "return [...column('#allocators', 'Gap'), column('#functions', 'Gap')[0], text('#tiles b')]"
        "  .map((gap) => gap.endsWith('*'));",
        "true,false,true,true");
}

/* It compiles only with the options, and each of the others changes what briggs pays. */
static void the_command_explains_the_same_allocation(void) {
    test_file("it's.h", "#include \"lu.c\"\n");
    const char *source = test_file("a.c", "#if SIZE_GIVEN == 2\n#include \"it's.h\"\n#endif\n");
    OPEN_REPORT("--allocator=split,briggs", "--regs=6,5", "--cost", "load=7, store=3",
                "--spill-heur=uses", "--no-optimism", "--no-remat", "-DSIZE_GIVEN=1 + 1",
                "-Icorpus/programs", "--target=sw1600", "--timeout=0", "--sweep=none",
                "--explain=0", source);
    assert_contains(browser_run("return text('#settings');"), "no rematerialisation");
    const char *command = browser_run("choose('#allocator', 'briggs'); return text('#command');");
    assert_contains(command, " --target sw1600 ");
    const char *cost = browser_run("return text('#detail th:not(.origin)').split(' ').pop();");
    assert_status(
        RUN("sh", "-c",
            sw_format(test_arena(), "build/%s", test_replace(command, "why.html", "\"$0\"")),
            test_path("why.html")),
        0);
    browser_open(test_path("why.html"));
    assert_shown("return text('#tiles b');", cost);
    assert_contains(browser_run("return text('#settings');"), "no rematerialisation");
}

static void the_total_cost_has_its_needless_moves_marked(void) {
    OPEN_REPORT("--objective=total", "--allocator=briggs", "--sweep=none", "--function=find_root",
                "corpus/programs/graph_search.c");
    assert_contains(browser_run("return text('#tiles');"), "the least total cost");
    assert_contains(browser_run("return text('#by-cause');"), "a needless move");
    assert_contains(
        browser_run("return $$('#detail td.avoidable').map((cell) => cell.textContent);"),
        "a needless move");
}

Test(pages, the_gap_report) {
    const char *page = test_path("gap.html");
    assert_status(SPILLWAY("gap", "--regs=3", "--allocator=split,briggs", "--sweep=3,4", "--html",
                           page, three_functions()),
                  0);
    browser_start();
    browser_open(page);
    assert_contains(browser_run("return text('#tiles');"), "split above the bound");
    assert_shown("return [$$('#sweep svg, #distribution svg').length, document.images.length];",
                 "2,0");
    the_view_is_kept_in_the_address();
    every_allocator_has_a_link_to_its_explanation();
    browser_run("$('#return a').click();");
    the_next_avoidable_spill_is_marked();
    assert_legible();
    reordering_is_starred();
    the_command_explains_the_same_allocation();
    the_total_cost_has_its_needless_moves_marked();
    browser_stop();
}
