//! The meet task: each leaf of the tree looks for the later leaves that it overlaps, and tests their pairs.
//!
//! A pair is always tested from its lower node, and the contacts are sorted. So the list does not depend on the
//! shape of the tree, on how the work was shared, or on the order in which colliders were set.

use std::slice::from_mut;

use bytemuck::Zeroable;
use cerium_core::{AppendBuffer, Appender, Buffer, Reach, Spe, TaskManager};
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use glam::Vec3;

use super::survey::{Body, Survey};
use super::sweep::{Meeting, touch};
use super::tree::{Extent, LANES, Lanes, Pack};
use super::{Contact, Piece};
use crate::{Error, Result, limits};

const LEAVES_A_TASK: usize = 16;
const PAIRS_A_BATCH: usize = 64;
const CONTACTS_A_PAGE: usize = 256;
/// Enough for 16 million colliders.
const MOST_LEVELS: usize = 6;

/// The contacts of a step, on their way from the tasks to one sorted list.
pub struct Meetings {
    /// A bin for each meet task.
    pages: AppendBuffer,
    /// How many contacts each meet task found, and then where its bin starts in `found`.
    counts: Buffer<usize>,
    found: Buffer<Contact>,
    /// The most that one task found last time.
    busiest: usize,
}

/// A task's part of its store, and its way to the rest.
struct Meeter<'a> {
    spe: &'a Spe<'a>,
    packs: Reach<'a, Pack>,
    bodies: Reach<'a, Body>,
    /// Pairs of bodies whose boxes meet. They are fetched together, so that their trips from memory overlap.
    candidates: &'a mut [[u32; 2]; PAIRS_A_BATCH],
    waiting: usize,
    pairs: &'a mut [[Body; 2]; PAIRS_A_BATCH],
    pages: Appender<'a>,
    page: &'a mut [Contact],
    count: usize,
    /// Past so many contacts, it only counts.
    allowance: usize,
}

/// The leaf that is looking for others.
struct Seeker<'a> {
    index: usize,
    pack: &'a Pack,
    whole: Extent,
}

impl Meetings {
    pub fn new(tasks: &mut TaskManager) -> Self {
        Self { pages: tasks.append_buffer(1), counts: tasks.buffer(0), found: tasks.buffer(0), busiest: 0 }
    }

    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        tasks.free_append_buffer(self.pages)?;
        tasks.free(self.counts)?;
        Ok(tasks.free(self.found)?)
    }

    /// Every contact, in no fixed order. A pair with a mesh is left for the PPE to test: it stands once,
    /// with the mesh as `other`, and a time of [`UNTESTED`].
    pub fn find(&mut self, tasks: &mut TaskManager, survey: Survey) -> Result<Buffer<Contact>> {
        let leaves = tasks.len(survey.bodies)?.div_ceil(LANES);
        let shape = leaves.div_ceil(LEAVES_A_TASK);
        tasks.resize(self.counts, shape)?;
        // A heap of colliders on one spot must not fill the memory before it is refused.
        let mut allowance = (limits::CONTACTS / shape.max(1)).max(2 * self.busiest);
        loop {
            tasks.clear(self.pages, shape)?;
            self.submit(tasks, survey, leaves, allowance);
            let counts = tasks.read(self.counts)?;
            if counts.iter().sum::<usize>() > limits::CONTACTS {
                return Err(too_many());
            }
            self.busiest = counts.iter().copied().max().unwrap_or(0);
            if self.busiest <= allowance {
                return self.gather(tasks, shape);
            }
            allowance = self.busiest;
        }
    }

    fn submit(&self, tasks: &mut TaskManager, survey: Survey, leaves: usize, allowance: usize) {
        let level = Level::new();
        let counts = self.counts.write(..).chunks(1);
        let access = (survey.packs.reach(..), survey.bodies.reach(..), self.pages.append(), counts);
        tasks.array(
            "meet",
            leaves.div_ceil(LEAVES_A_TASK),
            access,
            move |spe, (packs, bodies, pages, count)| {
                let (candidates, pairs) = (spe.alloc_one_stale()?, spe.alloc_one_stale()?);
                let page = spe.alloc_stale(CONTACTS_A_PAGE)?;
                let mut meeter = Meeter {
                    spe,
                    packs,
                    bodies,
                    candidates,
                    waiting: 0,
                    pairs,
                    pages,
                    page,
                    count: 0,
                    allowance,
                };
                dispatch!(level, s => meet_leaves(s, &mut meeter, leaves))?;
                meeter.test_waiting()?;
                meeter.send(meeter.count % CONTACTS_A_PAGE)?;
                count[0] = meeter.count;
                if meeter.count > limits::CONTACTS {
                    spe.cancel(spe.id());
                }
                Ok(())
            },
        );
    }

    /// Lays the pages end to end.
    fn gather(&self, tasks: &mut TaskManager, bins: usize) -> Result<Buffer<Contact>> {
        let total = tasks.read(self.counts)?.iter().sum();
        tasks.resize(self.found, total)?;
        if total > 0 {
            tasks.task(
                "contacts",
                (self.pages.pages(), self.found.reach_mut(..)),
                move |spe, (pages, found)| {
                    let (local, mut next) = (spe.alloc_stale::<Contact>(CONTACTS_A_PAGE)?, 0);
                    for bin in 0..bins {
                        for page in pages.bin(bin)? {
                            spe.get(page, 0, &mut local[..page.len()])?;
                            spe.put(found, next, &local[..page.len()])?;
                            next += page.len();
                        }
                    }
                    Ok(())
                },
            );
        }
        Ok(self.found)
    }
}

