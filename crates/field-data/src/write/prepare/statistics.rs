//! The transform and the normalisers of a prepared file: fitted to its split, or given.

use core_tensor::Result;
use core_tensor::support::InFile;

use super::options::{NormaliserChoice, PrepareOptions, TransformChoice};
use crate::TargetTransform;
use crate::model::Role;
use crate::read::SplitReader;
use crate::train::{Table, Tables};
use crate::write::saved::{NormaliserSlots, TransformSlots};
use crate::write::tensor_output::{Plan, TensorOutput};

/// What is to be stored, and where.
pub(super) struct Statistics<'a> {
    /// With the transform, unless it is to be fitted.
    transform: Option<(TransformSlots, Option<&'a TargetTransform>)>,
    normalisers: Vec<(NormaliserSlots, Role, &'a NormaliserChoice)>,
}

impl<'a> Statistics<'a> {
    /// Fails if given statistics are for other fields.
    pub(super) fn plan(
        plan: &mut Plan,
        options: &'a PrepareOptions,
        reader: &SplitReader<'_>,
    ) -> Result<Self> {
        let planned = Self::plan_slots(plan, options, reader);
        match &options.transform_file {
            Some(path) => planned.in_file(path),
            None => planned,
        }
    }

    fn plan_slots(
        plan: &mut Plan,
        options: &'a PrepareOptions,
        reader: &SplitReader<'_>,
    ) -> Result<Self> {
        let geometry = &reader.geometry;
        let mut slots = || TransformSlots::new(plan, geometry.target.values());
        let has_target_normaliser = options.normalisers[Role::Target as usize].is_some();
        let transform = match &options.transform {
            // One field has no deviation from its own mean at each point.
            TransformChoice::Fit if has_target_normaliser && reader.len() == 1 => None,
            TransformChoice::Fit => Some((slots()?, None)),
            TransformChoice::Absent => None,
            TransformChoice::Given(transform) => match transform.require_fits(geometry) {
                Ok(()) => Some((slots()?, Some(transform))),
                // A mean for each point serves one grid, but a normaliser may serve this one too.
                Err(_) if has_target_normaliser => None,
                Err(error) => return Err(error),
            },
        };

        let mut normalisers = Vec::new();
        for (role, choice) in Role::ALL.into_iter().zip(&options.normalisers) {
            let field = geometry.shape(role);
            let Some(choice) = choice else {
                continue;
            };
            let shape = match choice {
                NormaliserChoice::Fit(kind) => kind.shape_for(field),
                NormaliserChoice::Given(normaliser) => {
                    normaliser.require_fits(field.lengths())?;
                    normaliser.offset().shape().to_vec()
                }
            };
            normalisers.push((NormaliserSlots::new(plan, role, &shape)?, role, choice));
        }
        Ok(Self {
            transform,
            normalisers,
        })
    }

    pub(super) fn has_transform(&self) -> bool {
        self.transform.is_some()
    }

    /// Fits what was not given and writes it all. Returns the transform, if the file has one.
    pub(super) fn write(
        self,
        output: &TensorOutput,
        tables: &Tables<'_, impl Table<Value = f32>>,
    ) -> Result<Option<TargetTransform>> {
        for (slots, role, choice) in self.normalisers {
            match choice {
                NormaliserChoice::Fit(kind) => {
                    slots.write(output, &tables.normaliser(role, *kind)?)?
                }
                NormaliserChoice::Given(normaliser) => slots.write(output, normaliser)?,
            }
        }
        let Some((slots, given)) = self.transform else {
            return Ok(None);
        };
        let transform = match given {
            Some(transform) => transform.clone(),
            None => tables.transform()?,
        };
        slots.write(output, &transform)?;
        Ok(Some(transform))
    }
}
