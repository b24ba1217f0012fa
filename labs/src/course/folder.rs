//! A student's folder of labs.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::cargo::{self, Built};
use super::files::{at, require_empty, write_if_changed, write_if_missing};
use super::lab::{SHARED, WORK};
use super::screen::{MAX_BYTES, advice, screen};
use super::source::{GAME_CRATES, LOCK, Source};
use super::supervise::{Limit, supervise};
use super::{Error, LABS, Lab, Result};
use crate::{USUAL_SEED, Verdict};

/// After this long, a check counts as hung. The solutions take a second or two at most.
pub const USUAL_LIMIT: Duration = Duration::from_secs(20);

/// Holds what the command keeps for itself, and marks the folder as one of labs.
pub(super) const OURS: &str = ".cerium";

/// The crates that labs link, besides those of a game.
const CRATES: &[(&str, &str)] = &[("cerium-labs", "labs"), ("cerium-net", "cerium-net")];

/// A folder of labs. It is one Cargo package, with a program for each.
#[derive(Debug)]
pub struct Folder {
    root: PathBuf,
    labs: Vec<&'static Lab>,
}

/// How far a lab is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The work is as it was handed out.
    New,
    /// The work, as it is now, has not passed.
    Begun,
    /// It has.
    Done,
}

/// A verdict, and what was printed on the way to it.
#[derive(Clone, Debug)]
pub struct Checked {
    /// What the check found.
    pub verdict: Verdict,
    /// The compiler's messages, and then the program's own.
    pub printed: String,
}

impl Checked {
    pub(super) fn failed(reason: impl Into<String>, printed: String) -> Self {
        Self { verdict: Verdict { steps: Vec::new(), failure: Some(reason.into()) }, printed }
    }
}

/// Handing out.
impl Folder {
    /// Hands out these labs into an empty folder. In one that has labs already, it puts back what is missing.
    pub fn start(root: &Path, labs: &[&'static Lab]) -> Result<Self> {
        let folder = Self { root: std::path::absolute(root).map_err(at(root))?, labs: labs.to_vec() };
        if !root.join(OURS).is_dir() {
            require_empty(root)?;
        }
        let manifest = folder.manifest()?;
        folder.write_ours()?;
        for (name, bytes) in [
            ("Cargo.toml", manifest.as_bytes()),
            ("Cargo.lock", LOCK),
            ("README.md", include_bytes!("../../templates/labs/README.md")),
            (".gitignore", include_bytes!("../../templates/labs/gitignore")),
        ] {
            write_if_missing(&root.join(name), bytes)?;
        }
        for lab in labs {
            for (name, bytes) in lab.files {
                write_if_missing(&folder.of(lab).join(name), bytes)?;
            }
        }
        Ok(folder)
    }

    /// The folder of labs that `here` is, or lies in.
    pub fn around(here: &Path) -> Result<Self> {
        let is_root = |folder: &&Path| folder.join(OURS).is_dir() && folder.join("Cargo.toml").is_file();
        let root = here.ancestors().find(is_root).ok_or(Error::NoLabs)?;
        Ok(Self { root: root.to_owned(), labs: LABS.iter().collect() })
    }

    /// Where it is.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where one lab's files are.
    pub fn of(&self, lab: &Lab) -> PathBuf {
        self.root.join(lab.folder)
    }

    pub(super) fn manifest(&self) -> Result<String> {
        let is_shared = self.labs.iter().any(|lab| lab.feature == Some(SHARED));
        let shared = if is_shared { format!("{SHARED:?}") } else { String::new() };
        let mut template = include_str!("../../templates/labs/Cargo.toml.in").replace("@SHARED@", &shared);
        for lab in &self.labs {
            template += &format!("\n[[bin]]\nname = \"{0}\"\npath = \"{OURS}/{0}.rs\"\n", lab.name());
            template.extend(lab.feature.map(|feature| format!("required-features = [{feature:?}]\n")));
        }
        Source::own().fill(&template, &[&GAME_CRATES, CRATES].concat())
    }

    fn ours(&self, name: &str) -> PathBuf {
        self.root.join(OURS).join(name)
    }

    fn write_ours(&self) -> Result {
        write_if_changed(&self.ours("shared.rs"), b"//! Building this builds all that the labs share.\n")?;
        let write = |lab: &&Lab| {
            write_if_changed(&self.ours(&format!("{}.rs", lab.name())), lab.program().as_bytes())
        };
        self.labs.iter().try_for_each(write)
    }
}

/// Progress and hints.
impl Folder {
    /// The text of a lab's `work.rs`.
    pub fn work(&self, lab: &Lab) -> Result<Vec<u8>> {
        read_work(&self.of(lab).join(WORK))
    }

    /// How far a lab is.
    pub fn progress(&self, lab: &Lab) -> Progress {
        match self.work(lab) {
            Ok(work) if fs::read(self.note(lab, "passed")).is_ok_and(|passed| passed == work) => {
                Progress::Done
            }
            Ok(work) if !lab.is_starter(&work) => Progress::Begun,
            _ => Progress::New,
        }
    }

