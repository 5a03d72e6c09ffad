//! The kinds of file that hold a profile.

use std::fmt;

/// One of rocprofv3's output formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A rocpd SQLite database, `*_results.db`.
    Database,
    /// `*_results.json`.
    Json,
    /// `*_kernel_trace.csv`, from rocprofv3 or `rocpd convert`.
    Csv,
    /// `*_counter_collection.csv`, which has a row for each dispatch and counter.
    CounterCsv,
    /// `*_kernel_stats.csv`, which has statistics for each kernel and no dispatches.
    StatsCsv,
}

impl Format {
    pub(crate) fn is_csv(self) -> bool {
        !matches!(self, Self::Database | Self::Json)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Database => "rocpd database",
            Self::Json => "JSON",
            Self::Csv => "CSV",
            Self::CounterCsv => "counter CSV",
            Self::StatsCsv => "statistics CSV",
        })
    }
}
