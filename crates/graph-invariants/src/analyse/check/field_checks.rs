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
        Some(Attribute::Tensor(tensor)) if subject.fits(tensor, field)? => {
            return Some(Outcome::Holds);
        }
        Some(Attribute::Tensor(tensor)) => format!("shape {}", tensor.shape()),
        Some(Attribute::Value(_)) => "a plain value".to_owned(),
        Some(Attribute::Opaque(what) | Attribute::Undecoded(what)) => what.clone(),
    };
    let failure = Failure::new(found, expected_shape(subject, field));
    Some(Outcome::Fails(failure.in_field(&field.name)))
}

pub(super) fn dtype(subject: &Subject<'_>, field: &Field) -> Option<Outcome> {
    if is_rightly_absent(subject, field) {
        return Some(Outcome::Holds);
    }
    let (found, expected) = (subject.graph.tensor(&field.name)?.dtype(), field.dtype?);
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
    let tensor = subject.graph.tensor(&field.name)?;
    let Some((element, value)) = first_non_finite(tensor) else {
        return Some(Outcome::Holds);
    };
    let failure = Failure::new(value, "a finite number").in_field(&field.name);
    let index = tensor.shape().unravel(element)?;
    let place = field.dims().iter().zip(index).find_map(|axis| match axis {
        (Dim::Nodes, node) => Some(failure.clone().at_node(node)),
        (Dim::Edges, edge) => Some(failure.clone().at_edge(edge)),
        (Dim::Fixed(_), _) => None,
    });
    Some(Outcome::Fails(place.unwrap_or(failure)))
}

fn first_non_finite(tensor: &Tensor) -> Option<(usize, f64)> {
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
