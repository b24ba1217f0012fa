//! Times the loaders beside assimp. Each load has a process of its own, so that its peak memory is its own.

mod files;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

use cerium_core::TaskManager;
use cerium_scene::{Model, Scene};
use clap::Parser;
use serde_json::{Value, json};

use crate::files::CASES;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Times the loaders beside assimp
#[derive(Parser)]
#[command(bin_name = "benches/run load")]
struct Arguments {
    /// Files to load, or parts of the names of the built-in ones, such as `obj` [default: all of those]
    #[arg(value_name = "CASE or FILE")]
    wanted: Vec<String>,
    /// How often to load each; the median counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,
    /// Holds the assimp program and the built-in files
    #[arg(long, hide = true, default_value = ".")]
    folder: PathBuf,
    /// Load this file, and print the figures
    #[arg(long, hide = true)]
    once: Option<PathBuf>,
    /// Write this built-in file
    #[arg(long, hide = true)]
    write: Option<usize>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match (&arguments.once, arguments.write) {
        (Some(file), _) => once(file),
        (_, Some(case)) => CASES[case].1(&arguments.folder.join(CASES[case].0)).map_err(Into::into),
        _ => compare_all(&arguments),
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn once(file: &Path) -> Result<()> {
    let start = Instant::now();
    let model = Model::load(file)?;
    let seconds = start.elapsed().as_secs_f64();
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    let peak = peak.ok_or("the system gives no peak memory")?.trim().parse::<u64>()? * 1024;

    let start = Instant::now();
    let mut scene = Scene::new(TaskManager::default());
    scene.add(&model)?;
    let (added, triangles) = (start.elapsed().as_secs_f64(), model.triangles());
    println!(
        "{}",
        json!({ "seconds": seconds, "peak_bytes": peak, "triangles": triangles, "add_seconds": added })
    );
    Ok(())
}

fn compare_all(arguments: &Arguments) -> Result<()> {
    let files = chosen(arguments)?;
    if !arguments.json {
        println!("                                   Cerium                              assimp");
        println!(
            "file               MB  triangles     ms   MB/s  peak MB  then add ms      ms  peak MB  its time / ours"
        );
    }
    for file in files {
        let figures = compare(&file, arguments)?;
        println!("{}", if arguments.json { figures.to_string() } else { row(&figures) });
    }
    Ok(())
}

/// The files that the arguments name. It writes those of its own that are not there yet.
fn chosen(Arguments { wanted, folder, .. }: &Arguments) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for word in wanted.iter().map(String::as_str).chain(wanted.is_empty().then_some("")) {
        let before = files.len();
        files.extend(Some(PathBuf::from(word)).filter(|file| file.is_file()));
        for (case, (name, _)) in CASES.iter().enumerate().filter(|(_, case)| case.0.contains(word)) {
            if !folder.join(name).exists() {
                eprintln!("Writing {name}");
                // A child starts with its parent's peak memory, so this process must stay small.
                output(myself()?.arg("--folder").arg(folder).args(["--write", &case.to_string()]))?;
            }
            files.push(folder.join(name));
        }
        if files.len() == before {
            let names: Vec<_> = CASES.iter().map(|case| case.0).collect();
            return Err(format!("{word:?} is no file, nor part of any of {}", names.join(", ")).into());
        }
    }
    Ok(files)
}

/// The two take turns, so that a machine that speeds up or slows down treats both alike.
fn compare(file: &Path, arguments: &Arguments) -> Result<Value> {
    let has_peer = file.extension().is_none_or(|extension| extension != "xml");
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..arguments.rounds {
        ours.push(serde_json::from_slice(&output(myself()?.arg("--once").arg(file))?)?);
        if has_peer {
            theirs.push(serde_json::from_slice(&output(
                Command::new(arguments.folder.join("assimp")).arg(file),
            )?)?);
        }
    }
    let (ours, theirs) = (median(ours), median(theirs));
    if has_peer && ours["triangles"] != theirs["triangles"] {
        eprintln!(
            "note: Cerium found {} triangles, and assimp {} faces",
            ours["triangles"], theirs["triangles"]
        );
    }
    let ratio = has_peer.then(|| number(&theirs["seconds"]) / number(&ours["seconds"]));
    let (name, bytes) = (file.file_name().unwrap_or_default().to_string_lossy(), file.metadata()?.len());
    Ok(
        json!({ "file": name, "bytes": bytes, "rounds": arguments.rounds, "cerium": ours, "assimp": theirs, "ratio": ratio }),
    )
}

fn myself() -> Result<Command> {
    Ok(Command::new(std::env::current_exe()?))
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr).trim()).into());
    }
    Ok(output.stdout)
}

fn median(mut loads: Vec<Value>) -> Value {
    loads.sort_by(|one, other| number(&one["seconds"]).total_cmp(&number(&other["seconds"])));
    loads.get(loads.len() / 2).cloned().unwrap_or_default()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

fn row(figures: &Value) -> String {
    let (ours, theirs, size) = (&figures["cerium"], &figures["assimp"], number(&figures["bytes"]) / 1e6);
    let (ms, mb) = (|value| number(value) * 1e3, |value| number(value) / 1e6);
    let mut row = format!(
        "{:<15}{size:6.0}{:11}{:7.0}{:7.0}{:9.0}{:13.0}",
        figures["file"].as_str().unwrap_or_default(),
        number(&ours["triangles"]),
        ms(&ours["seconds"]),
        size / number(&ours["seconds"]),
        mb(&ours["peak_bytes"]),
        ms(&ours["add_seconds"]),
    );
    if let Some(ratio) = figures["ratio"].as_f64() {
        row += &format!("{:8.0}{:9.0}{ratio:17.1}", ms(&theirs["seconds"]), mb(&theirs["peak_bytes"]));
    }
    row
}
