//! Runs a binary as its user would.

#![allow(dead_code, reason = "each test file uses its own part")]

use std::path::{Path, PathBuf};
use std::process::Command;

/// The folder of one crate's sample data.
pub(crate) fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("data")
        .join(name)
}

/// A command with these blank-separated arguments, to be run in `folder`.
pub(crate) fn command(binary: &str, folder: impl AsRef<Path>, arguments: &str) -> Command {
    let mut command = Command::new(binary);
    command
        .current_dir(folder)
        .args(arguments.split_whitespace());
    command
}

/// Runs a command to its end.
pub(crate) trait Finish {
    /// What it printed. The test fails unless it ended with `status`.
    fn ends_with(&mut self, status: i32) -> Printed;
}

impl Finish for Command {
    #[track_caller]
    fn ends_with(&mut self, status: i32) -> Printed {
        let output = self.output().unwrap();
        let printed = Printed {
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            stdout_bytes: output.stdout,
        };
        assert_eq!(
            output.status.code(),
            Some(status),
            "{self:?}\n{}",
            printed.text()
        );
        printed
    }
}

pub(crate) struct Printed {
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) stdout_bytes: Vec<u8>,
}

impl Printed {
    /// Standard output and then standard error.
    pub(crate) fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub(crate) fn json(&self) -> serde_json::Value {
        self.stdout.parse().unwrap()
    }

    #[track_caller]
    pub(crate) fn says(&self, phrases: &[&str]) {
        let text = self.text();
        for phrase in phrases {
            assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
        }
    }
}
