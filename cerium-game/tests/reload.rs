//! A viewer follows every way of saving, outlives a broken save, and holds no more memory afterwards.
//!
//! The allocator counts for the whole process, so this file has a program to itself, and one test.

use std::alloc::System;
use std::fs;
use std::path::Path;
use std::time::Duration;

use cerium::prelude::*;
use cerium::{Choice, Reload, Viewer};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Far longer than anything should take. It only keeps a broken test from hanging.
const PATIENCE: Duration = Duration::from_secs(120);
const ROUNDS: usize = 5;

/// Many triangles in the middle of the picture.
fn obj() -> String {
    let faces: String = (0..2000).map(|z| format!("v 0 1 {z}e-4\nf 1/1 2/1 -1/1\n")).collect();
    format!("mtllib a.mtl\nusemtl paint\nv -1 -1 0\nv 1 -1 0\nvt 0 0\n{faces}")
}

/// One texel.
fn tga([red, green, blue]: [u8; 3]) -> [u8; 21] {
    [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, blue, green, red]
}

/// As a careful editor saves. However late the test's thread runs, the viewer sees one change.
fn rename_over(file: &Path, bytes: impl AsRef<[u8]>) {
    let draft = tempfile::NamedTempFile::new().unwrap();
    fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, file)).unwrap();
}

/// A way of saving, whether the file then loads, and which channels the picture has.
type Save = (fn(&Path), bool, u32);

const SAVES: [Save; 8] = [
    (|at| rename_over(&at.join("a.mtl"), "newmtl paint\nKd 1 0 0\nmap_Kd a.tga"), true, 0xff0000),
    (|at| rename_over(&at.join("A.TGA"), tga([0, 255, 0])), true, 0x00ff00),
    (|at| rewrite(&at.join("A.TGA"), &tga([0, 0, 255])), true, 0x0000ff),
    (|at| rename_over(&at.join("a.obj"), obj() + "f 1 2"), false, 0x0000ff),
    (|at| fs::remove_file(at.join("a.obj")).unwrap(), false, 0x0000ff),
    (|at| rename_over(&at.join("a.obj"), obj()), true, 0x0000ff),
    (|at| fs::remove_file(at.join("A.TGA")).unwrap(), true, 0xff0000),
    (|at| fs::remove_file(at.join("a.mtl")).unwrap(), true, 0xffffff),
];

/// In place, and at the same length.
fn rewrite(file: &Path, bytes: &[u8]) {
    std::io::Write::write_all(&mut fs::File::options().write(true).open(file).unwrap(), bytes).unwrap();
}

#[test]
fn every_save_shows_and_nothing_leaks() -> Result<()> {
    std::thread::spawn(|| {
        std::thread::sleep(PATIENCE);
        eprintln!("a save was never noticed");
        std::process::exit(1);
    });
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.obj");
    fs::write(&file, obj()).unwrap();
    let options = Options { size: [9, 9], headless: true, ..Options::default() };
    let viewer = Viewer::open(&file, Choice::default(), options, |_| {})?;

    let (mut step, mut held) = (0, Vec::with_capacity(ROUNDS));
    SAVES[0].0(folder.path());
    viewer.run(|game, reload| {
        let (_, loads, channels) = SAVES[step % SAVES.len()];
        let lit = game.pixels().unwrap()[4 * 9 + 4].to_be_bytes().map(|channel| 255 * channel.min(1));
        assert_eq!((matches!(reload, Reload::Done(_)), u32::from_be_bytes(lit)), (loads, channels), "{step}");
        step += 1;
        if step % SAVES.len() == 0 {
            held.push(HEAP.stats().bytes_allocated - HEAP.stats().bytes_deallocated);
        }
        if held.len() == ROUNDS {
            game.quit();
        }
        SAVES[step % SAVES.len()].0(folder.path());
    })?;
    // One leaked mesh would be about a hundred thousand bytes.
    assert!(held[ROUNDS - 1] < held[1] + 20_000, "{held:?}");
    Ok(())
}
