//! Grading a folder of submissions. Of each, only the `work.rs` files are read; all else is the original.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::{at, require_empty, write_if_changed};
use super::folder::{OURS, lock, read_work};
use super::lab::WORK;
use super::source::LOCK;
use super::{Checked, Error, Folder, Lab, Result};
use crate::Verdict;

/// How many folders may lie between a student's and a lab's, as unpacking archives leaves them.
const MAX_DEPTH: usize = 4;
/// A reason is cut to this many characters. A panic's message can be any length.
const MAX_REASON: usize = 500;

/// What to grade, and how.
#[derive(Clone, Debug)]
pub struct Grading<'a> {
    /// Holds a folder for each student.
    pub submissions: &'a Path,
    /// The labs that are due.
    pub labs: &'a [&'static Lab],
    /// Where to build. Keeping it saves the next grading the first build.
    pub workshop: &'a Path,
    /// One for the whole class, so that all meet the same inputs.
    pub seed: u32,
    /// After this long, a check counts as hung.
    pub limit: Duration,
}

/// One row of the table.
#[derive(Clone, Debug)]
pub struct Grade {
    /// The name of the student's folder.
    pub student: String,
    /// Which lab.
    pub lab: &'static Lab,
    /// How it went.
    pub verdict: Verdict,
}

impl Grade {
    /// Why it failed, in one line.
    pub fn reason(&self) -> String {
        // What follows the expected and what came is advice for the student.
        let lines = self.verdict.failure.iter().flat_map(|failure| failure.lines()).enumerate();
        let lines = lines.filter(|(number, line)| *number == 0 || line.starts_with("  "));
        let lines = Vec::from_iter(lines.map(|(_, line)| Vec::from_iter(line.split_whitespace()).join(" ")));
        lines.join("; ").chars().filter(|letter| !letter.is_control()).take(MAX_REASON).collect()
    }
}

impl Grading<'_> {
    /// A seed that no student has seen.
    pub fn fresh_seed() -> u32 {
        fastrand::u32(crate::USUAL_SEED + 1..)
    }

    /// Builds and **runs** each student's code, and writes a row of `table` as each lab is judged.
    pub fn run(&self, table: &Path, built: &mut dyn FnMut(&str), graded: &mut dyn FnMut(&Grade)) -> Result {
        let students = self.students(table)?;
        // Grading replaces each `work.rs` there, so it must not be anybody's own folder of labs.
        let mark = self.workshop.join(OURS).join("grading");
        if !mark.exists() {
            require_empty(self.workshop)?;
        }
        let folder = Folder::start(self.workshop, self.labs)?;
        let _only_grader = lock(&mark)?;
        // An earlier grading may have had other labs, or another Cerium.
        write_if_changed(&folder.root().join("Cargo.toml"), folder.manifest()?.as_bytes())?;
        write_if_changed(&folder.root().join("Cargo.lock"), LOCK)?;
        self.labs.iter().try_for_each(|lab| folder.prepare(lab, built))?;

        let mut file = File::create(table).map_err(at(table))?;
        // Without this mark, Excel misreads names that are not ASCII.
        file.write_all("\u{feff}".as_bytes()).map_err(at(table))?;
        let mut rows = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(file);
        let mut write = |row: [&str; 5]| {
            rows.write_record(row.map(as_text))
                .map_err(Into::into)
                .and_then(|()| rows.flush())
                .map_err(at(table))
        };
        write(["student", "lab", "result", "reason", "seed"])?;
        for student in &students {
            for &lab in self.labs {
                let checked = match handed_in(student, lab) {
                    Ok(work) => {
                        write_if_changed(&folder.of(lab).join(WORK), &work)?;
                        folder.examine(lab, &work, self.seed, self.limit)?
                    }
                    Err(reason) => Checked::failed(reason, String::new()),
                };
                let grade = Grade { student: name(student), lab, verdict: checked.verdict };
                let result = if grade.verdict.is_pass() { "pass" } else { "fail" };
                write([&grade.student, lab.folder, result, &grade.reason(), &self.seed.to_string()])?;
                graded(&grade);
            }
        }
        Ok(())
    }

    /// Files count too, so that an archive that was never unpacked gets a row.
    fn students(&self, table: &Path) -> Result<Vec<PathBuf>> {
        let ours = [table, self.workshop].map(|path| path.canonicalize().ok());
        let mut students = entries(self.submissions).map_err(at(self.submissions))?;
        students.retain(|student| student.canonicalize().ok().is_none_or(|real| !ours.contains(&Some(real))));
        if students.iter().any(|student| student.is_dir()) {
            Ok(students)
        } else {
            Err(Error::NoStudents(self.submissions.to_owned()))
        }
    }
}

/// A student's work on a lab, or why there is none.
fn handed_in(student: &Path, lab: &Lab) -> std::result::Result<Vec<u8>, String> {
    if !student.is_dir() {
        return Err("not a folder; if it is an archive, unpack it".into());
    }
    let mut found = Vec::new();
    search(student, lab, 0, &mut found).map_err(|error| format!("cannot be read: {error}"))?;
    let works: Vec<_> =
        found.iter().map(|file| read_work(file)).collect::<Result<_>>().map_err(|error| error.to_string())?;
    match works.first() {
        None => Err(format!("not handed in: there is no {}/{WORK}", lab.folder)),
        Some(first) if works.iter().all(|work| work == first) => Ok(first.clone()),
        Some(_) => {
            let files =
                found.iter().map(|file| file.strip_prefix(student).unwrap_or(file).display().to_string());
            Err(format!("handed in more than once, with differences: {}", Vec::from_iter(files).join(", ")))
        }
    }
}

/// Links are not followed: one could lead to another student's work.
fn search(folder: &Path, lab: &Lab, depth: usize, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in entries(folder)? {
        let kind = entry.symlink_metadata()?;
        if kind.is_file()
            && name(&entry).eq_ignore_ascii_case(WORK)
            && name(folder).eq_ignore_ascii_case(lab.folder)
        {
            found.push(entry);
        } else if kind.is_dir() && depth <= MAX_DEPTH && !entry.ends_with("target") {
            search(&entry, lab, depth + 1, found)?;
        }
    }
    Ok(())
}

/// What a folder holds, in order, but for hidden files and a Mac's extras.
fn entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut entries: Vec<_> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    entries.retain(|entry| !name(entry).starts_with('.') && !entry.ends_with("__MACOSX"));
    entries.sort();
    Ok(entries)
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A spreadsheet takes some cells for formulas, and drops the zeros before a number. An apostrophe stops both.
fn as_text(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_changed_number = cell
        .parse::<f64>()
        .is_ok_and(|number| number.is_finite() && (number.to_string() != cell || number >= 1e11));
    if is_formula || is_changed_number { format!("'{cell}") } else { cell.to_owned() }
}
