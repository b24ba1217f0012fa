//! Places in SQLite or MySQL. Whatever waits is done in one transaction, so a crowd shares one flush to disk.

use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{Any, AnyConnection, Connection, QueryBuilder, SqlSafeStr};
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};

use crate::metrics;

/// A database that takes longer than this counts as away.
const PATIENCE: Duration = Duration::from_secs(10);
/// A connection may have gone stale, and two nodes may deadlock.
const TRIES: usize = 3;

/// A row of `users` or `walkers`.
#[derive(Clone)]
pub struct Account {
    pub id: i64,
    pub device: Arc<str>,
    /// Unix milliseconds. A save counts only if no later log-in has happened, on any node.
    pub last_login: i64,
    pub place: [f32; 2],
}

/// A device that asks for its account.
pub struct LogIn {
    pub device: Arc<str>,
    pub unix_ms: i64,
}

/// Where the two kinds of SQL differ.
struct Dialect {
    set_up: &'static str,
    /// In order. A released one never changes.
    migrations: &'static [(&'static str, &'static str)],
    on_log_in: &'static str,
    on_save: &'static str,
    device_as_bytes: &'static str,
}

const SQLITE: Dialect = Dialect {
    set_up: "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL",
    migrations: &[("places", include_str!("../migrations/sqlite/1_places.sql"))],
    on_log_in: " ON CONFLICT DO UPDATE SET last_login = MAX(last_login, excluded.last_login)",
    on_save: " ON CONFLICT DO UPDATE SET x = excluded.x, y = excluded.y \
              WHERE device_id = excluded.device_id AND last_login <= excluded.last_login",
    device_as_bytes: "CAST(device_id AS BLOB)",
};

const MYSQL: Dialect = Dialect {
    // The locks of a node that vanishes in mid-transaction go with its connection. A live node is never this quiet.
    set_up: "SET SESSION wait_timeout = 30",
    migrations: &[("places", include_str!("../migrations/mysql/1_places.sql"))],
    on_log_in: " ON DUPLICATE KEY UPDATE last_login = GREATEST(last_login, VALUES(last_login))",
    on_save: " ON DUPLICATE KEY UPDATE \
              x = IF(device_id = VALUES(device_id) AND last_login <= VALUES(last_login), VALUES(x), x), \
              y = IF(device_id = VALUES(device_id) AND last_login <= VALUES(last_login), VALUES(y), y)",
    device_as_bytes: "CAST(device_id AS BINARY)",
};

pub struct Database {
    url: String,
    dialect: &'static Dialect,
    connection: Mutex<Option<AnyConnection>>,
}

impl Database {
    /// Connects, and brings the tables up to date. A bare path is a SQLite file.
    pub async fn open(url: &str) -> sqlx::Result<Self> {
        sqlx::any::install_default_drivers();
        let (url, dialect) = match url.split_once(':') {
            Some(("mysql" | "mariadb", _)) => (url.into(), &MYSQL),
            Some(("sqlite", _)) if url.contains("mode=") => (url.into(), &SQLITE),
            Some(("sqlite", _)) => {
                (format!("{url}{}mode=rwc", if url.contains('?') { '&' } else { '?' }), &SQLITE)
            }
            _ if url.contains("://") => {
                return Err(sqlx::Error::Configuration("use sqlite: or mysql://".into()));
            }
            _ => {
                let path = url.replace('%', "%25").replace('?', "%3F").replace('#', "%23");
                (format!("sqlite:{path}?mode=rwc"), &SQLITE)
            }
        };
        let database = Self { url, dialect, connection: Mutex::new(None) };
        let migrations = (1..).zip(dialect.migrations).map(|(version, &(name, sql))| {
            Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
        });
        let migrator = Migrator::with_migrations(migrations.collect());
        // Two nodes that start together on a new SQLite file race to set it up.
        let migrate = async || Ok(migrator.run(&mut database.connect().await?).await?);
        let mut outcome = patiently(migrate()).await;
        for _ in 1..TRIES {
            if outcome.is_err() {
                sleep(Duration::from_millis(200)).await;
                outcome = patiently(migrate()).await;
            }
        }
        outcome.map(|()| database)
    }

