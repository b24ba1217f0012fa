//! The rules of a round, which run on the PPE: waves, ships and score.

use cerium::prelude::*;

use super::art::Hue;
use super::boss::{self, Boss};
use super::bullets::{Bullet, Nova};
use super::effects::Effects;
use super::enemies::{self, Enemy};
use super::ship::{self, Gem, MOST_POWER, Orders, Quarry, Ship, Shot};
use super::waves::WAVES;

const SHIPS: u32 = 4;
const NOVAS: u32 = 2;
pub const GEMS_A_POWER: u32 = 22;
/// A chain ends if nothing is hit for this long.
pub const CHAIN_SECONDS: f32 = 2.5;

/// What actors tell the rules.
#[derive(Clone, Copy)]
pub enum News {
    Fired,
    Struck(Vec3),
    Gathered(Vec3),
    Fizzled(Vec3, Hue),
    Volley(Vec3, Hue),
    Destroyed { at: Vec3, worth: u32, size: f32, hue: Hue },
    Crashed(Vec3),
    Won,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Victory,
    GameOver,
}

#[derive(Default)]
pub struct Round {
    pub time: f32,
    pub score: u32,
    /// The best score of earlier rounds.
    pub best: u32,
    /// Enemies destroyed in a row, and the seconds left to hit the next.
    pub chain: (u32, f32),
    pub gems: u32,
    /// The one that is flying counts too.
    pub ships: u32,
    pub novas: u32,
    /// It is stale from a crash until the next ship comes.
    pub ship: NodeId,
    /// After the last comes the boss.
    pub wave: usize,
    pub wave_time: f32,
    /// The boss's health, while it is there.
    pub boss_health: Option<f32>,
    pub ending: Option<Ending>,
    boss: NodeId,
    next_launch: f32,
}

pub fn clear_arena(scene: &mut Scene) -> Result<()> {
    scene.remove_every::<Ship>()?;
    scene.remove_every::<Shot>()?;
    scene.remove_every::<Gem>()?;
    scene.remove_every::<Enemy>()?;
    scene.remove_every::<Boss>()?;
    scene.remove_every::<Bullet>()?;
    Ok(scene.remove_every::<Nova>()?)
}

impl Round {
    pub fn new(scene: &mut Scene, best: u32) -> Result<Self> {
        clear_arena(scene)?;
        Ok(Self { best, ships: SHIPS, novas: NOVAS, ..Self::default() })
    }

    /// What each point is multiplied by.
    pub fn multiplier(&self) -> u32 {
        (1 + self.chain.0 / 8).min(9)
    }

    pub fn step(&mut self, game: &mut Game, effects: &mut Effects) -> Result<()> {
        while let Some(news) = game.scene.receive() {
            self.hear(&mut game.scene, news)?;
            effects.show(game, news, self.multiplier())?;
        }
        self.chain = if self.chain.1 > game.dt { (self.chain.0, self.chain.1 - game.dt) } else { (0, 0.0) };
        self.command_ship(game, effects)?;
        self.send_enemies(game, effects)?;
        self.time += game.dt;
        effects.step(game)
    }

    fn hear(&mut self, scene: &mut Scene, news: News) -> Result<()> {
        match news {
            News::Fired | News::Volley(..) => {}
            News::Struck(_) => (self.score, self.chain.1) = (self.score + 10, CHAIN_SECONDS),
            News::Fizzled(..) => self.score += 10,
            News::Gathered(_) => {
                self.gems = (self.gems + 1).min(MOST_POWER * GEMS_A_POWER);
                self.score += 50 * self.multiplier();
            }
            News::Destroyed { worth, .. } => {
                self.chain = (self.chain.0 + 1, CHAIN_SECONDS);
                self.score += worth * self.multiplier();
            }
            News::Crashed(at) => {
                (self.ships, self.novas, self.chain) = (self.ships - 1, NOVAS, (0, 0.0));
                (self.gems, self.next_launch) = (self.gems.saturating_sub(GEMS_A_POWER / 2), self.time + 1.0);
                if self.ships == 0 {
                    self.ending.get_or_insert(Ending::GameOver);
                } else {
                    scene.spawn_actor(Nova, at, Vec3::ZERO)?;
                }
            }
            News::Won => {
                self.score += 10_000 * self.ships + 2000 * self.novas;
                self.ending.get_or_insert(Ending::Victory);
            }
        }
        Ok(())
    }

    fn command_ship(&mut self, game: &mut Game, effects: &mut Effects) -> Result<()> {
        let (scene, input) = (&mut game.scene, &game.input);
        if !scene.contains(self.ship) {
            if self.ships == 0 || self.time < self.next_launch {
                return Ok(());
            }
            self.ship = ship::launch(scene, &effects.art)?;
        }
        let (at, power) = (scene.transform(self.ship)?.position, self.gems / GEMS_A_POWER);
        scene.set_fact(Quarry(at))?;
        scene.set_fact(Orders {
            way: input.arrows(),
            fire: input.held("fire"),
            slow: input.held("slow"),
            power,
        })?;
        effects.exhaust(scene, self.ship)?;
        if input.pressed("nova") && self.novas > 0 && scene.count::<Nova>() == 0 {
            self.novas -= 1;
            scene.spawn_actor(Nova, at, Vec3::ZERO)?;
            effects.nova(game);
        }
        Ok(())
    }

    fn send_enemies(&mut self, game: &mut Game, effects: &mut Effects) -> Result<()> {
        let (scene, times) = (&mut game.scene, self.wave_time..self.wave_time + game.dt);
        self.wave_time = times.end;
        if let Some(wave) = WAVES.get(self.wave) {
            for squad in wave.due(times) {
                enemies::send(scene, &effects.art, squad.breed, squad.lane)?;
            }
            if wave.has_all_come(self.wave_time) && scene.count::<Enemy>() == 0 && self.ending.is_none() {
                (self.wave, self.wave_time) = (self.wave + 1, 0.0);
                effects.announce(game, self.wave == WAVES.len());
            }
        } else if times.contains(&1.5) {
            self.boss = boss::send(scene, &effects.art)?;
        }
        self.boss_health = game.scene.data::<Boss>(self.boss).ok().map(|boss| boss.health());
        Ok(())
    }
}
