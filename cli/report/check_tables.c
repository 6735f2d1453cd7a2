/* What `check` prints for the terminal. */
#include "cli/report/cost.h"
#include "cli/report/table.h"
#include "cli/report/verdicts.h"

#include <inttypes.h>
#include <stdio.h>

static void print_verdict(const Options *options, const SwCheckedFile *files) {
    SwFailures failures = check_failures(options, files);
    static const char *const words[] = {
        [EXIT_WELL] = "Correct", [EXIT_FINDING] = "Wrong", [EXIT_REFUSED] = "Not all checked"};
    uint32_t functions = 0;
    uint64_t instructions = 0;
    for (const SwCheckedFile *file = files; file < files + options->files.count; file++) {
        functions += file->functions.count;
        instructions += file->instructions;
    }
    printf("%s. Files: %u. Functions: %u. Instructions: %" PRIu64 ".\n",
           words[failures_code(failures)], options->files.count, functions, instructions);
    print_function_counts(options, files, failures.count > 0);
}

static void add_row(Table *table, const SwCheckedAllocator *row, bool native) {
    SwArena *arena = table->arena;
    bool correct = row->verdict == SW_VERDICT_CORRECT;
    table_add(table, "%s", table_name(arena, row->allocator->name));
    if (correct)
        table_add(table, "%" PRIu64 "\t%" PRIu64 "\t%.1f\tcorrect\t%s", row->totals.loads,
                  row->totals.stores, row->totals.spill_cost, table_name(arena, row->run));
    else
        table_add(table, "-\t-\t-\t%s\t-", row->verdict == SW_VERDICT_WRONG ? "wrong" : "refused");
    if (native)
        table_add(table, "%s", correct ? table_name(arena, row->native.text) : "-");
    table_end_row(table);
}

static bool is_doubtful(const SwCheckedAllocator *row) {
    return row->verdict != SW_VERDICT_CORRECT || g_str_has_prefix(row->run, "inconclusive") ||
           (row->is_native && !row->native.conclusive);
}

static void print_rows(const Options *options, const SwCheckedFile *files, bool native, bool all) {
    bool many = options->files.count > 1;
    Table table = {options->arena, many ? "pprrrl" : "prrrl", {0}};
    table_add(&table, "%sallocator\tloads\tstores\tspill cost\tverdict\trun%s",
              many ? "file\t" : "", native ? "\tnative" : "");
    table_end_row(&table);
    uint32_t heading = table.cells.count;
    for (const SwCheckedFile *file = files; file < files + options->files.count; file++) {
        for (uint32_t i = 0; i < file->allocators.count; i++) {
            if (!all && !is_doubtful(&file->allocators.at[i]))
                continue;
            if (many)
                table_add(&table, "%s", table_name(table.arena, file->path));
            add_row(&table, &file->allocators.at[i], native);
        }
    }
    if (table.cells.count == heading)
        return;
    putchar('\n');
    table_print_fitted(&table, many ? 2 : 1);
}

/* Over the files in which the allocator is correct. */
static void add_sums_row(Table *table, const Options *options, const SwCheckedFile *files,
                         const SwAllocator *allocator) {
    SwTotals sums = {0};
    uint32_t tried = 0;
    uint32_t correct = 0;
    uint32_t same = 0;
    for (const SwCheckedFile *file = files; file < files + options->files.count; file++) {
        for (uint32_t i = 0; i < file->allocators.count; i++) {
            const SwCheckedAllocator *row = &file->allocators.at[i];
            tried += row->allocator == allocator;
            if (row->allocator != allocator || row->verdict != SW_VERDICT_CORRECT)
                continue;
            correct++;
            same += row->is_interpreted && !is_doubtful(row);
            sw_sum_totals(&sums, &row->totals);
        }
    }
    table_add(table, "%s\t%" PRIu64 "\t%" PRIu64 "\t%.1f\t%u of %u\t%u",
              table_name(table->arena, allocator->name), sums.loads, sums.stores, sums.spill_cost,
              correct, tried, same);
    table_end_row(table);
}

static void print_sums(const Options *options, const SwCheckedFile *files,
                       SwAllocators allocators) {
    Table table = {options->arena, "pr", {0}};
    table_add(&table, "allocator\tloads\tstores\tspill cost\tfiles correct\trun the same");
    table_end_row(&table);
    for (uint32_t i = 0; i < allocators.count; i++)
        add_sums_row(&table, options, files, allocators.at[i]);
    putchar('\n');
    table_print_fitted(&table, 1);
}

/* Over the files that ran. Estimates are for one call of each function, and counts for one run. */
static void add_executed_row(Table *table, const Options *options, const SwCheckedFile *files,
                             const SwAllocator *allocator) {
    SwTotals sums = {0};
    uint64_t steps = 0;
    SwTraffic traffic = {0};
    for (const SwCheckedFile *file = files; file < files + options->files.count; file++) {
        for (uint32_t i = 0; i < file->allocators.count; i++) {
            const SwCheckedAllocator *row = &file->allocators.at[i];
            if (row->allocator != allocator || row->verdict != SW_VERDICT_CORRECT ||
                !row->is_interpreted)
                continue;
            sw_sum_totals(&sums, &row->totals);
            steps += row->steps;
            traffic.loads += row->traffic.loads;
            traffic.stores += row->traffic.stores;
        }
    }
    if (!steps)
        return;
    table_add(table, "%s\t%.1f\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64,
              table_name(table->arena, allocator->name), sums.total_cost, sw_inserted(&sums),
              sums.frame_bytes, steps, traffic.loads, traffic.stores);
    table_end_row(table);
}

static void print_executed(const Options *options, const SwCheckedFile *files,
                           SwAllocators allocators) {
    Table table = {options->arena, "pr", {0}};
    table_add(&table,
              "allocator\ttotal cost\tinserted\tframe bytes\texecuted\tloads run\tstores run");
    table_end_row(&table);
    uint32_t heading = table.cells.count;
    for (uint32_t i = 0; i < allocators.count; i++)
        add_executed_row(&table, options, files, allocators.at[i]);
    if (table.cells.count == heading)
        return;
    putchar('\n');
    table_print_fitted(&table, 1);
}

void print_check(const Options *options, const SwCheckedFile *files, SwAllocators allocators,
                 bool native, bool verbose) {
    enum { MOST_ROWS = 20 };
    bool all = verbose || options->files.count == 1 ||
               options->files.count * allocators.count <= MOST_ROWS;
    print_verdict(options, files);
    if (!all)
        print_sums(options, files, allocators);
    print_rows(options, files, native, all);
    print_executed(options, files, allocators);
    printf("\nWeights: %s.%s\n", weights_text(options->arena, options->settings.weights),
           all ? "" : " --verbose lists every file.");
}
