//! Reads a scene from a cache file, whoever wrote it.

use core_tensor::support::check_version;
use core_tensor::{DType, Element, Error, ErrorKind, Result, StoredTensor, Tensor, TensorFile};

use crate::model::{FORMAT_VERSION, States, wrong_array};
use crate::{ProblemKind, Scene, limits};

pub(super) fn read_scene(file: &TensorFile) -> Result<Scene> {
    if file.contains("version") {
        check_version(read_scalar(file, "version")?, FORMAT_VERSION, "cache file")?;
    }
    let states = member(file, "states")?;
    let mut scene = Scene::with_wide_ids(
        read_header_text(file)?,
        read_ids(file)?,
        &read_whole(&member(file, "static")?)?,
        read_gravity(file)?,
        read_scalar(file, "dt")?,
    )?;
    scene.frame_count = scene.frames_in(states.dtype(), states.shape())?;
    scene.states = match states.dtype() {
        DType::F64 => States::F64(read_values(&states)?),
        DType::F32 => States::F32(read_values(&states)?),
        _ => States::F32(states.read()?.to_f32()?.into_owned()),
    };
    Ok(scene)
}

fn member(file: &TensorFile, name: &str) -> Result<StoredTensor> {
    file.get(name).map_err(|error| match error.kind() {
        ErrorKind::NotFound => schema(format!("the array `{name}` is missing")),
        ErrorKind::UnsupportedDType => schema(error.message().to_owned()),
        _ => error,
    })
}

/// Reads a member whose type and shape pass a test.
fn read_suitable(
    file: &TensorFile,
    name: &str,
    expected: &str,
    suits: impl FnOnce(DType, &[usize]) -> bool,
) -> Result<Tensor> {
    let array = member(file, name)?;
    let (dtype, shape) = (array.dtype(), array.shape());
    if !suits(dtype, shape) {
        return Err(wrong_array(name, dtype, shape, expected));
    }
    read_whole(&array)
}

fn read_whole(array: &StoredTensor) -> Result<Tensor> {
    let count = array.shape().element_count();
    limits::ARRAY_VALUES.check(count)?;
    if array.dtype().is_text() {
        // No character takes more than four bytes.
        limits::HEADER_BYTES.check(count.saturating_mul(array.dtype().size()) / 4)?;
    }
    array.read()
}

fn read_values<T: Element + Default>(array: &StoredTensor) -> Result<Vec<T>> {
    let mut values = vec![T::default(); array.shape().element_count()];
    array.read_into(&mut values)?;
    Ok(values)
}

pub(super) fn read_ids(file: &TensorFile) -> Result<Vec<i128>> {
    let ids = read_suitable(file, "ids", "integers of shape [N]", |dtype, shape| {
        dtype.is_integer() && shape.len() == 1
    })?;
    limits::OBJECTS.check(ids.len())?;
    Ok(match ids.dtype() {
        DType::U64 => ids.values::<u64>()?.iter().map(|&id| id.into()).collect(),
        _ => ids.to_i64()?.iter().map(|&id| id.into()).collect(),
    })
}

fn read_gravity(file: &TensorFile) -> Result<[f64; 2]> {
    let expected = "real numbers of shape [2]";
    let gravity = read_suitable(file, "gravity", expected, |dtype, shape| {
        dtype.is_real() && shape == [2]
    })?;
    let values = gravity.to_f64()?;
    Ok([values[0], values[1]])
}

fn read_scalar(file: &TensorFile, name: &str) -> Result<f64> {
    let scalar = read_suitable(file, name, "one real number", |dtype, shape| {
        dtype.is_real() && is_single(shape)
    })?;
    Ok(scalar.to_f64()?[0])
}

pub(super) fn read_header_text(file: &TensorFile) -> Result<String> {
    let array = read_suitable(file, "header_text", "one string", |dtype, shape| {
        dtype.is_text() && is_single(shape)
    })?;
    let bytes = array.bytes();
    let text = match array.dtype() {
        DType::Bytes(_) => String::from_utf8(bytes.into_owned()).ok(),
        _ => {
            let units = bytes.as_chunks().0.iter().copied();
            units.map(u32::from_le_bytes).map(char::from_u32).collect()
        }
    };
    let mut text = text.ok_or_else(|| schema("`header_text` is not UTF-8 or Unicode".into()))?;
    // NumPy pads strings with zeros.
    text.truncate(text.trim_end_matches('\0').len());
    Ok(text)
}

fn is_single(shape: &[usize]) -> bool {
    shape.iter().all(|&extent| extent == 1)
}

fn schema(message: String) -> Error {
    ProblemKind::Schema.error(message)
}
