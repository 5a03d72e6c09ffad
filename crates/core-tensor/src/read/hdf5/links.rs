//! The links of a group. hdf5-pure drops soft and external links in silence from a new kind of
//! group, and cannot list an old kind that has one.

use super::metadata::{Fields, Metadata};
use crate::Result;

const LINK_INFO: u64 = 0x02;
const LINK: u64 = 0x06;
const SYMBOL_TABLE: u64 = 0x11;
/// More than the fixed fields of any structure that is read here.
const PREFIX_LEN: u64 = 48;

#[derive(Default)]
pub(super) struct Links {
    pub(super) hard: Vec<String>,
    /// Each with the path to which it leads.
    pub(super) soft: Vec<(String, String)>,
    pub(super) external: Vec<String>,
    /// The number of all links of a large new group, whose names are not read here.
    pub(super) unnamed: u64,
}

impl Links {
    /// The links of the group whose header begins at byte `start`.
    pub(super) fn read(mut metadata: Metadata<'_>, start: u64) -> Result<Self> {
        let mut links = Self::default();
        for (kind, mut body) in metadata.messages(start)? {
            match kind {
                LINK => links.add_link(&mut body)?,
                LINK_INFO => links.unnamed = count_indexed(&mut metadata, &mut body)?,
                SYMBOL_TABLE => links.add_symbol_table(&mut metadata, &mut body)?,
                _ => {}
            }
        }
        Ok(links)
    }

    fn add_link(&mut self, link: &mut Fields) -> Result<()> {
        let flags = link.skip(1)?.number(1)?;
        let present = |flag: u64| usize::from(flags & flag != 0);
        let kind = link.number(present(0x08))?;
        link.skip(8 * present(0x04) + present(0x10))?;
        let name = counted_text(link, 1 << (flags & 3))?;
        match kind {
            0 => self.hard.push(name),
            1 => self.soft.push((name, counted_text(link, 2)?)),
            _ => self.external.push(name),
        }
        Ok(())
    }

    /// An old group is a B-tree whose leaves list entries, and a heap that holds their names.
    fn add_symbol_table(&mut self, metadata: &mut Metadata<'_>, table: &mut Fields) -> Result<()> {
        let mut nodes = vec![table.address()?];
        let mut heap = metadata.at(table.address()?, PREFIX_LEN)?;
        let (len, _free) = (heap.skip(8)?.length()?, heap.length()?);
        let names = metadata.at(heap.address()?, len)?;

        while let Some(address) = nodes.pop() {
            let mut prefix = metadata.at(address, 8)?;
            let is_leaf = prefix.bytes(4)? == b"SNOD";
            let count = prefix.skip(2)?.number(2)?;
            let entry_len = if is_leaf { 40 } else { 16 };
            let mut node = metadata.at(address + 8, 24 + count * entry_len)?;
            if is_leaf {
                (0..count).try_for_each(|_| self.add_entry(&mut node, &names))?;
                continue;
            }
            let _siblings = (node.address()?, node.address()?);
            for _ in 0..count {
                let _key = node.length()?;
                nodes.push(node.address()?);
            }
        }
        Ok(())
    }

    fn add_entry(&mut self, entry: &mut Fields, names: &Fields) -> Result<()> {
        let name = names.text_at(entry.length()?)?;
        let (_header, kind) = (entry.address()?, entry.number(4)?);
        let target = entry.skip(4)?.number(4)?;
        entry.skip(12)?;
        match kind {
            2 => self.soft.push((name, names.text_at(target)?)),
            _ => self.hard.push(name),
        }
        Ok(())
    }
}

fn counted_text(fields: &mut Fields, count_len: usize) -> Result<String> {
    let len = fields.number(count_len)?;
    Ok(String::from_utf8_lossy(fields.bytes(len as usize)?).into_owned())
}

/// The number of records in the B-tree of names, if the group has one.
fn count_indexed(metadata: &mut Metadata<'_>, info: &mut Fields) -> Result<u64> {
    let flags = info.skip(1)?.number(1)?;
    let _heap = info.skip(8 * usize::from(flags & 1 != 0))?.address()?;
    let Some(index) = info.optional_address()? else {
        return Ok(0);
    };
    let mut header = metadata.at(index, PREFIX_LEN)?;
    let _root = header.skip(16)?.address()?;
    header.skip(2)?.length()
}
