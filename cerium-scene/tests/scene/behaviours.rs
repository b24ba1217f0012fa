//! Actors, and what their behaviours can know and do.

use super::*;

const DT: f32 = 1.0 / 60.0;

fn steps(scene: &mut Scene, count: usize) {
    (0..count).for_each(|_| scene.step(DT).unwrap());
}

fn received<M: Data>(scene: &mut Scene) -> Vec<M> {
    std::iter::from_fn(|| scene.receive()).collect()
}

/// Has padding, a flag and an enum, so it is not `Pod`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Frog {
    is_wet: bool,
    goal: Option<Vec3>,
    hops: u64,
}

#[test]
fn an_actor_changes_state_by_swapping_its_move() {
    fn sit(me: &mut Actor<Frog>) {
        if me.every(0.5) {
            me.tell(me.age);
        }
        if me.age > 1.19 {
            me.data.goal = Some(me.fact());
            me.set_move(hop);
        }
    }
    fn hop(me: &mut Actor<Frog>) {
        assert_eq!(me.age == 0.0, me.data.hops == 0);
        me.data.hops += 1;
        me.coast();
        me.face(me.velocity);
    }
    let mut scene = scene();
    let shape = shape(&mut scene);
    scene.define(Kind::new().on_move(sit)).unwrap();
    scene.set_fact(Vec3::ONE).unwrap();
    let frog = scene.spawn_actor(Frog::default(), Vec3::Y, Vec3::X * 60.0).unwrap();
    (0..600).for_each(|_| _ = scene.spawn(Node::default()).unwrap());
    scene.spawn(Node::showing(shape).under(frog).at(Vec3::NEG_Z)).unwrap();
    scene.data_mut::<Frog>(frog).unwrap().is_wet = true;
    let croaks = (0..77).filter(|_| scene.step(DT).is_ok() && scene.receive::<f32>().is_some());
    assert_eq!(Vec::from_iter(croaks), [0, 30, 60]);
    assert_eq!(scene.data::<Frog>(frog).unwrap(), Frog { is_wet: true, goal: Some(Vec3::ONE), hops: 4 });
    assert!(scene.bounds().unwrap().centre().abs_diff_eq(vec3(5.0, 1.0, 0.0), 1e-4));

    scene.set_move::<Frog>(frog, coast).unwrap();
    scene.set_velocity(frog, Vec3::Y * 60.0).unwrap();
    steps(&mut scene, 1);
    assert!(scene.transform(frog).unwrap().position.abs_diff_eq(vec3(4.0, 2.0, 0.0), 1e-4));
}

#[test]
fn an_actor_is_drawn_where_it_went_with_or_without_a_parent() {
    let mut scene = scene();
    let shape = shape(&mut scene);
    scene.define(Kind::<()>::new().showing(shape)).unwrap();
    let actor = scene.spawn_actor((), Vec3::ZERO, Vec3::X).unwrap();
    (0..600).for_each(|_| _ = scene.spawn(Node::default()).unwrap());
    let raft = scene.spawn(Node::default().at(Vec3::Y)).unwrap();
    for (parent, end) in [(None, vec3(2.0, 0.0, 0.0)), (Some(raft), vec3(4.0, 1.0, 0.0))] {
        scene.set_parent(actor, parent).unwrap();
        (0..2).for_each(|_| scene.step(1.0).unwrap());
        assert_eq!(scene.bounds().unwrap().centre(), end);
    }
}

#[test]
fn mistakes_are_errors_that_name_the_type_and_the_scene_goes_on() {
    let mut scene = scene();
    let says = |error: Error, words: &str| assert!(error.to_string().contains(words), "{error}");
    says(scene.spawn_actor(Frog::default(), Vec3::ZERO, Vec3::ZERO).unwrap_err(), "no kind `Frog`");
    says(scene.define(Kind::<Frog>::new().seen_within(0.0)).unwrap_err(), "seen within 0");
    scene.define(Kind::<Frog>::new().on_move(|me| me.data.hops = me.fact())).unwrap();
    let (frog, stone) =
        (scene.spawn_with(Spawn::new(Frog::default())).unwrap(), scene.spawn(Node::default()).unwrap());
    says(scene.data::<u8>(frog).unwrap_err(), "kind `Frog`, not `u8`");
    says(scene.send(stone, 1).unwrap_err(), "not an actor");
    says(scene.step(f32::NAN).unwrap_err(), "NaN seconds");
    says(scene.step(DT).unwrap_err(), "no fact `u64`");
    scene.set_fact(7_u64).unwrap();
    steps(&mut scene, 1);
    assert_eq!(scene.data::<Frog>(frog).unwrap().hops, 7);

    scene.set_move::<Frog>(frog, |me| me.data.hops = me.neighbours::<Frog>().count() as u64).unwrap();
    says(scene.step(DT).unwrap_err(), "seen_within");
    let doomed: OnMove<Frog> = |me| {
        me.spawn('?', Vec3::ZERO, Vec3::ZERO);
        me.remove();
    };
    scene.set_move(frog, doomed).unwrap();
    says(scene.step(DT).unwrap_err(), "no kind `char`");
    assert_eq!((scene.count::<Frog>(), scene.contains(frog)), (0, false));
}

