"""The comparisons of inspector-log.

The peers take these from here and not from the workload, whose NumPy would count as their memory.
"""

from pathlib import Path

LOGS = Path("logs")
PERCENTILES = (1, 5, 25, 50, 75, 95, 99)
