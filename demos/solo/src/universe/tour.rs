//! The camera's journey from one body to the next.

use std::f32::consts::PI;

use cerium::glam::Affine3A;
use cerium::prelude::*;

use super::bodies::{BODIES, Body, System};

/// Seconds that a journey takes.
const FLIGHT: f32 = 2.6;
const PALE: Vec4 = hex(0xc4d0e8);

struct Stop {
    body: &'static str,
    title: &'static str,
    fact: &'static str,
    /// From the body, in its radii, with the Sun towards -X.
    eye: Vec3,
    target: Vec3,
    fov_y: f32,
}

const fn stop(body: &'static str, fact: &'static str, eye: Vec3) -> Stop {
    Stop { body, title: body, fact, eye, target: Vec3::ZERO, fov_y: 0.6 }
}

#[rustfmt::skip]
const STOPS: [Stop; 11] = [
    Stop {
        target: vec3(-0.75, -0.18, 0.0),
        fov_y: 0.74,
        ..stop("Saturn", "Its rings are ice, and mostly about ten metres thick.", vec3(-0.5, 0.35, 4.9))
    },
    Stop {
        title: "The solar system",
        target: vec3(3.0, -1.7, -0.4),
        fov_y: 0.66,
        ..stop("Sun", "Eight planets and 4,000 asteroids, drawn without a GPU.", vec3(19.5, 5.6, -5.5))
    },
    stop("Earth", "Seven tenths of it is sea.", vec3(-1.0, 0.9, -4.0)),
    stop("Jupiter", "It weighs more than twice as much as all the other planets.", vec3(-2.6, 0.2, 3.2)),
    Stop { title: "The asteroid belt", ..stop("Ceres", "Ceres holds over a third of its mass.", vec3(-3.0, 1.5, 8.0)) },
    stop("Mars", "Its dust is red with rust.", vec3(-2.2, 0.7, 3.5)),
    stop("Sun", "Its light takes eight minutes to reach the Earth.", vec3(2.0, 1.4, 5.4)),
    stop("Mercury", "From one noon to the next takes two of its years.", vec3(-1.4, 0.6, 4.4)),
    stop("Venus", "Under its clouds it is hot enough to melt lead.", vec3(-1.4, 0.4, -4.1)),
    stop("Uranus", "It lies on its side.", vec3(-4.6, 0.2, -5.2)),
    stop("Neptune", "Its winds are the fastest of any planet's.", vec3(-2.3, 0.5, 3.8)),
];

#[derive(Default)]
pub struct Tour {
    stop: usize,
    /// While it flies: the view that it left, and when.
    departure: Option<(View, f32)>,
    /// Where the stop's body was in the step before.
    place: Option<Affine3A>,
}

impl Tour {
    /// Sets off for the stop that is so many further on.
    pub fn travel(&mut self, game: &Game, stops: isize) {
        self.stop = (self.stop as isize + stops).rem_euclid(STOPS.len() as isize) as usize;
        self.departure = game.view.map(|view| (view, game.time));
    }

    /// Flies on, or else takes the player's view along with the body.
    pub fn carry_view(&mut self, game: &mut Game, system: &System) -> Result<View> {
        let stop = &STOPS[self.stop];
        let (place, radius) =
            (game.scene.world(system.place(stop.body))?, BODIES[Body::index(stop.body)].radius);
        let shot =
            View { fov_y: stop.fov_y, near: 0.02, ..View::new(stop.eye * radius, stop.target * radius) };
        let view = match (self.departure, game.view, self.place.replace(place)) {
            (Some((left, _)), ..) => fly(left, moved(shot, place), self.progress(game)),
            (None, Some(view), Some(before)) => moved(view, place * before.inverse()),
            _ => moved(shot, place),
        };
        self.departure = self.departure.filter(|_| self.progress(game) < 1.0);
        game.view = Some(view);
        game.steer()?;

        // The player may go neither into the ground nor out to the stars.
        let centre = Vec3::from(place.translation);
        if let Some(view) = game.view.as_mut().filter(|_| self.departure.is_none()) {
            view.eye = centre + (view.eye - centre).clamp_length(1.3 * radius, 600.0);
        }
        Ok(game.view.unwrap_or(view))
    }

    pub fn caption(&self, game: &mut Game) {
        let (stop, shown) = (&STOPS[self.stop], ramp(0.55, 1.0, self.progress(game)));
        let title =
            TextStyle { size: 40.0, spacing: 0.06, colour: WHITE.with_w(shown), ..TextStyle::default() };
        let fact = TextStyle {
            size: 16.0,
            colour: PALE.with_w(shown),
            shadow: Some(BLACK.with_w(shown)),
            ..TextStyle::default()
        };
        game.canvas.text_with(stop.title, vec2(44.0, 32.0), &title);
        game.canvas.text_with(stop.fact, vec2(46.0, 86.0), &fact);
    }

    /// From 0 at a journey's start to 1 at its end.
    fn progress(&self, game: &Game) -> f32 {
        self.departure.map_or(1.0, |(_, start)| ((game.time - start) / FLIGHT).min(1.0))
    }
}

pub fn label_planets(game: &mut Game, system: &System, alpha: f32) -> Result<()> {
    let style =
        TextStyle { size: 14.0, colour: PALE.with_w(alpha), align: Align::Bottom, ..TextStyle::default() };
    for body in BODIES.iter().filter(|body| body.is_planet() && alpha > 0.0) {
        let centre = Vec3::from(game.scene.world(system.place(body.name))?.translation);
        if let Some(pixel) = game.on_screen(centre + Vec3::Y * (1.3 * body.radius + 0.5))? {
            game.canvas.text_with(body.name, game.canvas.locate(pixel), &style);
        }
    }
    Ok(())
}

fn moved(view: View, by: Affine3A) -> View {
    View { eye: by.transform_point3(view.eye), target: by.transform_point3(view.target), ..view }
}

/// Draws back and up on the way, over whatever lies between.
fn fly(from: View, to: View, progress: f32) -> View {
    let gone = ramp(0.0, 1.0, ramp(0.0, 1.0, progress));
    let (between, arc) = (from.towards(to, gone), Vec2::from_angle(PI * gone).y);
    // It swings round its target: a straight line could lead through it.
    let [before, after] = [from, to].map(|view| view.eye - view.target);
    let swing = vec2(before.z, before.x).angle_to(vec2(after.z, after.x));
    let turned = |share: f32, arm: Vec3| Quat::from_rotation_y(swing * share) * arm;
    let arm = turned(gone, before).lerp(turned(gone - 1.0, after), gone);
    let clearance = (arm.normalize() + 0.5 * Vec3::Y) * 0.4 * arc * from.target.distance(to.target);
    View { eye: between.target + arm + clearance, ..between }
}
