//! The adapter for MultiPlay's rooms over TCP. A task logs a client in, and the [`hall`] serves it from then on.

mod guest;
pub mod hall;
mod talk;
mod user;

use std::io::ErrorKind;
use std::sync::Arc;

use cerium_net::rooms::messages::{InitialPayload, code, handler};
use cerium_net::rooms::{Refusal, Request, Welcome};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::timeout;

use self::guest::Guest;
use self::hall::Door;
use self::talk::{End, Talk};
use self::user::User;
use crate::link::Link;
use crate::lobby::{Entry, Lobby};
use crate::{clock, limits};

pub async fn serve(mut link: Link, lobby: Arc<Lobby<User>>, door: Door) {
    let mut talk = Talk::new();
    let late = |_| End::Refused(Refusal::new(handler::INIT, code::NOT_LOGGED_IN, "the log-in took too long"));
    match timeout(limits::LOG_IN, log_in(&mut link, &mut talk, &lobby)).await.map_err(late).flatten() {
        Ok((payload, Entry { seat, account, evicted })) => {
            Welcome::new(account.id.to_string(), account.place).write(&mut talk.out, clock::unix_ms());
            seat.sit(User::new(&account, &payload), account);
            match Guest::new(link, talk, seat, evicted) {
                Ok(guest) => door.admit(guest),
                Err(error) => End::Gone(error).log(),
            }
        }
        Err(end) => {
            end.log();
            if let End::Refused(refusal) = end {
                say_goodbye(link, talk, refusal).await;
            }
        }
    }
}

async fn log_in(
    link: &mut Link,
    talk: &mut Talk,
    lobby: &Arc<Lobby<User>>,
) -> Result<(InitialPayload, Entry<User>), End> {
    let mut bytes = [0; 512];
    loop {
        match talk.next_request(clock::seconds())? {
            None => match link.read(&mut bytes).await? {
                0 => return Err(End::Gone(ErrorKind::UnexpectedEof.into())),
                count => talk.reader.push(&bytes[..count]),
            },
            Some(Ok(Request::Echo(_))) => {}
            Some(Err(refusal)) => talk.refuse(&refusal),
            Some(Ok(Request::Report(_))) => {
                talk.refuse(&Refusal::new(handler::LOCATION, code::NOT_LOGGED_IN, "log in first"));
            }
            Some(Ok(Request::LogIn(payload))) => match lobby.enter(&payload.device_id).await {
                Ok(entry) => return Ok((payload, entry)),
                Err(denied) => talk.deny(&denied),
            },
        }
        link.write_all(&talk.out).await?;
        talk.out.clear();
    }
}

async fn say_goodbye(mut link: Link, mut talk: Talk, refusal: Refusal) {
    talk.refuse(&refusal);
    let goodbye = async {
        link.write_all(&talk.out).await?;
        link.shutdown().await?;
        tokio::io::copy(&mut link, &mut tokio::io::sink()).await
    };
    _ = timeout(limits::GOODBYE, goodbye).await;
}
