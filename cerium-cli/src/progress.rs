//! Shows that long work is going on. It is drawn only on a terminal, and wiped when it is dropped.

use std::path::Path;
use std::time::Duration;

use cerium::prelude::*;
use cerium::scene::Progress;
use indicatif::{ProgressBar, ProgressFinish};

pub fn bar(steps: u64) -> ProgressBar {
    ProgressBar::new(steps).with_finish(ProgressFinish::AndClear)
}

pub fn spinner(doing: String) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear).with_message(doing);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

/// A listener for the steps of loading `file`.
pub fn loading(file: &Path) -> impl Fn(Progress) + Sync {
    let doing = format!("Loading {}", file.display());
    let spinner = spinner(doing.clone());
    move |step| {
        if let Progress::Decoded { done, of: of @ 1.. } = step {
            spinner.set_message(format!("{doing}: {done} of {of} images"));
        }
    }
}

pub fn load(file: &Path) -> Result<Model> {
    Ok(Model::load_reporting(file, loading(file))?)
}
