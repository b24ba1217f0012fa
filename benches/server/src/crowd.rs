//! Bots that report ten times a second, whatever the server does.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use futures_util::{StreamExt, stream};
use tokio::task::JoinSet;
use tokio::time::{interval_at, sleep, timeout};

use crate::Result;
use crate::protocols::Bot;

pub const REPORTS_A_SECOND: u32 = 10;
const JOINING_AT_ONCE: usize = 32;

/// What the bots have seen since it was last taken.
#[derive(Default)]
pub struct Counts {
    pub reports: usize,
    pub updates: usize,
    pub bytes: usize,
    /// Microseconds from a report to the update that answers it.
    pub delays: Vec<u32>,
}

impl Counts {
    /// In milliseconds.
    pub fn delay(&mut self, share: f64) -> f64 {
        let Some(last) = self.delays.len().checked_sub(1) else { return f64::NAN };
        f64::from(*self.delays.select_nth_unstable((last as f64 * share) as usize).1) / 1000.0
    }
}

#[derive(Default)]
pub struct Tally(RefCell<Counts>);

impl Tally {
    pub fn update(&self, bytes: usize, answers: Option<Instant>) {
        let counts = &mut *self.0.borrow_mut();
        counts.updates += 1;
        counts.bytes += bytes;
        counts.delays.extend(answers.map(|sent| sent.elapsed().as_micros() as u32));
    }
}

pub struct Crowd {
    tally: Rc<Tally>,
    bots: JoinSet<Result>,
}

/// Joins `count` bots, a few at a time, and hands over each with its number.
pub async fn join<B: Bot>(port: u16, count: usize, mut joined: impl FnMut(usize, B)) -> Result {
    let join = |index| async move { (index, timeout(Duration::from_secs(60), B::join(port, index)).await) };
    let mut joining = stream::iter(0..count).map(join).buffer_unordered(JOINING_AT_ONCE);
    while let Some((index, bot)) = joining.next().await {
        joined(index, bot??);
    }
    Ok(())
}

impl Crowd {
    pub async fn gather<B: Bot>(port: u16, count: usize) -> Result<Self> {
        let tally = Rc::<Tally>::default();
        let (mut bots, start) = (JoinSet::new(), Instant::now());
        join(port, count, |index, mut bot: B| {
            // Real players keep no common time, so the bots' reports are spread evenly.
            let period = Duration::from_secs(1) / REPORTS_A_SECOND;
            let periods =
                start.elapsed().div_duration_f64(period).ceil() + (index as f64 * 0.618_034).fract();
            let mut ticks = interval_at((start + period.mul_f64(periods)).into(), period);
            let (tally, mut round) = (tally.clone(), 0);
            bots.spawn_local(async move {
                loop {
                    tokio::select! {
                        _ = ticks.tick() => {
                            round += 1;
                            bot.report(round).await?;
                            tally.0.borrow_mut().reports += 1;
                        }
                        arrived = bot.wait() => {
                            arrived?;
                            bot.digest(&tally).await?;
                        }
                    }
                }
            });
        })
        .await?;
        Ok(Self { tally, bots })
    }

    /// Lets the bots play, and gives what they saw since the last call. A bot that is dropped is an error.
    pub async fn play(&mut self, seconds: u32) -> Result<Counts> {
        tokio::select! {
            () = sleep(Duration::from_secs(seconds.into())) => Ok(self.tally.0.take()),
            Some(ended) = self.bots.join_next() => Err(format!("a bot has ended: {ended:?}").into()),
        }
    }
}
