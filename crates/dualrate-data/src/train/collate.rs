//! Pads samples and stacks them into a batch.

use std::iter;

use core_tensor::support::{InFile, reserve};
use core_tensor::{Element, Error, Result, Tensor};

use super::sample::{Features, Sample};
use crate::model::require_static_width;
use crate::{Batch, LoaderOptions, limits};

pub(super) fn collate(samples: Vec<Sample>, pad_id: u32, options: &LoaderOptions) -> Result<Batch> {
    let width = common_static_width(&samples)?;
    let (text, objects) = (TextRows::new(&samples, options), ObjectRows::new(&samples));
    let ids = |sample: &Sample, row: &mut Vec<i64>| {
        row.extend(sample.context.input_ids().iter().map(|&id| i64::from(id)));
    };
    let ones = |s: &Sample, row: &mut Vec<i64>| row.extend(iter::repeat_n(1, s.info.tokens()));
    let places = |s: &Sample, row: &mut Vec<i64>| row.extend(0..s.info.tokens() as i64);

    // All the room is taken first, so that a batch beyond memory fails before any is filled.
    let (id_room, mask_room) = (text.room()?, text.room()?);
    let place_room = options.position_ids.then(|| text.room()).transpose()?;
    let position_ids = place_room.map(|room| text.stack(room, 0, places));
    let tick = options.tick_targets.then(|| objects.tick(options.tick_k));
    let gravity_dt = samples.iter().flat_map(|s| s.gravity_dt).collect();

    Ok(Batch {
        input_ids: text.stack(id_room, pad_id.into(), ids)?,
        attention_mask: text.stack(mask_room, 0, ones)?,
        cur_state: objects.stack(6, |sample| sample.current.states.as_flattened())?,
        target_delta: objects.stack(6, |sample| sample.current.steps.as_flattened())?,
        static_features: objects.stack(width, |sample| &sample.static_features)?,
        obj_mask: objects.mask()?,
        gravity_dt: Tensor::from_vec([samples.len(), 3], gravity_dt)?,
        position_ids: position_ids.transpose()?,
        tick: tick.transpose()?,
        samples: samples.into_iter().map(|sample| sample.info).collect(),
        resume_point: None,
        batch_count: None,
        is_annotated: options.annotate,
    })
}

fn common_static_width(samples: &[Sample]) -> Result<usize> {
    let Some(first) = samples.first() else {
        return Err(Error::invalid_argument("a batch needs at least one index"));
    };
    for sample in samples {
        require_static_width(sample.static_width, first.static_width, first.info.file())
            .in_file(&sample.path)?;
    }
    Ok(first.static_width)
}

/// Rows with a value for each token.
struct TextRows<'a> {
    pads_right: bool,
    samples: &'a [Sample],
    len: usize,
}

impl<'a> TextRows<'a> {
    fn new(samples: &'a [Sample], options: &LoaderOptions) -> Self {
        let longest = samples.iter().map(|s| s.info.tokens()).max().unwrap_or(0);
        Self {
            pads_right: options.pad_right,
            samples,
            len: longest.next_multiple_of(options.pad_to_multiple_of),
        }
    }

    fn room(&self) -> Result<Vec<i64>> {
        room_for(&[self.samples.len(), self.len])
    }

    fn stack(
        &self,
        mut values: Vec<i64>,
        padding: i64,
        append: impl Fn(&Sample, &mut Vec<i64>),
    ) -> Result<Tensor> {
        for sample in self.samples {
            let end = values.len() + self.len;
            if !self.pads_right {
                values.resize(end - sample.info.tokens(), padding);
            }
            append(sample, &mut values);
            values.resize(end, padding);
        }
        Tensor::from_vec([self.samples.len(), self.len], values)
    }
}

/// Rows with some values for each object, padded on the right.
struct ObjectRows<'a> {
    samples: &'a [Sample],
    len: usize,
}

impl<'a> ObjectRows<'a> {
    fn new(samples: &'a [Sample]) -> Self {
        let len = samples.iter().map(|s| s.info.objects()).max().unwrap_or(0);
        Self { samples, len }
    }

    fn stack(&self, width: usize, row: impl Fn(&Sample) -> &[f32]) -> Result<Tensor> {
        build(&[self.samples.len(), self.len, width], |values| {
            for sample in self.samples {
                let padding = (self.len - sample.info.objects()) * width;
                values.extend_from_slice(row(sample));
                values.extend(iter::repeat_n(0.0, padding));
            }
        })
    }

    /// The states, the steps and the mask of the `frames` frames that each context serves.
    fn tick(&self, frames: usize) -> Result<[Tensor; 3]> {
        let stack = |rows: fn(&Features) -> &[[f32; 6]]| {
            build(
                &[self.samples.len(), frames, self.len, 6],
                |values: &mut Vec<f32>| {
                    for sample in self.samples {
                        for frame in 0..frames {
                            let end = values.len() + self.len * 6;
                            values.extend(
                                sample.tick.get(frame).map_or(&[][..], rows).as_flattened(),
                            );
                            values.resize(end, 0.0);
                        }
                    }
                },
            )
        };
        let (states, steps) = (stack(|frame| &frame.states)?, stack(|frame| &frame.steps)?);
        let mask = build(&[self.samples.len(), frames], |values| {
            for sample in self.samples {
                values.extend((0..frames).map(|frame| frame < sample.tick.len()));
            }
        })?;
        Ok([states, steps, mask])
    }

    fn mask(&self) -> Result<Tensor> {
        build(&[self.samples.len(), self.len], |values| {
            for sample in self.samples {
                values.extend((0..self.len).map(|slot| slot < sample.info.objects()));
            }
        })
    }
}

fn build<T: Element>(shape: &[usize], fill: impl FnOnce(&mut Vec<T>)) -> Result<Tensor> {
    let mut values = room_for(shape)?;
    fill(&mut values);
    Tensor::from_vec(shape, values)
}

fn room_for<T>(shape: &[usize]) -> Result<Vec<T>> {
    let count = shape.iter().copied().fold(1, usize::saturating_mul);
    limits::BATCH_VALUES.check(count)?;
    let mut values = Vec::new();
    reserve(&mut values, count, "a tensor of the batch")?;
    Ok(values)
}
