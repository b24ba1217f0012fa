//! What a check found.

use std::fmt;

/// The seed of a student's own checks, so that every laptop gives one verdict.
pub const USUAL_SEED: u32 = 2008;

/// The steps that a piece of work got through, and what stopped it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// A line for each step that passed.
    pub steps: Vec<String>,
    /// What was expected and what came, or why the check could not end.
    pub failure: Option<String>,
}

impl Verdict {
    /// Whether the lab is done.
    pub fn is_pass(&self) -> bool {
        self.failure.is_none()
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for step in &self.steps {
            writeln!(f, "  ok    {step}")?;
        }
        match &self.failure {
            Some(failure) => writeln!(f, "  FAIL  {}", failure.replace('\n', "\n        ")),
            None => Ok(()),
        }
    }
}
