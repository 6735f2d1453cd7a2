/* The census of generated programs, beside that of real functions. */
#ifndef SW_CLI_REPORT_CENSUS_H
#define SW_CLI_REPORT_CENSUS_H

#include "cli/cli.h"
#include "fuzz/gen/census.h"

json_t *census_json(const Census *census);

/* What census_json gave for the functions of corpus/programs, which is not installed. */
json_t *recorded_census(void);

/* Both are as census_json gives them. */
void print_censuses(SwArena *arena, json_t *generated, json_t *real);

#endif
