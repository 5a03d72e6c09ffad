//! Finds the header, its delimiter and its columns.

use core_tensor::{Error, Position, Result};

use super::lines::Lines;
use super::split::{bare, inside_quotes, split};

/// A spreadsheet may put a title and empty rows above the header, but not more than this.
const MAX_PREAMBLE_BYTES: usize = 1 << 20;

const DELIMITERS: [u8; 4] = *b",;\t|";
const REQUIRED: [Column; 3] = [Column::Name, Column::Start, Column::End];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Guid,
    Agent,
    Queue,
    Stream,
    Thread,
    Id,
    KernelId,
    Name,
    Correlation,
    Start,
    End,
    Duration,
    LdsBlock,
    GroupSegment,
    Scratch,
    PrivateSegment,
    Vgpr,
    AccumVgpr,
    Sgpr,
    WorkgroupX,
    WorkgroupY,
    WorkgroupZ,
    GridX,
    GridY,
    GridZ,
    CounterName,
}

/// In the order of [`Column`].
const HEADINGS: [&str; Column::CounterName as usize + 1] = [
    "Guid",
    "Agent_Id",
    "Queue_Id",
    "Stream_Id",
    "Thread_Id",
    "Dispatch_Id",
    "Kernel_Id",
    "Kernel_Name",
    "Correlation_Id",
    "Start_Timestamp",
    "End_Timestamp",
    "Duration",
    "Lds_Block_Size",
    "Group_Segment_Size",
    "Scratch_Size",
    "Private_Segment_Size",
    "Vgpr_Count",
    "Accum_Vgpr_Count",
    "Sgpr_Count",
    "Workgroup_Size_X",
    "Workgroup_Size_Y",
    "Workgroup_Size_Z",
    "Grid_Size_X",
    "Grid_Size_Y",
    "Grid_Size_Z",
    "Counter_Name",
];

impl Column {
    pub(super) fn heading(self) -> &'static str {
        HEADINGS[self as usize]
    }
}

#[derive(Default)]
pub(super) struct Header {
    pub(super) delimiter: u8,
    /// How many fields each row has.
    pub(super) width: usize,
    indices: [Option<usize>; HEADINGS.len()],
    repeated: Option<&'static str>,
    is_all_quoted: bool,
}

impl Header {
    /// Reads up to the first line that has the required columns.
    pub(super) fn find(lines: &mut Lines<'_>) -> Result<Self> {
        let mut delimiters = DELIMITERS.to_vec();
        let mut nearest = Self::default();
        let mut preamble_bytes = 0;
        while lines.advance()? {
            if preamble_bytes >= MAX_PREAMBLE_BYTES {
                let limit = MAX_PREAMBLE_BYTES >> 20;
                return Err(nearest.not_a_trace().context(format_args!(
                    "no header within the limit of {limit} MiB of text above it"
                )));
            }
            preamble_bytes += lines.text().len() + 1;
            if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter] = bare(lines.text()) {
                delimiters.insert(0, *delimiter);
                delimiters.truncate(DELIMITERS.len() + 1);
            }
            for &delimiter in &delimiters {
                let header = Self::parse(lines.text(), delimiter);
                let position = Position::Line(lines.number());
                header
                    .refuse_counters()
                    .map_err(|e| e.with_position(position))?;
                if header.missing().is_empty() {
                    return header.checked().map_err(|e| e.with_position(position));
                }
                if header.missing().len() < nearest.missing().len() {
                    nearest = header;
                }
            }
        }
        Err(nearest.not_a_trace())
    }

    pub(super) fn index(&self, column: Column) -> Option<usize> {
        self.indices[column as usize]
    }

    /// Whether this is the layout of `rocpd convert`.
    pub(super) fn is_export(&self) -> bool {
        self.index(Column::Guid).is_some()
    }

    /// Whether the header is as rocprofv3 itself writes it, and not as other programs save it.
    pub(super) fn is_profilers_own(&self) -> bool {
        self.delimiter == b',' && self.is_all_quoted && !self.is_export()
    }

    fn parse(line: &[u8], delimiter: u8) -> Self {
        let mut fields = Vec::new();
        if split(line, delimiter, &mut fields).is_err() {
            return Self::default();
        }
        // Rows need not repeat a delimiter that ends the header.
        while fields
            .pop_if(|last| bare(&line[last.clone()]).is_empty())
            .is_some()
        {}

        let mut header = Self {
            delimiter,
            width: fields.len(),
            is_all_quoted: true,
            ..Self::default()
        };
        for (index, field) in fields.into_iter().map(|field| &line[field]).enumerate() {
            header.is_all_quoted &= inside_quotes(field).is_some();
            let is_named = |heading: &&str| heading.as_bytes().eq_ignore_ascii_case(bare(field));
            if let Some(column) = HEADINGS.iter().position(is_named)
                && header.indices[column].replace(index).is_some()
            {
                header.repeated = Some(HEADINGS[column]);
            }
        }
        header
    }

    fn missing(&self) -> Vec<&'static str> {
        let missing = REQUIRED.into_iter().filter(|&c| self.index(c).is_none());
        missing.map(Column::heading).collect()
    }

    fn refuse_counters(&self) -> Result<()> {
        match self.index(Column::CounterName) {
            None => Ok(()),
            Some(_) => Err(Error::unsupported(
                "the column Counter_Name shows a counter collection, which has a row per counter \
                 and not per dispatch; use the run's kernel trace, JSON or database",
            )),
        }
    }

    fn checked(self) -> Result<Self> {
        match self.repeated {
            None => Ok(self),
            Some(heading) => Err(Error::malformed(format_args!(
                "the column {heading} is there twice"
            ))),
        }
    }

    fn not_a_trace(&self) -> Error {
        let missing = self.missing();
        Error::malformed(if missing.len() < REQUIRED.len() {
            format!(
                "this CSV is no kernel trace: it has no column {}",
                missing.join(" or ")
            )
        } else {
            format!(
                "this is not a rocpd database, JSON with the key \"rocprofiler-sdk-tool\", or a \
                 CSV with the columns {}",
                missing.join(", ")
            )
        })
    }
}
