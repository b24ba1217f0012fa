//! What is written over the picture: names, scores, chat and help.

use std::collections::VecDeque;

use cerium::prelude::*;
use cerium_net::{Event, PeerId, Room};
use cerium_online::netchair::{LASER_RELOAD, NetChair, SHOT_RELOAD};

use crate::chairs::colour_of;

const MARGIN: f32 = 18.0;
const PLATE: Pen = Pen { round: 10.0, ..Pen::new(hexa(0x10141ec8)) };
const DIM: Vec4 = hex(0xaab4c8);
/// Seconds for which a line stays.
const LINGER: f32 = 12.0;

const HELP: [(&str, &str); 7] = [
    ("←→", "Turn the chair."),
    ("↑↓", "Roll ahead, or back."),
    ("Space", "Jump. A laser flies low, and passes under you."),
    ("Z", "Send a laser after the player with the ring."),
    ("X", "Shoot straight ahead. It hits at once."),
    ("C", "Chat. Enter sends the line, and Esc drops it."),
    ("Esc", "Leave. The others play on without you."),
];

pub struct Panels {
    /// The line of chat that is being written.
    pub typing: Option<String>,
    pub helping: bool,
    invitation: String,
    /// With their times and speakers, the newest first.
    lines: VecDeque<(f32, Option<PeerId>, String)>,
}

fn style(size: f32, colour: Vec4, align: Align) -> TextStyle<'static> {
    TextStyle { size, colour, align, shadow: Some(hexa(0x000000c0)), ..TextStyle::default() }
}

impl Panels {
    pub fn new(invitation: String) -> Self {
        Self { typing: None, helping: false, invitation, lines: VecDeque::new() }
    }

    pub fn note(&mut self, time: f32, line: String, event: &Event) {
        let speaker = if let Event::Chat { player, .. } = event { Some(*player) } else { None };
        self.lines.truncate(5);
        self.lines.push_front((time, speaker, line));
    }

    pub fn draw(&self, game: &mut Game, netchair: &NetChair, room: &Room<NetChair>) -> Result<()> {
        names(game, netchair, room)?;
        scores(&mut game.canvas, room);
        self.chat(&mut game.canvas, game.time, room);
        self.weapons(&mut game.canvas, netchair);
        if self.helping {
            help(&mut game.canvas);
        }
        let keys = [
            ("←↑↓→", "move"),
            ("Space", "jump"),
            ("Z", "laser"),
            ("X", "shot"),
            ("C", "chat"),
            ("F1", "help"),
        ];
        game.show_controls(&keys);
        Ok(())
    }

    fn weapons(&self, canvas: &mut Canvas, netchair: &NetChair) {
        let width = canvas.measure(&self.invitation, &style(17.0, DIM, Align::Left)).x.max(200.0);
        let corner = Vec2::splat(MARGIN);
        canvas.rect(corner, vec2(width + 28.0, 96.0), PLATE);
        canvas.text_with(&self.invitation, corner + vec2(14.0, 22.0), &style(17.0, DIM, Align::Left));
        let waits =
            [("Laser", netchair.laser_wait / LASER_RELOAD), ("Shot", netchair.shot_wait / SHOT_RELOAD)];
        for ((name, wait), y) in waits.into_iter().zip([50.0, 74.0]) {
            canvas.text_with(name, corner + vec2(14.0, y), &style(18.0, WHITE, Align::Left));
            let (start, full) = (corner + vec2(80.0, y - 5.0), vec2(width - 66.0, 10.0));
            let bar = |colour| Pen { round: 5.0, ..Pen::new(colour) };
            canvas.rect(start, full, bar(hexa(0xffffff20)));
            canvas.rect(
                start,
                full * vec2(1.0 - wait, 1.0),
                bar(if wait > 0.0 { DIM } else { hex(0xf2c14e) }),
            );
        }
    }

    fn chat(&self, canvas: &mut Canvas, time: f32, room: &Room<NetChair>) {
        let mut bottom = vec2(MARGIN, canvas.size().y - 70.0);
        let mut line = |text: &dyn std::fmt::Display, colour: Vec4| {
            let style = TextStyle { wrap: Some(520.0), ..style(20.0, colour, Align::TopLeft) };
            let size = canvas.measure(text, &style) + vec2(20.0, 8.0);
            bottom.y -= size.y + 4.0;
            canvas.rect(bottom, size, Pen { round: 6.0, ..PLATE });
            canvas.text_with(text, bottom + vec2(10.0, 4.0), &style);
        };
        if let Some(typed) = &self.typing {
            line(&format_args!("Say: {typed}_"), WHITE);
        }
        for (_, speaker, text) in
            self.lines.iter().filter(|line| time - line.0 < LINGER || self.typing.is_some())
        {
            let speaker = speaker.and_then(|speaker| room.player(speaker));
            line(text, speaker.map_or(DIM, |speaker| colour_of(speaker).lerp(WHITE, 0.3)));
        }
    }
}

