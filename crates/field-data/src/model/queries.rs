//! A list of places at which a model is asked for its value.

use core_tensor::random::Generator;
use core_tensor::{Error, Result};

/// A list of queries, each of which is a field and a point in it. The indices are `i64`, as tensor
/// libraries want them.
///
/// [`BalancedSchedule`](crate::BalancedSchedule) and [`tune_queries`](crate::tune_queries) draw
/// them, and [`BatchSource`](crate::BatchSource) gathers their values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Queries {
    pub(crate) fields: Vec<i64>,
    pub(crate) points: Vec<i64>,
}

impl Queries {
    /// Creates queries from the field and the point of each.
    ///
    /// ```
    /// // Point 7 of field 0, and point 3 of field 2.
    /// let queries = field_data::Queries::new(vec![0, 2], vec![7, 3])?;
    /// assert_eq!(queries.len(), 2);
    /// # Ok::<(), field_data::Error>(())
    /// ```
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

    /// Returns the number of queries.
    pub fn len(&self) -> usize {
        self.fields.len()
    }

    /// Returns whether there are no queries.
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// Returns the field of each query.
    pub fn field_indices(&self) -> &[i64] {
        &self.fields
    }

    /// Returns the point of each query, which is also its row in the coordinate features.
    pub fn coordinate_indices(&self) -> &[i64] {
        &self.points
    }

    /// Iterates over the field and coordinate indices, `size` queries at a time. The last batch may
    /// be shorter.
    ///
    /// ```
    /// let queries = field_data::Queries::new(vec![0, 0, 1], vec![5, 6, 7])?;
    /// let sizes: Vec<_> = queries.batches(2).map(|(fields, _points)| fields.len()).collect();
    /// assert_eq!(sizes, [2, 1]);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `size` is 0, like [`slice::chunks`].
    pub fn batches(&self, size: usize) -> impl ExactSizeIterator<Item = (&[i64], &[i64])> {
        self.fields.chunks(size).zip(self.points.chunks(size))
    }

    /// Reorders the queries as NumPy's `generator.permutation(len)` would, so that a batch mixes
    /// fields.
    ///
    /// ```
    /// use field_data::{Generator, Queries};
    ///
    /// let mut queries = Queries::new(vec![0, 0, 1], vec![5, 6, 7])?;
    /// queries.shuffle(&mut Generator::new(43));
    /// assert_eq!(queries.into_parts(), (vec![0, 1, 0], vec![6, 7, 5]));
    /// # Ok::<(), field_data::Error>(())
    /// ```
    pub fn shuffle(&mut self, generator: &mut Generator) {
        // The same draws move both lists alike.
        generator.clone().shuffle(&mut self.fields);
        generator.shuffle(&mut self.points);
    }

    /// Returns the field and coordinate indices, without a copy.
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
