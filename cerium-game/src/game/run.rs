//! The loop: wait, step as often as is due, draw, show.

use std::time::{Duration, Instant};

use crate::overlay::Overlay;
use crate::replay::Recorder;
use crate::{Event, Game, Result};

const WORK_REPORTS_A_SECOND: u32 = 4;

/// A game's own part of a step.
type Update<'a> = &'a mut dyn FnMut(&mut Game) -> Result<()>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Course {
    On,
    Leaving,
    Over,
}

impl Game {
    /// What every window answers to, for a game to print. A key that the game asks about is left to it.
    pub const WINDOW_CONTROLS: &str =
        "Esc: quit.  F3: frame time and SPE load.  F11: full screen.  F12: screenshot.";

    /// Calls `update` once a step, and draws, until it [leaves](Self::leave) or the game is over.
    ///
    /// The game is over when it [quits](Self::quit), when its window is closed, or at the end of
    /// [`Options::frames`](crate::Options::frames) or a replay. From then on, this returns at once.
    pub fn run(&mut self, mut update: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.run_state(&mut update)
    }

    /// Makes one frame, for a program with a loop of its own: runs the steps that `elapsed` calls for, and draws.
    /// [`send`](Self::send) brings the input, and [`copy_to`](Self::copy_to) takes the picture.
    pub fn advance(
        &mut self,
        elapsed: Duration,
        mut update: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.frame(elapsed, &mut update)?;
        self.close_state();
        Ok(())
    }

    /// Gives the next step some input. During a replay it is dropped.
    pub fn send(&mut self, event: Event) {
        self.events.extend(self.options.replay.is_none().then_some(event));
    }

    /// Makes this step the last of this [`run`](Self::run). The window, the time and the input go on in the next,
    /// so a game's states are functions that each call `run`.
    pub fn leave(&mut self) {
        self.course = self.course.max(Course::Leaving);
    }

    /// Makes this step the game's last.
    pub fn quit(&mut self) {
        self.course = Course::Over;
    }

    /// False once the game is over.
    pub fn is_on(&self) -> bool {
        self.course != Course::Over
    }

    fn run_state(&mut self, update: Update) -> Result<()> {
        if !self.is_on() {
            return Ok(());
        }
        self.course = Course::On;
        if self.options.headless {
            while self.course == Course::On {
                self.frame(self.clock.until_next_frame(), update)?;
            }
        } else {
            #[cfg(feature = "window")]
            self.run_in_window(update)?;
            #[cfg(not(feature = "window"))]
            return Err(crate::Error::NoWindow("cerium-game was built without its `window` feature".into()));
        }
        self.close_state();
        if self.is_on() { self.save_output() } else { self.save() }
    }

    fn close_state(&mut self) {
        if self.course == Course::Leaving {
            self.course = Course::On;
        }
    }

    pub(super) fn frame(&mut self, elapsed: Duration, update: Update) -> Result<()> {
        let start = Instant::now();
        self.clock.advance(elapsed);
        while self.course == Course::On && self.clock.step_is_due() {
            self.begin_step()?;
            update(self)?;
            self.end_step()?;
        }
        if self.course != Course::On {
            // A replay ends on a step, so the play that it repeats must too.
            self.clock.stop_at_step();
        }
        self.draw_frame(self.share())?;
        if self.clock.has_ended() {
            self.quit();
        }
        self.played.count(start.elapsed(), self.options.frame_rate);
        self.draw_overlay()
    }

    fn begin_step(&mut self) -> Result<()> {
        let (was_still, is_still) = (self.is_still, self.paused && self.clock.steps > 0);
        self.step += u64::from(self.clock.steps > 0 && !is_still);
        let (time, rate) = (self.exact_time(), self.options.step_rate as f32);
        (self.time, self.dt, self.is_still) = (time as f32, rate.recip(), is_still);
        if was_still {
            self.scene.update(time);
        }
        self.take_input()?;
        self.canvas.resize(self.size());
        self.canvas.clear();
        self.clock.steps += 1;
        self.view_before = self.view;
        if self.share() < 1.0 {
            self.scene.remember()?;
        }
        Ok(())
    }

