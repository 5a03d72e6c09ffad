//! A program against the whole public API, which every release must keep compiling and passing.
//! Add to this file; never change or remove what is in it. The random streams have theirs in
//! `random.rs`.

#![allow(deprecated)]

use std::fs::File;
use std::io::{BufRead, Cursor, Read, Seek, Write};
use std::ops::ControlFlow;
use std::path::Path;

use core_tensor::half::{bf16, f16};
use core_tensor::io::{
    self, AtomicFile, Monitor, Progress, PythonFloat, Shard, TextReader, Tracker, Unit,
};
use core_tensor::ndarray::{Array1, ArrayView2, array};
use core_tensor::torch::{Checkpoint, Value, ValueKind};
use core_tensor::{
    Comparison, DType, DiffOptions, DiffReport, Element, Error, ErrorKind, Format, JsonFloat,
    Mismatch, Outcome, Position, Result, SafetensorsWriter, Scalar, Shape, StoredTensor, Tensor,
    TensorFile, ToTensor, Tolerance, assert_close, compare, diff, escape_controls,
};

const CHECKPOINT: &str = "tests/fixtures/files/checkpoint.pt";

const _: () = {
    const fn is_shareable<T: Send + Sync + std::fmt::Debug>() {}
    is_shareable::<(
        Error,
        Tensor,
        TensorFile,
        StoredTensor,
        Checkpoint,
        Value<'_>,
    )>();
    is_shareable::<(
        Comparison,
        DiffOptions,
        DiffReport,
        SafetensorsWriter,
        Monitor,
        Tracker,
        AtomicFile,
    )>();
};

#[test]
fn errors() {
    let made = [
        (Error::new(ErrorKind::Cancelled, "x"), ErrorKind::Cancelled),
        (
            Error::new(ErrorKind::UnsupportedDType, "x"),
            ErrorKind::UnsupportedDType,
        ),
        (Error::malformed("x"), ErrorKind::Malformed),
        (Error::unsupported("x"), ErrorKind::Unsupported),
        (Error::limit_exceeded("x"), ErrorKind::LimitExceeded),
        (Error::invalid_argument("x"), ErrorKind::InvalidArgument),
        (Error::not_found("x"), ErrorKind::NotFound),
        (Error::failed_check("x"), ErrorKind::FailedCheck),
        (std::io::Error::other("x").into(), ErrorKind::Io),
    ];
    for (error, kind) in made {
        let error = error
            .context("c")
            .with_path("p")
            .with_position(Position::Byte(1));
        assert_eq!((error.kind(), error.message()), (kind, "c: x"));
        assert_eq!(
            (error.path(), error.position()),
            (Some(Path::new("p")), Some(Position::Byte(1)))
        );
        assert_eq!(error.io_kind().is_some(), kind == ErrorKind::Io);
    }
    assert_eq!(Position::Line(2).to_string(), "line 2");
}

#[test]
fn dtypes_and_shapes() -> Result<()> {
    let unsigned = [DType::U8, DType::U16, DType::U32, DType::U64];
    assert_eq!(unsigned, [u8::DTYPE, u16::DTYPE, u32::DTYPE, u64::DTYPE]);
    let signed = [DType::I8, DType::I16, DType::I32, DType::I64];
    assert_eq!(signed, [i8::DTYPE, i16::DTYPE, i32::DTYPE, i64::DTYPE]);
    let floats = [DType::F16, DType::BF16, DType::F32, DType::F64];
    assert_eq!(floats, [f16::DTYPE, bf16::DTYPE, f32::DTYPE, f64::DTYPE]);
    assert!(DType::F8E4M3.is_float() && DType::F8E5M2.is_real() && !bool::DTYPE.is_integer());
    assert!(
        DType::C64.is_complex()
            && DType::Bytes(1).is_text()
            && DType::Unicode(4).size() == DType::C128.size()
    );
    assert_eq!(DType::Bool.to_string().parse::<DType>()?, DType::Bool);

    let shape = Shape::new([2, 3])?;
    assert_eq!(
        (shape.element_count(), shape.unravel(5), shape[1]),
        (6, Some(vec![1, 2]), 3)
    );
    assert_eq!(Shape::try_from(Vec::new())?, Shape::default());
    Ok(())
}

