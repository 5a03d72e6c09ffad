#!/usr/bin/env bash
# Validates every graph of a dataset with a Slurm job array, waits, and merges the jobs' reports.
#
#   validate-graphs.sh JOBS FOLDER --compact DATASET [other options of `graph-invariants validate`]
#
# FOLDER must be new and on a shared file system. It gets report.json, and each job's report and log.
# The exit status is that of a single run: 0 passed, 1 some graph failed, 2 could not run.
# Choose partition, account and time with SBATCH_PARTITION, SBATCH_ACCOUNT and SBATCH_TIMELIMIT,
# and each job's cores with CPUS_PER_JOB.
set -euo pipefail
trap 'exit 2' ERR

if (($# < 4)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 JOBS FOLDER --compact DATASET [OPTION...]" >&2
  exit 2
fi
jobs=$1 folder=$2
shift 2
recipes=$(dirname "${BASH_SOURCE[0]}")

# A new folder, so that the report of an earlier run cannot stand in for a job that dies.
mkdir -p "$(dirname "$folder")"
mkdir "$folder"

array=$(sbatch --parsable --array="0-$((jobs - 1))" --cpus-per-task="${CPUS_PER_JOB:-1}" \
  --output="$folder/shard-%a.log" "$recipes/validate-shard.sbatch" "$jobs" "$folder" "$@")

# afterany, not afterok: a job that finds a broken graph exits with 1, and its report counts most.
status=0
sbatch --wait --quiet --dependency="afterany:${array%%;*}" --output="$folder/merge.log" \
  "$recipes/merge-shards.sbatch" "$folder" || status=$?
cat "$folder/merge.log" >&2

# sbatch also gives 1 for a job that was killed, so only a report makes the status a verdict.
if [[ ! -f $folder/report.json ]]; then
  echo "no merged report: see $folder/shard-*.log" >&2
  exit 2
fi
exit "$status"
