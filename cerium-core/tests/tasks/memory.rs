//! Buffers, and the local store.

use cerium_core::{Fault, LOCAL_STORE_BYTES, Result};

use crate::{fault, fifo, increment};

#[test]
fn a_buffer_behaves_like_a_vec() -> Result {
    let (mut manager, mut rng) = (fifo(), fastrand::Rng::with_seed(1));
    let (buffer, mut model) = (manager.buffer::<[u8; 3]>(0), Vec::new());
    for _ in 0..200 {
        let bits = rng.usize(..21);
        let len = rng.usize(..1 << bits);
        if rng.bool() {
            manager.resize(buffer, len)?;
            model.resize(len, [0; 3]);
        } else {
            let more = vec![[rng.u8(1..); 3]; len % 1000];
            assert_eq!(manager.extend(buffer, &more)?, model.len());
            model.extend(more);
        }
        let contents = manager.read(buffer)?;
        assert!(contents == model && contents.as_ptr().addr().is_multiple_of(64));
    }
    assert_eq!(fault(manager.resize(buffer, usize::MAX)), Fault::OutOfMemory { bytes: usize::MAX });
    assert_eq!(manager.len(buffer)?, model.len());
    Ok(())
}

#[test]
fn the_ppe_waits_only_for_tasks_that_conflict() -> Result {
    let mut manager = fifo();
    let (input, output) = (manager.buffer_from(&[5u32]), manager.buffer::<u32>(1));
    manager.task("copy", (input.read(0), output.write(0)), |_, (input, output)| {
        *output = *input;
        Ok(())
    });
    assert_eq!(manager.read(input)?, [5]);
    assert_eq!(manager.stats().tasks, 0);
    manager.write(input)?[0] = 6;
    assert_eq!(manager.peek(output)?, [5]);
    Ok(())
}

#[test]
fn a_stale_or_foreign_handle_is_an_error() -> Result {
    let mut manager = fifo();
    let (freed, foreign) = (manager.buffer::<u32>(1), fifo().buffer::<u32>(1));
    manager.free(freed)?;
    let successor = manager.buffer::<u32>(1);
    for stale in [freed, foreign] {
        assert_eq!(fault(manager.read(stale)), Fault::StaleBuffer);
        assert_eq!(fault(manager.free(stale)), Fault::StaleBuffer);
        manager.task("stale", stale.update(0), increment);
        assert_eq!(fault(manager.wait()), Fault::StaleBuffer);
    }
    assert_eq!(manager.read(successor)?, [0]);
    Ok(())
}

#[test]
fn the_whole_store_is_there_and_zeroed_on_request() -> Result {
    let mut manager = fifo();
    manager.array("fill", 2, (), |spe, ()| {
        let (byte, rest) = (spe.alloc::<u8>(1)?, spe.alloc_one::<[u8; LOCAL_STORE_BYTES - 64]>()?);
        assert!(
            byte[0] == 0 && rest.iter().all(|&byte| byte == 0) && rest.as_ptr().addr().is_multiple_of(64)
        );
        byte.fill(9);
        rest.fill(9);
        assert_eq!(spe.available(), 0);
        assert!(spe.alloc::<u8>(1).is_err() && spe.alloc::<u64>(usize::MAX).is_err());
        Ok(())
    });
    manager.wait()?;
    assert_eq!(manager.stats().local_store_peak, LOCAL_STORE_BYTES);
    manager.reset_stats();
    assert_eq!(manager.stats(), cerium_core::Stats::default());
    Ok(())
}
