//! The cases whose tasks do real work. The peers run the examples' own kernels, in place in main memory.

#[allow(dead_code)]
#[path = "../../../cerium-core/examples"]
mod examples {
    pub mod fft;
    pub mod primes;
    pub mod sort;
    pub mod word_count;
}

use std::cell::RefCell;

use cerium_core::TaskManager;

use crate::peers::{Peer, Shared};
use crate::{Entry, Role, digest, timed};

fn with_peers(ours: Entry, peer: impl Fn(Peer) -> Entry) -> Vec<Entry> {
    [ours].into_iter().chain(Peer::ALL.map(peer)).collect()
}

fn random<T>(len: usize, mut draw: impl FnMut(&mut fastrand::Rng) -> T) -> Vec<T> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..len).map(|_| draw(&mut rng)).collect()
}

/// Twenty frames of three stages, each of 128 tasks that turn 1 KB into another in a few microseconds.
pub fn frame(manager: &mut TaskManager) -> Vec<Entry> {
    const FRAMES: usize = 20;
    const TASKS: usize = 128;
    const CHUNK: usize = 256;
    #[inline(never)]
    fn work(input: &[f32], output: &mut [f32]) {
        output.copy_from_slice(input);
        for _ in 0..80 {
            output.iter_mut().for_each(|x| *x = 3.9 * *x * (1.0 - *x));
        }
    }
    let input = random(TASKS * CHUNK, fastrand::Rng::f32);
    let stages = [(); 4].map(|()| manager.buffer_from(&input));
    let ours = Entry::new("Cerium", Role::Ours, move |manager| {
        let time = timed(|| {
            for _ in 0..FRAMES {
                for pair in stages.windows(2) {
                    let access = (pair[0].read(..).chunks(CHUNK), pair[1].write(..).chunks(CHUNK));
                    manager.array("stage", TASKS, access, |_, (input, output)| {
                        work(input, output);
                        Ok(())
                    });
                }
                manager.wait().unwrap();
            }
        });
        (time, digest(manager.read(stages[3]).unwrap()))
    });
    with_peers(ours, |peer| {
        let stages = [(); 4].map(|()| Shared::new(&input));
        Entry::new(peer.name(), Role::Peer, move |_| {
            let time = timed(|| {
                for pair in (0..FRAMES).flat_map(|_| stages.windows(2)) {
                    let chunk = |task| task * CHUNK..(task + 1) * CHUNK;
                    // SAFETY: a stage only reads one buffer, and each task writes its own chunk of the next.
                    peer.for_each(TASKS, |i| unsafe {
                        work(&pair[0].all()[chunk(i)], pair[1].part(chunk(i)))
                    });
                }
            });
            // SAFETY: the tasks are over.
            (time, digest(unsafe { stages[3].all() }))
        })
    })
}

/// Two million random numbers.
pub fn sort(manager: &mut TaskManager) -> Vec<Entry> {
    use examples::sort::{CHUNK, merge, sort, sources};
    const LEN: usize = 1 << 21;
    let input = || random(LEN, |rng| rng.u32(..));
    let (numbers, data, spare) = (input(), manager.buffer(LEN), manager.buffer(LEN));
    let ours = Entry::new("Cerium", Role::Ours, move |manager| {
        manager.write(data).unwrap().copy_from_slice(&numbers);
        let mut sorted = data;
        let time = timed(|| {
            sorted = sort(manager, data, spare).unwrap();
            manager.wait().unwrap();
        });
        (time, digest(manager.read(sorted).unwrap()))
    });
    with_peers(ours, |peer| {
        let numbers = input();
        let buffers = [Shared::new(&numbers), Shared::new(&numbers)];
        Entry::new(peer.name(), Role::Peer, move |_| {
            let [mut data, mut spare] = buffers.each_ref();
            let chunk = |index| index * CHUNK..(index + 1) * CHUNK;
            // SAFETY: each task writes its own chunk, and a pass reads only the buffer that it does not write.
            unsafe {
                data.part(0..LEN).copy_from_slice(&numbers);
                let time = timed(|| {
                    peer.for_each(LEN / CHUNK, |index| data.part(chunk(index)).sort_unstable());
                    for run in (0..).map(|pass| CHUNK << pass).take_while(|&run| run < LEN) {
                        let runs = data.all();
                        peer.for_each(LEN / CHUNK, |index| {
                            let [left, right] = sources(index, run, LEN, |i| Ok(runs[i])).unwrap();
                            let (left, right, output) = (&runs[left], &runs[right], spare.part(chunk(index)));
                            let [i, j] = merge(left, right, output);
                            merge(&left[i..], &right[j..], &mut output[i + j..]);
                        });
                        (data, spare) = (spare, data);
                    }
                });
                (time, digest(data.all()))
            }
        })
    })
}

