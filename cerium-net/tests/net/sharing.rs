//! Poses, clocks, chat and models.

use cerium_net::*;

use crate::game::*;

/// Six units a second round a circle, facing along it.
fn circling(time: f64) -> Pose {
    let rotation = Quat::from_rotation_y(time as f32 * 0.6);
    Pose { position: rotation * Vec3::X * 10.0, rotation }
}

#[test]
fn clocks_and_round_trips_are_found_and_outlive_the_host() {
    let (mut simulation, [a, b, c]) = room(2, Conditions { jitter: 0.02, ..Conditions::BAD });
    simulation.run(20.0);
    simulation.kill(a);
    simulation.run(20.0);
    assert!([b, c].iter().all(|id| (simulation[*id].room.time() - simulation.time()).abs() < 0.03));
    assert!((simulation[b].room.player(c).unwrap().round_trip.unwrap() - 0.4).abs() < 0.03);
}

#[test]
fn a_pose_is_shown_smoothly_at_the_rate_and_delay_that_the_game_chose() {
    let lossy = Conditions { loss: 0.1, delay: 0.03, jitter: 0.01 };
    for (rate, delay, conditions, slack) in [
        (4.0, 0.5, Conditions::LAN, 0.02),
        (4.0, 0.5, lossy, 0.05),
        (60.0, 0.1, lossy, 0.01),
        (120.0, 0.0, lossy, 0.02),
    ] {
        let mut simulation = Simulation::new(4, conditions);
        simulation.settings = Settings { rate, easing: Easing { delay, ..Easing::default() }, seats: 2 };
        let a = simulation.open("a", Game::default()).unwrap();
        let b = simulation.join(a, "b", Game::default()).unwrap();
        let mut last = Vec3::ZERO;
        for frame in 0..900 {
            let time = simulation.time() + simulation.frame;
            simulation[a].room.set_pose(circling(time));
            simulation.run(simulation.frame);
            let shown = simulation[b].room.player(a).and_then(|player| player.pose).unwrap_or_default();
            let (step, then) = (shown.position.distance(last), circling(time - delay));
            assert!(frame < 300 || (step - 0.1).abs() < slack, "{rate}/s: a step of {step}");
            assert!(frame < 300 || shown.position.distance(then.position) < 10.0 * slack);
            assert!(frame < 300 || shown.rotation.angle_between(then.rotation) < 0.3);
            last = shown.position;
        }
    }
}

#[test]
fn a_teleport_is_no_slide() {
    let (mut simulation, [a, b]) = room(2, Conditions::LAN);
    let ends = [Pose::at(Vec3::ZERO), Pose::at(Vec3::X * 50.0)];
    simulation[a].room.set_pose(ends[0]);
    simulation.run(1.0);
    simulation[a].room.teleport(ends[1]);
    let place = |peer: &Peer<Game>| peer.room.player(a).unwrap().pose.unwrap().position.x.round();
    simulation.play(1.0, |peer| assert!([0.0, 50.0].contains(&place(peer))));
    assert_eq!(place(&simulation[b]), 50.0);
}

#[test]
fn chat_arrives_once_and_in_order_through_a_partition() {
    let (mut simulation, [_, b, _]) = room(2, Conditions::BAD);
    let lines = Vec::from_iter((0..30).map(|i| format!("<b>{i}</b> こんにちは")));
    for (i, line) in lines.iter().enumerate() {
        match i {
            10 => simulation.partition(&[b]),
            20 => simulation.heal(),
            _ => {}
        }
        simulation[b].room.say(line).unwrap();
        simulation.run(0.7);
    }
    simulation.run(20.0);
    for peer in simulation.peers() {
        let heard = peer.events.iter().filter_map(|event| match event {
            Event::Chat { player, name, text } if *player == b && &**name == "1" => Some(text.clone()),
            _ => None,
        });
        assert_eq!(Vec::from_iter(heard), lines);
    }
    assert!(matches!(simulation[b].room.say(&"x".repeat(501)), Err(Error::TooLarge { size: 501, .. })));
}

fn model(name: &str, images: &[&str]) -> Vec<u8> {
    let images =
        images.iter().enumerate().map(|(i, text)| format!("<image name=\"{name}{i}\">{text}</image>\n"));
    format!(
        "<OBJECT-3D><surface name=\"{name}\"><imageflag name=\"a\"/></surface>{}</OBJECT-3D>",
        String::from_iter(images)
    )
    .into_bytes()
}

fn has_model(peer: &Peer<Game>, player: PeerId, xml: &[u8]) -> bool {
    peer.events.contains(&Event::Model { player, xml: xml.to_vec() })
}

#[test]
fn a_texture_travels_once_whoever_wears_it_under_whatever_name() {
    let (mut simulation, [a, b]) = room(2, Conditions::LAN);
    let (wood, paint) = ("w".repeat(300_000), "p".repeat(100_000));
    let (stool, throne) = (model("stool", &[&wood, &wood, ""]), model("throne", &[&paint, &wood]));
    simulation[a].room.set_model(&stool).unwrap();
    simulation[b].room.set_model(&throne).unwrap();
    simulation.run(2.0);
    assert!(has_model(&simulation[a], b, &throne) && has_model(&simulation[b], a, &stool));
    let sent = simulation.bytes_sent();
    assert!((100_000..105_000).contains(&sent), "{sent}");

    let late = simulation.join(a, "late", Game::default()).unwrap();
    simulation.run(2.0);
    assert!(has_model(&simulation[late], b, &throne) && has_model(&simulation[late], a, &stool));
    assert!((400_000..410_000).contains(&(simulation.bytes_sent() - sent)));
}

#[test]
fn a_model_arrives_whole_through_loss_a_change_and_a_broken_link() {
    let (mut simulation, [a, b]) = room(2, Conditions::BAD);
    let text = String::from_iter((0..80_000).map(|i| i.to_string()));
    let second = model("second", &[&text, "x"]);
    simulation[a].room.set_model(&model("first", &[&text[1..]])).unwrap();
    simulation.run(1.0);
    simulation[a].room.set_model(&second).unwrap();
    simulation.run(3.0);
    simulation.partition(&[a]);
    simulation.run(5.0);
    simulation.heal();
    simulation.run(40.0);
    assert!(has_model(&simulation[b], a, &second));
    let error = simulation[a].room.set_model(&vec![0; limits::MODEL_BYTES + 1]).unwrap_err();
    assert_eq!(error.to_string(), "the model has 8388609 bytes, and the limit is 8388608");
}

#[test]
fn any_bytes_travel_as_a_model() {
    let (mut simulation, [a, b]) = room(2, Conditions::LAN);
    for bytes in [&b""[..], b"<image ", b"<image a>b", b"<image ><image >\xff<"] {
        simulation[a].room.set_model(bytes).unwrap();
        simulation.run(1.0);
        assert!(has_model(&simulation[b], a, bytes));
    }
}
