//! The players' figures. Here everyone is a fox, whatever their avatar.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use cerium::prelude::*;
use cerium_net::world::{Motion, Player, Welcome};

pub struct Figure {
    pub node: NodeId,
    clip: &'static str,
}

impl Figure {
    fn new(scene: &mut Scene, model: ModelId) -> Result<Self> {
        Ok(Self { node: scene.add_copy(model)?, clip: "" })
    }

    /// Turns the figure, and picks its clip.
    pub fn show(&mut self, game: &mut Game, motion: &Motion) -> Result<()> {
        let facing = Quat::from_rotation_y(motion.direction.x.atan2(motion.direction.z));
        let rotation = &mut game.scene.transform_mut(self.node)?.rotation;
        *rotation = rotation.lerp(facing, 11.0 * game.dt);
        let clip = match (motion.is_grounded, motion.is_idling) {
            (true, true) => "Idle",
            (true, false) => "Run",
            _ if motion.velocity.y > -1.0 => "Jump",
            _ => "Fall",
        };
        if std::mem::replace(&mut self.clip, clip) != clip {
            game.scene.play_with(self.node, clip, Play::fading(0.15))?;
        }
        Ok(())
    }
}

pub struct Figures {
    fox: ModelId,
    others: HashMap<i64, Figure>,
}

impl Figures {
    pub fn new(scene: &mut Scene) -> Result<Self> {
        Ok(Self {
            fox: scene.hold(&Model::from_bytes("fox.xml", cerium_assets::FOX)?)?,
            others: HashMap::new(),
        })
    }

    pub fn add(&self, scene: &mut Scene) -> Result<Figure> {
        Figure::new(scene, self.fox)
    }

    /// Shows these players, with their names, and no others.
    pub fn show_others(&mut self, game: &mut Game, players: &[Player], world: &Welcome) -> Result<()> {
        for (_, gone) in self.others.extract_if(|id, _| players.iter().all(|player| player.id != *id)) {
            game.scene.remove(gone.node)?;
        }
        for player in players {
            let guess = Vec3::from_array(player.guess(&world.ground, &world.rules).into());
            let figure = match self.others.entry(player.id) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let figure = new.insert(Figure::new(&mut game.scene, self.fox)?);
                    game.scene.teleport(figure.node, guess)?;
                    figure
                }
            };
            figure.show(game, &player.motion)?;
            let feet = &mut game.scene.transform_mut(figure.node)?.position;
            *feet = feet.lerp(guess, 14.0 * game.dt);
            let head = *feet + Vec3::Y * 2.1;
            if let Some(at) = game.on_screen(head)? {
                let style = TextStyle { size: 20.0, align: Align::Centre, ..TextStyle::default() };
                let label = game.canvas.measure(&player.name, &style) + vec2(18.0, 4.0);
                game.canvas.rect(at - label / 2.0, label, Pen { round: 12.0, ..Pen::new(hexa(0x16283aa6)) });
                game.canvas.text_with(&player.name, at, &style);
            }
        }
        Ok(())
    }
}
