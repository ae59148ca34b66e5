"""Questions asked of many runs: sweeps, batches, tuning and lessons."""
