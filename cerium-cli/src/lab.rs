//! `cerium lab`: handing out, checking and grading the labs.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

use cerium_labs::course::{Checked, Folder, Grade, Grading, LABS, Lab, Progress, USUAL_LIMIT};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand, value_parser};

use crate::progress;

type Error = Box<dyn std::error::Error>;
pub type Outcome<T = ExitCode> = Result<T, Error>;

/// How often `watch` reads the files. Unlike a file system's events, that works on every drive and with every editor.
const POLL: Duration = Duration::from_millis(200);
/// How much of the compiler's and the program's output is shown.
const SHOWN_LINES: usize = 80;

#[derive(Args)]
pub struct Labs {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Hand out the labs; in a folder that has them, put back missing files
    Start {
        /// [default: the labs that you are in, else a new folder cerium-labs]
        folder: Option<PathBuf>,
    },
    /// List the labs, and how far you are (the default)
    List,
    /// Check a lab once
    Check(Which),
    /// Check a lab whenever it is saved
    Watch(Which),
    /// Give one more hint
    Hint(Which),
    /// Run a lab with no time limit: play it, or time it
    Run(Which),
    /// Grade a class into a CSV file. This RUNS the students' code, with your rights
    Grade(Class),
}

#[derive(Args)]
struct Which {
    /// A number or a name [default: the lab that you are in, else the first that is not done]
    #[arg(value_parser = LabName, hide_possible_values = true)]
    lab: Option<&'static Lab>,
}

#[derive(Args)]
struct Class {
    /// Holds a folder for each student, with the labs' folders somewhere inside
    submissions: PathBuf,
    /// The table to write
    #[arg(short, long, value_name = "CSV", value_parser = csv_path)]
    output: PathBuf,
    /// Which labs, such as 1,2,3 [default: all]
    #[arg(long, value_name = "LABS", value_parser = LabName, value_delimiter = ',', hide_possible_values = true)]
    labs: Vec<&'static Lab>,
    /// Repeat an earlier grading's inputs [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// After this long, a check counts as hung
    #[arg(long, value_name = "SECONDS", default_value_t = USUAL_LIMIT.as_secs(), value_parser = value_parser!(u64).range(1..=3600))]
    limit: u64,
    /// Where to build; keep it, and the next grading starts at once
    #[arg(long, value_name = "FOLDER", default_value = ".cerium-grading")]
    workshop: PathBuf,
}

/// Takes any of a lab's names, and offers its folder's to the shell's completion.
#[derive(Clone)]
struct LabName;

impl TypedValueParser for LabName {
    type Value = &'static Lab;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        text: &std::ffi::OsStr,
    ) -> Result<Self::Value, clap::Error> {
        Lab::named(&text.to_string_lossy()).ok_or_else(|| {
            let known = PossibleValuesParser::new(LABS.iter().map(|lab| lab.folder));
            known.parse_ref(command, argument, text).expect_err("`named` knows every folder")
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(LABS.iter().map(|lab| PossibleValue::new(lab.folder))))
    }
}

/// Refusing other names keeps a slip of the hand from replacing a student's work.
fn csv_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_csv = Path::new(text).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
    if is_csv { Ok(text.into()) } else { Err("name the file *.csv") }
}

