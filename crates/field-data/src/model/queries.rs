//! A list of places at which a model is asked for its value.

use core_tensor::random::Generator;
use core_tensor::{Error, Result};

/// Queries, each a field and a point in it. The indices are `i64`, as tensor libraries want them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Queries {
    pub(crate) fields: Vec<i64>,
    pub(crate) points: Vec<i64>,
}

impl Queries {
    /// Queries of your own choosing.
    ///
    /// # Errors
    /// The two lists differ in length, or an index is negative.
    pub fn new(field_indices: Vec<i64>, coordinate_indices: Vec<i64>) -> crate::Result<Self> {
        Self::require_same_length(&field_indices, &coordinate_indices)?;
        let mut indices = field_indices.iter().chain(&coordinate_indices);
        if let Some(index) = indices.find(|&&index| index < 0) {
            return Err(
                Error::invalid_argument(format_args!("the index {index} is negative")).into(),
            );
        }
        Ok(Self {
            fields: field_indices,
            points: coordinate_indices,
        })
    }

    /// The number of queries.
    pub fn len(&self) -> usize {
        self.fields.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// The field of each query.
    pub fn field_indices(&self) -> &[i64] {
        &self.fields
    }

    /// The point of each query, which is also its row in the coordinate features.
    pub fn coordinate_indices(&self) -> &[i64] {
        &self.points
    }

    /// The field and coordinate indices, `size` queries at a time. The last batch may be shorter.
    ///
    /// # Panics
    /// If `size` is 0, like [`slice::chunks`].
    pub fn batches(&self, size: usize) -> impl ExactSizeIterator<Item = (&[i64], &[i64])> {
        self.fields.chunks(size).zip(self.points.chunks(size))
    }

    /// Reorders the queries by `generator.permutation(len)`, so that a batch mixes fields.
    pub fn shuffle(&mut self, generator: &mut Generator) {
        // The same draws move both lists alike.
        generator.clone().shuffle(&mut self.fields);
        generator.shuffle(&mut self.points);
    }

    /// The field and coordinate indices, without a copy.
    pub fn into_parts(self) -> (Vec<i64>, Vec<i64>) {
        (self.fields, self.points)
    }

    pub(crate) fn require_same_length(fields: &[i64], points: &[i64]) -> Result<()> {
        if fields.len() == points.len() {
            return Ok(());
        }
        Err(Error::invalid_argument(format_args!(
            "there are {} field indices but {} coordinate indices",
            fields.len(),
            points.len()
        )))
    }

    /// Refuses indices outside `0..bound`.
    pub(crate) fn require_within(indices: &[i64], bound: usize, what: &str) -> Result<()> {
        match indices
            .iter()
            .position(|&index| index as u64 >= bound as u64)
        {
            None => Ok(()),
            Some(query) => Err(Error::invalid_argument(format_args!(
                "query {query} asks for {what} {}, but there are {bound}",
                indices[query]
            ))),
        }
    }
}