fn names(game: &mut Game, netchair: &NetChair, room: &Room<NetChair>) -> Result<()> {
    let target = netchair.target(room).map(|player| player.id);
    for player in room.players() {
        let Some(pose) = player.pose else { continue };
        let Some(pixel) = game.on_screen(pose.position + Vec3::Y * 2.25)? else { continue };
        let (at, colour) = (game.canvas.locate(pixel), colour_of(player).lerp(WHITE, 0.3));
        let style = TextStyle { bold: true, ..style(17.0, colour, Align::Centre) };
        let size = game.canvas.measure(&player.name, &style) + vec2(16.0, 4.0);
        game.canvas.rect(at - size / 2.0, size, PLATE);
        game.canvas.text_with(&player.name, at, &style);
        if Some(player.id) == target {
            game.canvas.circle(at - Vec2::Y * 26.0, 8.0, Pen { outline: 3.0, ..Pen::new(WHITE) });
        }
    }
    Ok(())
}

fn scores(canvas: &mut Canvas, room: &Room<NetChair>) {
    let (players, scores) = (room.players(), room.shared());
    let widest =
        players.iter().map(|player| canvas.measure(&player.name, &style(19.0, WHITE, Align::Left)).x);
    let size = vec2(widest.fold(60.0, f32::max) + 290.0, 44.0 + 27.0 * players.len() as f32);
    let (left, right) = (canvas.size().x - MARGIN - size.x, canvas.size().x - MARGIN - 14.0);
    canvas.rect(vec2(left, MARGIN), size, PLATE);
    for (title, x) in [("hits", 140.0), ("falls", 90.0), ("round trip", 0.0)] {
        canvas.text_with(title, vec2(right - x, MARGIN + 20.0), &style(15.0, DIM, Align::Right));
    }
    for (index, player) in players.iter().enumerate() {
        let standing = |(index, player): (usize, &cerium_net::Player)| (scores.of(player.id).hits, !index);
        let place =
            players.iter().enumerate().filter(|other| standing(*other) > standing((index, player))).count();
        let (y, score) = (MARGIN + 46.0 + 27.0 * place as f32, scores.of(player.id));
        canvas.circle(vec2(left + 20.0, y), 6.0, colour_of(player));
        canvas.text_with(&player.name, vec2(left + 34.0, y), &style(19.0, WHITE, Align::Left));
        let mut cell = |text: &dyn std::fmt::Display, x: f32, size: f32, colour: Vec4| {
            canvas.text_with(text, vec2(right - x, y), &style(size, colour, Align::Right));
        };
        if player.id == room.host().id {
            cell(&"host", 190.0, 15.0, hex(0xf2c14e));
        }
        cell(&score.hits, 140.0, 19.0, WHITE);
        cell(&score.falls, 90.0, 19.0, DIM);
        match player.round_trip {
            Some(seconds) => cell(&format_args!("{:.0} ms", seconds * 1e3), 0.0, 17.0, DIM),
            None => cell(&if player.id == room.me() { "you" } else { "..." }, 0.0, 17.0, DIM),
        }
    }
}

fn help(canvas: &mut Canvas) {
    let size = vec2(660.0, 100.0 + 36.0 * HELP.len() as f32);
    let corner = (canvas.size() - size) / 2.0;
    canvas.rect(corner, size, Pen { colour: hexa(0x10141ef0), ..PLATE });
    let title = TextStyle { bold: true, ..style(32.0, WHITE, Align::Centre) };
    canvas.text_with("NetChair", corner + vec2(size.x / 2.0, 40.0), &title);
    for (row, (key, meaning)) in HELP.into_iter().enumerate() {
        let at = corner + vec2(100.0, 94.0 + 36.0 * row as f32);
        canvas.text_with(key, at, &style(21.0, hex(0xf2c14e), Align::Right));
        canvas.text_with(meaning, at + Vec2::X * 20.0, &style(21.0, WHITE, Align::Left));
    }
}
