#!/usr/bin/env bash
#SBATCH --job-name=validate-graphs
# One job of the array that validate-graphs.sh submits. Arguments: JOBS FOLDER OPTION...
#
# The number of jobs is an argument, not SLURM_ARRAY_TASK_COUNT, so that one can be run again alone.
set -euo pipefail

jobs=$1 folder=$2
shift 2
exec graph-invariants validate "$@" --all --shard "$SLURM_ARRAY_TASK_ID/$jobs" \
  --threads "${SLURM_CPUS_PER_TASK:-1}" --report "$folder/shard-$SLURM_ARRAY_TASK_ID.json" >/dev/null
