//! Append buffers.

use cerium_core::{Fault, PageAddress, Result};

use crate::{fault, fifo, managers};

#[test]
fn pages_of_any_size_come_back_in_submission_order() -> Result {
    const LENS: [usize; 5] = [1, 60_000, 17, 0, 16_385];
    for mut manager in managers() {
        let (pages, seen) = (manager.append_buffer(1), manager.buffer::<u32>(2));
        for _frame in 0..2 {
            manager.clear(pages, 2)?;
            for task in 0..2 {
                manager.array("append", 10, pages.append(), move |spe, pages| {
                    let local = spe.alloc_stale::<u32>(60_000)?;
                    for (call, len) in LENS.into_iter().enumerate() {
                        local[..len].fill(((task * 10 + spe.index()) / 2 * 5 + call) as u32);
                        spe.append(&pages, spe.index() % 2, &local[..len])?;
                    }
                    Ok(())
                });
                manager.start()?;
            }
            manager.array("check", 2, (pages.pages(), seen.write(..).chunks(1)), |spe, (pages, seen)| {
                let local = spe.alloc_stale::<u32>(60_000)?;
                for (page, len) in pages.bin(spe.index())?.zip(LENS.into_iter().cycle()) {
                    spe.get(page, 0, &mut local[..len])?;
                    assert!(page.len() == len && local[..len].iter().step_by(16).all(|&x| x == seen[0]));
                    seen[0] += 1;
                }
                Ok(())
            });
            assert_eq!(manager.read(seen)?, [50, 50]);
        }
    }
    Ok(())
}

#[test]
fn wrong_bins_addresses_and_declarations_are_errors() -> Result {
    let mut manager = fifo();
    let pages = manager.append_buffer(2);
    manager.task("append", pages.append(), |spe, pages| {
        assert_eq!(fault(spe.append(&pages, 2, spe.alloc::<u8>(1)?)), Fault::NoSuchBin { bin: 2, bins: 2 });
        assert_eq!(fault(spe.append_unlisted(&pages, &[1])), Fault::NotInStore);
        Ok(())
    });
    manager.task("read", pages.pages(), |_, pages| {
        assert_eq!(fault(pages.bin::<u8>(2)), Fault::NoSuchBin { bin: 2, bins: 2 });
        assert_eq!(fault(pages.at::<u8>(PageAddress(0))), Fault::NoSuchPage);
        assert_eq!(fault(pages.at::<u8>(PageAddress(u32::MAX))), Fault::NoSuchPage);
        Ok(())
    });
    manager.wait()?;
    manager.task("both", (pages.append(), pages.pages()), |_, _| Ok(()));
    assert_eq!(fault(manager.wait()), Fault::OverlappingAccesses);
    manager.task("twice", (pages.append(), pages.append()), |_, _| Ok(()));
    assert_eq!(fault(manager.wait()), Fault::OverlappingAccesses);
    manager.free_append_buffer(pages)?;
    assert_eq!(fault(manager.clear(pages, 1)), Fault::StaleBuffer);
    Ok(())
}
