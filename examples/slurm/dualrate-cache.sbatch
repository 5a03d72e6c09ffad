#!/usr/bin/env bash
# Builds a scene cache as a job array. Each task converts every N-th file or archive into the same folder:
#
#     sbatch --array=0-23 --cpus-per-task=2 dualrate-cache.sbatch packed/train cache/train
#
# The array must run from 0 in steps of 1. To repeat only task 17 of those 24, name the total:
#
#     sbatch --array=17 --export=ALL,SHARDS=24 dualrate-cache.sbatch packed/train cache/train
#
# A task goes on past bad scenes and then fails. When repeated, it skips the scenes that are done.
#
#SBATCH --job-name=dualrate-cache
set -euo pipefail

dualrate-data cache "$1" --out "$2" --keep-going --skip-existing \
    --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" \
    --threads "${SLURM_CPUS_PER_TASK:-1}"
