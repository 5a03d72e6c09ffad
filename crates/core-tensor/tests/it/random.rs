//! The random streams against the real libraries.