pub fn run(Labs { action }: Labs) -> Outcome {
    let (here, out) = (std::env::current_dir()?, &mut io::stdout());
    let choose = |Which { lab }| -> Outcome<_> {
        let folder = Folder::around(&here)?;
        let inside = || LABS.iter().find(|lab| here.starts_with(folder.of(lab)));
        let lab = lab.or_else(inside).or_else(|| folder.next()).unwrap_or(&LABS[LABS.len() - 1]);
        Ok((folder, lab))
    };
    match action.unwrap_or(Action::List) {
        Action::Start { folder } => {
            let around = || Folder::around(&here).ok().map(|folder| folder.root().to_owned());
            let root = folder.or_else(around).unwrap_or("cerium-labs".into());
            Folder::start(&root, &Vec::from_iter(LABS))?;
            let (root, first) = (root.display(), LABS[0].folder);
            writeln!(
                out,
                "The labs are in {root}. Go there, read {first}/README.md, and run `cerium lab watch`."
            )?;
        }
        Action::List => list(Folder::around(&here).ok())?,
        Action::Check(which) => return choose(which).and_then(|(folder, lab)| check(&folder, lab)),
        Action::Watch(which) => choose(which).and_then(|(folder, lab)| watch(&folder, lab))?,
        Action::Hint(which) => choose(which).and_then(|(folder, lab)| hint(&folder, lab))?,
        Action::Run(which) => {
            let (folder, lab) = choose(which)?;
            folder.prepare(lab, &mut building())?;
            return match folder.runner(lab)? {
                Ok(mut program) => Ok(exit_code(program.status()?.success())),
                Err(checked) => Ok(report(lab, &checked).map(|()| ExitCode::FAILURE)?),
            };
        }
        Action::Grade(class) => grade(class)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// A reader such as `head` may leave early, and needs no message.
pub fn fail(error: Error) -> ExitCode {
    let has_left =
        error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe);
    if has_left { ExitCode::FAILURE } else { crate::fail(error) }
}

fn exit_code(passed: bool) -> ExitCode {
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn list(folder: Option<Folder>) -> io::Result<()> {
    let out = &mut io::stdout();
    for lab in LABS {
        let progress = match folder.as_ref().map(|folder| folder.progress(lab)) {
            Some(Progress::Done) => "done",
            Some(Progress::Begun) => "begun",
            Some(Progress::New) | None => "",
        };
        writeln!(out, "{progress:5}  {:20} {}", lab.folder, lab.title())?;
    }
    match folder {
        Some(folder) => writeln!(out, "\n{}", whats_next(&folder)),
        None => writeln!(out, "\n`cerium lab start` hands them out."),
    }
}

fn whats_next(folder: &Folder) -> String {
    match folder.next() {
        Some(lab) => format!("Next: read {0}/README.md, and fill the gaps in {0}/work.rs.", lab.folder),
        None => "All the labs are done. `cerium new FOLDER` starts a game of your own.".into(),
    }
}

/// A listener for the crates of the first build.
fn building() -> impl FnMut(&str) {
    let mut spinner = None;
    move |name| {
        let start = || {
            eprintln!("Building the parts of Cerium that are not built yet. That can take some minutes.");
            progress::spinner(String::new())
        };
        spinner.get_or_insert_with(start).set_message(format!("Built {name}"));
    }
}

fn check(folder: &Folder, lab: &Lab) -> Outcome {
    folder.prepare(lab, &mut building())?;
    let checked = folder.check(lab)?;
    report(lab, &checked)?;
    if checked.verdict.is_pass() {
        writeln!(io::stdout(), "\nLab {} is done. {}", lab.number(), whats_next(folder))?;
    }
    Ok(exit_code(checked.verdict.is_pass()))
}

fn report(lab: &Lab, Checked { verdict, printed }: &Checked) -> io::Result<()> {
    let (out, lines) = (&mut io::stdout(), Vec::from_iter(printed.trim().lines()));
    lines.iter().take(SHOWN_LINES).try_for_each(|line| writeln!(out, "{line}"))?;
    if lines.len() > SHOWN_LINES {
        writeln!(out, "... and more.")?;
    }
    let gap = if lines.is_empty() { "" } else { "\n" };
    write!(out, "{gap}Lab {}: {}\n{verdict}", lab.number(), lab.title())
}

fn hint(folder: &Folder, lab: &Lab) -> Outcome<()> {
    let all = lab.hints().len();
    for (hint, number) in folder.hints(lab)?.iter().zip(1..) {
        writeln!(
            io::stdout(),
            "Lab {}, hint {number} of {all}:\n  {}\n",
            lab.number(),
            hint.replace('\n', "\n  ")
        )?;
    }
    Ok(())
}

fn watch(folder: &Folder, mut lab: &'static Lab) -> Outcome<()> {
    // The sender stays here too, so that the end of the input does not end the watch.
    let (sender, typed) = mpsc::channel();
    let keyboard = sender.clone();
    std::thread::spawn(move || {
        io::stdin().lock().lines().map_while(Result::ok).try_for_each(|line| keyboard.send(line))
    });
    let read_all = || Vec::from_iter(LABS.iter().map(|lab| folder.work(lab).unwrap_or_default()));
    loop {
        let mut seen = read_all();
        if io::stdout().is_terminal() {
            console::Term::stdout().clear_screen()?;
        }
        check(folder, lab)?;
        writeln!(io::stdout(), "\nWaiting for a save. Type h for a hint or q to quit, and then Enter.")?;
        lab = loop {
            match typed.recv_timeout(POLL).as_deref().map(str::trim) {
                Ok("q") => return Ok(()),
                Ok("h") => hint(
                    folder,
                    folder.next().filter(|_| folder.progress(lab) == Progress::Done).unwrap_or(lab),
                )?,
                _ => {}
            }
            // An editor may empty or remove a file for a moment as it saves.
            let now = read_all();
            if let Some(index) =
                (0..now.len()).find(|&index| now[index] != seen[index] && !now[index].is_empty())
            {
                break &LABS[index];
            }
            seen = now;
        };
    }
}

fn grade(Class { submissions, output, mut labs, seed, limit, workshop }: Class) -> Outcome<()> {
    labs = Vec::from_iter(
        LABS.iter().filter(|lab| labs.is_empty() || labs.iter().any(|due| due.folder == lab.folder)),
    );
    let (seed, limit) = (seed.unwrap_or_else(Grading::fresh_seed), Duration::from_secs(limit));
    eprintln!("Grading builds and runs the students' code, with your rights. The seed is {seed}.");
    let (mut passed, mut all, building) = (0, 0, std::cell::RefCell::new(Some(building())));
    let mut graded = |grade: &Grade| {
        // That ends the spinner.
        building.take();
        (passed, all) = (passed + u32::from(grade.verdict.is_pass()), all + 1);
        let result =
            if grade.verdict.is_pass() { "pass".into() } else { format!("fail: {}", grade.reason()) };
        eprintln!("{}  {}  {result}", grade.student.replace(char::is_control, " "), grade.lab.folder);
    };
    let mut built = |name: &str| building.borrow_mut().iter_mut().for_each(|building| building(name));
    Grading { submissions: &submissions, labs: &labs, workshop: &workshop, seed, limit }.run(
        &output,
        &mut built,
        &mut graded,
    )?;
    Ok(writeln!(io::stdout(), "{passed} of {all} passed. The table is in {}.", output.display())?)
}
