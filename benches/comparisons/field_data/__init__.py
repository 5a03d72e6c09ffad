"""The comparisons of field-data."""