    /// The first lab that is not done.
    pub fn next(&self) -> Option<&'static Lab> {
        self.labs.iter().copied().find(|lab| self.progress(lab) != Progress::Done)
    }

    /// The hints that were given before, and one more.
    pub fn hints(&self, lab: &Lab) -> Result<Vec<String>> {
        let (file, mut hints) = (self.note(lab, "hints"), lab.hints());
        let given: u8 = fs::read_to_string(&file).ok().and_then(|text| text.parse().ok()).unwrap_or(0);
        hints.truncate(usize::from(given) + 1);
        write_if_changed(&file, hints.len().to_string().as_bytes())?;
        Ok(hints)
    }

    fn note(&self, lab: &Lab, kind: &str) -> PathBuf {
        self.ours(&format!("{}.{kind}", lab.name()))
    }
}

/// Checking.
impl Folder {
    /// Downloads and builds all that a lab links. That is slow only once: `built` hears of each crate.
    pub fn prepare(&self, lab: &Lab, built: &mut dyn FnMut(&str)) -> Result {
        let _turn = self.take_turn()?;
        self.write_ours()?;
        cargo::fetch(&self.root)?;
        cargo::build_shared(&self.root, lab, &self.ours("log"), built)
    }

    /// Checks a [prepared](Self::prepare) lab on the usual seed, and remembers whether it passed.
    pub fn check(&self, lab: &Lab) -> Result<Checked> {
        let work = self.work(lab)?;
        let mut checked = self.examine(lab, &work, USUAL_SEED, USUAL_LIMIT)?;
        if let (Some(failure), Some(advice)) = (&mut checked.verdict.failure, advice(&work)) {
            *failure += &format!("\n{advice}");
        }
        if checked.verdict.is_pass() {
            write_if_changed(&self.note(lab, "passed"), &work)?;
        }
        Ok(checked)
    }

    /// The command that runs a prepared lab on the terminal, or why there is none.
    pub fn runner(&self, lab: &Lab) -> Result<std::result::Result<Command, Checked>> {
        let _turn = self.take_turn()?;
        Ok(self.build(lab, &self.work(lab)?)?.map(|(mut program, _)| {
            program.arg("run");
            program
        }))
    }

    /// Judges `work`, which is in the lab's file already.
    pub(super) fn examine(&self, lab: &Lab, work: &[u8], seed: u32, limit: Duration) -> Result<Checked> {
        let _turn = self.take_turn()?;
        let (mut program, warnings) = match self.build(lab, work)? {
            Ok(built) => built,
            Err(checked) => return Ok(checked),
        };
        // The work cannot know this name, so only the check can leave a verdict.
        let file = self.ours(&format!("verdict-{:x}", fastrand::u128(..)));
        let order = serde_json::json!([seed, file.to_string_lossy()]).to_string();
        let ended =
            supervise(program.arg("examine"), order.as_bytes(), &self.ours("log"), Limit::Waking(limit));
        let ended = ended.map_err(at(program.get_program().as_ref()))?;
        let written = fs::read(&file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        // A program that was stopped has left none.
        let _ = fs::remove_file(&file);
        let printed = warnings + &cargo::plain(&ended.printed);
        Ok(match (ended.status, written) {
            (Ok(status), Some((steps, failure))) if status.success() => {
                Checked { verdict: Verdict { steps, failure }, printed }
            }
            (Ok(status), _) => {
                Checked::failed(format!("crashed before the check was over ({status})"), printed)
            }
            (Err(stopped), _) => Checked::failed(stopped, printed),
        })
    }

    /// The lab's program, with the compiler's warnings.
    fn build(&self, lab: &Lab, work: &[u8]) -> Result<std::result::Result<(Command, String), Checked>> {
        let broken_rule = screen(work).err();
        // Of brackets that do not match, the compiler says more than the screen does.
        if let Some(reason) = broken_rule.as_ref().filter(|reason| !reason.starts_with("does not build")) {
            return Ok(Err(Checked::failed(reason, String::new())));
        }
        Ok(match (cargo::build_work(&self.root, lab, work, &self.ours("log"))?, broken_rule) {
            (Built::Nothing { reason, errors }, _) => Err(Checked::failed(reason, errors)),
            (_, Some(reason)) => Err(Checked::failed(reason, String::new())),
            (Built::Program { file, warnings }, None) => {
                let mut program = Command::new(file);
                program.current_dir(self.of(lab));
                Ok((program, warnings))
            }
        })
    }

    /// Keeps another `cerium` in the same folder waiting, until the file is dropped.
    fn take_turn(&self) -> Result<File> {
        lock(&self.ours("turn"))
    }
}

pub(super) fn lock(path: &Path) -> Result<File> {
    let file = File::options().create(true).truncate(false).write(true).open(path).map_err(at(path))?;
    file.lock().map_err(at(path))?;
    Ok(file)
}

/// Reads just enough of a file that is too long for the screen to refuse it.
pub(super) fn read_work(file: &Path) -> Result<Vec<u8>> {
    let mut work = Vec::new();
    File::open(file).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut work)).map_err(at(file))?;
    Ok(work)
}
