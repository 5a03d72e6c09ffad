//! One generated run, in each of rocprofv3's formats.

use std::path::Path;

use rusqlite::Connection;

pub(crate) const DISPATCHES: u64 = 50_000;
pub(crate) const KERNELS: u64 = 100;
/// Kernel k takes 1000·k ns.
pub(crate) const TOTAL_NS: u64 = DISPATCHES / KERNELS * 1000 * (KERNELS * (KERNELS + 1) / 2);

const FIRST_START: u64 = 1 << 51;

fn name(kernel: u64) -> String {
    format!("void at::native::elementwise_kernel<128, 4, at::native::Functor{kernel}<float>>(int)")
}

/// The id, kernel, start and end of each dispatch. Neighbours complete out of order.
fn dispatches() -> impl Iterator<Item = [u64; 4]> {
    (0..DISPATCHES).map(|index| {
        let id = (index ^ 1) + 1;
        let (kernel, start) = (id % KERNELS + 1, FIRST_START + id * 200_000);
        [id, kernel, start, start + 1000 * kernel]
    })
}

/// With as many API calls as `api_calls`, which a reader has to skip.
pub(crate) fn json(api_calls: usize) -> String {
    let symbol = |k| {
        format!(
            r#"{{"kernel_id":{k},"formatted_kernel_name":"{}"}}"#,
            name(k)
        )
    };
    let record = |[id, kernel, start, end]: [u64; 4]| {
        format!(
            concat!(
                r#"{{"size":184,"kind":11,"operation":2,"thread_id":7,"#,
                r#""correlation_id":{{"internal":{0},"external":0}},"#,
                r#""start_timestamp":{2},"end_timestamp":{3},"dispatch_info":{{"size":72,"#,
                r#""agent_id":{{"handle":1}},"queue_id":{{"handle":1}},"kernel_id":{1},"#,
                r#""dispatch_id":{0},"private_segment_size":0,"group_segment_size":0,"#,
                r#""workgroup_size":{{"x":256,"y":1,"z":1}},"grid_size":{{"x":4096,"y":1,"z":1}}}},"#,
                r#""stream_id":{{"handle":0}}}}"#,
            ),
            id, kernel, start, end
        )
    };
    let call = concat!(
        r#"{"size":72,"kind":5,"start_timestamp":2251799813685248,"thread_id":7,"args":["#,
        r#"{"type":"void const*","name":"function_address","value":"0x7f3a1c2b4e80"}]}"#,
    );
    format!(
        concat!(
            r#"{{"rocprofiler-sdk-tool":[{{"kernel_symbols":[{}],"#,
            r#""buffer_records":{{"kernel_dispatch":[{}],"hip_api":[{}]}}}}]}}"#,
        ),
        (1..=KERNELS).map(symbol).collect::<Vec<_>>().join(","),
        dispatches().map(record).collect::<Vec<_>>().join(","),
        vec![call; api_calls].join(","),
    )
}

pub(crate) fn csv() -> String {
    let header = r#""Dispatch_Id","Kernel_Id","Kernel_Name","Start_Timestamp","End_Timestamp""#;
    let row = |[id, k, start, end]: [u64; 4]| format!("\n{id},{k},\"{}\",{start},{end}", name(k));
    header.to_owned() + &dispatches().map(row).collect::<String>()
}

pub(crate) fn write_database(path: &Path) -> rusqlite::Result<()> {
    let db = Connection::open(path)?;
    db.execute_batch(SCHEMA)?;
    let mut insert =
        db.prepare("INSERT INTO rocpd_info_kernel_symbol_a VALUES (?, ?, 8, 0, 32)")?;
    for kernel in 1..=KERNELS {
        insert.execute((kernel.cast_signed(), name(kernel)))?;
    }
    let mut insert = db.prepare(
        "INSERT INTO rocpd_kernel_dispatch_a
         VALUES (?1, 1, 1, ?2, ?1, 1, 0, ?3, ?4, 0, 0, 256, 1, 1, 4096, 1, 1, 1, ?1)",
    )?;
    for dispatch in dispatches() {
        insert.execute(dispatch.map(u64::cast_signed))?;
    }
    db.execute_batch("INSERT INTO rocpd_event_a SELECT id, id FROM rocpd_kernel_dispatch_a; COMMIT")
}

const SCHEMA: &str = "
    BEGIN;
    CREATE TABLE rocpd_metadata_a AS SELECT 'schema_version' AS tag, '3' AS value;
    CREATE TABLE rocpd_string_a AS SELECT 1 AS id, '' AS string;
    CREATE TABLE rocpd_info_node_a AS SELECT 'node01' AS hostname;
    CREATE TABLE rocpd_info_process_a AS SELECT 7 AS pid, 1 AS init;
    CREATE TABLE rocpd_info_thread_a AS SELECT 1 AS id, 7 AS tid;
    CREATE TABLE rocpd_info_agent_a AS SELECT 1 AS id, 2 AS absolute_index, 1 AS logical_index;
    CREATE TABLE rocpd_info_queue_a AS SELECT 1 AS id;
    CREATE TABLE rocpd_memory_copy_a (start, end, size, name_id);
    CREATE TABLE rocpd_event_a (id INTEGER PRIMARY KEY, stack_id);
    CREATE TABLE rocpd_info_kernel_symbol_a (
        id INTEGER PRIMARY KEY, display_name, arch_vgpr_count, accum_vgpr_count, sgpr_count);
    CREATE TABLE rocpd_kernel_dispatch_a (
        id INTEGER PRIMARY KEY, tid, agent_id, kernel_id, dispatch_id, queue_id, stream_id,
        start, end, private_segment_size, group_segment_size,
        workgroup_size_x, workgroup_size_y, workgroup_size_z, grid_size_x, grid_size_y, grid_size_z,
        region_name_id, event_id);";
