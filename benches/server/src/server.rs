//! A server under test, and what Linux says it has used.

use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::Result;

/// Dropping it is `kill -9`.
pub struct Server {
    child: Child,
    pub port: u16,
}

impl Server {
    /// Ours, with `option` (`--tcp` or `--http`) on the port that bots join.
    pub fn cerium(option: &str, database: &str, room_size: usize) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?.with_file_name("cerium-server"));
        let (port, size) = (free_port()?, room_size.to_string());
        command.env_remove("CERIUM_REDIS").args([
            "--database",
            database,
            "--room-size",
            &size,
            "--world-size",
            &size,
        ]);
        for listener in ["--tcp", "--http"] {
            command.args([listener, &format!("127.0.0.1:{}", if listener == option { port } else { 0 })]);
        }
        Self::start(command, port)
    }

    pub fn node(script: &Path, room_size: usize) -> Result<Self> {
        let (mut command, port) = (Command::new("node"), free_port()?);
        command.env("NODE_ENV", "production").arg(script).args([port.to_string(), room_size.to_string()]);
        Self::start(command, port)
    }

    fn start(mut command: Command, port: u16) -> Result<Self> {
        let mut server = Self { child: command.stdout(Stdio::null()).spawn()?, port };
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            if let Some(status) = server.child.try_wait()? {
                return Err(format!("{command:?} ended with {status}").into());
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(server)
    }

    /// User and system time, of all its threads.
    pub fn cpu_seconds(&self) -> Result<f64> {
        let mut nanoseconds = 0.0;
        for thread in std::fs::read_dir(format!("/proc/{}/task", self.child.id()))? {
            let times = std::fs::read_to_string(thread?.path().join("schedstat"))?;
            nanoseconds += times.split(' ').next().unwrap_or_default().parse::<f64>()?;
        }
        Ok(nanoseconds / 1e9)
    }

    pub fn resident_megabytes(&self) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).ok_or("no VmRSS")?;
        Ok(line.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0 / 1e6)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn free_port() -> Result<u16> {
    Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
}
