"""Run searches as jobs, in time slices that can be checkpointed."""
