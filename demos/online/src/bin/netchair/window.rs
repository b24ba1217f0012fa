//! Play in a window: keys in, and the room on the screen.

use std::io;

use cerium::prelude::*;
use cerium_net::{Code, Event, Room, limits};
use cerium_online::netchair::{Bot, Controls, NetChair};

use crate::chairs::Chairs;
use crate::panels::Panels;
use crate::stage::Stage;
use crate::{FRAME, describe, log};

pub fn play(mut room: Room<NetChair>, code: &Code, model: Option<String>) -> crate::Result {
    let mut game = Game::new(&format!("NetChair - {}", room.players()[0].name))?;
    let (stage, mut chairs) = (Stage::build(&mut game.scene)?, Chairs::new(&mut game.scene)?);
    let mut panels = Panels::new(format!("port {}   code {code}", room.address().port()));
    let (mut netchair, mut bot) = (NetChair::default(), Bot::new(u64::from_be_bytes(room.me().0)));
    if let Some(xml) = model {
        chairs.load(room.me(), xml.into_bytes());
    }
    game.input.bind("jump", [Key::Space, Key::PadSouth]);
    game.input.bind("laser", [Key::Z, Key::PadWest]);
    game.input.bind("shot", [Key::X, Key::PadEast]);

    // One who is refused sees a message, and no window.
    let mut events = Vec::new();
    while netchair.position.is_none() {
        std::thread::sleep(FRAME);
        events.extend(netchair.step(&mut room, Controls::default(), game.dt)?);
    }
    Ok(game.run(|game| {
        let keys = read_keys(game, &mut panels, &mut room);
        let controls = if game.pilot.is_on() { bot.controls(&netchair, &room) } else { keys };
        events.extend(netchair.step(&mut room, controls, game.dt).map_err(io::Error::other)?);
        for event in events.drain(..) {
            if let Some(line) = describe(&event, &room) {
                log(&line);
                panels.note(game.time, line, &event);
            } else if let Event::Model { player, xml } = event {
                chairs.load(player, xml);
            }
        }
        let position = netchair.position.unwrap_or_default();
        game.follow(position * vec3(1.0, 0.5, 1.0) + Vec3::Y * 1.6, Vec3::Y * 2.4 - netchair.forward() * 7.5);
        chairs.show(&mut game.scene, &room)?;
        stage.show_attacks(&mut game.scene, &netchair, &room)?;
        panels.draw(game, &netchair, &room)
    })?)
}

fn read_keys(game: &mut Game, panels: &mut Panels, room: &mut Room<NetChair>) -> Controls {
    let input = &game.input;
    panels.helping ^= input.pressed(Key::F1);
    let escapes = input.pressed(Key::Escape);
    let Some(line) = &mut panels.typing else {
        if input.pressed(Key::C) {
            // A quick typist's first letters come in the same step.
            panels.typing = Some(input.text().split_once(['c', 'C']).map_or("", |(_, rest)| rest).into());
        }
        let [jump, laser, shot] = ["jump", "laser", "shot"].map(|action| input.held(action));
        let controls = Controls { stick: input.arrows(), jump, laser, shot };
        if escapes && !std::mem::take(&mut panels.helping) {
            game.quit();
        }
        return controls;
    };
    input.edit(line);
    if let Some((end, _)) = line.char_indices().nth(limits::CHAT_CHARS) {
        line.truncate(end);
    }
    // A line that comes too fast stays, to be sent again.
    if escapes || (input.pressed(Key::Enter) && room.say(line).is_ok()) {
        panels.typing = None;
    }
    Controls::default()
}
