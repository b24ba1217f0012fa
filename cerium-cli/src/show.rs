//! `cerium view` and `cerium render`.

use std::path::Path;

use cerium::prelude::*;
use cerium::{Film, Reload, Viewer};

use crate::arguments::{self, Part, Render};
use crate::progress;
use crate::values::is_gif;

pub fn view(arguments::View { file, output, part, scaled }: arguments::View) -> Result<String> {
    let greeting = Some([Game::CONTROLS, Viewer::CONTROLS, Game::WINDOW_CONTROLS].join("\n"));
    open(&file, part, Options { greeting, output, ..scaled.options() })?.run(|_, reload| match reload {
        Reload::Done(model) => {
            eprintln!("Loaded {} again.", file.display());
            note_omissions(&file, model);
        }
        Reload::Failed(error) => eprintln!("error: {error}\nThe last good scene stays until the next save."),
    })?;
    Ok(String::new())
}

pub fn render(
    Render { file, output, time, turntable, seconds, fps, part, scaled }: Render,
) -> Result<String> {
    let mut viewer = open(&file, part, scaled.options())?;
    if is_gif(&output) {
        let usual = viewer.film(turntable);
        let (seconds, rate) = (seconds.unwrap_or(usual.seconds), fps.unwrap_or(usual.rate));
        let film = Film { start: time, seconds, rate, ..usual };
        let bar = progress::bar(film.frames().into());
        viewer.game.gif(output, film, || bar.inc(1))?;
    } else {
        viewer.game.draw(time)?;
        viewer.game.screenshot(output)?;
    }
    viewer.game.save()?;
    Ok(String::new())
}

pub fn open(file: &Path, part: Part, options: Options) -> Result<Viewer> {
    let viewer = Viewer::open(file, part.into(), options, progress::loading(file))?;
    note_omissions(file, viewer.model());
    Ok(viewer)
}

/// Says what the picture will lack.
fn note_omissions(file: &Path, model: &Model) {
    for omission in &model.omissions {
        eprintln!("note: {}: {omission}", file.display());
    }
}
