//! What a lab's check is written with.
//!
//! A check is a function that takes an [`Exam`] and the student's functions. It draws its inputs from
//! [`Exam::random`], notes each step that passes, and returns at the first [`Failure`].

mod image;
pub(crate) mod photo;
pub(crate) mod plan;
#[cfg(feature = "game")]
pub(crate) mod stage;
pub(crate) mod timeline;

use std::fmt::{Debug, Display};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

pub use self::image::{Image, Pixel};
use crate::verdict::{USUAL_SEED, Verdict};

/// What a check returns.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a check failed, in words for the student. Any error turns into one with `?`.
#[derive(Debug)]
pub struct Failure(String);

impl Failure {
    /// A failure with this message.
    pub fn new(message: impl Display) -> Self {
        Self(message.to_string())
    }

    /// Adds a line of advice.
    pub fn advising(self, advice: impl Display) -> Self {
        Self(format!("{}\n{advice}", self.0))
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

/// One run of one check.
pub struct Exam {
    /// The source of all inputs, so that a seed repeats a run.
    pub random: fastrand::Rng,
    /// Whether this is `cerium lab run`. A lab with a game to play or a table to time then does that instead.
    pub is_run: bool,
    folder: PathBuf,
    steps: Vec<String>,
}

/// The files that a check may leave in its folder.
const RESULT: &str = "result.png";
const DIFFERENCE: &str = "difference.png";
const TRACE: &str = "trace.html";

impl Exam {
    /// An exam that leaves its pictures in `folder`.
    pub fn new(seed: u32, folder: &Path) -> Self {
        let random = fastrand::Rng::with_seed(seed.into());
        Self { random, is_run: false, folder: folder.to_owned(), steps: Vec::new() }
    }

    /// Runs a check. A panic in it is a failure like any other.
    pub fn sit(mut self, check: impl FnOnce(&mut Self) -> Outcome) -> Verdict {
        for stale in [RESULT, DIFFERENCE, TRACE] {
            // Most often there is none.
            let _ = fs::remove_file(self.folder.join(stale));
        }
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| check(&mut self))).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            Err(Failure(format!("panicked: {}", text.or(panic.downcast_ref().copied()).unwrap_or_default())))
        });
        Verdict { steps: self.steps, failure: outcome.err().map(|failure| failure.0) }
    }

    /// Notes a step that is done.
    pub fn passed(&mut self, step: impl Display) {
        self.steps.push(step.to_string());
    }

    /// Leaves a picture of what the student made. The solution's is the handout's picture.
    pub fn show(&self, picture: &Image) -> Outcome {
        Ok(picture.save(&self.folder.join(RESULT))?)
    }

    /// Leaves a page with the tasks' timeline.
    pub fn show_trace(&self, trace: &cerium_core::Trace) -> Outcome {
        Ok(trace.save(self.folder.join(TRACE))?)
    }

    /// Fails, and leaves a difference image, unless two pictures of one size are the same.
    pub fn same_picture(&self, what: &str, expected: &Image, came: &Image) -> Outcome {
        let colours = |image: &Image, index: usize| image.pixels[index][..3].to_vec();
        let differs = |index: usize| expected.pixels[index][..3] != came.pixels[index][..3];
        let mut wrong = (0..expected.pixels.len()).filter(|&index| differs(index));
        let Some(first) = wrong.next() else { return Ok(()) };
        let Image { width, height, .. } = *expected;
        let marks = Image::from_fn(width, height, |x, y| match y * width + x {
            index if differs(index) => [255, 0, 255, 0],
            index => expected.pixels[index].map(|channel| channel / 4),
        });
        let zoom = (400 / width).max(1);
        let three = Image::row(&[expected, came, &marks].map(|image| image.zoomed(zoom)));
        three.save(&self.folder.join(DIFFERENCE))?;
        let (x, y, count) = (first % width, first / width, wrong.count() + 1);
        let what = format!("{what}: {count} of {} pixels differ, first at x = {x}, y = {y}", width * height);
        equal(what, colours(expected, first), colours(came, first)).map_err(|failure| {
            failure.advising(format_args!(
                "{DIFFERENCE} shows the expected picture, yours, and where they differ."
            ))
        })
    }
}

/// Fails unless what came is what was expected.
pub fn equal<T: PartialEq + Debug>(what: impl Display, expected: T, came: T) -> Outcome {
    require(expected == came, what, format_args!("{expected:?}"), format_args!("{came:?}"))
}

/// Fails if a count is over its limit.
pub fn at_most<T: PartialOrd + Display>(what: impl Display, limit: T, came: T) -> Outcome {
    require(came <= limit, what, format_args!("at most {limit}"), &came)
}

/// Fails unless `holds`, and says what was expected and what came.
pub fn require(holds: bool, what: impl Display, expected: impl Display, came: impl Display) -> Outcome {
    if holds { Ok(()) } else { Err(Failure(format!("{what}\n  expected: {expected}\n  came:     {came}"))) }
}

/// The whole of a lab's program.
///
/// With the argument `examine`, it reads a seed and a file's name from standard input, before any of the
/// student's code has run, and writes the verdict there. So nothing that the work prints can pass for one.
pub fn main(check: impl FnOnce(&mut Exam) -> Outcome) -> io::Result<ExitCode> {
    let here = Path::new(".");
    let mode = std::env::args().nth(1).unwrap_or_default();
    if mode == "examine" {
        let (seed, file): (u32, PathBuf) = serde_json::from_reader(io::stdin())?;
        let Verdict { steps, failure } = Exam::new(seed, here).sit(check);
        fs::write(file, serde_json::to_vec(&(steps, failure))?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let verdict = Exam { is_run: mode == "run", ..Exam::new(USUAL_SEED, here) }.sit(check);
    print!("{verdict}");
    Ok(if verdict.is_pass() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
