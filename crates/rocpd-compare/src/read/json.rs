//! rocprofv3's `results.json`, read as a stream.

mod dispatches;
mod keys;
mod names;
mod process;
mod record;
mod scanner;
mod usual_layout;

use std::io::Read;

use core_tensor::{Error, ErrorKind, Result};

use self::scanner::Scanner;
use super::foreign::Foreign;
use super::options::ReadOptions;
use crate::Process;

const TOOL_KEY: &[u8] = b"rocprofiler-sdk-tool";

pub(super) fn read(source: &mut dyn Read, options: &ReadOptions) -> Result<Vec<Process>> {
    let json = &mut Scanner::new(source);
    find_tool_key(json)?;
    let mut processes = tool(json, options)?;
    while let Some(key) = json.next_key()? {
        match key {
            TOOL_KEY => processes = tool(json, options)?,
            _ => json.skip()?,
        }
    }
    json.finish()?;
    Ok(processes)
}

/// The pid of the first process and the time when its profiler started. Both stand at the start of
/// the file, so little of it is read.
pub(super) fn first_birth(source: &mut dyn Read) -> Result<Option<(u64, u64)>> {
    let json = &mut Scanner::new(source);
    find_tool_key(json)?;
    if json.peek()? != b'{' && !json.enter_first_item()? {
        return Ok(None);
    }
    process::birth(json)
}

/// Until that key has been seen, nothing says that the file is rocprofv3's.
fn find_tool_key(json: &mut Scanner<'_>) -> Result<()> {
    let mut search = || {
        json.enter_object()?;
        while let Some(key) = json.next_key()? {
            if key == TOOL_KEY {
                return Ok(());
            }
            json.skip()?;
        }
        Err(Error::malformed(
            "this JSON is not from rocprofv3: it has no key \"rocprofiler-sdk-tool\"",
        ))
    };
    search().map_err(|error: Error| match error.kind() {
        ErrorKind::Malformed => error.attach(Foreign::OtherProgram),
        _ => error,
    })
}

fn tool(json: &mut Scanner<'_>, options: &ReadOptions) -> Result<Vec<Process>> {
    if json.peek()? == b'{' {
        return Ok(vec![process::read(json, options)?]);
    }
    let mut processes = Vec::new();
    json.each_item(|json| {
        let process = process::read(json, options)?;
        if !process.is_idle() {
            processes.push(process);
        }
        Ok(())
    })?;
    Ok(processes)
}
