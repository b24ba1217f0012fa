//! Times a scene's frames, from the scene's update to finished pixels in main memory.

use std::time::{Duration, Instant};

use crate::game::time_of;
use crate::{Game, Result};

/// Frames drawn before the clock starts, so that pools have grown and pages are mapped.
pub const WARM_UP: u64 = 8;

/// What to time.
#[derive(Clone, Copy, Debug)]
pub struct Plan<'a> {
    /// Each round draws frames `0..frames`.
    pub frames: u64,
    /// How often each game does so with each of `scales`.
    pub rounds: u64,
    /// Scale off, on, or both.
    pub scales: &'a [bool],
}

/// What one game did with one setting of scale.
#[derive(Clone, Debug)]
pub struct Figures {
    /// Whether scale was on.
    pub scale: bool,
    /// The SPEs at work.
    pub workers: usize,
    /// Frames in a round.
    pub frames: u64,
    /// The time of the median round.
    pub seconds: f64,
    /// The slowest round less the fastest, as a share of the median.
    pub spread: f64,
    /// The median frame of all rounds.
    pub median_frame: Duration,
    /// The time that only the slowest 1% of frames take or pass.
    pub slow_frame: Duration,
    /// Bytes moved into and out of local stores in the median round.
    pub dma_bytes: u64,
    /// The most bytes in use in any local store.
    pub local_store_peak: usize,
}

struct Round {
    frame_times: Vec<Duration>,
    dma_bytes: u64,
    local_store_peak: usize,
}

impl Plan<'_> {
    /// Gives figures for each game in turn, with each of the scales. Calls `progress` after each timed frame.
    ///
    /// The rounds are interleaved, so that a machine that speeds up or slows down treats all alike.
    /// Each game is left with the last frame of the last scale as its picture.
    ///
    /// # Panics
    ///
    /// If the plan has no frames or no rounds.
    pub fn run(&self, games: &mut [Game], mut progress: impl FnMut()) -> Result<Vec<Figures>> {
        assert!(self.frames > 0 && self.rounds > 0, "there is nothing to time");
        let mut cases = Vec::new();
        for (index, game) in games.iter_mut().enumerate() {
            for &scale in self.scales {
                round(game, scale, (0..WARM_UP).map(|step| step * self.frames / WARM_UP), &mut || {})?;
                cases.push((index, scale, Vec::new()));
            }
        }
        for _ in 0..self.rounds {
            for (index, scale, rounds) in &mut cases {
                rounds.push(round(&mut games[*index], *scale, 0..self.frames, &mut progress)?);
            }
        }
        let sum_up = |(index, scale, rounds): (usize, _, _)| {
            Figures::of(rounds, scale, games[index].scene.tasks().workers())
        };
        Ok(cases.into_iter().map(sum_up).collect())
    }
}

fn round(
    game: &mut Game,
    scale: bool,
    frames: impl Iterator<Item = u64>,
    progress: &mut impl FnMut(),
) -> Result<Round> {
    game.settings.scale = scale;
    game.scene.tasks().reset_stats();
    let mut frame_times = Vec::with_capacity(frames.size_hint().0);
    for frame in frames {
        let start = Instant::now();
        game.draw(time_of(frame))?;
        frame_times.push(start.elapsed());
        progress();
    }
    let stats = game.scene.tasks().stats();
    Ok(Round { frame_times, dma_bytes: stats.dma_bytes(), local_store_peak: stats.local_store_peak })
}

impl Round {
    fn time(&self) -> Duration {
        self.frame_times.iter().sum()
    }
}

impl Figures {
    fn of(mut rounds: Vec<Round>, scale: bool, workers: usize) -> Self {
        rounds.sort_by_cached_key(Round::time);
        let (fastest, median, slowest) = (&rounds[0], &rounds[rounds.len() / 2], &rounds[rounds.len() - 1]);
        let mut frame_times: Vec<Duration> =
            rounds.iter().flat_map(|round| &round.frame_times).copied().collect();
        frame_times.sort_unstable();
        Self {
            scale,
            workers,
            frames: median.frame_times.len() as u64,
            seconds: median.time().as_secs_f64(),
            spread: (slowest.time() - fastest.time()).div_duration_f64(median.time()),
            median_frame: frame_times[frame_times.len() / 2],
            slow_frame: frame_times[frame_times.len() * 99 / 100],
            dma_bytes: median.dma_bytes,
            local_store_peak: rounds.iter().map(|round| round.local_store_peak).max().unwrap_or(0),
        }
    }

    /// Frames a second in the median round.
    pub fn frame_rate(&self) -> f64 {
        self.frames as f64 / self.seconds
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_come_from_the_median_round_and_from_all_frames() {
        let round = |ms: u64| Round {
            frame_times: (0..100)
                .map(|frame| Duration::from_millis(if frame == 0 { 101 * ms } else { ms }))
                .collect(),
            dma_bytes: ms,
            local_store_peak: ms as usize,
        };
        let figures = Figures::of(vec![round(2), round(5), round(1)], true, 2);
        assert_eq!((figures.frames, figures.seconds, figures.spread), (100, 0.4, 2.0));
        assert_eq!((figures.median_frame.as_millis(), figures.slow_frame.as_millis()), (2, 101));
        assert_eq!((figures.dma_bytes, figures.local_store_peak), (2, 5));
    }
}
