//! Running a program that may never end.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// A check needs under a twentieth of this.
const MAX_MEMORY: u64 = 2 << 30;
const MAX_PRINTED: u64 = 64 << 20;
/// How much of what it printed is kept.
const KEPT: u64 = 1 << 20;

const NAP: Duration = Duration::from_millis(10);
const NAPS_A_LOOK: u32 = 25;

/// How long a program may take.
#[derive(Clone, Copy)]
pub enum Limit {
    /// By the clock.
    Waking(Duration),
    /// Counting only the time in which it computes.
    Working(Duration),
}

/// How a program ended, and the start of what it printed on both streams.
pub struct Ended {
    /// Its status, or why it was stopped.
    pub status: Result<ExitStatus, String>,
    pub printed: String,
}

/// Runs `command` on `input`. What it prints goes through the file `log`.
pub fn supervise(command: &mut Command, input: &[u8], log: &Path, limit: Limit) -> io::Result<Ended> {
    let output = File::create(log)?;
    let mut child =
        command.stdin(Stdio::piped()).stdout(output.try_clone()?).stderr(output.try_clone()?).spawn()?;
    // A program that ends without reading says so by its status.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input));
    let status = watch(&mut child, &output, limit)?;
    let mut printed = Vec::new();
    File::open(log)?.take(KEPT).read_to_end(&mut printed)?;
    std::fs::write(log, [])?;
    Ok(Ended { status, printed: String::from_utf8_lossy(&printed).into_owned() })
}

fn watch(child: &mut Child, output: &File, limit: Limit) -> io::Result<Result<ExitStatus, String>> {
    let mut system = System::new();
    // Time is counted in naps, so that none is charged while a laptop sleeps.
    let mut naps = 0_u32;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Ok(status));
        }
        std::thread::sleep(NAP);
        naps += 1;
        if !naps.is_multiple_of(NAPS_A_LOOK) {
            continue;
        }
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let family = family(&system, Pid::from_u32(child.id()));
        let (taken, limit) = match limit {
            Limit::Waking(limit) => (NAP * naps, limit),
            Limit::Working(limit) => (
                Duration::from_millis(family.iter().map(|process| process.accumulated_cpu_time()).sum()),
                limit,
            ),
        };
        let reason = if taken >= limit {
            format!("did not end within {} seconds", limit.as_secs())
        } else if family.iter().map(|process| process.memory()).sum::<u64>() > MAX_MEMORY {
            format!("used more than {} GB of memory", MAX_MEMORY >> 30)
        } else if output.metadata()?.len() > MAX_PRINTED {
            format!("printed more than {} MB", MAX_PRINTED >> 20)
        } else {
            continue;
        };
        // The compiler would outlive Cargo, so the whole family goes.
        child.kill()?;
        family.iter().skip(1).for_each(|process| _ = process.kill());
        child.wait()?;
        return Ok(Err(reason));
    }
}

/// A process, and then those that it started.
fn family(system: &System, first: Pid) -> Vec<&sysinfo::Process> {
    let mut family = Vec::from_iter(system.process(first));
    let mut visited = 0;
    while let Some(&parent) = family.get(visited) {
        // On Windows, an orphan goes on naming its dead parent's number, which a newer process may have now.
        let is_child = |process: &&sysinfo::Process| {
            process.parent() == Some(parent.pid())
                && process.start_time() >= parent.start_time()
                && process.pid() != first
        };
        family.extend(system.processes().values().filter(is_child));
        visited += 1;
    }
    family
}

#[cfg(unix)]
#[test]
fn a_program_is_stopped_for_its_own_work_or_its_childs_and_for_endless_printing() {
    let folder = tempfile::tempdir().unwrap();
    let end = |script: &str, limit| {
        supervise(Command::new("sh").args(["-c", script]), b"", &folder.path().join("log"), limit)
            .unwrap()
            .status
    };
    let tenth = Limit::Working(Duration::from_millis(100));
    assert!(end("sleep 0.6", tenth).unwrap().success());
    assert!(end("(while :; do :; done) & wait", tenth).unwrap_err().contains("did not end"));
    assert!(end("yes", Limit::Waking(Duration::from_secs(600))).unwrap_err().contains("printed more"));
}
