//! Connections to Redis or Valkey.

use std::time::Duration;

use redis::aio::{MultiplexedConnection, PubSubStream};
use redis::{AsyncConnectionConfig, Client, RedisError, RedisResult};
use tokio::time::timeout;

const PATIENCE: Duration = Duration::from_secs(3);
/// The pause before connecting again.
pub const BETWEEN_TRIES: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct Bus(Client);

impl Bus {
    /// Checks that the server answers.
    pub async fn open(url: &str) -> RedisResult<Self> {
        let bus = Self(Client::open(url)?);
        bus.connect(&[]).await?;
        Ok(bus)
    }

    /// A key's or channel's full name. Channels ignore the database's number, so the name holds it.
    pub fn name(&self, name: &str) -> String {
        format!("cerium:{}:{name}", self.0.get_connection_info().redis_settings().db())
    }

    /// One connection for commands, and one that listens to the channels.
    pub async fn connect(&self, channels: &[&str]) -> RedisResult<(MultiplexedConnection, PubSubStream)> {
        let steps = async {
            let config = AsyncConnectionConfig::new().set_response_timeout(Some(PATIENCE));
            let commands = self.0.get_multiplexed_async_connection_with_config(&config).await?;
            let mut listener = self.0.get_async_pubsub().await?;
            for channel in channels {
                listener.subscribe(channel).await?;
            }
            Ok((commands, listener.into_on_message()))
        };
        timeout(PATIENCE, steps).await.map_err(std::io::Error::from)?
    }
}

/// The error for a listening connection that has ended.
pub fn hung_up() -> RedisError {
    std::io::Error::from(std::io::ErrorKind::ConnectionAborted).into()
}

/// An id that no other node will choose.
pub fn random_id() -> u64 {
    getrandom::u64().expect("the system has random numbers")
}
