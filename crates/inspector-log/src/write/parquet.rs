//! Parquet, one row group at a time.

use std::io::{self, Write};
use std::sync::Arc;

use core_tensor::{Error, Result};
use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DoubleType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::parser::parse_message_type;

use super::FORMAT_VERSION;
use super::table::{Rows, TableWriter};
use crate::model::{Cell, Column, Content, Interner};

/// About 20 MB while it is collected, and near the size that DuckDB reads best.
const ROW_GROUP_LEN: usize = 128 << 10;

type Out<'a> = &'a mut (dyn Write + Send);

pub(super) struct ParquetWriter<'a> {
    file: SerializedFileWriter<Out<'a>>,
    buffers: Vec<ColumnBuffer>,
}

impl<'a> ParquetWriter<'a> {
    pub(super) fn new(out: Out<'a>, columns: &[Column]) -> Result<Self> {
        let version = KeyValue::new(
            "inspector_log_export_version".into(),
            FORMAT_VERSION.to_string(),
        );
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_key_value_metadata(Some(vec![version]))
            .build();
        let schema = parse_message_type(&schema(columns)).map_err(convert)?;
        let file = SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties));
        Ok(Self {
            file: file.map_err(convert)?,
            buffers: columns
                .iter()
                .map(|column| ColumnBuffer::new(column.content))
                .collect(),
        })
    }

    fn write_row_group(&mut self) -> Result<(), ParquetError> {
        let mut group = self.file.next_row_group()?;
        for buffer in &mut self.buffers {
            if let Some(mut column) = group.next_column()? {
                buffer.write(&mut column)?;
                column.close()?;
            }
            *buffer = ColumnBuffer::new(buffer.content);
        }
        group.close().map(drop)
    }

    fn buffered_rows(&self) -> usize {
        self.buffers[0].is_present.len()
    }
}

impl TableWriter for ParquetWriter<'_> {
    fn write(&mut self, parts: &[&dyn Rows]) -> Result<()> {
        for rows in parts {
            rows.for_each(&mut |cells| {
                let columns = self.buffers.iter_mut().zip(cells);
                columns.for_each(|(buffer, &cell)| buffer.push(cell));
            });
            if self.buffered_rows() >= ROW_GROUP_LEN {
                self.write_row_group().map_err(convert)?;
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        if self.buffered_rows() > 0 {
            self.write_row_group().map_err(convert)?;
        }
        self.file.close().map(drop).map_err(convert)
    }
}

fn schema(columns: &[Column]) -> String {
    let field = |Column { name, content }: &Column| match content {
        Content::Text => format!("optional binary {name} (STRING);"),
        Content::Integer => format!("optional int64 {name};"),
        Content::Float => format!("optional double {name};"),
    };
    format!(
        "message schema {{ {} }}",
        columns.iter().map(field).collect::<String>()
    )
}

/// Digs out the writer's own error, which names the file and tells a closed pipe.
fn convert(error: ParquetError) -> Error {
    match error {
        ParquetError::External(cause) => match cause.downcast::<io::Error>() {
            Ok(cause) => Error::from(*cause),
            Err(cause) => io::Error::other(cause).into(),
        },
        other => io::Error::other(other).into(),
    }
}

/// One column of a row group. Only the values of its `content` are used.
struct ColumnBuffer {
    content: Content,
    /// Parquet's definition levels: 0 for a null.
    is_present: Vec<i16>,
    integers: Vec<i64>,
    floats: Vec<f64>,
    /// Numbers in `distinct_texts`.
    texts: Vec<usize>,
    distinct_texts: Interner<str>,
}

impl ColumnBuffer {
    fn new(content: Content) -> Self {
        Self {
            content,
            is_present: Vec::new(),
            integers: Vec::new(),
            floats: Vec::new(),
            texts: Vec::new(),
            distinct_texts: Interner::default(),
        }
    }

    fn push(&mut self, cell: Cell) {
        self.is_present.push(i16::from(!matches!(cell, Cell::Null)));
        match cell {
            Cell::Null => {}
            Cell::Integer(value) => self.integers.push(value.cast_signed()),
            Cell::Float(value) => self.floats.push(value),
            Cell::Text(value) => self.texts.push(self.distinct_texts.intern(value)),
        }
    }

    fn write(&self, column: &mut SerializedColumnWriter) -> Result<usize, ParquetError> {
        let levels = Some(&self.is_present[..]);
        match self.content {
            Content::Integer => {
                column
                    .typed::<Int64Type>()
                    .write_batch(&self.integers, levels, None)
            }
            Content::Float => column
                .typed::<DoubleType>()
                .write_batch(&self.floats, levels, None),
            Content::Text => {
                let distinct: Vec<_> = self
                    .distinct_texts
                    .iter()
                    .map(|text| ByteArray::from(&**text))
                    .collect();
                let values: Vec<_> = self
                    .texts
                    .iter()
                    .map(|&number| distinct[number].clone())
                    .collect();
                column
                    .typed::<ByteArrayType>()
                    .write_batch(&values, levels, None)
            }
        }
    }
}