#[test]
fn messages_arrive_once_in_order_and_never_at_a_later_node() {
    let echo: OnMove<u32> = |me| me.messages::<u8>().for_each(|number| me.tell((me.data, number)));
    let mut scene = scene();
    scene.define(Kind::new().on_move(echo)).unwrap();
    let nodes = Vec::from_iter((0..300_u32).map(|number| scene.spawn_with(Spawn::new(number)).unwrap()));
    for (to, number) in [(299, 1_u8), (7, 2), (64, 3), (299, 4), (8, 5)] {
        scene.send(nodes[to], number).unwrap();
        scene.send(nodes[to], "of another type").unwrap();
    }
    scene.remove(nodes[8]).unwrap();
    scene.spawn_with(Spawn::new(1000_u32)).unwrap();
    steps(&mut scene, 1);
    assert_eq!(received::<(u32, u8)>(&mut scene), [(7, 2), (64, 3), (299, 1), (299, 4)]);
    steps(&mut scene, 1);
    assert_eq!(received::<(u32, u8)>(&mut scene), []);
}

#[test]
fn an_actor_hears_what_it_touches_until_it_removes_itself() {
    #[derive(Clone, Copy)]
    struct Dart(u32);
    fn pop(me: &mut Actor<Frog>, other: Touch) {
        me.tell((other.data::<Dart>().map(|dart| dart.0), other.is::<Frog>(), other.normal.x < 0.0));
        me.data.hops += 1;
        if me.data.hops == 3 {
            me.remove();
        }
    }
    let mut scene = scene();
    scene.define(Kind::new().colliding(Collider::sphere(1.0)).on_touch(pop)).unwrap();
    scene.define(Kind::<Dart>::new().colliding(Collider::sphere(0.1).fast())).unwrap();
    scene.spawn_with(Spawn::new(Frog::default())).unwrap();
    let wall = scene.spawn(Node::default().at(Vec3::NEG_X).colliding(Collider::sphere(0.5))).unwrap();
    steps(&mut scene, 1);
    assert_eq!(received::<(Option<u32>, bool, bool)>(&mut scene), [(None, false, false)]);
    scene.remove(wall).unwrap();
    for number in [3, 1, 2] {
        scene.spawn_actor(Dart(number), Vec3::X * (2 + number) as f32, Vec3::X * -600.0).unwrap();
    }
    steps(&mut scene, 1);
    assert_eq!(
        received::<(Option<u32>, bool, bool)>(&mut scene),
        [(Some(1), false, true), (Some(2), false, true)]
    );
    assert_eq!((scene.count::<Frog>(), scene.count::<Dart>()), (0, 3));
}

#[test]
fn an_actor_may_be_a_copy_of_a_model_and_its_kind_outlives_it() {
    let mut scene = scene();
    let model = scene.hold(&nodes::ship()).unwrap();
    scene.define(Kind::<()>::new().copying(model)).unwrap();
    for empty in [Scene::remove_every::<()>, Scene::remove_all] {
        let ship = scene.spawn_actor((), Vec3::ZERO, Vec3::Y * 60.0).unwrap();
        scene.play_with(ship, 0, Play { speed: 0.0, from: 0.5, ..Play::default() }).unwrap();
        steps(&mut scene, 2);
        let mast = scene.find_in(ship, "mast").unwrap();
        assert!(scene.world(mast).unwrap().translation.abs_diff_eq(vec3(0.5, 2.0, 0.0).into(), 1e-5));
        assert_eq!(Vec::from_iter(scene.actors::<()>()), [ship]);
        assert_eq!(
            Vec::from_iter(scene.survey::<()>().unwrap().map(|it| (it.node, it.position.y))),
            [(ship, 2.0)]
        );
        empty(&mut scene).unwrap();
        assert_eq!((scene.node_count(), scene.count::<()>(), scene.is::<()>(ship)), (0, 0, false));
    }
}

#[test]
fn neighbours_are_exactly_those_in_sight() {
    /// Its number, and a sum over its neighbours'.
    type Bird = (u64, u64);
    let look: OnMove<Bird> = |me| {
        me.data.1 = me.neighbours::<Bird>().map(|other| other.data.0 * other.data.0 + 1).sum();
        me.coast();
    };
    let mut random = Random::new(4);
    let spreads = [
        (1, Vec3::ONE),
        (90, Vec3::ZERO),
        (100, Vec3::splat(4.0)),
        (400, vec3(30.0, 0.0, 9.0)),
        (300, Vec3::X * 900.0),
    ];
    for (count, spread) in spreads {
        let mut scene = scene();
        scene.define(Kind::<Frog>::new().seen_within(9.0)).unwrap();
        scene.define(Kind::new().on_move(look).seen_within(1.5)).unwrap();
        scene.spawn_with(Spawn::new(Frog::default())).unwrap();
        let mut places =
            Vec::from_iter((0..count).map(|_| random.direction() * random.range(0.0..1.0) * spread));
        places.extend([Vec3::NAN, Vec3::MAX, Vec3::MIN]);
        let birds = Vec::from_iter(
            (0..)
                .zip(&places)
                .map(|(number, &at)| scene.spawn_actor::<Bird>((number, 0), at, Vec3::ONE).unwrap()),
        );
        steps(&mut scene, 1);
        for (own, (&bird, at)) in (0..).zip(birds.iter().zip(&places)) {
            let near = (0..)
                .zip(&places)
                .filter(|&(number, other)| number != own && at.distance_squared(*other) <= 2.25);
            assert_eq!(
                scene.data::<Bird>(bird).unwrap().1,
                near.map(|(number, _)| number * number + 1).sum::<u64>()
            );
        }
    }
}

