//! Batches of whole fields, as an FNO or a DeepONet takes them.

use core_tensor::Error;
use core_tensor::ndarray::{ArrayD, ArrayViewD};
use core_tensor::support::require_positive;

use super::schedule::epoch_generator;
use crate::model::Role;
use crate::{Normaliser, Split};

/// A split, cut into batches of whole fields in their own shapes.
///
/// ```
/// use field_data::{FieldBatches, Normalisation, Normaliser, Split, SplitOptions, SplitSpec};
///
/// // `u` has the shape (6, 5, 4, 8). Its first two steps are the channels of the input.
/// let options = SplitOptions::new().keys("u[:, :2]", "u[:, -1]", None).channel_axis(1);
/// let spec = SplitSpec::new("waves.npz");
/// let train = Split::load("tests/fixtures/stacks", &spec, &options.convert(true))?;
/// let normaliser = Normaliser::fit_targets(&train, Normalisation::Global)?;
///
/// let batches = FieldBatches::new(&train, 3)?.shuffle(42).normalise(&normaliser)?;
/// for batch in batches.epoch(0) {
///     assert_eq!(batch.inputs().shape(), [3, 2, 4, 8]);
///     assert_eq!(batch.targets().shape(), [3, 4, 8]);
/// }
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct FieldBatches<'a> {
    split: &'a Split,
    size: usize,
    seed: Option<u128>,
    /// For each role. That of the masks is always `None`.
    normalisers: [Option<&'a Normaliser>; 3],
}

/// One batch of whole fields from [`FieldBatches`]. Each array is row-major. Its first axis counts
/// the fields, and the others are those of a field.
///
/// ```
/// use field_data::{FieldBatches, Split};
///
/// let split = Split::open("tests/fixtures/v2/prepared.safetensors")?;
/// let batch = FieldBatches::new(&split, 2)?.epoch(0).next().unwrap();
/// assert_eq!(batch.field_indices(), [0, 1]);
/// assert_eq!(batch.inputs().shape(), [2, 2, 4, 8]);
///
/// // A tensor library takes each array as its shape and this slice.
/// assert_eq!(batch.targets().as_slice().map(<[f32]>::len), Some(2 * 4 * 8));
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct FieldBatch {
    field_indices: Vec<usize>,
    arrays: [ArrayD<f32>; 3],
}

impl<'a> FieldBatches<'a> {
    /// Cuts `split` into batches of `size` fields. By default they come in the split's order and
    /// are not normalised.
    ///
    /// # Errors
    /// `size` is 0.
    pub fn new(split: &'a Split, size: usize) -> crate::Result<Self> {
        require_positive("the batch size", size)?;
        Ok(Self {
            split,
            size,
            seed: None,
            normalisers: [None; 3],
        })
    }

    /// Shuffles each epoch's fields into the order of NumPy's
    /// `default_rng(seed + epoch).permutation(fields)`. By default they are not shuffled.
    #[must_use]
    pub fn shuffle(mut self, seed: u128) -> Self {
        self.seed = Some(seed);
        self
    }

    /// Applies a normaliser to the inputs or to the targets, whichever it was fitted to. Call it
    /// twice to normalise both. By default neither is normalised.
    ///
    /// # Errors
    /// The normaliser does not fit the shape of the split's fields.
    pub fn normalise(mut self, normaliser: &'a Normaliser) -> crate::Result<Self> {
        normaliser.require_fits(self.split.geometry.shape(normaliser.role).lengths())?;
        self.normalisers[normaliser.role as usize] = Some(normaliser);
        Ok(self)
    }

    /// Iterates over the batches of an epoch, counted from 0. They hold each field once, so the
    /// last may be shorter.
    ///
    /// ```
    /// use field_data::{FieldBatches, Split};
    ///
    /// let split = Split::open("tests/fixtures/v1/prepared.safetensors")?;
    /// let batches = FieldBatches::new(&split, 2)?.shuffle(42);
    /// let order: Vec<_> = batches.epoch(1).map(|batch| batch.field_indices().to_vec()).collect();
    /// assert_eq!(order, [vec![1, 2], vec![0]]);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    pub fn epoch(&self, epoch: u64) -> impl ExactSizeIterator<Item = FieldBatch> + use<'a> {
        let mut order: Vec<usize> = (0..self.split.fields()).collect();
        if let Some(seed) = self.seed {
            epoch_generator(seed, epoch.into()).shuffle(&mut order);
        }
        let batches = *self;
        (0..order.len()).step_by(self.size).map(move |first| {
            let rest = &order[first..];
            batches.batch(&rest[..rest.len().min(batches.size)])
        })
    }

    /// Returns one batch of the fields that you choose, whatever the batch size.
    ///
    /// ```
    /// use field_data::{FieldBatches, Split};
    ///
    /// let split = Split::open("tests/fixtures/v1/prepared.safetensors")?;
    /// let batch = FieldBatches::new(&split, 2)?.gather(&[2, 0])?;
    /// assert_eq!(batch.targets()[[0, 8]], split.targets()[[2, 8]]);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The split has no such field.
    pub fn gather(&self, field_indices: &[usize]) -> crate::Result<FieldBatch> {
        let count = self.split.fields();
        if let Some(field) = field_indices.iter().find(|&&field| field >= count) {
            let message = format!("there is no field {field} among {count}");
            return Err(Error::invalid_argument(message).into());
        }
        Ok(self.batch(field_indices))
    }

    fn batch(&self, fields: &[usize]) -> FieldBatch {
        let array = |role: Role| {
            let field = self.split.geometry.shape(role);
            let (all, size) = (self.split.values()[role as usize], field.values());
            let rows: Vec<_> = fields
                .iter()
                .map(|field| &all[field * size..][..size])
                .collect();
            let shape = [&[fields.len()], field.lengths()].concat();
            let mut array =
                ArrayD::from_shape_vec(shape, rows.concat()).expect("a row for each field");
            if let Some(normaliser) = self.normalisers[role as usize] {
                normaliser.apply_fitting(&mut array);
            }
            array
        };
        FieldBatch {
            field_indices: fields.to_vec(),
            arrays: Role::ALL.map(array),
        }
    }
}

impl FieldBatch {
    /// Returns the index of each field in its split.
    pub fn field_indices(&self) -> &[usize] {
        &self.field_indices
    }

    /// Returns the inputs, normalised if the batches have a normaliser for them.
    pub fn inputs(&self) -> ArrayViewD<'_, f32> {
        self.arrays[Role::Input as usize].view()
    }

    /// Returns the targets, normalised if the batches have a normaliser for them.
    pub fn targets(&self) -> ArrayViewD<'_, f32> {
        self.arrays[Role::Target as usize].view()
    }

    /// Returns the masks, in the shape of the targets.
    pub fn masks(&self) -> ArrayViewD<'_, f32> {
        self.arrays[Role::Mask as usize].view()
    }

    /// Returns the inputs, targets and masks, without a copy.
    pub fn into_parts(self) -> (ArrayD<f32>, ArrayD<f32>, ArrayD<f32>) {
        self.arrays.into()
    }
}
