//! Each starter fails, and each solution passes. Both are compiled into this program, so nothing is built twice.
//!
//! After a change to a solution's picture that is meant, run with `CERIUM_BLESS=1`, and look at the new file.

use std::fs;
use std::path::Path;

use cerium_labs::USUAL_SEED;
use cerium_labs::course::{LABS, Lab};
use cerium_labs::exam::{Exam, Outcome};

use crate::sit;

macro_rules! proofs {
    ($($name:ident $folder:literal [$($call:ident),+] fails at $reason:literal,)*) => {
        const PROVED: &[&str] = &[$(stringify!($name)),*];
        $(
            #[path = $folder]
            pub mod $name {
                #[allow(dead_code, unused_imports, unused_variables)]
                pub mod work;
                pub mod solution;

                #[test]
                fn the_starter_fails() {
                    super::fails($reason, |exam| cerium_labs::$name::check(exam, $(work::$call),+));
                }

                #[test]
                fn the_solution_passes() {
                    super::passes(stringify!($name), |exam| cerium_labs::$name::check(exam, $(solution::$call),+));
                }
            }
        )*
    };
}

proofs! {
    first_task "../../01_first_task" [submit] fails at "gap 1, the grey picture",
    big_data "../../02_big_data" [by_night, count] fails at "a local store holds",
    double_buffering "../../03_double_buffering" [submit] fails at "came:     50",
    dependencies "../../04_dependencies" [submit] fails at "That was random order",
    amdahl "../../05_amdahl" [serial_share, amdahl, submit] fails at "gap 1",
    spans "../../06_spans" [crossing, span, submit] fails at "gap 1",
    tiles "../../07_tiles" [locate, cut, draw] fails at "gap 1",
    scale "../../08_scale" [first_tile, shrink, scale] fails at "gap 1",
    scene_graph "../../09_scene_graph" [build, turn, board, let_go] fails at "gap 1",
    behaviours "../../10_behaviours" [define, keep_score, play] fails at "gap 1",
    packets "../../11_packets" [throw] fails at "gap 1",
}

/// The usual seed, and others that stand for a grader's. `CERIUM_SEEDS=100` tries more.
fn seeds() -> impl Iterator<Item = u32> {
    let count = std::env::var("CERIUM_SEEDS").map_or(2, |count| count.parse().unwrap());
    [USUAL_SEED].into_iter().chain(1..=count)
}

fn fails(reason: &str, check: fn(&mut Exam) -> Outcome) {
    for seed in seeds() {
        let (verdict, _) = sit(seed, check);
        assert!(
            verdict.failure.as_ref().is_some_and(|failure| failure.contains(reason)),
            "seed {seed}:\n{verdict}"
        );
    }
}

fn passes(name: &str, check: fn(&mut Exam) -> Outcome) {
    for seed in seeds() {
        let (verdict, folder) = sit(seed, check);
        assert!(verdict.is_pass(), "seed {seed}:\n{verdict}");
        if seed == USUAL_SEED {
            print!("{verdict}");
            let made = folder.path().join("result.png");
            let shown = Path::new(env!("CARGO_MANIFEST_DIR"))
                .join(Lab::named(name).unwrap().folder)
                .join("picture.png");
            if std::env::var_os("CERIUM_BLESS").is_some() {
                fs::copy(&made, &shown).unwrap();
            }
            // The lab's picture may be a diagram, if its check draws none.
            assert!(
                !made.exists() || look_alike(&pixels(&made), &pixels(&shown)),
                "{} is out of date",
                shown.display()
            );
        }
    }
}

fn look_alike(one: &[u8], other: &[u8]) -> bool {
    let apart: usize = one.iter().zip(other).map(|(one, other)| usize::from(one.abs_diff(*other))).sum();
    one.len() == other.len() && apart < 8 * one.len()
}

fn pixels(file: &Path) -> Vec<u8> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(fs::read(file).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

#[test]
fn every_lab_is_whole_and_proved() {
    assert_eq!(Vec::from_iter(LABS.iter().map(Lab::name)), PROVED);
    for (lab, number) in LABS.iter().zip(1..) {
        let read = |file| {
            fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(lab.folder).join(file)).unwrap()
        };
        assert!(read("README.md").starts_with(&format!("# Lab {number}: {}", lab.title())));
        assert!(
            read("README.md").contains("](picture.png)") && read("work.rs").contains("// GAP"),
            "{}",
            lab.folder
        );
        assert!(lab.hints().len() >= 3, "{}", lab.folder);
        assert_eq!(Lab::named(&number.to_string()).unwrap().folder, lab.folder);
    }
}

#[test]
fn the_last_labs_game_is_lost_and_begun_again() -> cerium::Result<()> {
    use cerium::prelude::*;
    use cerium_labs::behaviours::Ship;

    let options = Options { headless: true, size: [64, 36], frame_rate: 1, ..Options::default() };
    let play = |script: &str| -> Result<usize> {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("play.replay");
        fs::write(&file, format!("cerium replay 1\n{script}"))?;
        let replay = Some(Replay::load(file)?);
        let mut game = Game::with("Meteors", Options { replay, ..options.clone() })?;
        behaviours::solution::play(&mut game)?;
        Ok(game.scene.count::<Ship>())
    };
    assert_eq!((play("2400 end\n")?, play("2395 tap Enter\n2400 end\n")?), (0, 1));
    Ok(())
}
