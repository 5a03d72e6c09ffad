#!/usr/bin/env bash
#SBATCH --job-name=merge-graph-reports
# Joins the reports in FOLDER, the only argument, into FOLDER/report.json.
set -uo pipefail

folder=$1
graph-invariants merge "$folder"/shard-*.json >"$folder/report.partial"
status=$?
if ((status > 1)); then
  rm -f "$folder/report.partial"
  exit 2
fi
mv "$folder/report.partial" "$folder/report.json" || exit 2
exit "$status"
