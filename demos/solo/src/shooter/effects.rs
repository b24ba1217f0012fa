//! What the player sees and hears of the news: fire, sparks, sounds, and a camera that shakes.

use cerium::prelude::*;

use super::art::{Art, ICE, falloff, glow};
use super::backdrop::Backdrop;
use super::rules::News;
use super::scenery::{EYE, sight};
use super::sounds::Sounds;
use super::{ARENA, hud};

/// Points that float up from where they were won.
#[derive(Clone, Copy, Default)]
struct Popup {
    at: Vec2,
    points: u32,
    seconds_left: f32,
}

pub struct Effects {
    pub art: Art,
    backdrop: Backdrop,
    sounds: Sounds,
    sparks: ParticlesId,
    fire: ParticlesId,
    flashes: ParticlesId,
    rings: ParticlesId,
    trails: ParticlesId,
    dust: ParticlesId,
    /// The newest is first.
    popups: [Popup; 12],
    /// How far the camera is thrown about, and how white the picture is. Both die away.
    shake: f32,
    glare: f32,
    /// Gems in quick succession ring ever higher.
    jingle: f32,
}

impl Effects {
    pub fn new(game: &mut Game, art: Art) -> Result<Self> {
        let (scene, sounds) = (&mut game.scene, Sounds::new()?);
        game.speaker.play_with(&sounds.music, Playback { volume: 0.45, looped: true, ..Playback::default() });
        let halo = glow(scene, [64, 64], |at| WHITE.with_w(falloff(at.length())))?.tapestry;
        let ring = glow(scene, [128, 128], |at| {
            WHITE.with_w(ramp(0.98, 0.92, at.length()) * falloff(2.2 * (0.93 - at.length()).max(0.0)))
        })?;
        let plain = Particles { tapestry: halo, ..Particles::default() };
        let embers = [hex(0xffd9a0), hex(0xd0301a).with_w(0.0)];
        let backdrop = Backdrop::new(scene)?;
        let mut add = |particles| scene.add_particles(&particles);
        Ok(Self {
            art,
            backdrop,
            sounds,
            sparks: add(Particles {
                life: 0.7,
                size: [0.2, 0.06],
                drag: 3.0,
                streak: 0.05,
                most: 4096,
                ..plain
            })?,
            fire: add(Particles {
                life: 0.7,
                size: [0.9, 1.9],
                colour: embers,
                drag: 4.0,
                most: 512,
                ..plain
            })?,
            flashes: add(Particles { life: 0.22, size: [1.0, 0.6], most: 1024, ..plain })?,
            rings: add(Particles {
                life: 0.4,
                size: [0.3, 3.6],
                tapestry: ring.tapestry,
                most: 64,
                ..plain
            })?,
            trails: add(Particles { life: 0.3, size: [0.42, 0.1], most: 256, ..plain })?,
            dust: add(Particles {
                life: 2.5,
                size: [0.07; 2],
                colour: [WHITE; 2],
                streak: 0.04,
                most: 128,
                ..plain
            })?,
            popups: Default::default(),
            shake: 0.0,
            glare: 0.0,
            jingle: 0.0,
        })
    }

    /// What goes on in every step.
    pub fn step(&mut self, game: &mut Game) -> Result<()> {
        self.backdrop.refresh(game)?;
        let (random, fade) = (&mut game.random, 1.0 - 5.0 * game.dt);
        let z = random.range(-14.0..-1.0);
        let at = (sight(z) * vec2(1.0, random.range(-1.0..1.0))).extend(z);
        let velocity = Vec3::NEG_X * random.range(24.0..40.0);
        let count = usize::from(random.chance(0.6));
        game.scene
            .emit(self.dust, Burst { at, velocity, count, colour: hex(0x6f86b8), ..Burst::default() })?;

        // However narrow the picture is, the whole arena shows.
        let (jolt, height) =
            (random.direction().with_z(0.0) * self.shake, game.canvas.size().y / Canvas::FRAME.y);
        let fov_y = 2.0 * libm::atanf(ARENA.y * height / EYE.z);
        game.view = Some(View { fov_y, ..View::new(EYE + jolt, jolt) });
        (self.shake, self.glare, self.jingle) =
            (self.shake * fade, self.glare * fade, self.jingle * (1.0 - 2.0 * game.dt));

        for popup in self.popups.iter_mut().filter(|popup| popup.seconds_left > 0.0) {
            (popup.at.y, popup.seconds_left) = (popup.at.y + 1.2 * game.dt, popup.seconds_left - game.dt);
            hud::points(&mut game.canvas, popup.at, popup.points, ramp(0.0, 0.3, popup.seconds_left));
        }
        hud::glare(&mut game.canvas, self.glare);
        Ok(())
    }

