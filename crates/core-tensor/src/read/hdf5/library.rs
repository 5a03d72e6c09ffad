//! Lets hdf5-pure read a [`Source`], within a limit, and turns its failures into ours.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hdf5_pure::{File, FormatError, Group};

use crate::read::Source;
use crate::{Error, Result};

/// Parts of the structure may point to each other any number of times, so one piece of work may
/// read only so much of it.
const FREE_BYTES: u64 = 64 << 20;
const BYTES_PER_FILE_BYTE: u64 = 16;

#[derive(Clone)]
pub(super) struct Library {
    pub(super) source: Arc<Source>,
    meter: Arc<Mutex<Meter>>,
}

#[derive(Default)]
struct Meter {
    bytes_left: u64,
    /// The library keeps only the text of a failure, and passes over some.
    failure: Option<Error>,
    first_read: Option<u64>,
}

impl Library {
    pub(super) fn new(source: Arc<Source>) -> Self {
        Self {
            source,
            meter: Arc::default(),
        }
    }

    /// Every call into the library is made inside this.
    pub(super) fn run<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let allowance = self.source.len().saturating_mul(BYTES_PER_FILE_BYTE);
        self.meter().bytes_left = allowance.saturating_add(FREE_BYTES);
        let result = catch_unwind(AssertUnwindSafe(work));
        if let Some(failure) = self.meter().failure.take() {
            return Err(failure);
        }
        result.unwrap_or_else(|_| Err(damaged("structure")))
    }

    pub(super) fn open(&self) -> Result<File> {
        let file = File::from_source(self.clone()).map_err(translate)?;
        let declared = file.superblock().eof_address;
        if declared > self.source.len() {
            return Err(Error::malformed(format_args!(
                "the file is cut short: it has {} bytes of {declared}",
                self.source.len()
            )));
        }
        Ok(file)
    }

    /// Where a group's header lies. The library does not tell, but it reads there first.
    pub(super) fn address_of(&self, group: &Group) -> Result<u64> {
        self.meter().first_read = None;
        _ = group.attr_datatypes();
        let address = self.meter().first_read;
        address.ok_or_else(|| damaged("structure"))
    }

    fn meter(&self) -> MutexGuard<'_, Meter> {
        self.meter.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self, start: u64, out: &mut [u8]) -> Result<()> {
        let mut meter = self.meter();
        meter.first_read.get_or_insert(start);
        let left = meter.bytes_left.checked_sub(out.len() as u64);
        meter.bytes_left = left.ok_or_else(|| {
            Error::limit_exceeded(
                "the HDF5 structure expands to more than the limit for a file of this size",
            )
        })?;
        self.source.read_at(start, out)
    }
}

impl hdf5_pure::Source for Library {
    fn len(&self) -> u64 {
        self.source.len()
    }

    fn read_at(&self, start: u64, out: &mut [u8]) -> Result<(), FormatError> {
        if self.source.range(start, out.len() as u64).is_err() {
            return Err(FormatError::UnexpectedEof {
                expected: (start as usize).saturating_add(out.len()),
                available: self.source.len() as usize,
            });
        }
        self.read(start, out).map_err(|error| {
            let message = error.message().to_owned();
            self.meter().failure.get_or_insert(error);
            FormatError::Source(message)
        })
    }
}

pub(super) fn damaged(part: &str) -> Error {
    Error::malformed(format_args!("the HDF5 {part} is damaged"))
}

pub(super) fn translate(error: hdf5_pure::Error) -> Error {
    use hdf5_pure::Error::{FileMarkedInUse, Format};

    match error {
        FileMarkedInUse(_) => Error::malformed(
            "the HDF5 file is still being written, or its writer was killed; \
             `h5clear -s` removes that mark",
        ),
        Format(FormatError::InvalidLayoutVersion(5)) => Error::unsupported(
            "the chunk layout that HDF5 2.0 writes under libver=\"latest\" is not supported; \
             save the file without that option",
        ),
        Format(FormatError::InvalidLayoutVersion(1 | 2)) => Error::unsupported(
            "the data layout of HDF5 before 1.6.3 is not supported; rewrite the file with h5repack",
        ),
        Format(FormatError::UnsupportedExternalStorage) => {
            Error::unsupported("a dataset whose values lie in external files is not supported")
        }
        Format(
            FormatError::InvalidDatatypeClass(11) | FormatError::InvalidDatatypeVersion { .. },
        ) => Error::unsupported_dtype("the datatypes that HDF5 2.0 added are not supported"),
        Format(FormatError::UnexpectedEof { .. }) => {
            Error::malformed("the HDF5 structure is damaged or cut short")
        }
        error => Error::malformed(error).context("the HDF5 structure cannot be read"),
    }
}
