//! The `rocpd-compare` command.

fn main() {}