#[test]
fn tensors() -> Result<()> {
    let tensor = Tensor::from_vec([1, 2], vec![1_u8, 2])?;
    assert!(tensor.is_identical(&Tensor::from_bytes(
        DType::U8,
        tensor.shape(),
        tensor.bytes().to_vec()
    )?));
    assert_eq!(
        (
            tensor.dtype(),
            tensor.len(),
            tensor.is_empty(),
            tensor.strides()
        ),
        (DType::U8, 2, false, &[2, 1][..])
    );
    assert_eq!(
        tensor.transpose().contiguous().as_slice(),
        Some(&*tensor.values::<u8>()?)
    );
    assert_eq!(
        (
            tensor.to_f64()?[0],
            tensor.to_f32()?[1],
            tensor.to_i64()?[1]
        ),
        (1.0, 2.0, 2)
    );
    assert!(tensor.to_strings().is_err());
    assert_eq!(
        tensor.narrow(1, 1..2)?.reshape([])?.get(&[]),
        Some(Scalar::Int(2))
    );

    let view: ArrayView2<'_, u8> = tensor.view()?;
    let array: Array1<u8> = Tensor::from(array![1_u8, 2]).to_array()?;
    assert_close!(view.row(0), array.to_tensor());
    assert_close!(Tensor::scalar(1.0), 1.1, atol = 0.2);
    assert_close!(
        Tensor::from(vec![1.0]),
        [1.0],
        Tolerance::exact(),
        "{}",
        "message"
    );

    let scalars = [
        Scalar::Bool(true),
        Scalar::UInt(1),
        Scalar::Float(1.0),
        Scalar::Complex(1.0, 2.0),
        Scalar::Text("a".into()),
    ];
    assert_eq!(
        scalars.map(|scalar| scalar.to_string()),
        ["true", "1", "1.0", "1.0+2.0i", "\"a\""]
    );
    Ok(())
}

#[test]
fn comparisons() -> Result<()> {
    let tolerance = Tolerance::numpy()
        .atol(0.5)
        .rtol(0.0)
        .equal_nan(false)
        .exact_complex(true)
        .check_dtype(true);
    tolerance.validate()?;
    assert_eq!(Tolerance::default(), Tolerance::new());
    assert_eq!(
        (
            Tolerance::torch().atol_for(DType::F16),
            Tolerance::torch().rtol_for(DType::F16)
        ),
        (1e-5, 1e-3)
    );

    let c: Comparison = compare(&vec![3.0].into(), &vec![2.0].into(), &tolerance)?;
    assert!(!c.passed() && !c.is_exact() && c.shape_match() && c.dtype_match());
    assert_eq!(
        (c.actual_shape(), c.actual_dtype()),
        (c.expected_shape(), c.expected_dtype())
    );
    assert_eq!(
        (c.finite_pattern_match(), c.mismatches()),
        (Some(true), Some(1))
    );
    assert_eq!((c.nan_mismatches(), c.infinity_mismatches()), (0, 0));
    assert_eq!(
        [c.max_abs(), c.mean_abs(), c.least_atol(), c.cosine()],
        [Some(1.0); 4]
    );
    assert_eq!(
        [c.atol(), c.rtol(), c.relative_l2()],
        [Some(0.5), Some(0.0), Some(0.5)]
    );

    let m: &Mismatch = &c.first_mismatches()[0];
    assert_eq!((c.worst(), c.worst_relative()), (Some(m), Some(m)));
    assert_eq!(
        (m.index(), m.actual(), m.expected()),
        (&[0][..], &Scalar::Float(3.0), &Scalar::Float(2.0))
    );
    assert_eq!(
        (m.absolute_error(), m.relative_error()),
        (Some(1.0), Some(0.5))
    );

    let mismatch = serde_json::json!({"index": [0], "actual": 3.0, "expected": 2.0, "absolute_error": 1.0, "relative_error": 0.5});
    let record = serde_json::json!({
        "actual_shape": [1], "expected_shape": [1],
        "actual_dtype": "torch.float64", "expected_dtype": "torch.float64",
        "passed": false, "dtype_match": true, "exact": false, "finite_pattern_match": true,
        "max_abs": 1.0, "mean_abs": 1.0, "mismatches": 1, "nan_mismatches": 0, "infinity_mismatches": 0,
        "worst": mismatch, "worst_relative": mismatch, "first_mismatches": [mismatch],
        "atol": 0.5, "rtol": 0.0, "least_atol": 1.0, "relative_l2": 0.5, "cosine": 1.0,
    });
    assert_eq!(serde_json::from_value::<Comparison>(record).unwrap(), c);
    Ok(())
}

