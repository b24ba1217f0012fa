//! The room code, and the proof that both ends of a link know it.
//!
//! SPAKE2 turns the code into a key, and shows a watcher or an impostor nothing that a guess could be tried on.
//! A secret exported from the TLS session goes into that key. So the proof holds on this connection alone, and a
//! go-between, who has a different session with each end, cannot pass it on.

use std::fmt;
use std::str::FromStr;

use quinn::{Connection, Side};
use ring::hmac;
use ring::rand::SystemRandom;
use spake2::{Ed25519Group, Identity, Password, Spake2};

use crate::{Error, Reason, Result, wire};

/// What players must know to meet in a room. Make one with [`random`](Self::random), or parse what they typed.
#[derive(Clone, PartialEq, Eq)]
pub struct Code(String);

impl Code {
    /// Forty random bits, such as `k7m2-9xqd`.
    pub fn random() -> Self {
        let bytes: [u8; 8] =
            ring::rand::generate(&SystemRandom::new()).expect("the system has randomness").expose();
        let letters =
            bytes.map(|byte| char::from(b"0123456789abcdefghjkmnpqrstvwxyz"[usize::from(byte % 32)]));
        Self(format!("{}-{}", String::from_iter(&letters[..4]), String::from_iter(&letters[4..])))
    }

    /// The dialler proves itself first, so that one who does not know the code learns only that.
    pub(super) async fn prove(&self, connection: &Connection) -> Result<(), Reason> {
        let mut session = [0; 32];
        connection
            .export_keying_material(&mut session, b"EXPORTER-cerium-net-code", b"")
            .or(Err(Reason::Lost))?;
        let (password, session) = (Password::new(&self.0), Identity::new(&session));
        let dialler = connection.side() == Side::Client;
        let (streams, (exchange, ours)) = match dialler {
            true => {
                (connection.open_bi().await, Spake2::<Ed25519Group>::start_a(&password, &session, &session))
            }
            false => (connection.accept_bi().await, Spake2::start_b(&password, &session, &session)),
        };
        let (mut send, mut receive) = streams.or(Err(Reason::Lost))?;
        let (mut theirs, mut proof) = (vec![0; ours.len()], [0; 32]);
        send.write_all(&ours).await.or(Err(Reason::Lost))?;
        receive.read_exact(&mut theirs).await.or(Err(Reason::Lost))?;
        let key = hmac::Key::new(hmac::HMAC_SHA256, &exchange.finish(&theirs).or(Err(Reason::WrongCode))?);

        // Each end signs its own role, so that a proof cannot be sent back as the answer.
        let own_proof = hmac::sign(&key, &[u8::from(dialler)]);
        if dialler {
            send.write_all(own_proof.as_ref()).await.or(Err(Reason::Lost))?;
        }
        receive.read_exact(&mut proof).await.or(Err(Reason::Lost))?;
        hmac::verify(&key, &[u8::from(!dialler)], &proof).or(Err(Reason::WrongCode))?;
        if !dialler {
            send.write_all(own_proof.as_ref()).await.or(Err(Reason::Lost))?;
        }
        Ok(())
    }
}

/// Space around it is ignored; letter case counts.
impl FromStr for Code {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let code = wire::plain("the room code", text, 256)?;
        if code.is_empty() { Err(Error::Setting("the room code is empty")) } else { Ok(Self(code)) }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Keeps it out of logs.
impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Code(..)")
    }
}
