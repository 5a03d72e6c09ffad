"""The comparisons of graph-invariants."""
