//! A real MariaDB or Redis of a test's own, which it may stop and start again.

use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::harness::{Process, eventually};

pub struct Service {
    pub process: Process,
    pub url: String,
    port: u16,
    command: Command,
    _folder: TempDir,
}

impl Service {
    pub fn mariadb() -> Self {
        let (folder, port) = (TempDir::new().unwrap(), free_port());
        let path = folder.path().display();
        let program = |name| {
            let mut command = Command::new(name);
            command.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap()));
            command.args(["--no-defaults", &format!("--datadir={path}/data"), &format!("--tmpdir={path}")]);
            command.arg("--innodb-log-file-size=8M");
            command
        };
        let installed = program("mariadb-install-db").arg("--skip-test-db").output().unwrap();
        assert!(installed.status.success(), "{installed:?}");
        let set_up = "CREATE DATABASE IF NOT EXISTS game;\n\
                      GRANT ALL ON game.* TO player@'127.0.0.1' IDENTIFIED BY 'hush-hush';\n";
        std::fs::write(folder.path().join("set-up.sql"), set_up).unwrap();
        let mut command = program("mariadbd");
        // It ignores --user unless it is started by root, and then insists on it.
        command.args([
            "--user=root",
            "--skip-name-resolve",
            "--bind-address=127.0.0.1",
            &format!("--port={port}"),
        ]);
        command.args([format!("--socket={path}/socket"), format!("--init-file={path}/set-up.sql")]);
        Self::new(command, folder, port, format!("mysql://player:hush-hush@127.0.0.1:{port}/game"))
    }

    pub fn redis() -> Self {
        let (folder, port) = (TempDir::new().unwrap(), free_port());
        let mut command = Command::new("redis-server");
        command.current_dir(&folder).args(["--bind", "127.0.0.1", "--save", "", "--port", &port.to_string()]);
        Self::new(command, folder, port, format!("redis://127.0.0.1:{port}"))
    }

    fn new(mut command: Command, folder: TempDir, port: u16, url: String) -> Self {
        Self { process: launch(&mut command, port), url, port, command, _folder: folder }
    }

    pub fn start_again(&mut self) {
        self.process = launch(&mut self.command, self.port);
    }
}

fn launch(command: &mut Command, port: u16) -> Process {
    let process = Process(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    eventually(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
    process
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}
