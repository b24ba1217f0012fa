//! A small game on the rooms of `cerium-server`. A ring lights up, and everyone in the room must get into it in time.
//!
//! The server knows only places. The ring's comes from the date, so all players agree on it without a message.

use std::collections::HashMap;
use std::process::ExitCode;
use std::time::UNIX_EPOCH;

use cerium::prelude::*;
use cerium_net::rooms::{Client, SPEED};
use clap::Parser;

const FIELD: Vec2 = vec2(9.0, 4.5);
const RING: f32 = 1.4;
const ROUND_SECONDS: f64 = 5.0;
const SKINS: [Vec4; 5] = [hex(0xff8a5c), hex(0x5cc8ff), hex(0xffd45c), hex(0xc79bff), hex(0x7be09a)];

/// Get everyone in your room into the ring. Start cerium-server first.
#[derive(Parser)]
#[command(name = "huddle", version)]
struct Arguments {
    /// The TCP address of a server; repeat it for others to fall back on.
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:3000")]
    server: Vec<String>,
    /// A secret that gets you your place back [default: a new one].
    #[arg(long)]
    device: Option<String>,
    /// Your colour.
    #[arg(long, default_value_t = 0)]
    skin: u32,
}

fn main() -> ExitCode {
    play(Arguments::parse())
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn play(
    Arguments { server, device, skin }: Arguments,
) -> std::result::Result<(), Box<dyn std::error::Error>> {
    let client = Client::connect(&server, &device.unwrap_or_else(cerium_net::new_device), skin)?;
    let mut me = Vec2::from(client.welcome().place());
    let mut shown = HashMap::<String, Vec2>::new();
    let (mut streak, mut last_won) = (0, 0);
    Ok(Game::new("Huddle")?.run(|game| {
        let rounds = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() / ROUND_SECONDS;
        let (round, ring) = (rounds as u64, ring(rounds as u64));

        // The server predicts full speed on each axis, or none.
        let wish = if game.pilot.is_on() { ring - me } else { game.input.arrows() };
        let way = wish.map(|along| if along.abs() < 0.3 { 0.0 } else { along.signum() });
        me = (me + way * SPEED * game.dt).clamp(-FIELD, FIELD);
        if game.step().is_multiple_of(3) {
            client.report(me.into());
        }
        let others = client.others();
        shown.retain(|id, _| others.iter().any(|other| other.id == *id));
        let mut players = Vec::from_iter(others.into_iter().map(|other| {
            let place = vec2(other.x, other.y).clamp(-FIELD, FIELD);
            let eased = shown.entry(other.id).or_insert(place);
            *eased = eased.lerp(place, 12.0 * game.dt);
            (*eased, other.player_id)
        }));
        players.push((me, skin));

        if round > last_won && players.iter().all(|(place, _)| place.distance(ring) < RING) {
            (streak, last_won) = (streak + 1, round);
        } else if round > last_won + 1 {
            streak = 0;
        }
        let news =
            client.trouble().unwrap_or_else(|| format!("{} in the room    Streak {streak}", players.len()));
        draw(
            &mut game.canvas,
            &players,
            ring,
            (last_won < round).then_some(1.0 - rounds.fract() as f32),
            &news,
        );
        game.show_controls(&[("←↑↓→", "get everyone into the ring")]);
        Ok(())
    })?)
}

fn ring(round: u64) -> Vec2 {
    let mut random = Random::new(round);
    (FIELD - RING) * vec2(random.range(-1.0..1.0), random.range(-1.0..1.0))
}

/// The last player is this one. `time_left` is a share of the round, until it is won.
fn draw(canvas: &mut Canvas, players: &[(Vec2, u32)], ring: Vec2, time_left: Option<f32>, news: &str) {
    let size = canvas.size();
    let scale = (size / (2.0 * FIELD + 3.4)).min_element();
    let at = |place: Vec2| size / 2.0 + place * vec2(scale, -scale);
    canvas.rect(Vec2::ZERO, size, Pen { fade_to: Some(hex(0x1d2c52)), ..Pen::new(hex(0x0f1830)) });
    let field = (2.0 * FIELD + 1.2) * scale;
    canvas.rect((size - field) / 2.0, field, Pen { round: 28.0, ..Pen::new(hex(0x27406b)) });

    let light = if time_left.is_some() { hex(0xffe9a8) } else { hex(0x6dffa8) };
    canvas.circle(at(ring), RING * scale, Pen { blur: 40.0, glow: true, ..Pen::new(light.with_w(0.2)) });
    canvas.circle(at(ring), RING * scale, Pen { outline: 5.0, ..Pen::new(light) });
    canvas.circle(at(ring), RING * scale * time_left.unwrap_or(1.0), light.with_w(0.25));

    for (index, &(place, skin)) in players.iter().enumerate() {
        if index + 1 == players.len() {
            canvas.circle(at(place), 0.48 * scale, WHITE);
        }
        canvas.circle(at(place), 0.42 * scale, SKINS[skin as usize % SKINS.len()]);
        for side in [-0.15, 0.15] {
            let eye = place + vec2(side, 0.08);
            canvas.circle(at(eye), 0.12 * scale, WHITE);
            canvas.circle(at(eye + (ring - place).clamp_length_max(0.05)), 0.06 * scale, BLACK);
        }
    }
    let style = TextStyle { size: 30.0, align: Align::Centre, ..TextStyle::default() };
    canvas.text_with(news, vec2(size.x / 2.0, 34.0), &style);
}
