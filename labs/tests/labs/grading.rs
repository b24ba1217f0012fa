//! The whole way from a folder of submissions to a table, through Cargo. It keeps to labs that need no renderer.

use std::fs;
use std::path::Path;
use std::time::Duration;

use cerium_labs::course::{Error, Folder, Grading, LABS, Progress};

const SOLUTION: &str = include_str!("../../01_first_task/solution.rs");
const STARTER: &str = include_str!("../../01_first_task/work.rs");

fn write(file: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, bytes).unwrap();
}

/// The solution, with a statement put first.
fn starting_with(statement: &str) -> String {
    SOLUTION.replacen("-> Result {", &format!("-> Result {{ {statement}"), 1)
}

#[test]
fn each_submission_passes_or_fails_alone() {
    let temporary = tempfile::tempdir().unwrap();
    let (submissions, table) = (temporary.path(), temporary.path().join("grades.csv"));
    let windows = format!("\u{feff}{}", SOLUTION.replace('\n', "\r\n"));
    let forged = STARTER.replacen("-> Result {", "-> Result { println!(\"[[],null]\");", 1);
    let mut class = vec![
        ("007", "'007", SOLUTION.to_owned(), ""),
        ("=1+1", "'=1+1", starting_with("loop {}"), "did not end within 4 seconds"),
        ("a, b", "a, b", starting_with("let _: u8 = \"\";"), "does not build: work.rs:4: mismatched types"),
        ("deep", "deep", starting_with("submit(manager, job)?;"), "crashed"),
        ("exits", "exits", starting_with("std::process::exit(0);"), "work.rs:4: this use of `std`"),
        ("forges", "forges", forged, "gap 1, the grey picture: 19200 of 19200 pixels differ"),
        ("open", "open", starting_with("{"), "unclosed delimiter"),
        ("twice", "twice", SOLUTION.to_owned(), "more than once"),
        ("山田", "山田", windows, ""),
    ];
    for (student, _, work, _) in &class {
        write(&submissions.join(student).join("unpacked/labs/01_first_task/work.rs"), work);
    }
    write(&submissions.join("twice/01_First_Task/Work.rs"), STARTER);
    write(&submissions.join("forges/unpacked/labs/.cerium/first_task.rs"), "fn main() {}");
    write(&submissions.join("forges/unpacked/labs/.cerium/first_task.passed"), &class[5].2);
    write(&submissions.join("late/notes.txt"), "");
    write(&submissions.join("zipped.zip"), "");
    write(&submissions.join(".DS_Store"), "");
    class.extend([
        ("late", "late", String::new(), "not handed in"),
        ("zipped.zip", "zipped.zip", String::new(), "unpack"),
    ]);
    class.sort();

    let workshop = Path::new(env!("CARGO_TARGET_TMPDIR")).join("workshop");
    let (labs, limit) = (&[&LABS[0]], Duration::from_secs(4));
    Grading { submissions, labs, workshop: &workshop, seed: 99, limit }
        .run(&table, &mut |_| {}, &mut |_| {})
        .unwrap();
    let rows = Vec::from_iter(csv::Reader::from_path(&table).unwrap().into_records().map(Result::unwrap));
    assert_eq!(rows.len(), class.len());
    for (row, (_, cell, _, reason)) in rows.iter().zip(class) {
        let result = if reason.is_empty() { "pass" } else { "fail" };
        assert_eq!([&row[0], &row[1], &row[2], &row[4]], [cell, "01_first_task", result, "99"], "{row:?}");
        assert!(row[3].contains(reason), "{row:?}");
    }

    // The workshop is a folder of labs too, and is built by now.
    let (folder, lab) = (Folder::start(&workshop, labs).unwrap(), &LABS[0]);
    let file = folder.of(lab).join("work.rs");
    folder.prepare(lab, &mut |name| panic!("{name} was built again")).unwrap();
    write(&file, starting_with("println!(\"hello\");"));
    let checked = folder.check(lab).unwrap();
    assert_eq!((checked.printed.as_str(), folder.progress(lab)), ("hello\n", Progress::Done));
    write(&file, STARTER.replace("// GAP 2", "manager.write(job.slide)?.reverse(); //"));
    let failure = folder.check(lab).unwrap().verdict.failure.unwrap();
    assert!(failure.contains("\nwork.rs:20: `manager.write` runs on the PPE"), "{failure}");
    // An old copy, with its old date, is still built anew.
    write(&file, STARTER);
    fs::File::options().write(true).open(&file).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    assert!(!folder.check(lab).unwrap().verdict.is_pass());
}

#[test]
fn handing_out_overwrites_nothing_and_holds_no_solution() {
    let temporary = tempfile::tempdir().unwrap();
    let (root, labs) = (temporary.path().join("labs"), Vec::from_iter(LABS));
    let folder = Folder::start(&root, &labs).unwrap();
    assert!(
        LABS.iter()
            .all(|lab| folder.progress(lab) == Progress::New && !folder.of(lab).join("solution.rs").exists())
    );
    write(&folder.of(&LABS[0]).join("work.rs"), "mine");
    fs::remove_file(folder.of(&LABS[1]).join("work.rs")).unwrap();
    Folder::start(&root, &labs).unwrap();
    assert_eq!(
        (folder.work(&LABS[0]).unwrap(), folder.progress(&LABS[0])),
        (b"mine".into(), Progress::Begun)
    );
    assert!(folder.work(&LABS[1]).is_ok());
    assert!(matches!(Folder::start(temporary.path(), &labs), Err(Error::NotEmpty(_))));
    let (submissions, limit) = (temporary.path(), Duration::from_secs(1));
    let in_own_labs = Grading { submissions, labs: &labs, workshop: &root, seed: 1, limit };
    fs::create_dir(submissions.join("student")).unwrap();
    let graded = in_own_labs.run(&submissions.join("grades.csv"), &mut |_| {}, &mut |_| {});
    assert!(matches!(graded, Err(Error::NotEmpty(_))));
    assert_eq!(Folder::around(&folder.of(&LABS[2])).unwrap().root(), root);
}