    async fn connect(&self) -> sqlx::Result<AnyConnection> {
        let mut connection = AnyConnection::connect(&self.url).await?;
        sqlx::raw_sql(self.dialect.set_up).execute(&mut connection).await?;
        Ok(connection)
    }

    /// Writes the places, then finds or makes an account for each log-in, in the same order.
    pub async fn exchange(
        &self,
        table: &str,
        saves: &[&Account],
        log_ins: &[LogIn],
    ) -> sqlx::Result<Vec<Account>> {
        let mut kept = self.connection.lock().await;
        patiently(async {
            let mut tries = 1..TRIES;
            loop {
                let mut connection = match kept.take() {
                    Some(connection) => connection,
                    None => self.connect().await?,
                };
                match self.transact(&mut connection, table, saves, log_ins).await {
                    Err(_) if tries.next().is_some() => metrics::DATABASE_ERRORS.add(1),
                    Err(error) => return Err(error),
                    Ok(accounts) => {
                        *kept = Some(connection);
                        metrics::SAVES.add(saves.len() as i64);
                        return Ok(accounts);
                    }
                }
            }
        })
        .await
        .inspect_err(|_| metrics::DATABASE_ERRORS.add(1))
    }

    async fn transact(
        &self,
        connection: &mut AnyConnection,
        table: &str,
        saves: &[&Account],
        log_ins: &[LogIn],
    ) -> sqlx::Result<Vec<Account>> {
        let Dialect { on_log_in, on_save, device_as_bytes, .. } = self.dialect;
        let mut transaction = connection.begin().await?;
        for batch in batches(saves) {
            let mut sql =
                QueryBuilder::<Any>::new(format!("INSERT INTO {table} (id, device_id, last_login, x, y) "));
            sql.push_values(batch, |mut row, account| {
                let [x, y] = account.place.map(f64::from);
                row.push_bind(account.id).push_bind(&*account.device).push_bind(account.last_login);
                row.push_bind(x).push_bind(y);
            });
            sql.push(on_save).build().execute(&mut *transaction).await?;
        }

        let mut found = HashMap::default();
        for batch in batches(log_ins) {
            let mut sql = QueryBuilder::<Any>::new(format!("INSERT INTO {table} (device_id, last_login) "));
            sql.push_values(batch, |mut row, log_in| {
                _ = row.push_bind(&*log_in.device).push_bind(log_in.unix_ms)
            });
            sql.push(on_log_in).build().execute(&mut *transaction).await?;

            let select =
                format!("SELECT {device_as_bytes}, id, last_login, x, y FROM {table} WHERE device_id IN (");
            let mut sql = QueryBuilder::<Any>::new(select);
            let mut list = sql.separated(", ");
            batch.iter().for_each(|log_in| _ = list.push_bind(&*log_in.device));
            list.push_unseparated(")");
            let rows: Vec<(Vec<u8>, i64, i64, f64, f64)> =
                sql.build_query_as().fetch_all(&mut *transaction).await?;
            found.extend(
                rows.into_iter().map(|(device, id, at, x, y)| (device, (id, at, [x as f32, y as f32]))),
            );
        }
        transaction.commit().await?;

        let account = |LogIn { device, .. }: &LogIn| {
            let &(id, last_login, place) = found.get(device.as_bytes()).ok_or(sqlx::Error::RowNotFound)?;
            Ok(Account { id, device: device.clone(), last_login, place })
        };
        log_ins.iter().map(account).collect()
    }
}

async fn patiently<T>(work: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    timeout(PATIENCE, work).await.map_err(std::io::Error::from)?
}

/// Cuts rows into powers of two, so that a few prepared statements serve every count.
fn batches<T>(mut rows: &[T]) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || rows.split_off(..1 << rows.len().min(256).checked_ilog2()?))
}
