//! The checks that follow from a schema's fields: shape, dtype, and finite values.

use core_tensor::{DType, Tensor};

use super::field::Extent;
use super::subject::Subject;
use super::{Dim, Failure, Field, Outcome, first_false};
use crate::Attribute;

pub(super) fn shape(subject: &Subject<'_>, field: &Field) -> Option<Outcome> {
    let found = match subject.graph.get(&field.name) {
        None if field.is_optional => return Some(Outcome::Holds),
        None => "nothing".to_owned(),
        Some(attribute) => match attribute.shape() {
            Some(shape) if subject.fits(shape, field)? => return Some(Outcome::Holds),
            Some(shape) => format!("shape {shape:?}"),
            None => attribute.describe(),
        },
    };
    let failure = Failure::new(found, expected_shape(subject, field));
    Some(Outcome::Fails(failure.in_field(&field.name)))
}

pub(super) fn dtype(subject: &Subject<'_>, field: &Field) -> Option<Outcome> {
    if is_rightly_absent(subject, field) {
        return Some(Outcome::Holds);
    }
    let (found, expected) = (
        subject.graph.get(&field.name)?.elements()?.dtype(),
        field.dtype?,
    );
    let failure = || Failure::new(found, expected).in_field(&field.name);
    Some((found != expected).then(failure).into())
}

/// The subject's fields are in the order of their names, so the first by name is reported.
pub(super) fn finite_values(subject: &Subject<'_>) -> Option<Outcome> {
    let fields = subject.fields.iter().filter(|field| field.is_finite);
    let outcomes = fields.map(|field| finite(subject, field).unwrap_or(Outcome::Unknown));
    Some(outcomes.fold(Outcome::Holds, Outcome::and))
}

fn finite(subject: &Subject<'_>, field: &Field) -> Option<Outcome> {
    if is_rightly_absent(subject, field) {
        return Some(Outcome::Holds);
    }
    let attribute = subject.graph.get(&field.name)?;
    // A sparse matrix may have no values at all.
    attribute.shape()?;
    let Some((element, value)) = attribute.elements().and_then(first_non_finite) else {
        return Some(Outcome::Holds);
    };
    let failure = Failure::new(value, "a finite number");
    Some(Outcome::Fails(locate(failure, attribute, field, element)))
}

pub(super) fn range(subject: &Subject<'_>, field: &Field) -> Option<Outcome> {
    if is_rightly_absent(subject, field) {
        return Some(Outcome::Holds);
    }
    let attribute = subject.graph.get(&field.name)?;
    let tensor = attribute.elements()?;
    let (least, most) = field.range.clone()?.into_inner();
    let first = if tensor.dtype() == DType::I64 {
        let (values, range) = (
            tensor.to_i64().ok()?,
            least.ceil() as i64..=most.floor() as i64,
        );
        first_false(values.iter().map(|value| range.contains(value)))
            .map(|at| (at, values[at].to_string()))
    } else {
        let values = tensor.to_f64().ok()?;
        // A bound such as 0.1 stands for the nearest value that the tensor can hold.
        let rounded = |bound: f64| {
            if tensor.dtype() == DType::F32 {
                f64::from(bound as f32)
            } else {
                bound
            }
        };
        let range = rounded(least)..=rounded(most);
        first_false(
            values
                .iter()
                .map(|value| value.is_nan() || range.contains(value)),
        )
        .map(|at| (at, values[at].to_string()))
    };
    let failure = |(element, found)| {
        let failure = Failure::new(found, format_args!("a value from {least} to {most}"));
        locate(failure, attribute, field, element)
    };
    Some(first.map(failure).into())
}

/// Names the field, and the node or the edge that an element belongs to.
fn locate(failure: Failure, attribute: &Attribute, field: &Field, element: usize) -> Failure {
    let failure = failure.in_field(&field.name);
    let index = attribute
        .as_tensor()
        .and_then(|tensor| tensor.shape().unravel(element));
    let mut axes = field.dims().iter().zip(index.unwrap_or_default());
    match axes.find(|(dim, _)| matches!(dim, Dim::Nodes | Dim::Edges)) {
        Some((Dim::Nodes, node)) => failure.at_node(node),
        Some((_, edge)) => failure.at_edge(edge),
        None => failure,
    }
}

pub(super) fn first_non_finite(tensor: &Tensor) -> Option<(usize, f64)> {
    match tensor.dtype() {
        DType::C64 => first_non_finite_part(tensor, DType::F32),
        DType::C128 => first_non_finite_part(tensor, DType::F64),
        DType::F64 => {
            let values = tensor.to_f64().ok()?;
            first_false(values.iter().map(|value| value.is_finite())).map(|at| (at, values[at]))
        }
        dtype if dtype.is_float() => {
            let values = tensor.to_f32().ok()?;
            let at = first_false(values.iter().map(|value| value.abs() < f32::INFINITY))?;
            Some((at, values[at].into()))
        }
        _ => None,
    }
}

fn first_non_finite_part(complex: &Tensor, part: DType) -> Option<(usize, f64)> {
    let parts = Tensor::from_bytes(part, [complex.len(), 2], complex.bytes().into_owned()).ok()?;
    first_non_finite(&parts).map(|(at, value)| (at / 2, value))
}

fn is_rightly_absent(subject: &Subject<'_>, field: &Field) -> bool {
    field.is_optional && subject.graph.get(&field.name).is_none()
}

fn expected_shape(subject: &Subject<'_>, field: &Field) -> String {
    let length = |&dim: &Dim| subject.length_of(dim).map_or(dim, Dim::Fixed).to_string();
    let lengths: Vec<_> = field.dims().iter().map(length).collect();
    match field.extent {
        Extent::Any => "a tensor".to_owned(),
        Extent::Rows(_) => format!("a tensor of {} rows", lengths.concat()),
        Extent::Shape(_) => format!("shape [{}]", lengths.join(", ")),
    }
}
