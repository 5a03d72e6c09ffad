//! rocprofv3's `results.json`, read as a stream.

mod dispatches;
mod keys;
mod process;
mod record;
mod scanner;
mod usual_layout;

use std::io::Read;

use core_tensor::{Error, Result};

use self::scanner::Scanner;
use crate::Process;

pub(super) fn read(source: &mut dyn Read) -> Result<Vec<Process>> {
    let json = &mut Scanner::new(source);
    let mut processes = None;
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match key {
            b"rocprofiler-sdk-tool" => processes = Some(tool(json)?),
            _ => json.skip()?,
        }
    }
    json.finish()?;
    processes.ok_or_else(|| {
        Error::malformed("this JSON is not from rocprofv3: it has no key \"rocprofiler-sdk-tool\"")
    })
}

fn tool(json: &mut Scanner<'_>) -> Result<Vec<Process>> {
    if json.peek()? == b'{' {
        return Ok(vec![process::read(json)?]);
    }
    let mut processes = Vec::new();
    json.each_item(|json| {
        let process = process::read(json)?;
        if !process.is_idle() {
            processes.push(process);
        }
        Ok(())
    })?;
    Ok(processes)
}
