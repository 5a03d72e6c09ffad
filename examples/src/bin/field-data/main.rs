//! The `field-data` command.

fn main() {}
