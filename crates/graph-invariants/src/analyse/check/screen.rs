//! A quick proof, in float32, that edges pass all three checks of their geometry.
//!
//! With u = 2⁻²⁴, a scaled length that is computed here differs from the true one by less than 6u
//! of its size. The limits are tighter than the checks' by 8u, so what passes here passes there.

use core_tensor::Tensor;

/// 8u.
const MARGIN: f64 = 4.0 * f32::EPSILON as f64;
/// The edges that are gathered before their lengths are computed, so that the latter vectorises.
const STEP: usize = 64;

pub(super) struct Screen {
    /// Each node's position, and then its `is_protein`.
    atoms: Vec<[f32; 4]>,
    inverse_cutoff: f32,
    atol: f32,
}

impl Screen {
    /// `None` unless `pos` is float32 `[N, 3]`, and the cutoff is far from overflow and underflow.
    pub(super) fn new(pos: &Tensor, kinds: &[f32], cutoff: f64, atol: f64) -> Option<Self> {
        // Kinds are compared by their bits, which would make a NaN equal to itself.
        let is_usual = pos.shape() == [kinds.len(), 3]
            && (1e-6..1e6).contains(&cutoff)
            && !kinds.iter().any(|kind| kind.is_nan());
        let pos = pos.values::<f32>().ok().filter(|_| is_usual)?;
        let atom = |(&[x, y, z], &kind): (&[f32; 3], &f32)| [x, y, z, kind];
        Some(Self {
            atoms: pos.as_chunks().0.iter().zip(kinds).map(atom).collect(),
            inverse_cutoff: cutoff.recip() as f32,
            atol: (atol.min(0.5) - MARGIN) as f32,
        })
    }

    /// `false` proves nothing. All ends must be nodes, and `rows` has the edges' `edge_attr`.
    pub(super) fn passes(&self, sources: &[i64], targets: &[i64], rows: &[[f32; 4]]) -> bool {
        let ends = sources.chunks(STEP).zip(targets.chunks(STEP));
        let mut offsets = [[0.0; 4]; STEP];
        let mut doubts = 0;
        for ((sources, targets), rows) in ends.zip(rows.chunks(STEP)) {
            let edges = sources.iter().zip(targets).zip(rows);
            for (offset, ((&from, &to), row)) in offsets.iter_mut().zip(edges) {
                let (from, to) = (self.atoms[from as usize], self.atoms[to as usize]);
                *offset = [0, 1, 2, 3].map(|axis| from[axis] - to[axis]);
                doubts |= from[3].to_bits() ^ row[2].to_bits();
                doubts |= to[3].to_bits() ^ row[3].to_bits();
            }
            for (&[x, y, z, _], row) in offsets.iter().zip(rows) {
                let length = (x * x + y * y + z * z).sqrt() * self.inverse_cutoff;
                let is_short = length <= (1.0 - MARGIN) as f32;
                doubts |= u32::from(!(is_short & ((row[0] - length).abs() <= self.atol)));
            }
        }
        doubts == 0
    }
}

#[cfg(test)]
mod tests {
    use core_tensor::random::Generator;

    use super::*;
    use crate::model::squared_distance;

    #[test]
    fn what_passes_is_within_both_limits_in_float64() {
        let mut random = Generator::new(5);
        let mut signed = || 2.0 * random.random() - 1.0;
        let (atol, mut passed) = (1e-6, 0);
        for case in 0..50_000 {
            let points = [(); 2].map(|()| [(); 3].map(|()| (30.0 * signed()) as f32));
            let [from, to] = points.map(|point| point.map(f64::from));
            let length = squared_distance(from, to).sqrt();
            // Every other case lies at the cutoff, and all lie around the tolerance.
            let cutoff = length * (1.0 + [0.5, 2e-6][case % 2] * signed());
            let stored = (length / cutoff + 2.0 * atol * signed()) as f32;

            let pos = Tensor::from_vec([2, 3], points.concat()).unwrap();
            let screen = Screen::new(&pos, &[1.0, 0.0], cutoff, atol).unwrap();
            if screen.passes(&[0], &[1], &[[stored, 0.0, 1.0, 0.0]]) {
                assert!(length <= cutoff && (f64::from(stored) - length / cutoff).abs() <= atol);
                passed += 1;
            }
            for kinds in [[0.0, 0.0], [1.0, 1.0]] {
                assert!(!screen.passes(&[0], &[1], &[[stored, 0.0, kinds[0], kinds[1]]]));
            }
        }
        assert!(passed > 4000, "only {passed} cases passed");
    }
}
