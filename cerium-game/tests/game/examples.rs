//! Runs each program in `examples/` as it is, without a window, and checks its last picture and what it prints.
//!
//! `tests/examples/` holds, for each: `NAME.png`; `NAME.txt`, if it prints; and `NAME.replay`, if it needs input,
//! or other than 60 frames of 320x180. `CERIUM_EXAMPLE=NAME` runs only that one. After a change that is meant,
//! run with `CERIUM_BLESS=1`, and look at the new files.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn every_example_draws_and_prints_what_it_should() {
    let files = fs::read_dir(Path::new(PACKAGE).join("examples")).unwrap().map(|entry| entry.unwrap().path());
    let programs = files.filter(|file| file.extension().is_some_and(|extension| extension == "rs"));
    let mut names =
        Vec::from_iter(programs.map(|file| file.file_stem().unwrap().to_str().unwrap().to_owned()));
    names.retain(|name| {
        env::var("CERIUM_EXAMPLE").map_or(true, |only| only.split(',').any(|only| only == name))
    });
    assert!(!names.is_empty());
    let faults = Vec::from_iter(names.iter().filter_map(|name| check(name).err()));
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn any_game_can_be_traced_on_any_number_of_workers() {
    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("frames.json");
    let run = |workers: &str| {
        let variables = [("CERIUM_HEADLESS", "1"), ("CERIUM_FRAMES", "2"), ("CERIUM_WORKERS", workers)];
        Command::new(built("first")).envs(variables).env("CERIUM_TRACE", &trace).output().unwrap()
    };
    for workers in [1, 5] {
        assert!(run(&workers.to_string()).status.success());
        let text = fs::read_to_string(&trace).unwrap();
        let has_spe = |number: usize| text.contains(&format!("\"SPE {number}\""));
        assert!(text.contains("geometry") && has_spe(workers - 1) && !has_spe(workers));
    }
    let said = String::from_utf8(run("many").stderr).unwrap();
    assert!(said.contains("CERIUM_WORKERS is \"many\", not a number"), "{said}");
}

fn check(name: &str) -> Result<(), String> {
    let golden = |extension| Path::new(PACKAGE).join(format!("tests/examples/{name}.{extension}"));
    let scratch = |extension| Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.{extension}"));
    let script = fs::read_to_string(golden("replay")).unwrap_or("cerium replay 1\n60 end".into());
    // A size of the script's own comes later, and wins.
    fs::write(scratch("replay"), script.replacen("replay 1", "replay 1\nsize 320 180", 1)).unwrap();
    fs::remove_file(scratch("png")).ok();

    let folder = tempfile::tempdir().unwrap();
    let mut program = Command::new(built(name));
    program.current_dir(&folder).env("CERIUM_HEADLESS", "1");
    let run = program
        .env("CERIUM_REPLAY", scratch("replay"))
        .env("CERIUM_OUTPUT", scratch("png"))
        .output()
        .unwrap();
    if !run.status.success() {
        return Err(format!("{name} failed: {}", String::from_utf8_lossy(&run.stderr)));
    }
    let picture = |file| image::open(file).map(|picture| picture.into_rgb8()).ok();
    let (drawn, printed) = (picture(scratch("png")), String::from_utf8(run.stdout).unwrap());
    let is_right = drawn == picture(golden("png"));
    let expected = fs::read_to_string(golden("txt")).unwrap_or_default();

    if env::var_os("CERIUM_BLESS").is_some() {
        if let Some(drawn) = drawn.filter(|_| !is_right) {
            let file = fs::File::create(golden("png")).unwrap();
            let encoder = PngEncoder::new_with_quality(file, CompressionType::Best, FilterType::Adaptive);
            drawn.write_with_encoder(encoder).unwrap();
        }
        if printed != expected {
            fs::write(golden("txt"), printed).unwrap();
        }
        Ok(())
    } else if drawn.is_none() && printed.is_empty() {
        Err(format!("{name} drew nothing and printed nothing"))
    } else if !is_right {
        Err(format!("{} differs from {}", scratch("png").display(), golden("png").display()))
    } else if !printed.lines().eq(expected.lines()) {
        Err(format!("{name} printed {printed:?}, not {expected:?}"))
    } else {
        Ok(())
    }
}

/// `cargo test` builds the examples, unless it is told which test to run. Then this does.
pub fn built(name: &str) -> PathBuf {
    let folder = env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples");
    let program = folder.join(name).with_extension(env::consts::EXE_EXTENSION);
    let time = |file: &Path| fs::metadata(file).and_then(|file| file.modified()).ok();
    // Cargo lists each file that went into it.
    let sources = fs::read_to_string(program.with_extension("d")).unwrap_or_default();
    let newest = sources.split_whitespace().filter_map(|source| time(Path::new(source))).max();
    if newest.is_none() || newest > time(&program) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--package", "cerium-game", "--example", name]);
        cargo.args((!cfg!(debug_assertions)).then_some("--release"));
        assert!(cargo.status().unwrap().success(), "{name} does not build");
    }
    program
}