/// A game that uses everything, in which any change of order soon changes all.
pub mod brawl {
    use super::*;

    #[derive(Clone, Copy)]
    pub struct Rat(pub u64);

    #[derive(Clone, Copy)]
    struct Stone(u64, NodeId);

    fn mix(me: &mut Actor<Rat>, number: u64) {
        me.data.0 = Random::new(me.data.0 ^ number).bits();
    }

    fn roam(me: &mut Actor<Rat>) {
        me.coast();
        me.messages().for_each(|number| mix(me, number));
        for other in me.neighbours::<Rat>().take(3) {
            mix(me, other.data.0);
            me.send(other.node, me.data.0);
        }
        if me.random.chance(0.2) {
            let velocity = me.random.direction() * 30.0;
            me.spawn(Stone(me.data.0, me.node()), me.position, velocity);
        }
        if me.data.0.is_multiple_of(23) {
            me.set_move(breed);
        }
    }

    fn breed(me: &mut Actor<Rat>) {
        let (at, velocity) = (me.random.direction() * 9.0, me.random.direction());
        if me.fact::<usize>() < 300 {
            me.spawn(Rat(me.data.0 + 1), at, velocity);
        }
        me.teleport(-at);
        me.set_move(roam);
    }

    fn hurt(me: &mut Actor<Rat>, other: Touch) {
        let Some(Stone(number, thrower)) = other.data() else { return };
        mix(me, number);
        me.send(thrower, number);
        me.tell(me.data.0);
        if me.data.0.is_multiple_of(31) {
            me.remove();
        }
    }

    pub fn start(config: Config, seed: u64) -> Scene {
        let mut scene = Scene::new(TaskManager::new(config).unwrap());
        let (shape, mut random) = (shape(&mut scene), Random::new(1));
        let rat = Kind::new().showing(shape).colliding(Collider::sphere(0.5).hitting(2)).seen_within(1.5);
        scene.define(rat.on_move(roam).on_touch(hurt)).unwrap();
        let fly: OnMove<Stone> = |me| if me.age > 0.05 { me.remove() } else { me.coast() };
        scene.define(Kind::new().colliding(Collider::sphere(0.2).on(2).hitting(0)).on_move(fly)).unwrap();
        scene.set_seed(seed);
        for number in 0..300 {
            scene.spawn_actor(Rat(number), random.direction() * 9.0, random.direction()).unwrap();
        }
        scene
    }

    pub fn step(scene: &mut Scene) {
        scene.set_fact(scene.count::<Rat>()).unwrap();
        scene.step(DT).unwrap();
    }
}

#[test]
fn a_game_plays_the_same_on_any_workers_and_scheduler() {
    let play = |workers, scheduler, seed| {
        let (mut scene, mut told) =
            (brawl::start(Config { workers, scheduler, ..Config::default() }, seed), Vec::new());
        for _ in 0..25 {
            brawl::step(&mut scene);
            told.extend(received::<u64>(&mut scene));
        }
        (told, Vec::from_iter(scene.actors::<brawl::Rat>()), picture(&mut scene))
    };
    let games = [1, 2].map(|seed| {
        let game = play(1, Scheduler::Fifo, seed);
        assert!(game.0.len() > 500);
        for (workers, scheduler) in
            [(2, Scheduler::Parallel), (6, Scheduler::Parallel), (5, Scheduler::Random(seed))]
        {
            assert!(play(workers, scheduler, seed) == game, "{workers} workers, {scheduler:?}, seed {seed}");
        }
        game
    });
    assert!(games[0].0 != games[1].0);
}

#[test]
fn the_largest_data_fits_a_local_store_in_a_long_run_of_actors() {
    fn check<const N: usize>() {
        let mut scene = scene();
        let pass: OnMove<[u8; N]> = |me| {
            me.data = me.fact();
            me.tell(me.data);
        };
        scene.define(Kind::new().on_move(pass)).unwrap();
        (0..9000).for_each(|_| _ = scene.spawn_with(Spawn::new([0_u8; N])).unwrap());
        scene.set_fact([7_u8; N]).unwrap();
        steps(&mut scene, 1);
        assert!(received::<[u8; N]>(&mut scene) == [[7; N]].repeat(9000));
    }
    check::<128>();
    check::<{ limits::DATA_BYTES }>();
}
