/* A sweep: one command on each of many files, spread over machines by GNU parallel. */
#ifndef SW_FUZZ_SWEEP_H
#define SW_FUZZ_SWEEP_H

#include "fuzz/campaign/campaign.h"

typedef struct {
    const char *extension; /* with its dot */
    Bytes bytes;
    const char *out, *err; /* what the command printed */
} SweepJob;

/* Runs `options->shard_command` on a copy of each job's file, and fills in what it printed. Of the
 * other options only the directory, the logins, the jobs, `stop` and `progress` count. A command
 * that fails three times, or an interrupt, fails the sweep, and the same sweep then resumes. */
bool campaign_sweep(SwArena *arena, const CampaignOptions *options, SweepJob *jobs, uint32_t count,
                    SwError *error);

#endif
