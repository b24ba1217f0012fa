//! Text to a [`Replay`].

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use cerium_render::Picture;
use cerium_render::glam::Vec2;

use super::{Replay, SIGNATURE, VERSION};
use crate::{Error, Event, Key, Result};

impl Replay {
    /// Reads a file.
    pub fn load(file: impl AsRef<Path>) -> Result<Self> {
        let file = file.as_ref();
        let refuse = |cause| Error::Replay { file: file.to_owned(), cause };
        let mut bytes = Vec::new();
        let read = File::open(file).and_then(|file| file.take(Self::MAX_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|error| refuse(format!("cannot read the file: {error}")))? as u64 > Self::MAX_BYTES {
            return Err(refuse(format!("a replay has at most {} bytes", Self::MAX_BYTES)));
        }
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Self::parse(file, &text),
            _ => Err(refuse("this is not UTF-8 text, as a replay is".into())),
        }
    }

    /// Reads text that is already in memory. `name` is for errors.
    pub fn parse(name: impl AsRef<Path>, text: &str) -> Result<Self> {
        let mut replay = Self { file: name.as_ref().to_owned(), ..Self::default() };
        replay.read(text).map_err(|cause| Error::Replay { file: name.as_ref().to_owned(), cause })?;
        Ok(replay)
    }

    fn read(&mut self, text: &str) -> Result<(), String> {
        let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
        let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        check_version(lines.next().unwrap_or_default().1)?;
        let mut ended = false;
        for (number, line) in lines {
            let read = if ended { Err("nothing may follow `end`".into()) } else { self.read_line(line) };
            ended = read.map_err(|cause| format!("line {number}: {cause}"))?;
        }
        if !ended {
            self.steps += 1;
        }
        Ok(())
    }

    /// Says whether it was the end.
    fn read_line(&mut self, line: &str) -> Result<bool, String> {
        let (first, rest) = first_word(line);
        match &*first.to_ascii_lowercase() {
            "game" => self.game = Some(unquoted(rest).to_owned()),
            "seed" => self.seed = Some(values::<_, 1>(rest, "a whole number")?[0]),
            "size" => self.size = Some(size(rest)?),
            _ => {
                return self.read_event(
                    values::<_, 1>(first, "a step's number, `game`, `seed` or `size`")?[0],
                    rest,
                );
            }
        }
        Ok(false)
    }

    fn read_event(&mut self, step: u64, text: &str) -> Result<bool, String> {
        if step < self.steps {
            return Err(format!("step {step} comes after step {}; the steps must be in order", self.steps));
        } else if step > Self::MAX_STEPS {
            return Err(format!("a replay has at most {} steps", Self::MAX_STEPS));
        }
        self.steps = step;
        let mut add = |event| {
            if self.events.len() == Self::MAX_EVENTS {
                return Err(format!("a replay has at most {} events", Self::MAX_EVENTS));
            }
            self.has_work |= matches!(event, Event::Work(_));
            self.events.push_back((step, event));
            Ok(())
        };
        let (verb, rest) = first_word(text);
        match &*verb.to_ascii_lowercase() {
            "press" => add(Event::Press(key(rest)?)),
            "release" => add(Event::Release(key(rest)?)),
            "tap" => add(Event::Press(key(rest)?)).and(add(Event::Release(key(rest)?))),
            "push" => match (key(first_word(rest).0)?, numbers(first_word(rest).1)?) {
                (key, [value @ 0.0..=1.0]) => add(Event::Push(key, value)),
                _ => Err("a push is from 0 to 1".into()),
            },
            "point" => add(Event::Point(Vec2::from(numbers(rest)?))),
            "look" => add(Event::Look(Vec2::from(numbers(rest)?))),
            "wheel" => add(Event::Wheel(numbers::<1>(rest)?[0])),
            "type" => unquoted(rest).chars().map(Event::Type).try_for_each(add),
            "resize" => add(Event::Resize(size(rest)?)),
            "work" => add(Event::Work(numbers::<1>(rest)?[0])),
            "end" if step == 0 => Err("a replay has at least one step".into()),
            "end" => return Ok(true),
            _ => Err(expected(
                "press, release, tap, push, point, look, wheel, type, resize, work or end",
                verb,
            )),
        }
        .map(|()| false)
    }
}

fn check_version(line: &str) -> Result<(), String> {
    let words = Vec::from_iter(line.split_whitespace().take(4)).join(" ").to_ascii_lowercase();
    match words.strip_prefix(SIGNATURE).map(|version| version.trim().parse::<u32>()) {
        Some(Ok(VERSION)) => Ok(()),
        Some(Ok(version)) => {
            Err(format!("it is of version {version}, but this Cerium reads version {VERSION}"))
        }
        _ => Err(format!("this is not a replay, whose first line is `{SIGNATURE} {VERSION}`")),
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(first, rest)| (first, rest.trim_start()))
}

/// Quotes keep the spaces at the ends. Nothing between them needs escaping.
fn unquoted(text: &str) -> &str {
    text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text)
}

fn key(text: &str) -> Result<Key, String> {
    Key::named(text).ok_or_else(|| expected("a key, such as A, Key1, Space, Left or MouseLeft", text))
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let what = format!("a width and a height from 1 to {}", Picture::MAX_SIDE);
    let size = values(text, &what)?;
    size.iter()
        .all(|side| (1..=Picture::MAX_SIDE).contains(side))
        .then_some(size)
        .ok_or(expected(&what, text))
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let what = if N == 1 { "a number" } else { "two numbers" };
    let numbers: [f32; N] = values(text, what)?;
    numbers
        .iter()
        .all(|number| number.abs() <= Event::FARTHEST)
        .then_some(numbers)
        .ok_or_else(|| expected(what, text))
}

fn values<T: FromStr, const N: usize>(text: &str, what: &str) -> Result<[T; N], String> {
    let values: Option<Vec<T>> = text.split_whitespace().take(N + 1).map(|word| word.parse().ok()).collect();
    values.and_then(|values| values.try_into().ok()).ok_or_else(|| expected(what, text))
}

fn expected(what: &str, found: &str) -> String {
    format!("expected {what}, but found {:?}", String::from_iter(found.chars().take(40)))
}
