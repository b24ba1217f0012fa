//! Transfers move the right elements, and are counted.

use cerium_core::{Fault, Result, Rows};

use crate::{fault, fifo, managers};

#[test]
fn random_2d_transfers_match_a_loop_or_are_refused() -> Result {
    let (mut manager, mut rng) = (fifo(), fastrand::Rng::with_seed(1));
    let numbers = Vec::from_iter(1..=60u16);
    let (main, seen) = (manager.buffer_from(&numbers), manager.buffer::<u16>(50));
    for _ in 0..2000 {
        let mut size =
            |limit| if rng.u8(..30) == 0 { usize::MAX / rng.usize(1..4) } else { rng.usize(..limit) };
        let rows = Rows { width: size(6), height: size(6), main_stride: size(14), local_stride: size(14) };
        let offset = size(30);
        let end = |start: usize, stride: usize| {
            start as u128 + (rows.height as u128 - 1) * stride as u128 + rows.width as u128
        };
        let empty = rows.width == 0 || rows.height == 0;
        let fits = if empty {
            offset <= 60
        } else {
            end(offset, rows.main_stride) <= 60 && end(0, rows.local_stride) <= 50
        };
        if fits && !empty && rows.height > 6 {
            continue;
        }
        let target = manager.buffer::<u16>(60);
        manager.reset_stats();
        manager.task(
            "2d",
            (main.reach(..), target.reach_mut(..), seen.write(..)),
            move |spe, (from, to, local)| {
                spe.get_2d(from, offset, local, rows)?;
                spe.put_2d(to, offset, local, rows)
            },
        );
        assert_eq!(manager.wait().is_ok(), fits, "{rows:?} at {offset}");
        if fits && !empty {
            let (mut local, mut put) = ([0; 50], [0; 60]);
            let places = (0..rows.height).flat_map(|y| (0..rows.width).map(move |x| (y, x)));
            let places = places.map(|(y, x)| (offset + y * rows.main_stride + x, y * rows.local_stride + x));
            places.clone().for_each(|(far, near)| local[near] = numbers[far]);
            places.for_each(|(far, near)| put[far] = local[near]);
            assert_eq!((manager.peek(seen)?, manager.peek(target)?), (&local[..], &put[..]));
            assert_eq!(manager.stats().get_bytes, 2 * (rows.width * rows.height) as u64);
        }
    }
    Ok(())
}

#[test]
fn lists_gather_and_scatter_as_one_transfer_each() -> Result {
    let mut manager = fifo();
    let text = manager.buffer_from(b"abcdefgh");
    manager.task("shuffle", text.reach_mut(..), |spe, text| {
        let local = spe.alloc(4)?;
        assert_eq!(
            fault(spe.get_list(text, [0..3, 0..2], local)),
            Fault::LocalTooShort { needed: 5, len: 4 }
        );
        assert_eq!(spe.get_list(text, [6..8, 3..3, 0..1], local)?, 3);
        spe.put_list(text, [1..2, 4..6], local).map(drop)
    });
    assert_eq!(manager.read(text)?, b"agcdhagh");
    assert_eq!((manager.stats().dma_bytes(), manager.stats().dma_transfers), (6, 2));
    Ok(())
}

#[test]
fn a_grid_covers_each_element_once() -> Result {
    for mut manager in managers() {
        for (size, rect) in [([10, 7], [4, 3]), ([3, 3], [8, 8]), ([8, 4], [4, 4]), ([0, 5], [2, 2])] {
            let picture = manager.buffer::<usize>(size[0] * size[1]);
            let grid = picture.grid(size, rect);
            // Instances past the end get empty rectangles.
            manager.array("paint", [grid.shape()[0], grid.shape()[1] + 1], grid, move |spe, area| {
                let (local, [left, top]) = (spe.alloc::<usize>(9 * 8)?, area.origin());
                spe.get_rect(area, local, 9)?;
                (0..).zip(&mut *local).for_each(|(i, x)| *x += 1 + (top + i / 9) * size[0] + left + i % 9);
                spe.put_rect(area, local, 9)
            });
            assert_eq!(manager.read(picture)?, Vec::from_iter(1..=size[0] * size[1]));
        }
    }
    Ok(())
}

#[test]
fn streamed_rectangles_arrive_at_any_alignment() -> Result {
    for mut manager in managers() {
        for (size, rect) in [([333, 5], [150, 2]), ([256, 4], [128, 4]), ([7, 3], [3, 3])] {
            let picture = manager.buffer::<u16>(size[0] * size[1]);
            let grid = picture.grid(size, rect);
            manager.array("paint", grid.shape(), grid, move |spe, area| {
                let (local, [left, top]) = (spe.alloc::<u16>(160 * 4)?, area.origin());
                (0..)
                    .zip(&mut *local)
                    .for_each(|(i, x)| *x = ((top + i / 160) * size[0] + left + i % 160) as u16);
                spe.stream_rect(area, local, 160)
            });
            assert_eq!(manager.read(picture)?, Vec::from_iter(0..(size[0] * size[1]) as u16));
        }
    }
    Ok(())
}

#[test]
fn tagged_transfers_arrive() -> Result {
    let mut manager = fifo();
    let text = manager.buffer_from(b"abcd");
    manager.task("swap", text.reach_mut(..), |spe, text| {
        assert_eq!(fault(spe.start_get(32, text, 0, spe.alloc(1)?)), Fault::NoSuchTag(32));
        let front = spe.start_get(0, text, 0, spe.alloc(2)?)?;
        let back = spe.start(31, spe.alloc(2)?, |local| spe.get_list(text, [3..4, 2..3], local))?;
        let (front, back) = (front.wait(), back.wait());
        let _puts = [spe.start_put(1, text, 2, front)?, spe.start_put(1, text, 0, back)?];
        Ok(())
    });
    assert_eq!(manager.read(text)?, b"dcab");
    Ok(())
}

#[test]
fn a_stream_can_be_consumed_in_any_steps() -> Result {
    let mut manager = fifo();
    let (text, copy) = (manager.buffer_from(b"0123456789"), manager.buffer::<u8>(10));
    for (block, step) in [(1, 1), (3, 2), (4, 9), (10, 3), (64, 64)] {
        manager.write(copy)?.fill(0);
        manager.task("copy", (text.reach(..), copy.reach_mut(..)), move |spe, (text, copy)| {
            let (mut stream, mut drain) = (spe.stream(text, block)?, spe.drain(copy, block)?);
            while let front @ [_, ..] = stream.front() {
                let len = front.len().min(step);
                drain.write(len, |out| out.copy_from_slice(&front[..len]))?;
                stream.consume(step);
            }
            assert!(stream.next_block().is_none() && drain.write(1, |_| {}).is_err());
            Ok(())
        });
        assert_eq!(manager.read(copy)?, b"0123456789");
    }
    Ok(())
}
