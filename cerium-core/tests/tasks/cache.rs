//! The segment cache keeps data for as long as it is right, and no longer.

use cerium_core::{Buffer, Error, LOCAL_STORE_BYTES, Resident, Result, TaskManager};

use crate::{fifo, increment};

const LEN: usize = 25_000;

/// Looks at the first number through a resident block. Returns whether the block was fresh, and the number.
fn look(manager: &mut TaskManager, table: Buffer<u32>) -> Result<(bool, u32)> {
    let seen = manager.buffer::<[u32; 2]>(1);
    manager.task("look", (table.reach(..), seen.write(0)), |spe, (table, seen)| {
        let Resident { block, fresh } = spe.resident::<[u32; LEN], _>(table)?;
        if fresh {
            spe.get(table, 0, block)?;
        }
        *seen = [fresh.into(), block[0]];
        Ok(())
    });
    manager.read(seen).map(|seen| (seen[0][0] == 1, seen[0][1]))
}

#[test]
fn a_block_stays_until_its_buffer_is_written() -> Result {
    let manager = &mut fifo();
    let (table, other) = (manager.buffer::<u32>(LEN), manager.buffer_from(&[9; LEN]));
    assert_eq!([look(manager, table)?, look(manager, table)?], [(true, 0), (false, 0)]);
    manager.write(other)?[1] = 1;
    assert_eq!(look(manager, table)?, (false, 0));
    manager.write(table)?[0] = 1;
    assert_eq!(look(manager, table)?, (true, 1));
    manager.task("write", table.update(0), increment);
    assert_eq!([look(manager, table)?, look(manager, table)?], [(true, 2), (false, 2)]);
    assert_eq!([look(manager, other)?, look(manager, table)?], [(true, 9), (true, 2)]);
    manager.free(table)?;
    let table = manager.buffer(LEN);
    assert_eq!(look(manager, table)?, (true, 0));
    Ok(())
}

#[test]
fn a_block_gives_way_to_a_task_that_needs_the_room() -> Result {
    let manager = &mut fifo();
    let table = manager.buffer::<u32>(LEN);
    look(manager, table)?;
    let room = LOCAL_STORE_BYTES - (4 * LEN).next_multiple_of(64);
    for (bytes, evicted) in [(room, false), (room + 1, true), (LOCAL_STORE_BYTES, true)] {
        manager.task("scribble", (), move |spe, ()| spe.alloc(bytes).map(|local| local.fill(7u8)));
        manager.wait()?;
        assert_eq!(look(manager, table)?, (evicted, 0));
    }
    manager.task("both", table.reach(..), move |spe, table| {
        spe.resident::<[u32; LEN], _>(table)?;
        assert!(spe.alloc::<u8>(room + 1).is_err(), "a block in use cannot be evicted");
        Err(Error::other("half done"))
    });
    assert!(manager.wait().unwrap_err().to_string().ends_with("half done"));
    assert_eq!(look(manager, table)?, (true, 0), "a failed task's block is not trusted");
    Ok(())
}

#[test]
fn segments_drop_the_least_recently_used() -> Result {
    let mut manager = fifo();
    let text = manager.buffer_from(b"aaabbbcccd");
    for (segments, hits, misses) in [([0, 1, 0, 2], 1, 3), ([0, 2, 1, 3], 2, 2), ([3, 1, 1, 3], 4, 0)] {
        manager.reset_stats();
        manager.task("read", text.reach(..), move |spe, text| {
            let mut cache = spe.segments(text, 3, 2)?;
            for segment in segments {
                assert_eq!(cache.get(segment)?, ["aaa", "bbb", "ccc", "d"][segment].as_bytes());
            }
            assert!(cache.get(4).is_err() && cache.get(usize::MAX).is_err());
            Ok(())
        });
        manager.wait()?;
        let stats = manager.stats();
        assert_eq!((stats.cache_hits, stats.cache_misses, stats.dma_transfers), (hits, misses, misses));
    }
    Ok(())
}
