//! The zip archive that `torch.save` writes since PyTorch 1.6.

use std::io::Read;
use std::sync::Arc;

use super::pickle::{self, Input, Pickle};
use crate::read::Storage;
use crate::read::zip::{Archive, ZeroCrc};
use crate::{Error, Result};

const PICKLE: &str = "data.pkl";
/// TorchScript keeps the tensors that its code refers to in a second pickle.
const CONSTANTS: &str = "constants";

pub(super) struct ZipForm {
    pub(super) archive: Arc<Archive>,
    /// The folder that all members share, with its slash.
    folder: String,
    /// The name of the pickle without `.pkl`, which is also that of the folder of its storages.
    stem: &'static str,
    pub(super) is_big_endian: bool,
}

/// Whether an archive is PyTorch's, be it an unfinished one, rather than NumPy's.
pub(crate) fn is_checkpoint(archive: &Archive) -> bool {
    let is_ours = |name: &str| {
        let inside = name.split_once('/').map_or("", |(_, inside)| inside);
        name == PICKLE
            || matches!(inside, PICKLE | "version")
            || inside.starts_with("data/")
            || is_exported(name)
    };
    !archive.names().any(|name| name.ends_with(".npy")) && archive.names().any(is_ours)
}

/// Whether a member is one that only `torch.export` writes, in its new form or its first.
fn is_exported(member: &str) -> bool {
    member.ends_with("/archive_format") || member == "serialized_exported_program.json"
}

impl ZipForm {
    pub(super) fn open(archive: Archive) -> Result<(Self, Pickle)> {
        if archive.names().any(is_exported) {
            return Err(Error::unsupported(
                "this is a torch.export archive (.pt2), which is not supported; \
                 save the state_dict of the program that torch.export.load gives",
            ));
        }
        let folders = archive.names().filter_map(|name| name.strip_suffix(PICKLE));
        let folders: Vec<_> = folders
            .filter(|folder| folder.is_empty() || folder.ends_with('/'))
            .collect();
        let folder = match folders[..] {
            [folder] => folder.to_owned(),
            [] if is_checkpoint(&archive) => {
                return Err(Error::malformed(
                    "the archive has no data.pkl: saving it was probably interrupted",
                ));
            }
            [] => {
                return Err(Error::malformed(
                    "this zip archive is no PyTorch file: it has no data.pkl",
                ));
            }
            _ => {
                return Err(Error::unsupported(
                    "the archive holds several checkpoints; unpack it",
                ));
            }
        };
        let mut form = Self {
            archive: Arc::new(archive),
            folder,
            stem: "data",
            is_big_endian: false,
        };
        form.is_big_endian = form.read_byte_order()?;
        form.with_pickle()
    }

    pub(super) fn is_torchscript(&self) -> bool {
        self.archive
            .contains(&format!("{}{CONSTANTS}.pkl", self.folder))
    }

    pub(super) fn constants(&self) -> Result<(Self, Pickle)> {
        let form = Self {
            archive: Arc::clone(&self.archive),
            folder: self.folder.clone(),
            stem: CONSTANTS,
            is_big_endian: self.is_big_endian,
        };
        form.with_pickle()
    }

    pub(super) fn storage(&self, key: &str) -> Result<Storage> {
        self.member(&format!("{}/{key}", self.stem))
    }

    fn with_pickle(self) -> Result<(Self, Pickle)> {
        let name = format!("{}.pkl", self.stem);
        let pickle = self
            .read_pickle(&name)
            .map_err(|error| error.context(name))?;
        Ok((self, pickle))
    }

    fn member(&self, name: &str) -> Result<Storage> {
        self.archive
            .storage(&format!("{}{name}", self.folder), ZeroCrc::MeansNone)
    }

    fn read_byte_order(&self) -> Result<bool> {
        if !self.archive.contains(&format!("{}byteorder", self.folder)) {
            return Ok(false);
        }
        let mut order = Vec::new();
        self.member("byteorder")?
            .stream()
            .take(16)
            .read_to_end(&mut order)?;
        match &order[..] {
            b"little" => Ok(false),
            b"big" => Ok(true),
            _ => Err(Error::malformed(
                "the member `byteorder` says neither `little` nor `big`",
            )),
        }
    }

    fn read_pickle(&self, name: &str) -> Result<Pickle> {
        let member = self.member(name)?;
        // Parsing comes first, since it stops early if the member expands without end.
        let mut input = Input::new(member.stream(), member.len(), self.archive.source().len());
        let pickle = pickle::load(&mut input)?;
        if input.position() < member.len() {
            return Err(Error::malformed("more data follows the pickle"));
        }
        member.verify()?;
        Ok(pickle)
    }
}
