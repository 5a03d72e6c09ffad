//! The docking schema's checks of atoms.

use super::subject::Subject;
use super::{Failure, Outcome, first_false};
use crate::model::squared_distance;

/// Four rounding steps of float32, in which `y_true` is computed and stored. Above 16 Å a single
/// step is larger than the default `atol`.
const RELATIVE_SLACK: f64 = 1.0 / (1 << 21) as f64;

pub(super) fn pos_equals_y_pred(subject: &Subject<'_>) -> Option<Outcome> {
    let (pos, y_pred) = (subject.values("pos")?, subject.values("y_pred")?);
    let first = first_false(pos.iter().zip(&*y_pred).map(|(pos, y_pred)| pos == y_pred));
    let failure = |at: usize| {
        let found = format!("{} along axis {}", pos[at], at % 3);
        Failure::new(found, y_pred[at]).at_node(at / 3)
    };
    Some(first.map(failure).into())
}

pub(super) fn is_protein_binary(subject: &Subject<'_>) -> Option<Outcome> {
    let kinds = subject.values("is_protein")?;
    let first = first_false(kinds.iter().map(|&kind| kind == 0.0 || kind == 1.0));
    let failure = |node: usize| Failure::new(kinds[node], "0 or 1").at_node(node);
    Some(first.map(failure).into())
}

pub(super) fn protein_first(subject: &Subject<'_>) -> Option<Outcome> {
    let kinds = subject.values("is_protein")?;
    let ligand = kinds.iter().take_while(|&&kind| is_protein(kind)).count();
    let first = (ligand..kinds.len()).find(|&node| is_protein(kinds[node]));
    let failure = |node| {
        let found = format!("a protein node after the ligand node {ligand}");
        Failure::new(found, "all protein nodes first").at_node(node)
    };
    Some(first.map(failure).into())
}

pub(super) fn protein_error(subject: &Subject<'_>) -> Option<Outcome> {
    let (kinds, y_true) = (subject.values("is_protein")?, subject.values("y_true")?);
    let nodes = kinds.iter().zip(&*y_true);
    let first = first_false(nodes.map(|(&kind, &error)| !is_protein(kind) || error == 0.0));
    let failure = |node: usize| Failure::new(y_true[node], 0).at_node(node);
    Some(first.map(failure).into())
}

pub(super) fn ligand_error(subject: &Subject<'_>) -> Option<Outcome> {
    let (kinds, y_true) = (subject.values("is_protein")?, subject.values("y_true")?);
    let (y_pred, y_grt) = (subject.values("y_pred")?, subject.values("y_grt")?);
    let (predicted, real) = (y_pred.as_chunks().0, y_grt.as_chunks().0);

    let mut ligand = (0..kinds.len()).filter(|&node| !is_protein(kinds[node]));
    let first = ligand.find_map(|node| {
        let error = squared_distance(predicted[node], real[node]).sqrt();
        let tolerance = subject.context.atol + error * RELATIVE_SLACK;
        // An infinite error would make its own tolerance infinite.
        let holds = error.is_finite() && (y_true[node] - error).abs() <= tolerance;
        (!holds).then(|| Failure::new(y_true[node], error).at_node(node))
    });
    Some(first.into())
}

fn is_protein(kind: f64) -> bool {
    kind > 0.5
}