    fn end_step(&mut self) -> Result<()> {
        self.input.check_actions()?;
        if self.options.replay.as_ref().is_some_and(|replay| replay.steps() <= self.clock.steps) {
            self.quit();
        }
        self.prepare()?;
        if self.is_still {
            self.scene.update(self.exact_time());
        } else {
            self.scene.step(self.dt)?;
        }
        Ok(())
    }

    fn exact_time(&self) -> f64 {
        self.step as f64 / f64::from(self.options.step_rate)
    }

    /// How far this frame is from the step before the latest to the latest.
    pub(super) fn share(&self) -> f32 {
        if self.is_still { 1.0 } else { self.clock.share() }
    }

    /// Draws one frame outside the loop, with the animations as they are after `seconds`.
    pub fn draw(&mut self, seconds: f64) -> Result<()> {
        self.prepare()?;
        self.scene.update(seconds);
        self.draw_frame(1.0)
    }

    /// Comes before the scene is posed, since settling on a view may pose it at other times.
    fn prepare(&mut self) -> Result<()> {
        self.settle_view()?;
        // Loading stays out of the trace, or its estimates would count it as serial work.
        if !std::mem::replace(&mut self.has_drawn, true) && self.options.trace.is_some() {
            self.scene.tasks().start_trace();
        }
        Ok(())
    }

    pub(super) fn draw_frame(&mut self, share: f32) -> Result<()> {
        let camera = self.camera_between(share)?;
        self.scene.draw_between(share, &camera, &self.settings, &self.picture)?;
        Ok(self.canvas.draw(self.scene.tasks(), &self.settings, &self.picture)?)
    }

    fn draw_overlay(&mut self) -> Result<()> {
        let tasks = self.scene.tasks();
        if !self.overlay {
            return self.panel.take().map_or(Ok(()), |panel| panel.free(tasks));
        }
        let panel = self.panel.get_or_insert_with(|| Overlay::new(tasks));
        panel.draw(tasks, &self.settings, &self.picture, self.played.latest)
    }

    /// Everything that a step hears passes through here, so a recording of it is complete.
    fn take_input(&mut self) -> Result<()> {
        let (step, size) = (self.clock.steps, self.size());
        if let Some(file) = self.options.record.take() {
            self.recorder = Some(Recorder::create(&file, &self.name, self.options.seed.unwrap_or(0), size)?);
        }
        self.events.extend(self.pilot.events.drain(..));
        if let Some(replay) = &mut self.options.replay {
            self.events.extend(std::iter::from_fn(|| replay.next_in(step)));
        }
        self.report_work(step);
        self.input.next_step();
        while let Some(&event) = self.events.front().filter(|&&event| !self.input.must_wait(event)) {
            self.events.pop_front();
            let matters = match event {
                Event::Resize(size) => self.resize(size)?,
                _ => self.input.apply(event),
            };
            if let Some(recorder) = self.recorder.as_mut().filter(|_| matters) {
                recorder.note(step, event)?;
            }
        }
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.close_step(step))
    }

    fn report_work(&mut self, step: u64) {
        let is_due = step.is_multiple_of(self.options.step_rate.div_ceil(WORK_REPORTS_A_SECOND).into());
        if is_due && !self.options.replay.as_ref().is_some_and(|replay| replay.has_work) {
            let before = std::mem::replace(&mut self.reported, self.played);
            self.events.extend(self.played.milliseconds_since(before).map(Event::Work));
        }
    }

    fn resize(&mut self, size @ [width, height]: [u32; 2]) -> Result<bool> {
        let changes = size != self.size() && !self.options.fixed_size;
        if changes {
            self.picture.resize(self.scene.tasks(), width, height)?;
        }
        Ok(changes)
    }
}
