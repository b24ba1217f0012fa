//! Holds a crowd in our rooms, then kills the server and sees what it had saved.
//!
//! The server and 5,000 bots must fit two cores. So these bots have no tasks, timers or polling: one loop sends each
//! report when it is due, and reads the answers in the same order. That can only overstate a delay.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use cerium_net::rooms::messages::{Ping, kind};
use cerium_net::rooms::{FrameReader, Request};
use prost::Message;

use crate::crowd::{self, Counts, REPORTS_A_SECOND};
use crate::protocols::{MultiPlay, STEP, place};
use crate::server::Server;
use crate::{Options, Result};

struct Bot {
    stream: TcpStream,
    reader: FrameReader,
    /// Updates that have been read, and not yet matched with their reports.
    answers: u32,
}

impl Bot {
    fn send(&mut self, request: Request) -> Result {
        let mut out = Vec::with_capacity(64);
        request.write(&mut out);
        Ok(self.stream.write_all(&out)?)
    }

    fn read(&mut self, bytes: &mut [u8]) -> Result {
        match self.stream.read(bytes) {
            Ok(0) => return Err("the server closed a connection".into()),
            Ok(count) => self.reader.push(&bytes[..count]),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            Err(error) => return Err(error.into()),
        }
        while let Some(frame) = self.reader.next_frame()? {
            match frame.kind {
                kind::PING => Ping::decode(frame.body).map(|ping| self.send(Request::Echo(ping)))??,
                kind::LOCATION => self.answers += 1,
                _ => return Err("the server refused a report".into()),
            }
        }
        Ok(())
    }
}

struct Crowd {
    bots: Vec<Bot>,
    start: Instant,
    /// Report `n` is bot `n % bots`'s, in round `n / bots + 1`.
    sent: usize,
    /// Each with its bot, and when it was due: a late sender counts against the result too.
    unanswered: VecDeque<(usize, Instant)>,
}

impl Crowd {
    fn play(&mut self, time: Duration) -> Result<Counts> {
        let (mut counts, mut bytes, end) = (Counts::default(), [0; 4096], Instant::now() + time);
        let (size, start) = (self.bots.len(), self.start);
        let due =
            |report: usize| start + Duration::from_secs(report as u64) / (size as u32 * REPORTS_A_SECOND);
        while Instant::now() < end {
            let now = Instant::now();
            while due(self.sent) <= now {
                let (index, round) = (self.sent % size, self.sent / size + 1);
                self.bots[index].send(Request::Report(place(index, round as u32)))?;
                self.unanswered.push_back((index, due(self.sent)));
                self.sent += 1;
            }
            while let Some(&(index, asked)) = self.unanswered.front() {
                let bot = &mut self.bots[index];
                if bot.answers == 0 {
                    bot.read(&mut bytes)?;
                }
                let Some(left) = bot.answers.checked_sub(1) else { break };
                bot.answers = left;
                counts.delays.push(asked.elapsed().as_micros() as u32);
                self.unanswered.pop_front();
            }
            std::thread::sleep(Duration::from_millis(1).saturating_sub(now.elapsed()));
        }
        Ok(counts)
    }
}

pub async fn run(options: &Options, database: &str) -> Result {
    let (size, seconds) = (options.bots.unwrap_or(5000).max(1), options.seconds.unwrap_or(300));
    let start_server = || Server::cerium("--tcp", database, options.room_size.unwrap_or(3));
    let (server, mut joined) = (start_server()?, Vec::new());
    crowd::join(server.port, size, |index, bot: MultiPlay| joined.push((index, bot))).await?;
    joined.sort_by_key(|(index, _)| *index);
    let bot = |(_, MultiPlay { stream, reader, .. }): (usize, MultiPlay)| {
        Ok(Bot { stream: stream.into_std()?, reader, answers: 0 })
    };
    let bots = joined.into_iter().map(bot).collect::<Result<_>>()?;
    let mut crowd = Crowd { bots, start: Instant::now(), sent: 0, unanswered: VecDeque::new() };
    crowd.play(Duration::from_secs(options.warm_up.into()))?;

    let mut all = Counts::default();
    let (stretch, mut cpu) = (seconds.div_ceil(30).max(1), server.cpu_seconds()?);
    println!("second  replies/s  over 50 ms  worst ms  CPU %  resident MB");
    for second in (stretch..=seconds).step_by(stretch as usize) {
        let mut delays = crowd.play(Duration::from_secs(stretch.into()))?.delays;
        let (rate, late) =
            (delays.len() / stretch as usize, delays.iter().filter(|&&us| us > 50_000).count());
        let worst = delays.iter().max().map_or(f64::NAN, |&us| f64::from(us) / 1000.0);
        let before = std::mem::replace(&mut cpu, server.cpu_seconds()?);
        let (busy, memory) = ((cpu - before) * 100.0 / f64::from(stretch), server.resident_megabytes()?);
        println!("{second:6} {rate:10} {late:11} {worst:9.1} {busy:6.0} {memory:12.1}");
        all.delays.append(&mut delays);
    }

    // Just before a save is the worst moment, and whole seconds from the start might always miss it.
    crowd.play(Duration::from_millis(u64::from(std::process::id() % 1000)))?;
    drop(server);
    let (sent, [median, high]) = (crowd.sent, [0.5, 0.99].map(|share| all.delay(share)));
    drop(crowd);
    println!(
        "{size} bots, {} replies: half under {median:.1} ms, and 99% under {high:.1} ms",
        all.delays.len()
    );

    let (server, mut most_lost) = (start_server()?, 0.0f32);
    crowd::join(server.port, size, |index, bot: MultiPlay| {
        let reported = sent.saturating_sub(index).div_ceil(size) as f32;
        most_lost = most_lost.max(reported - bot.welcome.place()[0] / STEP);
    })
    .await?;
    println!(
        "after kill -9, the most that a bot lost was {:.1} s of moves",
        most_lost / REPORTS_A_SECOND as f32
    );
    Ok(())
}
