//! `cerium view`, for any program: a game whose scene is a file's, and follows it.

mod choice;
mod watch;

use std::path::{Path, PathBuf};

use cerium_scene::{Model, NodeId, Play, Progress};

pub use self::choice::Choice;
use self::choice::Menu;
use self::watch::{Stamps, Watch};
use crate::{Error, Film, Game, Key, Options, Result, View};

/// Seconds in which one clip gives way to the next.
const FADE: f32 = 0.2;
/// Seconds that a turn of the turntable takes, roughly.
const TURN: f64 = 4.0;

/// A file, and the game that shows it.
pub struct Viewer {
    /// Its scene is the file's.
    pub game: Game,
    stage: Stage,
    stamps: Stamps,
}

/// What became of a save.
pub enum Reload<'a> {
    /// The new model shows.
    Done(&'a Model),
    /// The last good model still shows.
    Failed(Error),
}

/// What shows.
struct Stage {
    file: PathBuf,
    /// Kept, to fill the scene again with another of its scenes, or after a failure.
    model: Model,
    root: NodeId,
    choice: Choice,
    /// The view before the player moved it.
    first_view: Option<View>,
    file_is_broken: bool,
}

impl Viewer {
    /// What [`run`](Self::run) answers to, besides [`Game::CONTROLS`].
    pub const CONTROLS: &str =
        "Space: pause.  N, P: next or previous clip.  C: next camera.  Tab: next scene.  F: first view.";

    /// Loads a file, and tells `progress` of each step.
    pub fn open(
        file: &Path,
        choice: Choice,
        options: Options,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<Self> {
        let (model, stamps) = watch::load(file, &progress);
        let mut model = model?;
        let unknown = |cause| Error::Choice { file: file.to_owned(), cause };
        model.scene = Menu::scenes(&model).find(&choice.scene).map_err(unknown)?.unwrap_or(model.scene);
        Menu::clips(&model).find(&choice.clip).map_err(unknown)?;
        Menu::cameras(&model).find(&choice.camera).map_err(unknown)?;

        let mut game = Game::with("", options)?;
        let root = game.scene.add(&model)?;
        let mut stage =
            Stage { file: file.to_owned(), model, root, choice, first_view: None, file_is_broken: false };
        stage.follow_choice(&mut game)?;
        Ok(Self { game, stage, stamps })
    }

    /// What the file held.
    pub fn model(&self) -> &Model {
        &self.stage.model
    }

    /// A film that loops: the clip once, or a turn that lasts whole loops of it. What stands still is turned.
    pub fn film(&self, turntable: bool) -> Film {
        let clip = self.stage.model.clips.get(self.stage.clip()).map_or(0.0, |clip| f64::from(clip.duration));
        let seconds = match (clip > 0.0, turntable) {
            (true, false) => clip,
            (true, true) => clip * (TURN / clip).round().max(1.0),
            (false, _) => TURN,
        };
        Film { start: 0.0, seconds, rate: 25, turntable: turntable || clip == 0.0 }
    }

    /// Runs the game, and loads the file again whenever it or a file that it names is saved.
    /// `report` hears how each such load went.
    pub fn run(self, mut report: impl FnMut(&mut Game, Reload)) -> Result<()> {
        let Self { mut game, mut stage, stamps } = self;
        let watch = Watch::start(stage.file.clone(), stamps);
        game.title = stage.title();
        game.run(|game| {
            if let Some(loaded) = watch.poll() {
                let outcome = match loaded {
                    Ok(model) => stage.replace(game, model)?,
                    Err(error) => Err(error.into()),
                };
                stage.file_is_broken = outcome.is_err();
                game.title = stage.title();
                report(game, outcome.map_or_else(Reload::Failed, |()| Reload::Done(&stage.model)));
            }
            stage.obey_keys(game)?;
            game.steer()
        })
    }
}

impl Stage {
    /// A choice that the model no longer offers falls back to the first.
    fn clip(&self) -> usize {
        Menu::clips(&self.model).find(&self.choice.clip).ok().flatten().unwrap_or(0)
    }

    fn camera(&self) -> usize {
        Menu::cameras(&self.model).find(&self.choice.camera).ok().flatten().unwrap_or(0)
    }

    fn follow_choice(&mut self, game: &mut Game) -> Result<()> {
        if self.clip() > 0 {
            game.scene.play(self.root, self.clip())?;
        }
        let camera = game.scene.cameras().nth(self.camera());
        camera.map(|camera| game.scene.use_camera(camera)).transpose()?;
        // A view that the player has moved stays. Any other is found again, as if the file were newly opened.
        if game.view == self.first_view {
            self.first_view = game.reset_view()?;
        }
        Ok(())
    }

    /// Fills the scene from the model, and proves that it can be drawn.
    fn refill(&mut self, game: &mut Game) -> Result<()> {
        let scene = Menu::scenes(&self.model).find(&self.choice.scene).ok().flatten();
        self.model.scene = scene.unwrap_or(self.model.scene);
        game.scene.clear()?;
        self.root = game.scene.add(&self.model)?;
        self.follow_choice(game)?;
        game.draw(game.time.into())
    }

    /// The inner error says why the old model still shows. After the outer, nothing does.
    fn replace(&mut self, game: &mut Game, model: Model) -> Result<Result<()>> {
        let old = std::mem::replace(&mut self.model, model);
        let outcome = self.refill(game);
        if outcome.is_err() {
            self.model = old;
            self.refill(game)?;
        }
        Ok(outcome)
    }

    fn obey_keys(&mut self, game: &mut Game) -> Result<()> {
        let keys = [Key::Space, Key::N, Key::P, Key::C, Key::Tab, Key::F].map(|key| game.input.pressed(key));
        let [pause, next, previous, camera, scene, first_view] = keys;
        if !keys.contains(&true) {
            return Ok(());
        }
        game.paused ^= pause;
        let clips = Menu::clips(&self.model);
        if let Some(clip) = clips.after(self.clip(), if next { 1 } else { -1 }).filter(|_| next != previous) {
            self.choice.clip = clips.key(clip);
            let fade = if game.paused { 0.0 } else { FADE };
            game.scene.play_with(self.root, clip, Play { fade, ..Play::default() })?;
        }
        let cameras = Menu::cameras(&self.model);
        if camera && game.scene.has_camera() {
            // From a free view, the first press goes back to the camera that was left.
            let next =
                cameras.after(self.camera(), 1).filter(|_| game.view.is_none()).unwrap_or(self.camera());
            self.choice.camera = cameras.key(next);
            let node = game.scene.cameras().nth(next);
            node.map(|node| game.scene.use_camera(node)).transpose()?;
            (game.view, self.first_view) = (None, None);
        }
        let scenes = Menu::scenes(&self.model);
        if let Some(next) = scenes.after(self.model.scene, 1).filter(|_| scene) {
            self.choice.scene = scenes.key(next);
            self.first_view = game.view;
            self.refill(game)?;
        }
        if first_view {
            self.first_view = game.reset_view()?;
        }
        game.title = self.title();
        Ok(())
    }

    fn title(&self) -> String {
        let broken = if self.file_is_broken { " (broken: this is its last good scene)" } else { "" };
        let parts = [
            Some(format!("{}{broken}", self.file.display())),
            Menu::scenes(&self.model).label(self.model.scene, 2),
            Menu::clips(&self.model).label(self.clip(), 1),
            Menu::cameras(&self.model).label(self.camera(), 2),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(" - ")
    }
}
