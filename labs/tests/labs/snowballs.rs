//! Lab 11's check tells each half-done command what is left.

use cerium_labs::packets::{FLIGHT, Hats, REACH, check};
use cerium_net::{Command, Commands, Judge, PeerId, Step, Vec3, Verdict, World};
use serde::{Deserialize, Serialize};

#[derive(Default)]
struct Yard<const FAIR: bool>;

/// It never looks whether the hat is still there, and its victim judges only if it is `FAIR`.
#[derive(Serialize, Deserialize)]
struct Ball<const FAIR: bool>(PeerId, Vec3);

impl<const FAIR: bool> World for Yard<FAIR> {
    const GAME: &str = "snowballs";
    type Shared = Hats;

    fn commands(commands: &mut Commands<Self>) {
        commands.add::<Ball<FAIR>>();
    }
}

impl<const FAIR: bool> Command<Yard<FAIR>> for Ball<FAIR> {
    type Outcome = bool;
    const JUDGE: Judge<Self> = if FAIR { Judge::Victim(|ball| ball.0) } else { Judge::Owner };

    fn original(&mut self, step: &mut Step<Yard<FAIR>, bool>) {
        self.remote(step);
    }

    fn remote(&mut self, step: &mut Step<Yard<FAIR>, bool>) {
        if step.age >= FLIGHT {
            step.decide(step.pose(self.0).is_some_and(|pose| pose.position.distance(self.1) < REACH));
        }
    }

    fn settle(verdict: &Verdict<bool>, hats: &mut Hats) {
        *hats.won.entry(verdict.owner).or_default() += u32::from(verdict.outcome);
    }
}

#[test]
fn the_wrong_judge_and_a_hat_won_twice_are_caught() {
    let unfair = crate::sit(7, |exam| check(exam, Ball::<false>)).0.failure.unwrap();
    let greedy = crate::sit(7, |exam| check(exam, Ball::<true>)).0.failure.unwrap();
    assert!(unfair.starts_with("gap 2") && greedy.starts_with("gap 3"), "{unfair}\n{greedy}");
}
