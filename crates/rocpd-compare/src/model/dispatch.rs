//! One execution of a kernel.

use std::sync::Arc;

use super::{Cell, Flaw, Launch, Span, Symbol};

/// One execution of a kernel.
///
/// Times are nanoseconds since boot. They outgrow an `f64`'s 53 bits after 104 days, so subtract
/// before converting. A value is `None` if the file does not hold it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dispatch {
    pub(crate) label: Label,
    pub(crate) span: Span,
    pub(crate) correlation: Option<u64>,
    pub(crate) launch: Arc<Launch>,
}

/// What a dispatch is known by. Labels sort in the order of launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Label {
    Id(u64),
    /// The line of a CSV row that has no id.
    Line(u64),
}

impl Label {
    pub(crate) fn id(self) -> Option<u64> {
        match self {
            Self::Id(id) => Some(id),
            Self::Line(_) => None,
        }
    }
}

impl Dispatch {
    /// A dispatch of your own. Impossible times give it a [`flaw`](Self::flaw).
    pub fn new(id: u64, name: impl Into<String>, start: u64, end: u64) -> Self {
        let symbol = Symbol {
            name: Some(name.into()),
            ..Symbol::default()
        };
        Self {
            label: Label::Id(id),
            span: Span::new(Cell::Integer(start), Cell::Integer(end)),
            correlation: None,
            launch: Arc::new(Launch {
                symbol: Some(Arc::new(symbol)),
                ..Launch::default()
            }),
        }
    }

    /// Sets the size of the grid.
    #[must_use]
    pub fn with_grid(mut self, size: [u64; 3]) -> Self {
        Arc::make_mut(&mut self.launch).grid = Some(size);
        self
    }

    /// Sets the size of a workgroup.
    #[must_use]
    pub fn with_workgroup(mut self, size: [u64; 3]) -> Self {
        Arc::make_mut(&mut self.launch).workgroup = Some(size);
        self
    }

    /// The dispatch id, which counts from 1 in each process. Only a CSV file can lack it.
    pub fn id(&self) -> Option<u64> {
        self.label.id()
    }

    /// When the kernel started, unless that timestamp is absent or impossible.
    pub fn start(&self) -> Option<u64> {
        self.span.start()
    }

    /// When the kernel ended, unless that timestamp is absent or impossible.
    pub fn end(&self) -> Option<u64> {
        self.span.end()
    }

    /// The end minus the start. `None` exactly if there is a [`flaw`](Self::flaw).
    pub fn duration_ns(&self) -> Option<u64> {
        self.span.duration()
    }

    /// Why the times are invalid, if they are.
    pub fn flaw(&self) -> Option<Flaw> {
        self.span.flaw()
    }

    /// Whether the record refers to a symbol, agent, thread, queue, event or region name that its
    /// file lacks. A database's `kernels` view hides such rows.
    pub fn is_dangling(&self) -> bool {
        self.launch.dangling.is_some()
    }

    /// The kernel's demangled name.
    pub fn name(&self) -> Option<&str> {
        self.symbol()?.name.as_deref()
    }

    /// The kernel's id. It differs between runs, and several ids may share a name.
    pub fn kernel_id(&self) -> Option<u64> {
        self.launch.kernel_id
    }

    /// The GPU's absolute index, which the JSON calls `node_id`.
    pub fn agent(&self) -> Option<u64> {
        self.launch.agent
    }

    /// The GPU's logical index: the number in `Agent 2`.
    pub fn logical_agent(&self) -> Option<u64> {
        self.launch.logical_agent
    }

    /// The id of the HSA queue.
    pub fn queue(&self) -> Option<u64> {
        self.launch.queue
    }

    /// The id of the HIP stream.
    pub fn stream(&self) -> Option<u64> {
        self.launch.stream
    }

    /// The operating system's id of the thread that launched the kernel.
    pub fn thread(&self) -> Option<u64> {
        self.launch.thread
    }

    /// The id that ties the dispatch to the API call behind it.
    pub fn correlation(&self) -> Option<u64> {
        self.correlation
    }

    /// Bytes of private memory per work-item.
    pub fn scratch(&self) -> Option<u64> {
        self.launch.scratch
    }

    /// Bytes of local data share per workgroup.
    pub fn lds(&self) -> Option<u64> {
        self.launch.lds
    }

    /// The size of a workgroup in x, y and z. A file with only their product gives `[n, 1, 1]`.
    pub fn workgroup(&self) -> Option<[u64; 3]> {
        self.launch.workgroup
    }

    /// The size of the grid in x, y and z, in work-items. A file with only their product gives
    /// `[n, 1, 1]`.
    pub fn grid(&self) -> Option<[u64; 3]> {
        self.launch.grid
    }

    /// The kernel's architectural vector registers.
    pub fn vgpr_count(&self) -> Option<u64> {
        self.symbol()?.vgpr_count
    }

    /// The kernel's accumulation vector registers.
    pub fn accum_vgpr_count(&self) -> Option<u64> {
        self.symbol()?.accum_vgpr_count
    }

    /// The kernel's scalar registers.
    pub fn sgpr_count(&self) -> Option<u64> {
        self.symbol()?.sgpr_count
    }

    fn symbol(&self) -> Option<&Symbol> {
        self.launch.symbol.as_deref()
    }
}
