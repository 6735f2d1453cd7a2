#include "cli/report/census.h"

#include "cli/report/table.h"
#include "core/support/text.h"

extern const unsigned char asset_census_json[];

static json_t *shapes_json(const Census *census) {
    json_t *shapes = json_object();
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++)
        json_object_set_new(shapes, shape_names[shape],
                            json_pack("{sI sI}", "programs", (json_int_t)census->with[shape],
                                      "occurrences", (json_int_t)census->total[shape]));
    for (SwWideShape shape = 0; shape < SW_WIDE_COUNT; shape++)
        if (census->with_wide[shape])
            json_object_set_new(
                shapes, sw_wide_shape_names[shape],
                json_pack("{sI}", "programs", (json_int_t)census->with_wide[shape]));
    return shapes;
}

json_t *census_json(const Census *census) {
    json_t *measures = json_object();
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        json_object_set_new(measures, measure_names[measure],
                            json_pack("{sI sI sI}", "median",
                                      (json_int_t)census_percentile(census, measure, 50), "p99",
                                      (json_int_t)census_percentile(census, measure, 99), "max",
                                      (json_int_t)census->most[measure]));
    json_t *opcodes = json_object();
    for (SwOp op = 0; op < SW_OP_COUNT; op++)
        if (census->has_op[op])
            json_object_set_new(opcodes, sw_op_name(op), json_true());
    return json_pack("{sI sI s{si si} so so so}", "programs", (json_int_t)census->programs,
                     "instructions", (json_int_t)census->instructions, "pressure", "int",
                     census->most[MEASURE_INT_PRESSURE], "float",
                     census->most[MEASURE_FLOAT_PRESSURE], "shapes", shapes_json(census),
                     "measures", measures, "opcodes", opcodes);
}

json_t *recorded_census(void) { return json_loads((const char *)asset_census_json, 0, NULL); }

static long long number(json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static json_t *entry(json_t *census, const char *group, const char *name) {
    return json_object_get(json_object_get(census, group), name);
}

static double share(json_t *census, const char *shape) {
    return 100.0 * (double)number(entry(census, "shapes", shape), "programs") /
           (double)SW_MAX(number(census, "programs"), 1);
}

static void print_shapes(SwArena *arena, json_t *generated, json_t *real) {
    Table table = {arena, "lr", {0}};
    table_add(&table, "shape\tprograms\toccurrences\treal functions");
    table_end_row(&table);
    const char *name = NULL;
    json_t *shape = NULL;
    json_object_foreach(json_object_get(generated, "shapes"), name, shape) {
        table_add(&table, "%s\t%.1f%%", name, share(generated, name));
        table_add(&table, json_object_get(shape, "occurrences") ? "%lld" : "-",
                  number(shape, "occurrences"));
        table_add(&table, "%.1f%%", share(real, name));
        table_end_row(&table);
    }
    table_print(&table);
}

static void add_spread(Table *table, json_t *measure) {
    table_add(table, "%lld\t%lld\t%lld", number(measure, "median"), number(measure, "p99"),
              number(measure, "max"));
}

static void print_measures(SwArena *arena, json_t *generated, json_t *real) {
    Table table = {arena, "lr", {0}};
    table_add(&table, "in a function\tmedian\t99%%\tmost\treal: median\t99%%\tmost");
    table_end_row(&table);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        table_add(&table, "%s", measure_names[measure]);
        add_spread(&table, entry(generated, "measures", measure_names[measure]));
        add_spread(&table, entry(real, "measures", measure_names[measure]));
        table_end_row(&table);
    }
    table_print(&table);
}

static void list_excesses(SwText *list, json_t *generated, json_t *real, const char *group) {
    const char *name = NULL;
    json_t *theirs = NULL;
    json_object_foreach(json_object_get(real, group), name, theirs) {
        json_t *ours = entry(generated, group, name);
        if (!ours || number(ours, "max") < number(theirs, "max") ||
            (number(theirs, "programs") && !number(ours, "programs")))
            sw_text_printf(list, "%s %s", list->chars[0] ? "," : "", name);
    }
}

void print_censuses(SwArena *arena, json_t *generated, json_t *real) {
    json_t *pressure = json_object_get(generated, "pressure");
    printf("%lld programs, %lld instructions; highest pressure %lld integer, %lld float\n",
           number(generated, "programs"), number(generated, "instructions"),
           number(pressure, "int"), number(pressure, "float"));
    printf("%lld real functions, %lld instructions\n\n", number(real, "programs"),
           number(real, "instructions"));
    print_shapes(arena, generated, real);
    putchar('\n');
    print_measures(arena, generated, real);
    SwText excesses = sw_text_new(arena);
    static const char *const groups[] = {"shapes", "measures", "opcodes"};
    for (size_t i = 0; i < SW_COUNT(groups); i++)
        list_excesses(&excesses, generated, real, groups[i]);
    putchar('\n');
    print_wrapped("The real functions go further in:%s.",
                  excesses.chars[0] ? excesses.chars : " nothing");
}
