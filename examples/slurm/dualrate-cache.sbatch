#!/usr/bin/env bash
# Builds a scene cache as a job array. Each task converts every N-th file into the same folder:
#
#     sbatch --array=0-63 --cpus-per-task=8 dualrate-cache.sbatch scenes/train cache/train
#
# The array must run from 0 in steps of 1. To repeat only task 17 of those 64, name the total:
#
#     sbatch --array=17 --export=ALL,SHARDS=64 dualrate-cache.sbatch scenes/train cache/train
#
#SBATCH --job-name=dualrate-cache
set -euo pipefail

dualrate-data cache "$1" --out "$2" \
    --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" \
    --threads "${SLURM_CPUS_PER_TASK:-1}"
