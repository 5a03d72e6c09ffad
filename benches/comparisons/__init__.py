"""Times the binaries beside Python on generated data, and prints the tables of docs/performance.md.

Each crate has a folder with its workloads, its jobs and their peers. Generators, commands and peers all run in the
workload's folder, so their paths are relative to it.
"""
