"""The comparisons of core-tensor."""
