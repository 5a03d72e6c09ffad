//! `--list`: what one file holds.

use assay_examples::{Common, Table, Verdict, left, words};
use core_tensor::{DType, Result, Shape, TensorFile};
use serde_json::{Map, Value, json};

use crate::text::left_out_line;

/// A name, with its dtype and shape.
type Row<'a> = (&'a str, Result<(DType, Shape)>);

pub(crate) fn run(file: &TensorFile, common: &Common) -> Result<Verdict> {
    let describe = |name| {
        let tensor = file.get(name);
        (
            name,
            tensor.map(|tensor| (tensor.dtype(), tensor.shape().clone())),
        )
    };
    let rows: Vec<Row<'_>> = file.names_in_order().map(describe).collect();
    let left_out = file.left_out()?;
    common.show(&document(&rows, &left_out), || text(&rows, &left_out))?;
    rows.into_iter()
        .try_for_each(|(_, found)| found.map(drop))?;
    Ok(Verdict::Passed)
}

fn document(rows: &[Row<'_>], left_out: &[(String, String)]) -> Value {
    let mut tensors = Map::new();
    for (name, found) in rows {
        let record = match found {
            Ok((dtype, shape)) if dtype.is_text() => json!({"dtype": dtype, "shape": shape}),
            Ok((dtype, shape)) => json!({"dtype": format!("torch.{dtype}"), "shape": shape}),
            Err(error) => json!({"error": error.to_string()}),
        };
        tensors.insert((*name).to_owned(), record);
    }
    let order: Vec<_> = rows.iter().map(|(name, _)| name).collect();
    json!({"tensors": tensors, "order": order, "left_out": left_out})
}

fn text(rows: &[Row<'_>], left_out: &[(String, String)]) -> String {
    let mut table = Table::new([left("tensor"), left("dtype"), left("shape")]);
    let mut elements = 0_usize;
    for (name, found) in rows {
        match found {
            Ok((dtype, shape)) => {
                elements = elements.saturating_add(shape.element_count());
                table.row([name, &*dtype.to_string(), &shape.to_string()])
            }
            Err(error) => table.row([name, "unreadable", error.message()]),
        };
    }
    format!(
        "{table}\n\n{}{} with {}",
        left_out_line("not tensors", left_out),
        words::counted(rows.len(), "tensor"),
        words::counted(elements, "element"),
    )
}
