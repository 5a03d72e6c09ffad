//! The scanner against the full checks.
