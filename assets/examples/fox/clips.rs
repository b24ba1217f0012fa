//! The fox's clips, each a function from a phase to a pose.
//!
//! A positive turn about X bows the chest, swings a hanging limb backwards, and lifts the tail.

use std::f32::consts::{PI, TAU};

use cerium_scene::{Channel, Clip, Interpolation, Key, Property, Result};
use glam::{EulerRot, Quat, Vec3, vec3};
use libm::{cosf, sinf};

use crate::skeleton::{CHEST, HEAD, HIPS, JOINTS, SCARF, SIDES, Side, TAIL, place};

const KEYS: u8 = 12;

#[derive(Default)]
struct Pose {
    /// How far the hips are above their rest.
    lift: f32,
    /// Each joint's angles about X, Y and Z.
    turns: [Vec3; JOINTS.len()],
}

impl Pose {
    fn bend<const N: usize>(&mut self, joints: [usize; N], angles: [f32; N]) {
        joints.into_iter().zip(angles).for_each(|(joint, angle)| self.turns[joint].x = angle);
    }

    /// Sends a wave down a chain, each joint a little after the last.
    fn wave(&mut self, chain: &[usize], phase: f32, size: Vec3) {
        for (link, &joint) in chain.iter().enumerate() {
            self.turns[joint] += size * sinf(phase - 1.1 * link as f32);
        }
    }
}

pub fn all() -> Result<Vec<Clip>> {
    Ok(vec![
        clip("Idle", 2.4, idle)?,
        clip("Run", 0.5, run)?,
        clip("Jump", 0.5, jump)?,
        clip("Fall", 0.4, fall)?,
        clip("Cheer", 0.7, cheer)?,
    ])
}

fn clip(name: &str, duration: f32, pose: fn(f32) -> Pose) -> Result<Clip> {
    let shares = (0..=KEYS).map(|key| f32::from(key) / f32::from(KEYS));
    let poses = Vec::from_iter(shares.map(|share| (share * duration, pose(share * TAU))));
    let lifts =
        poses.iter().map(|(time, pose)| Key::new(*time, (place(HIPS) + Vec3::Y * pose.lift).extend(0.0)));
    let mut channels = vec![Channel::new(HIPS, Property::Position, Interpolation::Linear, lifts.collect())?];
    for joint in 0..JOINTS.len() {
        let turn = |Vec3 { x, y, z }| Quat::from_euler(EulerRot::YXZ, y, x, z).into();
        let keys = poses.iter().map(|(time, pose)| Key::new(*time, turn(pose.turns[joint])));
        channels.push(Channel::new(joint, Property::Rotation, Interpolation::Linear, keys.collect())?);
    }
    Ok(Clip { name: name.into(), duration, channels })
}

fn idle(phase: f32) -> Pose {
    let breath = sinf(2.0 * phase);
    let mut pose = Pose { lift: 0.006 * breath - 0.01, ..Pose::default() };
    pose.turns[CHEST].x = 0.03 * breath;
    pose.turns[HEAD] = vec3(-0.04 * breath, 0.3 * sinf(phase), 0.06 * cosf(phase));
    for Side { sign, ear, arm, leg } in SIDES {
        pose.turns[ear].z = 0.08 * sign * breath;
        pose.turns[arm[0]].z = sign * (0.36 + 0.03 * breath);
        pose.bend(arm, [0.05, -0.35]);
        pose.bend(leg, [-0.14, 0.26, -0.12]);
    }
    pose.bend(TAIL, [0.1, 0.45, 0.5]);
    pose.wave(&TAIL, 2.0 * phase, Vec3::Y * 0.25);
    pose.bend(SCARF, [-0.3, -0.8]);
    pose.wave(&SCARF, 2.0 * phase, Vec3::Y * 0.12);
    pose
}

