/* Random functions that are small enough to search. */
#include "core/support/text.h"
#include "tests/bound/exhaustive.h"

static void add_inst(SwText *text, Random *random) {
    static const char *const forms[] = {
        "%X = opaque \"op\"",
        "%X = opaque \"op\" %Y",
        "%X = opaque \"op\" %Y, %Z",
        "opaque \"op\" %Y, %Z",
        "opaque \"op\" %Y",
        "%X = mov %Y",
        "%X = mov %Y",
        "%X = const 7",
        "%X = const 7",
        "%X = undef",
        "%X tied 0 = opaque \"op\" %Y, %Z",
        "%X early = opaque \"op\" %Y",
        "%X:$16 = opaque \"op\" %Y",
        "%X:$16 = opaque \"op\" %Y:$16, %Z",
        "%X = opaque \"op\" %Y:$0, %Z:$16",
        "%X:$1 = opaque \"op\" %Y:$1",
        "opaque \"op\" %Y:$0, %Z:$1",
        "opaque \"op\" %Y:$0 clobbers $0",
        "opaque \"op\" %Y:$0 clobbers $1",
        "opaque \"op\" %Y:$16 clobbers $0, $1",
    };
    for (const char *form = forms[random_below(random, SW_COUNT(forms))]; *form; form++)
        sw_text_add(text, *form >= 'X' && *form <= 'Z' ? &"abc"[random_below(random, 3)] : form, 1);
    sw_text_put(text, "\n");
}

static void add_insts(SwText *text, Random *random, uint32_t most) {
    for (uint32_t count = random_below(random, most + 1); count; count--)
        add_inst(text, random);
}

static void add_ending(SwText *text, Random *random) {
    add_insts(text, random, 2);
    for (const char *name = "abc"; *name; name++)
        if (random_below(random, 4))
            sw_text_printf(text, "opaque \"op\" %%%c\n", *name);
    sw_text_put(text, "ret\n");
}

static const char *join_edge(SwArena *arena, Random *random) {
    int first = 'a' + (int)random_below(random, 3);
    return sw_format(arena, "join(%%%c, %%%c)", first, "abc"[random_below(random, 3)]);
}

static void add_branch(SwText *text, Random *random, const char *left, const char *right) {
    uint32_t weight = random_below(random, 5);
    sw_text_printf(text, "opaque.br \"br\" %%%c, %s weight %u, %s weight 2\n",
                   "abc"[random_below(random, 3)], left, weight, right);
}

char *tiny_function(SwArena *arena, Random *random, bool joins) {
    SwText text = sw_text_new(arena);
    sw_text_put(&text, "function @tiny {\nentry:\n");
    for (const char *name = "abc"; *name; name++)
        if (random_below(random, 8))
            sw_text_printf(&text, "%%%c = opaque \"op\"\n", *name);
    add_insts(&text, random, joins ? 2 : 4);
    if (!joins) {
        add_branch(&text, random, "side", "end");
        sw_text_put(&text, "side:\n");
        add_ending(&text, random);
        sw_text_put(&text, "end:\n");
    } else if (random_below(random, 2)) {
        add_branch(&text, random, "side", join_edge(arena, random));
        sw_text_put(&text, "side:\n");
        add_insts(&text, random, 3);
        sw_text_printf(&text, "br %s\njoin(%%a, %%b):\n", join_edge(arena, random));
    } else {
        sw_text_printf(&text, "br %s\njoin(%%a, %%b):\n", join_edge(arena, random));
        add_insts(&text, random, 3);
        add_branch(&text, random, join_edge(arena, random), "end");
        sw_text_put(&text, "end:\n");
    }
    add_ending(&text, random);
    sw_text_put(&text, "}\n");
    return text.chars;
}

static void add_crowded_insts(SwText *text, Random *random) {
    add_insts(text, random, 1);
    if (random_below(random, 3))
        sw_text_put(text, "opaque \"op\" clobbers $0, $1\n");
    add_insts(text, random, 1);
}

char *tiny_crowded_loop(SwArena *arena, Random *random) {
    SwText text = sw_text_new(arena);
    sw_text_put(&text, "function @tiny {\nentry:\n%a = opaque \"op\"\n%b = opaque \"op\"\n"
                       "%c = opaque \"op\"\nbr join(%a, %b)\njoin(%a, %b):\n");
    add_crowded_insts(&text, random);
    sw_text_put(&text, "opaque.br \"br\" left weight 3, right weight 2\nleft:\n");
    add_crowded_insts(&text, random);
    sw_text_printf(&text, "br %s\nright:\n", join_edge(arena, random));
    add_crowded_insts(&text, random);
    sw_text_printf(&text, "opaque.br \"br\" %s weight 3, end weight 1\nend:\n",
                   join_edge(arena, random));
    add_ending(&text, random);
    sw_text_put(&text, "}\n");
    return text.chars;
}
