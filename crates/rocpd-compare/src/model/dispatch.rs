//! One execution of a kernel.

use std::sync::Arc;

use super::{Cell, Flaw, Launch, Span, Symbol};

/// One execution of a kernel.
///
/// Times are nanoseconds since boot. They outgrow an `f64`'s 53 bits after 104 days, so subtract
/// before converting. A value is `None` if the file does not hold it.
///
/// ```
/// let profile = rocpd_compare::Profile::open("tests/fixtures/results.db")?;
/// let first = profile.dispatches().find(|dispatch| dispatch.id() == Some(1)).expect("a dispatch");
/// assert_eq!((first.name(), first.duration_ns()), (Some("gemm_bf16_256x128"), Some(409_336)));
/// assert_eq!((first.grid(), first.vgpr_count()), (Some([4096, 8, 3]), Some(96)));
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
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
    /// Creates a dispatch of the kernel `name` from your own numbers. The times are in nanoseconds.
    ///
    /// A time of 0 or above `i64::MAX`, or an end before the start, gives it a
    /// [`flaw`](Self::flaw).
    ///
    /// ```
    /// use rocpd_compare::{Dispatch, Flaw};
    ///
    /// assert_eq!(Dispatch::new(1, "gemm", 1000, 1600).duration_ns(), Some(600));
    /// assert_eq!(Dispatch::new(2, "gemm", 1600, 1000).flaw(), Some(Flaw::EndBeforeStart));
    /// ```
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

    /// Sets the size of the grid in x, y and z, in work-items. By default it is unknown.
    #[must_use]
    pub fn with_grid(mut self, size: [u64; 3]) -> Self {
        Arc::make_mut(&mut self.launch).grid = Some(size);
        self
    }

    /// Sets the size of a workgroup in x, y and z. By default it is unknown.
    #[must_use]
    pub fn with_workgroup(mut self, size: [u64; 3]) -> Self {
        Arc::make_mut(&mut self.launch).workgroup = Some(size);
        self
    }

    /// Returns the dispatch id, which counts from 1 in each process. Only a CSV file can lack it.
    pub fn id(&self) -> Option<u64> {
        self.label.id()
    }

    /// Returns when the kernel started, or `None` if that timestamp is absent or invalid.
    pub fn start(&self) -> Option<u64> {
        self.span.start()
    }

    /// Returns when the kernel ended, or `None` if that timestamp is absent or invalid.
    pub fn end(&self) -> Option<u64> {
        self.span.end()
    }

    /// Returns the end minus the start, or `None` if the dispatch has a [`flaw`](Self::flaw).
    pub fn duration_ns(&self) -> Option<u64> {
        self.span.duration()
    }

    /// Returns why the times are invalid, if they are.
    pub fn flaw(&self) -> Option<Flaw> {
        self.span.flaw()
    }

    /// Returns whether the record refers to a symbol, agent, thread, queue, event or region name
    /// that its file lacks. A database's `kernels` view hides such rows.
    pub fn is_dangling(&self) -> bool {
        self.launch.dangling.is_some()
    }

    /// Returns the kernel's demangled name.
    pub fn name(&self) -> Option<&str> {
        self.symbol()?.name.as_deref()
    }

    /// Returns the kernel's id. It differs between runs, and several ids may share a name.
    pub fn kernel_id(&self) -> Option<u64> {
        self.launch.kernel_id
    }

    /// Returns the GPU's absolute index, which the JSON calls `node_id`.
    pub fn agent(&self) -> Option<u64> {
        self.launch.agent
    }

    /// Returns the GPU's logical index, which is the number in `Agent 2`.
    pub fn logical_agent(&self) -> Option<u64> {
        self.launch.logical_agent
    }

    /// Returns the id of the HSA queue.
    pub fn queue(&self) -> Option<u64> {
        self.launch.queue
    }

    /// Returns the id of the HIP stream.
    pub fn stream(&self) -> Option<u64> {
        self.launch.stream
    }

    /// Returns the operating system's id of the thread that launched the kernel.
    pub fn thread(&self) -> Option<u64> {
        self.launch.thread
    }

    /// Returns the id that ties the dispatch to the API call behind it.
    pub fn correlation(&self) -> Option<u64> {
        self.correlation
    }

    /// Returns the bytes of private memory for each work-item.
    pub fn scratch(&self) -> Option<u64> {
        self.launch.scratch
    }

    /// Returns the bytes of local data share for each workgroup.
    pub fn lds(&self) -> Option<u64> {
        self.launch.lds
    }

    /// Returns the size of a workgroup in x, y and z. A file with only their product gives `[n, 1,
    /// 1]`.
    pub fn workgroup(&self) -> Option<[u64; 3]> {
        self.launch.workgroup
    }

    /// Returns the size of the grid in x, y and z, in work-items. A file with only their product
    /// gives `[n, 1, 1]`.
    pub fn grid(&self) -> Option<[u64; 3]> {
        self.launch.grid
    }

    /// Returns the number of the kernel's architectural vector registers.
    pub fn vgpr_count(&self) -> Option<u64> {
        self.symbol()?.vgpr_count
    }

    /// Returns the number of the kernel's accumulation vector registers.
    pub fn accum_vgpr_count(&self) -> Option<u64> {
        self.symbol()?.accum_vgpr_count
    }

    /// Returns the number of the kernel's scalar registers.
    pub fn sgpr_count(&self) -> Option<u64> {
        self.symbol()?.sgpr_count
    }

    fn symbol(&self) -> Option<&Symbol> {
        self.launch.symbol.as_deref()
    }
}