fn run(phase: f32) -> Pose {
    let (stride, bounce) = (sinf(phase), -cosf(2.0 * phase - 0.5));
    let mut pose = Pose { lift: 0.045 * bounce - 0.005, ..Pose::default() };
    pose.turns[HIPS] = vec3(0.14, -0.16 * stride, 0.0);
    pose.turns[CHEST] = vec3(0.12, 0.38 * stride, 0.0);
    pose.turns[HEAD] = vec3(-0.2 - 0.04 * bounce, -0.18 * stride, 0.0);
    for Side { sign, ear, arm, leg } in SIDES {
        let phase = if sign > 0.0 { phase } else { phase + PI };
        let forward = sinf(phase);
        // The knee folds most as the leg passes under the body on its way forward.
        let fold = cosf(phase + 0.6).max(0.0);
        pose.bend(leg, [-0.3 - 0.9 * forward, 0.3 + 1.5 * fold, 0.15 - 0.3 * forward]);
        pose.bend(arm, [0.95 * forward, -1.1 + 0.3 * forward]);
        pose.turns[arm[0]].z = 0.42 * sign;
        pose.turns[ear].x = -0.3 + 0.14 * bounce;
    }
    pose.bend(TAIL, [-0.1, 0.15, 0.2]);
    pose.wave(&TAIL, 2.0 * phase, Vec3::X * 0.14);
    pose.wave(&TAIL, phase, Vec3::Y * 0.22);
    pose.bend(SCARF, [-0.1, 0.0]);
    pose.wave(&SCARF, 2.0 * phase, vec3(0.25, 0.2, 0.0));
    pose
}

fn jump(phase: f32) -> Pose {
    let (mut pose, [left, right]) = (Pose::default(), SIDES);
    pose.turns[CHEST] = vec3(-0.08, 0.25, 0.0);
    pose.turns[HEAD] = vec3(-0.15, -0.2, 0.0);
    pose.bend(left.leg, [-1.25, 1.6, 0.3]);
    pose.bend(right.leg, [0.4, 0.5, 0.6]);
    pose.turns[left.arm[0]] = vec3(0.8, 0.0, 0.6);
    pose.turns[right.arm[0]] = vec3(-0.5, 0.0, -2.1);
    pose.bend([left.arm[1], right.arm[1], left.ear, right.ear], [-0.6, -0.4, -0.5, -0.5]);
    pose.bend(TAIL, [-0.3, -0.1, 0.1]);
    pose.bend(SCARF, [-0.3, -0.3]);
    pose.wave(&SCARF, 2.0 * phase, Vec3::X * 0.2);
    pose
}

fn fall(phase: f32) -> Pose {
    let mut pose = Pose::default();
    pose.bend([CHEST, HEAD], [0.1, 0.1]);
    for Side { sign, ear, arm, leg } in SIDES {
        let kick = sign * sinf(phase);
        pose.turns[arm[0]] = vec3(0.2 * kick, 0.0, sign * (1.6 + 0.2 * cosf(phase)));
        pose.bend(leg, [-0.4 + 0.35 * kick, 0.6 + 0.25 * kick, 0.2]);
        pose.turns[ear].z = 0.15 * sign;
    }
    pose.bend(TAIL, [0.45, 0.4, 0.3]);
    pose.bend(SCARF, [0.4, 0.4]);
    pose.wave(&SCARF, phase, Vec3::X * 0.3);
    pose
}

fn cheer(phase: f32) -> Pose {
    let (hop, crouch) = (sinf(phase).max(0.0), (-sinf(phase)).max(0.0));
    let mut pose = Pose { lift: 0.3 * hop - 0.07 * crouch, ..Pose::default() };
    pose.turns[HEAD] = vec3(-0.25 * hop, 0.0, 0.12 * cosf(phase));
    for Side { sign, ear, arm, leg } in SIDES {
        pose.turns[arm[0]] = vec3(-0.3, 0.0, sign * (1.8 + 0.45 * sinf(phase)));
        pose.bend(leg, [-0.6 * crouch, 1.2 * crouch + 0.7 * hop, 0.4 * hop - 0.6 * crouch]);
        pose.turns[ear].z = -0.25 * sign * cosf(phase);
    }
    pose.bend(TAIL, [0.3, 0.45, 0.4]);
    pose.wave(&TAIL, 2.0 * phase, Vec3::Y * 0.35);
    pose.bend(SCARF, [-0.2, -0.5]);
    pose.wave(&SCARF, phase - 2.0, Vec3::X * 0.4);
    pose
}
