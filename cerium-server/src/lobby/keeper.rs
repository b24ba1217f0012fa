//! A lobby's dealings with the database. No player's move ever waits for it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use foldhash::HashMap;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{MissedTickBehavior, interval};

use super::{Lobby, Member};
use crate::database::{Account, Database, LogIn};

/// Half of the two seconds that a move may take to be durable. The other half is for the write.
const SAVE_EVERY: Duration = Duration::from_secs(1);

pub enum Job {
    /// The reply is dropped if the account cannot be read.
    LogIn(LogIn, oneshot::Sender<Account>),
    /// The chair is released only once the place is saved, so that no log-in can read an older one.
    Leave(usize, Account),
}

pub async fn run<M: Member>(
    lobby: Arc<Lobby<M>>,
    database: Arc<Database>,
    mut queue: mpsc::UnboundedReceiver<Job>,
) {
    let mut ticks = interval(SAVE_EVERY);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    // One place a chair, however long the database is away.
    let mut unsaved = HashMap::default();
    let (mut jobs, mut leavers) = (Vec::new(), Vec::new());
    loop {
        tokio::select! {
            biased;
            _ = ticks.tick() => unsaved.extend(lobby.seating().moved()),
            _ = queue.recv_many(&mut jobs, usize::MAX) => {}
        }
        jobs.extend(std::iter::from_fn(|| queue.try_recv().ok()));
        let (mut log_ins, mut replies) = (Vec::new(), Vec::new());
        for job in jobs.drain(..) {
            match job {
                Job::LogIn(_, reply) if reply.is_closed() => {}
                Job::LogIn(log_in, reply) => {
                    log_ins.push(log_in);
                    replies.push(reply);
                }
                Job::Leave(chair, account) => {
                    unsaved.insert(chair, account);
                    leavers.push(chair);
                }
            }
        }

        let mut saves = Vec::from_iter(unsaved.values());
        saves.sort_unstable_by_key(|account| account.id);
        let outcome = database.exchange(M::TABLE, &saves, &log_ins).await;
        let was_away = lobby.database_is_away.swap(outcome.is_err(), Relaxed);
        match outcome {
            Ok(accounts) => {
                if was_away {
                    tracing::info!(table = M::TABLE, saved = unsaved.len(), "the database is back");
                }
                unsaved.clear();
                leavers.drain(..).for_each(|chair| lobby.release(chair));
                replies.into_iter().zip(accounts).for_each(|(reply, account)| _ = reply.send(account));
            }
            Err(_) if was_away => {}
            Err(error) => tracing::error!(table = M::TABLE, error = summary(&error), "the database is away"),
        }
    }
}

/// A database's own message may quote a row, and so a device id.
fn summary(error: &sqlx::Error) -> String {
    match error.as_database_error() {
        Some(error) => error.message().split('\'').step_by(2).collect::<Vec<_>>().join("?"),
        None => error.to_string(),
    }
}
