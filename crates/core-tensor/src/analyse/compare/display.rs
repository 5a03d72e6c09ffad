//! Comparisons in words.

use std::fmt::{self, Display, Formatter};

use crate::model::ShortScalar;
use crate::{Comparison, Mismatch};

/// One line if the tensors pass or their shapes differ, else several.
impl Display for Comparison {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.shape_match() {
            let (actual, expected) = (self.actual_shape(), self.expected_shape());
            return write!(f, "the shape is {actual}, expected {expected}");
        }
        if !self.dtype_match() {
            let (actual, expected) = (self.actual_dtype(), self.expected_dtype());
            write!(f, "the dtype is {actual}, expected {expected}; ")?;
        }
        match (self.worst(), self.max_abs()) {
            (Some(_), _) => return self.explain_failure(f),
            (None, Some(max)) if !self.is_exact() => {
                write!(f, "the values are close, at most {} apart", Figure(max))?;
            }
            (None, _) if !self.is_exact() => f.write_str("the values are close")?,
            (None, _) => f.write_str("the values are equal")?,
        }
        match self.nan_on_both_sides() {
            0 => Ok(()),
            count => {
                let all = self.expected_shape().element_count();
                write!(f, ", but {count} of {all} are NaN on both sides")
            }
        }
    }
}

impl Comparison {
    fn explain_failure(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (failing, all) = (
            self.mismatches().unwrap_or(0),
            self.expected_shape().element_count(),
        );
        let percent = 100.0 * failing as f64 / all as f64;
        write!(
            f,
            "{failing} of {all} elements differ ({}%)",
            Figure(percent)
        )?;
        self.write_bounds(f)?;
        for (count, what) in [
            (self.nan_mismatches(), "NaN"),
            (self.infinity_mismatches(), "infinity"),
        ] {
            if count > 0 {
                write!(f, ", {count} of them with {what}")?;
            }
        }

        let absolute = self
            .worst()
            .and_then(|worst| Some((worst, worst.absolute_error()?)));
        let relative = self
            .worst_relative()
            .and_then(|worst| Some((worst, worst.relative_error()?)));
        for (kind, worst) in [("absolute", absolute), ("relative", relative)] {
            if let Some((mismatch, error)) = worst {
                write!(f, "\ngreatest {kind} difference: {} ", Figure(error))?;
                self.write_mismatch(f, mismatch)?;
            }
        }
        if let Some(atol) = self.least_atol() {
            write!(f, "\nleast atol that passes: {atol:?}")?;
        }
        if let Some(error) = self.relative_l2() {
            write!(f, "\nrelative L2 error: {}", Figure(error))?;
            if let Some(cosine) = self.cosine() {
                write!(f, ", cosine: {cosine:.9}")?;
            }
        }
        // A lone mismatch of numbers has been shown twice already.
        if failing > 1 || absolute.is_none() {
            f.write_str("\nfirst differences:")?;
            for mismatch in self.first_mismatches() {
                f.write_str("\n  ")?;
                self.write_mismatch(f, mismatch)?;
            }
        }
        Ok(())
    }

    fn write_bounds(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some((atol, rtol)) = self.atol().zip(self.rtol()) else {
            let dtypes = [self.actual_dtype(), self.expected_dtype()];
            return if dtypes.iter().any(|dtype| dtype.is_complex()) {
                f.write_str("; complex numbers must be equal, whatever the tolerance")
            } else if dtypes.iter().all(|dtype| dtype.is_integer()) {
                f.write_str("; integers must be equal, whatever the tolerance")
            } else {
                Ok(())
            };
        };
        let bounds = format_args!("atol {} and rtol {}", Figure(atol), Figure(rtol));
        match self.ulps() {
            None => write!(f, " beyond {bounds}"),
            Some(ulps) if atol == 0.0 && rtol == 0.0 => write!(f, " beyond {ulps} ULP"),
            Some(ulps) => write!(f, " beyond {ulps} ULP plus {bounds}"),
        }
    }

    fn write_mismatch(&self, f: &mut Formatter<'_>, mismatch: &Mismatch) -> fmt::Result {
        let actual = ShortScalar(mismatch.actual(), self.actual_dtype());
        let expected = ShortScalar(mismatch.expected(), self.expected_dtype());
        // Digits that tell two `f32` apart may not tell an `f32` from an `f64`.
        if self.dtype_match() {
            write!(
                f,
                "at {:?}: {actual}, expected {expected}",
                mismatch.index()
            )
        } else {
            write!(f, "{mismatch}")
        }
    }
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "at {:?}: {}, expected {}",
            self.index(),
            self.actual(),
            self.expected()
        )
    }
}

/// A derived number, to three significant digits.
struct Figure(f64);

impl Display for Figure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rounded: f64 = format!("{:.2e}", self.0).parse().map_err(|_| fmt::Error)?;
        if rounded == 0.0 || (1e-3..1e6).contains(&rounded) {
            write!(f, "{rounded}")
        } else {
            write!(f, "{rounded:e}")
        }
    }
}
