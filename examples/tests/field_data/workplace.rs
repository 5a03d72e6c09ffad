//! A folder in which to run the `field-data` binary.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{self, Finish, Printed};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_field-data");

/// A working folder for commands, in which `DATA` stands for the sample data.
pub(crate) struct Workplace(TempDir);

impl Workplace {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let long = format!("a: {}", "x".repeat(2000));
        fs::write(folder.path().join("long.yaml"), long).unwrap();
        Self(folder)
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    /// `program` with the blank-separated arguments of `line`.
    pub(crate) fn command(&self, mut program: Command, line: &str) -> Command {
        let data = common::data("field-data").display().to_string();
        program
            .args(line.split(' ').map(|word| word.replace("DATA", &data)))
            .current_dir(self.path())
            .env("CUDA_VISIBLE_DEVICES", "");
        program
    }

    #[track_caller]
    pub(crate) fn run(&self, line: &str, status: i32) -> Printed {
        self.command(Command::new(BINARY), line).ends_with(status)
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str, status: i32) -> Value {
        self.run(&format!("{line} --json"), status).json()
    }
}