pub fn too_many() -> Error {
    let limit = limits::CONTACTS;
    Error::Invalid(format!(
        "a step has more than {limit} contacts: spread the colliders out, or give them layers"
    ))
}

/// The time of a pair that waits for the PPE.
pub const UNTESTED: f32 = -1.0;

#[simd]
fn meet_leaves<S: Simd>(s: S, meeter: &mut Meeter, leaves: usize) -> cerium_core::Result {
    let spe = meeter.spe;
    let (own, path) = (spe.alloc_one_stale::<Pack>()?, spe.alloc_stale::<Pack>(MOST_LEVELS)?);
    let span = (0..).map(|level| LANES.pow(level)).find(|&span| span >= leaves).unwrap_or(1);
    for index in (spe.index() * LEAVES_A_TASK..leaves).take(LEAVES_A_TASK) {
        spe.get(meeter.packs, index, from_mut(own))?;
        let seeker = Seeker { index, pack: own, whole: own.whole(s) };
        for lane in 0..LANES {
            meeter.line_up(own, lane, own, own.meeting(s, &own.lane(lane)).starting_at(lane + 1))?;
        }
        if span > 1 && meeter.count <= limits::CONTACTS {
            descend(s, meeter, &seeker, meeter.packs.len() - 1, (0, span), path)?;
        }
    }
    Ok(())
}

/// Visits a branch that has room for `span` leaves, from leaf `first` on.
#[simd]
fn descend<S: Simd>(
    s: S,
    meeter: &mut Meeter,
    seeker: &Seeker,
    branch: usize,
    (first, span): (usize, usize),
    path: &mut [Pack],
) -> cerium_core::Result {
    let (pack, below) = path.split_at_mut(1);
    meeter.spe.get(meeter.packs, branch, pack)?;
    let (pack, span) = (&pack[0], span / LANES);
    let later = (seeker.index + 1).saturating_sub(first) / span;
    for lane in pack.meeting(s, &seeker.whole).starting_at(later) {
        // The box around a leaf may be mostly air, so ask which of its own lanes reach the child.
        let (child, reaching) = (pack.items[lane] as usize, seeker.pack.meeting(s, &pack.lane(lane)));
        if reaching.0 == 0 {
            continue;
        } else if span > 1 {
            descend(s, meeter, seeker, child, (first + lane * span, span), below)?;
            continue;
        }
        meeter.spe.get(meeter.packs, child, &mut below[..1])?;
        for own in reaching {
            meeter.line_up(seeker.pack, own, &below[0], below[0].meeting(s, &seeker.pack.lane(own)))?;
        }
    }
    Ok(())
}

