"""The comparisons of rocpd-compare."""
