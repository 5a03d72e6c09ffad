//! The tables that rocprofv3 writes as CSV, and their columns.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Table {
    /// A kernel trace or a counter collection.
    Dispatches,
    KernelStats,
    Agents,
    Copies,
}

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
    Pid,
    GpuId,
    FlatWorkgroup,
    FlatGrid,
    CounterValue,
    PlainName,
    Calls,
    Total,
    Min,
    Max,
    StdDev,
    LogicalNode,
    Direction,
    CounterName,
}

/// In the order of [`Column`].
pub(super) const HEADINGS: [&str; Column::CounterName as usize + 1] = [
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
    "Process_Id",
    "Gpu_Id",
    "Workgroup_Size",
    "Grid_Size",
    "Counter_Value",
    "Name",
    "Calls",
    "TotalDurationNs",
    "MinNs",
    "MaxNs",
    "StdDev",
    "Logical_Node_Id",
    "Direction",
    "Counter_Name",
];

impl Column {
    pub(super) fn heading(self) -> &'static str {
        HEADINGS[self as usize]
    }
}

impl Table {
    /// The columns by which the table is recognised.
    pub(super) fn required(self) -> &'static [Column] {
        use Column::*;
        match self {
            Self::Dispatches => &[Name, Start, End],
            Self::KernelStats => &[PlainName, Calls, Total, Min, Max, StdDev],
            Self::Agents => &[LogicalNode, PlainName],
            Self::Copies => &[Direction, Start, End],
        }
    }

    /// The column that may hold unescaped quotes.
    pub(super) fn name_column(self) -> Column {
        match self {
            Self::Dispatches => Column::Name,
            _ => Column::PlainName,
        }
    }
}