    /// A trail from each of a ship's engines.
    pub fn exhaust(&self, scene: &mut Scene, ship: NodeId) -> Result<()> {
        let ship = scene.transform(ship)?;
        for (side, back) in [(-0.25, -1.0), (0.25, -1.0), (-0.25, -1.12), (0.25, -1.12)] {
            let (at, size) = (ship.matrix().transform_point3(vec3(back, side, 0.06)), ship.scale.x);
            let velocity = ship.rotation * Vec3::NEG_X * 13.0 * size;
            scene.emit(
                self.trails,
                Burst { at, velocity, spread: 0.5, size, colour: hex(0x2a7fff), ..Burst::default() },
            )?;
        }
        Ok(())
    }

    pub fn show(&mut self, game: &mut Game, news: News, multiplier: u32) -> Result<()> {
        let (scene, speaker, sounds) = (&mut game.scene, &mut game.speaker, &self.sounds);
        let flash = |at: Vec3, size, colour| Burst { at: at.with_z(0.6), size, colour, ..Burst::default() };
        match news {
            News::Fired => play(speaker, &sounds.shot, Vec3::ZERO, game.random.range(0.95..1.05)),
            News::Struck(at) => {
                scene.emit(self.flashes, flash(at, 1.1, ICE))?;
                scene.emit(
                    self.sparks,
                    Burst { velocity: Vec3::X * -7.0, colour: ICE, ..Burst::new(at, 2, 12.0) },
                )?;
            }
            News::Gathered(at) => {
                scene.emit(self.flashes, flash(at, 1.3, hex(0x3cf0c0)))?;
                play(speaker, &sounds.gem, at, 1.0 + self.jingle);
                self.jingle = (self.jingle + 0.08).min(1.0);
            }
            News::Fizzled(at, hue) => scene
                .emit(self.sparks, Burst { colour: hue.colour(), size: 2.0, ..Burst::new(at, 1, 5.0) })?,
            News::Volley(at, hue) => {
                scene.emit(self.rings, flash(at, 1.5, hue.colour()))?;
                play(speaker, &sounds.volley, at, 1.0);
            }
            News::Destroyed { at, worth, size, hue } => {
                self.popups.rotate_right(1);
                self.popups[0] = Popup { at: at.truncate(), points: worth * multiplier, seconds_left: 0.8 };
                self.explode(game, at, size, hue.colour())?;
            }
            News::Crashed(at) => self.explode(game, at, 3.0, ICE)?,
            News::Won => play(speaker, &sounds.fanfare, Vec3::ZERO, 1.0),
        }
        Ok(())
    }

    pub fn nova(&mut self, game: &mut Game) {
        game.speaker.play(&self.sounds.nova);
        (self.shake, self.glare) = (self.shake.max(0.2), 0.25);
    }

    /// A new wave is coming, or the boss.
    pub fn announce(&self, game: &mut Game, is_boss: bool) {
        game.speaker.play(if is_boss { &self.sounds.alarm } else { &self.sounds.fanfare });
    }

    fn explode(&mut self, game: &mut Game, at: Vec3, size: f32, colour: Vec4) -> Result<()> {
        let (scene, at) = (&mut game.scene, at.with_z(0.7));
        let one = Burst { at, size, colour, ..Burst::default() };
        scene.emit(
            self.flashes,
            Burst { size: 5.0 * size.min(3.0), colour: colour.lerp(WHITE, 0.5), ..one },
        )?;
        scene.emit(self.rings, one)?;
        scene.emit(
            self.fire,
            Burst {
                radius: 0.3 * size,
                size: size.sqrt(),
                ..Burst::new(at, (9.0 * size) as usize, 5.0 * size)
            },
        )?;
        let sparks = Burst::new(at, (30.0 * size * size) as usize, 10.0 + 7.0 * size);
        scene.emit(self.sparks, Burst { colour: colour.lerp(WHITE, 0.25), ..sparks })?;
        play(&mut game.speaker, &self.sounds.blast, at, game.random.range(1.2..1.5) / size.sqrt());
        self.shake = self.shake.max((0.045 * size * size).min(0.35));
        self.glare = self.glare.max(0.2 * (size - 2.0));
        Ok(())
    }
}

/// Plays a sound from the side of the arena where it happens.
fn play(speaker: &mut Speaker, sound: &Sound, at: Vec3, pitch: f32) {
    speaker.play_with(sound, Playback { pan: 0.7 * at.x / ARENA.x, pitch, ..Playback::default() });
}
