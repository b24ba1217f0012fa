//! Mailboxes pass words in order, and never hang on a partner that cannot answer.

use cerium_core::{Error, Fault, Place, Result, Spe};

use crate::{fault, managers};

fn echo(spe: &Spe, (): ()) -> Result {
    spe.send(spe.receive()?)
}

#[test]
fn each_spe_holds_a_conversation() -> Result {
    for mut manager in managers() {
        for spe in 0..manager.workers() {
            let running_total = |spe: &Spe, ()| {
                let mut total = 0;
                (0..20).try_for_each(|_| {
                    total += spe.receive()?;
                    spe.send(total)
                })
            };
            manager.task("add", (), running_total).on(Place::Spe(spe));
            let totals = manager.converse(|mail| {
                let mut totals = Vec::new();
                for round in 0..5 {
                    (1..=4).try_for_each(|word| mail.send(spe, 4 * round + word))?;
                    (0..4).try_for_each(|_| mail.receive(spe).map(|total| totals.push(total)))?;
                }
                Ok(totals)
            })?;
            assert_eq!(totals, Vec::from_iter((1..=20).map(|n| n * (n + 1) / 2)));
        }
    }
    Ok(())
}

#[test]
fn a_partner_that_cannot_answer_is_an_error() {
    for mut manager in managers() {
        manager.task("nobody listens", (), echo);
        assert_eq!(fault(manager.wait()), Fault::MailboxClosed);

        manager.task("the PPE leaves", (), echo);
        assert_eq!(fault(manager.converse(|_| Ok(()))), Fault::MailboxClosed);

        manager.task("the PPE fails", (), echo);
        let failed = manager.converse(|_| Result::<()>::Err(Error::other("oh")));
        assert_eq!(fault(failed), Fault::Other("oh".into()));

        manager.task("the task fails", (), |_, ()| Err(Error::other("ah")));
        assert_eq!(fault(manager.converse(|mail| mail.receive(0))), Fault::Other("ah".into()));

        manager.task("both listen", (), echo).on(Place::Spe(0));
        assert_eq!(fault(manager.converse(|mail| mail.receive(0))), Fault::MailboxDeadlock(0));

        let fifth_word =
            manager.converse(|mail| Ok(Vec::from_iter((0..5).map(|word| mail.send(0, word).is_ok()))));
        assert_eq!(fifth_word, Ok(vec![true, true, true, true, false]));
        assert!(matches!(fault(manager.converse(|mail| mail.send(9, 0))), Fault::NoSuchSpe { spe: 9, .. }));
    }
}
