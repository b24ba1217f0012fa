//! A game's line to `cerium-server`: a thread that keeps a session going, and starts another when it ends.

use std::io::{self, ErrorKind};
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// How long a server may take to answer.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long a read waits, before the thread looks for something to send.
const POLL: Duration = Duration::from_millis(10);
const BETWEEN_TRIES: Duration = Duration::from_millis(500);

/// Why a game has no session with a server.
#[derive(Debug, thiserror::Error)]
pub enum ServerError {
    /// The server does not answer, or not as it should.
    #[error("cannot reach a server at {address}: {source}")]
    Unreachable {
        /// The address that was tried last.
        address: String,
        /// What went wrong.
        source: io::Error,
    },
    /// The server said no, and why.
    #[error("the server refused: {0}")]
    Refused(String),
}

/// A new device id: a secret that nobody can guess.
pub fn new_device() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system has random numbers");
    format!("{:032x}", u128::from_le_bytes(bytes))
}

/// Why a session ended, or never began.
pub(crate) enum Ended {
    Broken(io::Error),
    Refused(String),
    /// Trying again would do harm.
    #[cfg_attr(not(feature = "world"), expect(dead_code))]
    ForGood(String),
}

impl<E: std::error::Error + Send + Sync + 'static> From<E> for Ended {
    fn from(error: E) -> Self {
        Self::Broken(io::Error::other(error))
    }
}

/// One connection's side of a protocol.
pub(crate) trait Session: Sized + Send + 'static {
    /// What the game and the thread both see.
    type State: Send;

    /// Takes a new connection, and starts to log in.
    fn open(stream: TcpStream, address: &str, state: &Shared<Self::State>) -> Result<Self, Ended>;
    /// Sends what the game has left, and takes what has arrived. Says whether anything did.
    fn exchange(&mut self, state: &Shared<Self::State>) -> Result<bool, Ended>;
    fn is_logged_in(&self) -> bool;
}

pub(crate) struct Shared<T> {
    state: Mutex<T>,
    status: Mutex<Status>,
}

#[derive(Default)]
struct Status {
    trouble: Option<String>,
    hung_up: bool,
}

impl<T> Shared<T> {
    /// The thread never holds this while it waits for the network, so a frame never does.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Line<T> {
    pub shared: Arc<Shared<T>>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Line<T> {
    /// Waits for a first session with any of the servers.
    pub fn open<S: Session<State = T>>(addresses: &[impl AsRef<str>], state: T) -> Result<Self, ServerError> {
        let addresses: Vec<String> = addresses.iter().map(|address| address.as_ref().into()).collect();
        let shared = Arc::new(Shared { state: Mutex::new(state), status: Mutex::default() });
        let session = log_in_anywhere::<S>(&addresses, &shared)?;
        let theirs = shared.clone();
        Ok(Self { shared, thread: Some(thread::spawn(move || keep(session, &addresses, &theirs))) })
    }

    pub fn trouble(&self) -> Option<String> {
        self.shared.status().trouble.clone()
    }
}

impl<T> Drop for Line<T> {
    /// Gives the thread a moment to send the last place, since the program may be about to end.
    fn drop(&mut self) {
        self.shared.status().hung_up = true;
        let (thread, start) = (self.thread.take(), Instant::now());
        while thread.as_ref().is_some_and(|thread| !thread.is_finished()) && start.elapsed() < BETWEEN_TRIES {
            thread::sleep(POLL);
        }
    }
}

/// Whether a read only ran out of time.
pub(crate) fn is_quiet(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}

fn keep<S: Session>(mut session: S, addresses: &[String], shared: &Shared<S::State>) {
    loop {
        let outcome = run(&mut session, shared, |_| shared.status().hung_up);
        let trouble = match outcome {
            Ok(()) => return drop(session.exchange(shared)),
            Err(Ended::ForGood(why)) => return shared.status().trouble = Some(why),
            Err(Ended::Refused(why)) => why,
            Err(Ended::Broken(error)) => format!("the connection is lost: {error}"),
        };
        drop(session);
        shared.status().trouble = Some(trouble);
        session = loop {
            thread::sleep(BETWEEN_TRIES);
            if shared.status().hung_up {
                return;
            }
            match log_in_anywhere(addresses, shared) {
                Ok(session) => break session,
                Err(error) => shared.status().trouble = Some(error.to_string()),
            }
        };
        shared.status().trouble = None;
    }
}

fn run<S: Session>(
    session: &mut S,
    shared: &Shared<S::State>,
    done: impl Fn(&S) -> bool,
) -> Result<(), Ended> {
    // Counted in reads, so that time in which this program was stopped is not held against the server.
    let mut silence = Duration::ZERO;
    while !done(session) {
        silence = if session.exchange(shared)? { Duration::ZERO } else { silence + POLL };
        if silence > PATIENCE {
            return Err(Ended::Broken(ErrorKind::TimedOut.into()));
        }
    }
    Ok(())
}

fn log_in_anywhere<S: Session>(addresses: &[String], shared: &Shared<S::State>) -> Result<S, ServerError> {
    let mut error =
        ServerError::Unreachable { address: "no address".into(), source: ErrorKind::InvalidInput.into() };
    for address in addresses {
        match log_in(address, shared) {
            Ok(session) => return Ok(session),
            Err(Ended::Refused(why) | Ended::ForGood(why)) => error = ServerError::Refused(why),
            Err(Ended::Broken(_)) if matches!(error, ServerError::Refused(_)) => {}
            Err(Ended::Broken(source)) => {
                error = ServerError::Unreachable { address: address.clone(), source }
            }
        }
    }
    Err(error)
}

fn log_in<S: Session>(address: &str, shared: &Shared<S::State>) -> Result<S, Ended> {
    let mut stream = Err(ErrorKind::NotFound.into());
    for candidate in address.to_socket_addrs()? {
        stream = stream.or_else(|_: io::Error| TcpStream::connect_timeout(&candidate, PATIENCE / 2));
    }
    let stream = stream?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let settings = stream.try_clone()?;
    let mut session = S::open(stream, address, shared)?;
    settings.set_read_timeout(Some(POLL))?;
    run(&mut session, shared, S::is_logged_in)?;
    Ok(session)
}
