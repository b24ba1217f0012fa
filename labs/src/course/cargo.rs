//! Building a folder of labs.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use super::files::at;
use super::lab::SHARED;
use super::supervise::{Limit, supervise};
use super::{Error, Lab, Result};

/// For one `work.rs`, once all that it links is built. Cargo may also wait its turn behind an editor's, for any time.
const BUILD_LIMIT: Limit = Limit::Working(Duration::from_secs(120));

/// What the compiler made of a student's work.
pub enum Built {
    Program { file: PathBuf, warnings: String },
    Nothing { reason: String, errors: String },
}

fn cargo(root: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("cargo");
    command.current_dir(root).args(arguments).arg("--quiet").stdin(Stdio::null());
    command
}

fn build_command(root: &Path, lab: &Lab, target: &[&str]) -> Command {
    let mut command = cargo(root, &["build", "--offline", "--message-format=json", "--target-dir=target"]);
    command.args(target).args(features(lab));
    command
}

/// A lab with a feature of its own leaves the shared one out. Together they would turn on more features of glam and
/// serde, and Cargo would build the renderer a second time.
fn features(lab: &Lab) -> Vec<&'static str> {
    let own = lab.feature.filter(|&feature| feature != SHARED);
    own.map_or(Vec::new(), |feature| vec!["--no-default-features", "--features", feature])
}

/// Downloads what any lab needs, unless it is all there. Nothing else uses the network.
pub fn fetch(root: &Path) -> Result {
    let fetch = |more: &[&str]| {
        cargo(root, &["fetch", "--target", env!("CERIUM_TARGET")]).args(more).output().map_err(Error::NoCargo)
    };
    if fetch(&["--offline"])?.status.success() {
        return Ok(());
    }
    let output = fetch(&[])?;
    let said = String::from_utf8_lossy(&output.stderr).trim().to_owned();
    if output.status.success() {
        Ok(())
    } else {
        Err(Error::Cargo { doing: "download what the labs need", said })
    }
}

/// Builds what the lab links. `built` hears of each crate that was not built already.
pub fn build_shared(root: &Path, lab: &Lab, log: &Path, built: &mut dyn FnMut(&str)) -> Result {
    let errors = File::create(log).map_err(at(log))?;
    let mut command = build_command(root, lab, &["--lib"]);
    let mut child = command.stdout(Stdio::piped()).stderr(errors).spawn().map_err(Error::NoCargo)?;
    let mut said = String::new();
    for line in BufReader::new(child.stdout.take().expect("it is piped")).lines().map_while(|line| line.ok())
    {
        let message: Value = serde_json::from_str(&line).unwrap_or_default();
        if message["fresh"] == false && message["target"]["kind"][0] != "custom-build" {
            built(message["target"]["name"].as_str().unwrap_or_default());
        }
        said += message["message"]["rendered"].as_str().unwrap_or_default();
    }
    if child.wait().map_err(Error::NoCargo)?.success() {
        return Ok(());
    }
    said += &fs::read_to_string(log).unwrap_or_default();
    Err(Error::Cargo { doing: "build Cerium for the labs", said: said.trim().to_owned() })
}

/// Builds a lab's program from `work`, which is in its file already.
pub fn build_work(root: &Path, lab: &Lab, work: &[u8], log: &Path) -> Result<Built> {
    let mut hasher = DefaultHasher::new();
    work.hash(&mut hasher);
    let mut command = build_command(root, lab, &["--bin", lab.name()]);
    command.env("CERIUM_WORK", hasher.finish().to_string());
    let ended = supervise(&mut command, &[], log, BUILD_LIMIT).map_err(Error::NoCargo)?;

    let (mut file, mut first_error) = (None, None);
    let [mut warnings, mut errors, mut from_cargo] = [const { String::new() }; 3];
    for line in ended.printed.lines() {
        let Ok(message) = serde_json::from_str::<Value>(line) else {
            from_cargo += &format!("{line}\n");
            continue;
        };
        file = message["executable"].as_str().map(PathBuf::from).or(file);
        let (is_ours, message) = (message["target"]["name"] == lab.name(), &message["message"]);
        let text = plain(message["rendered"].as_str().unwrap_or_default());
        if message["level"] == "error" {
            errors += &text;
            first_error.get_or_insert_with(|| headline(message));
        } else if message["level"] == "warning" && is_ours {
            warnings += &text;
        }
    }
    Ok(match (ended.status, file, first_error) {
        (Ok(status), Some(file), _) if status.success() => Built::Program { file, warnings },
        (Err(stopped), ..) => {
            Built::Nothing { reason: format!("does not build: the compiler {stopped}"), errors }
        }
        (.., Some(error)) => Built::Nothing { reason: format!("does not build: {error}"), errors },
        _ => Built::Nothing { reason: "does not build: the compiler gave up".into(), errors: from_cargo },
    })
}

/// A compiler's message in one line.
fn headline(message: &Value) -> String {
    let text = message["message"].as_str().unwrap_or_default();
    let mut spans = message["spans"].as_array().into_iter().flatten();
    match spans.find(|span| {
        span["is_primary"] == true && span["file_name"].as_str().is_some_and(|file| file.ends_with("work.rs"))
    }) {
        Some(span) => format!("work.rs:{}: {text}", span["line_start"]),
        None => text.to_owned(),
    }
}

/// The compiler reaches the work by way of the hidden folder, and says so.
pub fn plain(text: &str) -> String {
    text.replace(".cerium/../", "").replace(".cerium\\../", "")
}

#[test]
fn labs_share_one_build_and_the_network_lab_needs_no_renderer() {
    let of = |name| features(Lab::named(name).unwrap());
    assert!(of("first_task").is_empty() && of("behaviours").is_empty());
    assert_eq!(of("packets"), ["--no-default-features", "--features", "net"]);
}