#[test]
fn files() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("a.safetensors");
    let writer = SafetensorsWriter::new()
        .tensor("a", vec![true, false])
        .metadata("k", "v");
    let mut bytes = Vec::new();
    writer.write_to(&mut bytes)?;
    writer.save(&path)?;

    let file = TensorFile::open(&path)?;
    assert_eq!((file.path(), file.metadata("k")), (Some(&*path), Some("v")));
    assert!(file.contains("a") && file.names().len() == 1 && file.format() == Format::Safetensors);
    assert!(![Format::Npy, Format::Npz, Format::Torch, Format::Sharded].contains(&file.format()));

    let stored: StoredTensor = file.get("a")?;
    let mut first = [false];
    stored.verify()?;
    stored.narrow(0, 0..1)?.read_into(&mut first)?;
    assert_eq!(
        (first, stored.dtype(), stored.shape()),
        ([true], DType::Bool, file.read("a")?.shape())
    );
    assert!(stored.is_identical(&stored.read()?)?);

    let options = DiffOptions::new()
        .tolerance(Tolerance::exact())
        .strip_actual_prefix("x")
        .strip_expected_prefix("y")
        .select("*")
        .exclude("z")
        .monitor(Monitor::default());
    for other in [
        TensorFile::from_stream(&bytes[..])?,
        TensorFile::from_reader(Cursor::new(bytes.clone()))?,
        TensorFile::from_bytes(bytes)?,
    ] {
        let report: DiffReport = diff(&file, &other, &options)?;
        assert!(report.passed() && report.failures().count() == 0 && report.tensors().len() == 1);
        assert!(
            matches!(report.get("a"), Some(outcome @ Outcome::Compared(_)) if outcome.passed())
        );
    }
    assert_eq!(
        Outcome::OnlyInActual.comparison(),
        Outcome::OnlyInExpected.comparison()
    );
    Ok(())
}

#[test]
fn checkpoints() -> Result<()> {
    let checkpoint = Checkpoint::open(CHECKPOINT)?;
    let copies = [
        Checkpoint::from_bytes(std::fs::read(CHECKPOINT)?)?,
        Checkpoint::from_reader(File::open(CHECKPOINT)?)?,
    ];
    assert_eq!(copies[0].fingerprint()?, copies[1].fingerprint()?);

    let root: Value<'_> = checkpoint.root();
    let (key, epoch) = root.entries().unwrap().next().unwrap();
    assert_eq!(
        (key.as_str(), key.as_bytes()),
        (Some("epoch"), Some(&b"epoch"[..]))
    );
    assert_eq!(
        (epoch.as_i128(), epoch.as_f64(), epoch.as_bool()),
        (Some(7), None, None)
    );
    assert_eq!(
        (epoch.id(), epoch.describe()),
        (root.get("epoch").unwrap().id(), "an int".into())
    );
    assert!(epoch.items().is_none() && epoch.tensor()?.is_none() && epoch.class_name().is_none());
    assert!(epoch.arguments().is_none() && epoch.state().is_none());
    let plain = [
        ValueKind::None,
        ValueKind::Bool,
        ValueKind::Int,
        ValueKind::Float,
        ValueKind::Text,
        ValueKind::Bytes,
    ];
    let nested = [
        ValueKind::List,
        ValueKind::Tuple,
        ValueKind::Set,
        ValueKind::Dict,
        ValueKind::Tensor,
        ValueKind::Object,
    ];
    assert!(plain.contains(&epoch.kind()) && nested.contains(&root.kind()));
    Ok(())
}

#[test]
fn plumbing() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("a.txt");
    let mut file = AtomicFile::create(&path)?;
    file.write_all(b"ab\n")?;
    file.rewind()?;
    assert_eq!(file.file().metadata()?.len(), 3);
    file.commit()?;
    AtomicFile::create(folder.path().join("b"))?.commit_synced()?;
    assert_eq!(
        io::find_files(&folder, |name| name == "a.txt")?,
        std::slice::from_ref(&path)
    );

    let mut byte = [0];
    io::read_exact_at(&File::open(&path)?, &mut byte, 1)?;
    assert_eq!(io::decompress(&byte[..])?.read(&mut [0; 9])?, 1);
    assert_eq!(io::read_line(&mut &byte[..], &mut Vec::new(), 1)?, Some(1));
    assert_eq!(TextReader::open(&path)?.lines().count(), 1);
    assert_eq!(TextReader::new(&byte[..])?.verbatim_offset(), Some(0));

    let monitor = Monitor::new(|progress: Progress| {
        assert_eq!((progress.done(), progress.total()), (1, None));
        if progress.unit() == Unit::Bytes {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    monitor.start(Unit::Bytes, None).advance(1)?;
    assert!(monitor.start(Unit::Items, None).advance(1).is_err());

    let shard = Shard::new(0, 1)?;
    assert_eq!(
        (shard, shard),
        (Shard::default(), shard.to_string().parse()?)
    );
    assert_eq!(
        (
            shard.index(),
            shard.count(),
            shard.range(2),
            shard.contains(1)
        ),
        (0, 1, 0..2, true)
    );

    assert_eq!(
        (io::csv_safe("@"), escape_controls("\t")),
        ("'@".into(), "\\t".into())
    );
    assert_eq!(PythonFloat(1.0).to_string(), "1.0");
    let nan = JsonFloat::serialize_f64(&f64::NAN, serde_json::value::Serializer).unwrap();
    assert!(serde_json::from_value::<JsonFloat>(nan).unwrap().0.is_nan());
    Ok(())
}
