//! Loads a model again whenever one of its files is saved.
//!
//! It looks at the files a few times a second. Unlike the system's notices, that works alike for a file that is
//! rewritten, renamed over, linked, on a shared disk, or not there yet.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::time::{Duration, SystemTime};

use cerium_scene::{Model, Progress, Result};

/// A file must stay as it is from one look to the next, so that a save is seldom caught half done.
const BETWEEN_LOOKS: Duration = Duration::from_millis(60);

/// Each file that a load looked for, as it was just before.
#[derive(Default, PartialEq)]
pub struct Stamps(HashMap<PathBuf, Option<Stamp>>);

#[derive(PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// Tells a file from another that was moved or copied into its place with the same length and time.
    #[cfg(unix)]
    identity: (u64, i64, i64),
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;

        let about = path.metadata().ok()?;
        Some(Self {
            length: about.len(),
            modified: about.modified().ok(),
            #[cfg(unix)]
            identity: (about.ino(), about.ctime(), about.ctime_nsec()),
        })
    }
}

impl Stamps {
    fn now(&self) -> Self {
        Self(self.0.keys().map(|path| (path.clone(), Stamp::of(path))).collect())
    }
}

/// Loads a model, and notes the files that decided the outcome.
pub fn load(file: &Path, progress: impl Fn(Progress) + Sync) -> (Result<Model>, Stamps) {
    let stamps = Mutex::new(Stamps::default());
    let model = Model::load_reporting(file, |step| {
        if let (Progress::Seeks(path), Ok(mut stamps)) = (step, stamps.lock()) {
            stamps.0.entry(path.to_owned()).or_insert_with(|| Stamp::of(path));
        }
        progress(step);
    });
    (model, stamps.into_inner().unwrap_or_default())
}

/// A thread that watches and loads, so that the window goes on meanwhile. It ends when this is dropped.
pub struct Watch {
    loads: Receiver<Result<Model>>,
    _alive: Sender<()>,
}

impl Watch {
    pub fn start(file: PathBuf, mut loaded: Stamps) -> Self {
        // With no room in the channel, models cannot pile up.
        let ((sender, loads), (_alive, dropped)) = (sync_channel(0), channel());
        std::thread::spawn(move || {
            let mut last_look = Stamps::default();
            while dropped.recv_timeout(BETWEEN_LOOKS) == Err(RecvTimeoutError::Timeout) {
                let look = loaded.now();
                if look != loaded && look == last_look {
                    let model;
                    (model, loaded) = load(&file, |_| {});
                    // If a file changed during the load, the next load tells more.
                    if loaded.now() == loaded {
                        sender.send(model).ok();
                    }
                }
                last_look = look;
            }
        });
        Self { loads, _alive }
    }

    /// The outcome of a load, if one has finished.
    pub fn poll(&self) -> Option<Result<Model>> {
        self.loads.try_recv().ok()
    }
}
