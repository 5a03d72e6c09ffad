//! Gauges in Prometheus's text format. The client crates bring a registry and a runtime, and this
//! needs neither.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};

/// Writes one gauge after another.
pub(super) struct Metrics<'a> {
    out: &'a mut (dyn Write + Send),
    pub(super) samples: u64,
}

/// The labels of one sample, as they are written.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Labels(Vec<String>);

impl Labels {
    pub(super) fn with(mut self, name: &str, value: impl Display) -> Self {
        let value = value
            .to_string()
            .replace('\\', r"\\")
            .replace('"', "\\\"")
            .replace('\n', r"\n");
        self.0.push(format!("{name}=\"{value}\""));
        self
    }
}

impl<'a> Metrics<'a> {
    pub(super) fn new(out: &'a mut (dyn Write + Send)) -> Self {
        Self { out, samples: 0 }
    }

    /// A gauge without labels.
    pub(super) fn single(&mut self, name: &str, help: &str, value: f64) -> io::Result<()> {
        self.gauge(name, help, [(Labels::default(), value)])
    }

    /// Of samples with the same labels the last counts, since a repeat makes the file invalid.
    pub(super) fn gauge(
        &mut self,
        name: &str,
        help: &str,
        samples: impl IntoIterator<Item = (Labels, f64)>,
    ) -> io::Result<()> {
        writeln!(self.out, "# HELP inspector_log_{name} {help}")?;
        writeln!(self.out, "# TYPE inspector_log_{name} gauge")?;
        for (Labels(labels), value) in BTreeMap::from_iter(samples) {
            write!(self.out, "inspector_log_{name}")?;
            if !labels.is_empty() {
                write!(self.out, "{{{}}}", labels.join(","))?;
            }
            writeln!(self.out, " {value}")?;
            self.samples += 1;
        }
        Ok(())
    }
}
