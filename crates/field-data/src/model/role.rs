//! The three arrays of a field.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Input,
    Target,
    Mask,
}

impl Role {
    pub(crate) const ALL: [Self; 3] = [Self::Input, Self::Target, Self::Mask];
}
