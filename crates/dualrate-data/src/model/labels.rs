//! The scenario type and the difficulty of a scene.
//!
//! They are lines of the header text, so every cache has them, whoever wrote it.

use super::Scene;

/// The labelled lines of a header text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Labels<'a>(pub(crate) &'a str);

impl<'a> Labels<'a> {
    pub(crate) fn description(self) -> Option<&'a str> {
        self.value("Scene: ")
    }

    pub(crate) fn scenario_type(self) -> Option<&'a str> {
        self.value("Type: ")
    }

    pub(crate) fn difficulty(self) -> Option<u32> {
        self.value("Difficulty: ")?.parse().ok()
    }

    fn value(self, label: &str) -> Option<&'a str> {
        self.0.lines().find_map(|line| line.strip_prefix(label))
    }
}

impl Scene {
    /// Returns the kind of scenario, such as `billiards`, if the header text has a line `Type: `.
    pub fn scenario_type(&self) -> Option<&str> {
        Labels(&self.header_text).scenario_type()
    }

    /// Returns the simulator's stage of difficulty, if the header text has a line `Difficulty: `
    /// with a whole number.
    pub fn difficulty(&self) -> Option<u32> {
        Labels(&self.header_text).difficulty()
    }
}
