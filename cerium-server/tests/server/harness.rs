//! A server process, and a client that shows each frame.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use cerium_net::rooms::messages::{InitialPayload, LocationUpdate, Response, UserLocation, code, kind};
use cerium_net::rooms::{Request, Welcome};
use prost::Message;
use tempfile::TempDir;

/// Long enough for a machine that is starved.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn pause(milliseconds: u64) {
    thread::sleep(Duration::from_millis(milliseconds));
}

#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "it never came true");
        pause(25);
    }
}

/// A child that does not outlive its test.
pub struct Process(pub Child);

impl Process {
    pub fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    pub fn stop(&mut self) -> ExitStatus {
        self.signal("TERM");
        self.0.wait().unwrap()
    }

    /// As `kill -9` does.
    pub fn kill(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

pub struct Server {
    pub process: Process,
    pub tcp: String,
    pub http: String,
    pub folder: TempDir,
}

pub fn command(folder: &TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cerium-server"));
    command.current_dir(folder).env_remove("CERIUM_DATABASE").env_remove("CERIUM_REDIS");
    command.args(["--tcp", "127.0.0.1:0", "--http", "127.0.0.1:0"]);
    command
}

impl Server {
    pub fn start(arguments: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let log = std::fs::File::create(folder.path().join("log")).unwrap();
        let child =
            command(&folder).arg("--verbose").args(arguments).stdout(Stdio::piped()).stderr(log).spawn();
        let mut process = Process(child.unwrap());
        let mut lines = BufReader::new(process.0.stdout.take().unwrap()).lines();
        let mut address = || Some(lines.next()?.ok()?.rsplit([' ', '/']).next()?.to_owned());
        let [tcp, http] = [(); 2].map(|()| address().unwrap_or_default());
        let server = Self { process, tcp, http, folder };
        assert!(!server.http.is_empty(), "{}", server.log());
        server
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// The whole response.
    pub fn get(&self, path: &str) -> String {
        let (mut stream, mut text) = (connect(&self.http), String::new());
        stream.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).unwrap();
        stream.read_to_string(&mut text).unwrap();
        text
    }

    pub fn metric(&self, name: &str) -> i64 {
        let (text, start) = (self.get("/metrics"), format!("cerium_{name} "));
        text.lines().find_map(|line| line.strip_prefix(&start)).unwrap().parse().unwrap()
    }

    pub fn is_ready(&self) -> bool {
        self.get("/ready").contains("200 OK")
    }

    pub fn connect(&self) -> User {
        User { stream: connect(&self.tcp), welcome: Welcome::default() }
    }

    /// Logs in, and tries again when asked to.
    #[track_caller]
    pub fn user(&self, device: &str) -> User {
        let (mut user, mut outcome) = (self.connect(), code::RETRY);
        eventually(|| {
            outcome = user.log_in(device);
            outcome != code::RETRY
        });
        assert_eq!(outcome, code::SUCCESS);
        user
    }
}

pub fn connect(address: &str) -> TcpStream {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_nodelay(true).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream
}

pub fn bytes(request: &Request) -> Vec<u8> {
    let mut out = Vec::new();
    request.write(&mut out);
    out
}

pub fn log_in(device: &str, latency: f32) -> Request {
    Request::LogIn(InitialPayload { device_id: device.into(), player_id: 7, latency })
}

/// It answers no pings unless told to.
pub struct User {
    pub stream: TcpStream,
    pub welcome: Welcome,
}

impl User {
    pub fn send(&mut self, request: &Request) {
        self.stream.write_all(&bytes(request)).unwrap();
    }

    /// The next frame's type and body, or nothing if the server has closed the connection.
    pub fn frame(&mut self) -> Option<(u8, Vec<u8>)> {
        let mut header = [0; 5];
        if let Err(error) = self.stream.read_exact(&mut header) {
            assert_ne!(error.kind(), std::io::ErrorKind::WouldBlock, "the server is silent");
            return None;
        }
        let mut body = vec![0; u32::from_be_bytes(*header.first_chunk().unwrap()) as usize - 5];
        self.stream.read_exact(&mut body).ok()?;
        Some((header[4], body))
    }

    /// Passes over frames of other types.
    pub fn next<M: Message + Default>(&mut self, wanted: u8) -> M {
        let (_, body) = std::iter::from_fn(|| self.frame()).find(|(kind, _)| *kind == wanted).unwrap();
        M::decode(&body[..]).unwrap()
    }

    /// The code of the next response.
    pub fn code(&mut self) -> u32 {
        let response: Response = self.next(kind::NORMAL);
        match Welcome::read(&response).unwrap() {
            Ok(welcome) => self.welcome = welcome,
            Err(refusal) => assert!(!refusal.message.is_empty()),
        }
        response.response_code
    }

    pub fn log_in(&mut self, device: &str) -> u32 {
        self.send(&log_in(device, 0.0));
        self.code()
    }

    pub fn others(&mut self) -> Vec<UserLocation> {
        self.next::<LocationUpdate>(kind::LOCATION).users
    }

    pub fn report(&mut self, place: [f32; 2]) -> Vec<UserLocation> {
        self.send(&Request::Report(place));
        self.others()
    }

    /// The ids in the user's room, its own included, in order.
    pub fn room(&mut self) -> Vec<String> {
        let mut ids = Vec::from_iter(self.report(self.welcome.place()).into_iter().map(|other| other.id));
        ids.push(self.welcome.user_id.clone());
        ids.sort();
        ids
    }
}

/// Logs in `count` users at the same time, spread over the servers.
pub fn crowd(servers: &[&Server], count: usize) -> Vec<User> {
    thread::scope(|scope| {
        let join = |i: usize| scope.spawn(move || servers[i % servers.len()].user(&format!("crowd {i}")));
        Vec::from_iter((0..count).map(join)).into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

/// Whether the users fill rooms of three, and agree on who is in which.
pub fn fill_rooms_of_three(users: &mut [User]) -> bool {
    let rooms = Vec::from_iter(users.iter_mut().map(User::room));
    rooms.iter().all(|room| room.len() == 3 && rooms.iter().filter(|other| *other == room).count() == 3)
}
