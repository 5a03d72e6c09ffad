"""The comparisons of dualrate-data."""
