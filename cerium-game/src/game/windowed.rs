//! The loop in a window: it keeps to the wall clock, and answers a few keys itself.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::run::Course;
use crate::window::Window;
use crate::{Event, Game, INSIGHTS, Key, Played, Result};

/// How often the title's figures change.
const STATUS_PERIOD: Duration = Duration::from_millis(500);

impl Game {
    pub(super) fn run_in_window(&mut self, update: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.window.is_none() {
            self.window = Some(Window::open(&self.title, self.size(), self.options.fixed_size)?);
            self.options.greeting.iter().for_each(|greeting| eprintln!("{greeting}"));
        }
        // Time that a state took to load is not played.
        let mut latest = Instant::now();
        let mut status_since = (latest, self.played);
        while self.course == Course::On {
            // Counting from when the latest frame was due, and not from when it came, forgives oversleeping.
            let elapsed = self.clock.until_next_frame().max(latest.elapsed());
            latest += elapsed;
            std::thread::sleep(latest.saturating_duration_since(Instant::now()));
            let is_closing = self.read_window();
            self.frame(elapsed, update)?;
            if is_closing && self.is_on() {
                self.quit();
                self.frame(Duration::ZERO, update)?;
            }
            self.show(&mut status_since)?;
        }
        if !self.is_on() {
            self.window = None;
        }
        Ok(())
    }

    /// Says whether the player wants to quit.
    fn read_window(&mut self) -> bool {
        let Some(mut window) = self.window.take() else { return true };
        let mut is_closing = false;
        window.set_modes(self.mouse_look, self.full_screen);
        // The picture is about to take the window's size, unless it has one of its own.
        let own_size = (self.options.fixed_size || self.options.replay.is_some()).then(|| self.size());
        window.read(own_size, |event| {
            match event {
                Event::Press(key) if self.input.is_taken(key) => {}
                Event::Press(Key::Escape) => is_closing = true,
                Event::Press(Key::F3) => self.overlay ^= true,
                Event::Press(Key::F11) => self.full_screen ^= true,
                Event::Press(Key::F12) => self.take_screenshot(),
                _ => {}
            }
            self.send(event);
        });
        !self.window.insert(window).is_open() || is_closing
    }

    /// A picture that cannot be saved is no reason to lose the game.
    fn take_screenshot(&mut self) {
        let mut names = (1_u64..).map(|number| PathBuf::from(format!("screenshot-{number}.png")));
        let file = names.find(|file| !file.exists()).unwrap_or_default();
        match self.screenshot(&file) {
            Ok(()) => eprintln!("Saved {}.", file.display()),
            Err(error) => eprintln!("error: {error}"),
        }
    }

    fn show(&mut self, status_since: &mut (Instant, Played)) -> Result<()> {
        let is_due = self.options.status_in_title && status_since.0.elapsed() >= STATUS_PERIOD;
        let status =
            is_due.then(|| self.status(std::mem::replace(status_since, (Instant::now(), self.played))));
        let size = self.size();
        let Some(window) = &mut self.window else { return Ok(()) };
        if let Some(title) = status.as_ref().or((!self.options.status_in_title).then_some(&self.title)) {
            window.set_title(title);
        }
        window.show(self.picture.pixels(self.scene.tasks())?, size)
    }

    fn status(&self, (since, before): (Instant, Played)) -> String {
        let frames = (self.played.frames - before.frames) as f64;
        let rate = frames / since.elapsed().as_secs_f64();
        let ms = self.played.milliseconds_since(before).unwrap_or(0.0);
        let scale = if self.settings.scale { "on" } else { "off" };
        let mut title =
            format!("{} - {rate:.0} frames a second, {ms:.2} ms each - scale {scale}", self.title);
        let insight = INSIGHTS.iter().find(|(.., insight)| self.settings.insight == Some(*insight));
        title.extend(insight.map(|(_, name, _)| format!(" - showing {name}")));
        title.extend(self.paused.then_some(" - paused"));
        title
    }
}
