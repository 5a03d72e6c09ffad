//! Gives an array the type of its class. MATLAB stores whole numbers in the narrowest type that
//! holds them, and all real parts before all imaginary ones.

use crate::model::{Layout, widen, zeroed};
use crate::read::{Elements, StoredTensor};
use crate::{DType, Result};

/// How many values are widened at a time.
const STRETCH: usize = 512;

pub(super) struct Converted {
    /// What each part is converted to.
    pub(super) dtype: DType,
    /// The real values, and the imaginary ones if there are any.
    pub(super) parts: Vec<StoredTensor>,
}

impl Elements for Converted {
    fn gather(&self, part: &Layout, out: &mut [u8]) -> Result<()> {
        let size = self.dtype.size();
        for (position, stored) in self.parts.iter().enumerate() {
            let mut bytes = zeroed(part.shape().byte_len(stored.dtype())?)?;
            stored.read_part_into(part, &mut bytes)?;
            let slots = out.chunks_exact_mut(size).skip(position);
            self.convert(stored.dtype(), &bytes, slots.step_by(self.parts.len()));
        }
        Ok(())
    }

    fn verify(&self) -> Result<()> {
        self.parts.iter().try_for_each(StoredTensor::verify)
    }
}

impl Converted {
    fn convert<'a>(
        &self,
        from: DType,
        bytes: &[u8],
        mut slots: impl Iterator<Item = &'a mut [u8]>,
    ) {
        if from.is_integer() && self.dtype.is_integer() {
            for (element, slot) in bytes.chunks_exact(from.size()).zip(slots) {
                write_integer(widen::integer(from, element), slot);
            }
            return;
        }
        let mut wide = [0.0; STRETCH];
        for stretch in bytes.chunks(STRETCH * from.size()) {
            let wide = &mut wide[..stretch.len() / from.size()];
            widen::floats(from, stretch, wide);
            for (&value, slot) in wide.iter().zip(&mut slots) {
                match self.dtype {
                    DType::F64 => slot.copy_from_slice(&value.to_le_bytes()),
                    DType::F32 => slot.copy_from_slice(&(value as f32).to_le_bytes()),
                    DType::Bool => slot[0] = u8::from(value != 0.0),
                    _ => write_integer(value as i128, slot),
                }
            }
        }
    }
}

fn write_integer(value: i128, slot: &mut [u8]) {
    slot.copy_from_slice(&value.to_le_bytes()[..slot.len()]);
}