impl Meeter<'_> {
    /// Lines up one body of a leaf against some of another.
    #[inline(always)]
    fn line_up(&mut self, leaf: &Pack, lane: usize, others: &Pack, lanes: Lanes) -> cerium_core::Result {
        for other in lanes {
            self.candidates[self.waiting] = [leaf.items[lane], others.items[other]];
            self.waiting += 1;
            if self.waiting == PAIRS_A_BATCH {
                self.test_waiting()?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn test_waiting(&mut self) -> cerium_core::Result {
        let waiting = std::mem::take(&mut self.waiting);
        for (&item, body) in
            self.candidates[..waiting].as_flattened().iter().zip(self.pairs.as_flattened_mut())
        {
            self.spe.get(self.bodies, item as usize, from_mut(body))?;
        }
        for pair in 0..waiting {
            let [one, two] = &self.pairs[pair];
            let (body, other) =
                if (one.is_mesh, one.node) < (two.is_mesh, two.node) { (one, two) } else { (two, one) };
            let motion = body.motion - other.motion;
            if other.is_mesh != 0 {
                if body.is_mesh == 0 {
                    self.list(Contact {
                        node: body.node,
                        other: other.node,
                        time: UNTESTED,
                        ..Zeroable::zeroed()
                    })?;
                }
            } else if (motion != Vec3::ZERO || body.solid.may_touch(&other.solid))
                && let Some(meeting) = touch(&body.solid, motion, &Piece::Solid(other.solid))
            {
                let [first, second] = tell(body, other, meeting);
                first.map_or(Ok(()), |contact| self.list(contact))?;
                second.map_or(Ok(()), |contact| self.list(contact))?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn list(&mut self, contact: Contact) -> cerium_core::Result {
        self.page[self.count % CONTACTS_A_PAGE] = contact;
        self.count += 1;
        if self.count.is_multiple_of(CONTACTS_A_PAGE) { self.send(CONTACTS_A_PAGE) } else { Ok(()) }
    }

    fn send(&self, len: usize) -> cerium_core::Result {
        if len > 0 && self.count <= self.allowance {
            self.spe.append(&self.pages, self.spe.index(), &self.page[..len])?;
        }
        Ok(())
    }
}

/// A contact for each of the two that hears of the other.
#[inline]
pub fn tell(
    body: &Body,
    other: &Body,
    Meeting { point, normal, depth, time }: Meeting,
) -> [Option<Contact>; 2] {
    // The meeting was worked out as if the other had stood at the end of its way all along.
    let point = point - other.motion * (1.0 - time);
    let news = |own: &Body, other: &Body, normal: Vec3| {
        let contact =
            Contact { node: own.node, other: other.node, layers: other.layers, point, normal, depth, time };
        (own.hits & other.layers != 0).then_some(contact)
    };
    [news(body, other, normal), news(other, body, -normal)]
}

/// Sorts contacts by node, then time, then the other node. It deals them into buckets of a few nodes each first.
pub fn sort(contacts: impl Iterator<Item = Contact> + Clone, sorted: &mut Vec<Contact>, ends: &mut Vec<u32>) {
    let (count, last) =
        contacts.clone().fold((0, 0), |(count, last), it| (count + 1, it.node.index().max(last)));
    let shift = (last / (2 * count + 1) + 1).ilog2();
    ends.clear();
    ends.resize((last >> shift) + 1, 0);
    contacts.clone().for_each(|contact| ends[contact.node.index() >> shift] += 1);
    ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
    sorted.resize(count, Contact::zeroed());
    contacts.for_each(|contact| {
        let end = &mut ends[contact.node.index() >> shift];
        sorted[*end as usize] = contact;
        *end += 1;
    });
    let key = |contact: &Contact| (contact.node.index(), contact.time.to_bits(), contact.other.index());
    let mut start = 0;
    for &end in ends.iter() {
        sorted[std::mem::replace(&mut start, end as usize)..end as usize].sort_unstable_by_key(key);
    }
}
