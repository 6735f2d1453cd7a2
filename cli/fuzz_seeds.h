/* The files that `spillway fuzz` is given, as inputs of a harness. */
#ifndef SW_CLI_FUZZ_SEEDS_H
#define SW_CLI_FUZZ_SEEDS_H

#include "cli/options.h"
#include "fuzz/campaign/campaign.h"

/* Adds to the campaign's seeds a file, or each file of a folder. A program too long for an input is
 * split into its functions. Returns an exit code, having reported any error. */
int add_seed_path(const Options *options, CampaignOptions *campaign, const char *path);

/* Adds the file as exactly one seed, however long. */
int add_whole_seed(const Options *options, CampaignOptions *campaign, const char *path);

#endif