/// 64 MB of text.
pub fn word_count(manager: &mut TaskManager) -> Vec<Entry> {
    use examples::word_count::{Counts, STRIPE, count, word_count};
    const LEN: usize = 64 << 20;
    let text = random(LEN, |rng| b"etaoinshrdlucmfwypvbgk     \n"[rng.usize(..28)]);
    let buffer = manager.buffer_from(&text);
    let ours = Entry::new("Cerium", Role::Ours, move |manager| {
        let mut total = Counts::default();
        (timed(|| total = word_count(manager, buffer).unwrap()), digest(&[total]))
    });
    with_peers(ours, |peer| {
        let (text, counts) = (Shared::new(&text), Shared::new(&[Counts::default(); LEN / STRIPE]));
        Entry::new(peer.name(), Role::Peer, move |_| {
            let mut total = Counts::default();
            // SAFETY: nobody writes the text, and each task writes its own counts.
            let time = timed(|| unsafe {
                peer.for_each(LEN / STRIPE, |index| {
                    let (before, rest) = text.all().split_at(index * STRIPE);
                    counts.part(index..index + 1)[0] =
                        count(*before.last().unwrap_or(&b' '), &rest[..STRIPE]);
                });
                total = counts.all().iter().copied().fold(total, Counts::plus);
            });
            (time, digest(&[total]))
        })
    })
}

/// A million points.
pub fn fft(manager: &mut TaskManager) -> Vec<Entry> {
    use examples::fft::{Complex, Row, STRIP, butterfly, fft, reversed, roots, transform, twiddle};
    const SIDE: usize = 1024;
    // In place, rows a power of two apart would fight over a few cache sets. So the peers' rows are padded.
    const PITCH: usize = SIDE / STRIP + 1;
    let signal: Vec<Complex> = random(SIDE * SIDE, |rng| [rng.f32(), rng.f32()]);
    let buffers =
        [manager.buffer_from(&signal), manager.buffer(SIDE * SIDE), manager.buffer_from(&roots(SIDE))];
    let ours = Entry::new("Cerium", Role::Ours, move |manager| {
        let time = timed(|| {
            fft(manager, SIDE, buffers);
            manager.wait().unwrap();
        });
        (time, digest(manager.read(buffers[1]).unwrap()))
    });
    let pad = |line: &[Complex]| [line.as_chunks().0, &[Row::default()]].concat();
    let padded: Vec<Row> = signal.chunks(SIDE).flat_map(pad).collect();
    with_peers(ours, |peer| {
        let (padded, roots) = (padded.clone(), roots(SIDE));
        let (input, output) = (Shared::new(&padded), Shared::new(&padded));
        // SAFETY: each task has its own strip of one square and, in the first step, its own lines of the other.
        Entry::new(peer.name(), Role::Peer, move |_| unsafe {
            let transform_strip = |square: &Shared<Row>, strip: usize| {
                let row = |row: usize| &mut square.part(row * PITCH + strip..row * PITCH + strip + 1)[0];
                reversed(SIDE)
                    .enumerate()
                    .filter(|(a, b)| a < b)
                    .for_each(|(a, b)| std::mem::swap(row(a), row(b)));
                transform(SIDE, &roots, |a, b, root| butterfly(row(a), row(b), root));
            };
            input.part(0..padded.len()).copy_from_slice(&padded);
            let time = timed(|| {
                peer.for_each(SIDE / STRIP, |strip| {
                    transform_strip(&input, strip);
                    for column in strip * STRIP..(strip + 1) * STRIP {
                        let line = output.part(column * PITCH..(column + 1) * PITCH - 1).as_flattened_mut();
                        for (row, point) in line.iter_mut().enumerate() {
                            *point =
                                twiddle(input.get(row * PITCH + strip)[column % STRIP], row, column, &roots);
                        }
                    }
                });
                peer.for_each(SIDE / STRIP, |strip| transform_strip(&output, strip));
            });
            (
                time,
                digest(&Vec::from_iter(
                    output.all().chunks(PITCH).flat_map(|line| &line[..PITCH - 1]).copied(),
                )),
            )
        })
    })
}

/// The primes below 20 million, listed.
pub fn primes(manager: &mut TaskManager) -> Vec<Entry> {
    use examples::primes::{SEGMENT, divisors, gather, primes, sieve};
    const LIMIT: u32 = 20_000_000;
    const SEGMENTS: usize = (LIMIT as usize).div_ceil(SEGMENT);
    // No segment holds more primes than the first, which has 6,542.
    const ROOM: usize = 6560;
    let pages = manager.append_buffer(1);
    let ours = Entry::new("Cerium", Role::Ours, move |manager| {
        let mut count = 0;
        let time = timed(|| {
            manager.clear(pages, 1).unwrap();
            count = primes(manager, LIMIT, pages).unwrap();
        });
        (time, count as u64)
    });
    thread_local!(static ODDS: RefCell<Vec<u8>> = RefCell::new(vec![0; SEGMENT / 2]));
    with_peers(ours, |peer| {
        let (lists, counts) = (Shared::new(&vec![0; SEGMENTS * ROOM]), Shared::new(&[0; SEGMENTS]));
        Entry::new(peer.name(), Role::Peer, move |_| {
            let mut count = 0;
            // SAFETY: each task writes its own list and count.
            let time = timed(|| unsafe {
                let divisors = divisors(LIMIT);
                peer.for_each(SEGMENTS, |i| {
                    let list = lists.part(i * ROOM..(i + 1) * ROOM);
                    ODDS.with_borrow_mut(|odds| {
                        let odds = &mut odds[..(LIMIT as usize - i * SEGMENT).min(SEGMENT) / 2];
                        sieve(i * SEGMENT, &divisors, odds);
                        counts.part(i..i + 1)[0] = gather(i * SEGMENT, odds, list);
                    });
                });
                count = counts.all().iter().sum();
            });
            (time, count as u64)
        })
    })
}
