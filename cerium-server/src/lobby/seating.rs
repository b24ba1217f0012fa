//! Who is logged in on this node, and in which room. It is plain data, with no socket or clock.

use std::collections::BTreeSet;

use foldhash::HashMap;
use slab::Slab;
use tokio::sync::oneshot;

use super::{Eviction, Member};
use crate::database::Account;

/// A hash of a device id, which unlike the id may be shown to Redis.
pub type Key = u128;
pub type RoomId = u64;
pub type NodeId = u64;
/// The members of one other node.
pub type Guests<M> = HashMap<RoomId, Vec<M>>;

/// A device's claim. It lasts from the start of a log-in until the last place is saved.
struct Chair<M> {
    key: Key,
    room: Option<RoomId>,
    /// The account's place is the one last handed out for saving.
    sitter: Option<(M, Account)>,
    door: Option<oneshot::Sender<Eviction>>,
}

/// Why a device cannot have a chair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Busy {
    Playing,
    Saving,
}

pub struct Seating<M> {
    chairs: Slab<Chair<M>>,
    by_key: HashMap<Key, usize>,
    rooms: HashMap<RoomId, Vec<usize>>,
    by_size: BTreeSet<(usize, RoomId)>,
    last_room: RoomId,
    pub guests: HashMap<NodeId, Guests<M>>,
}

impl<M: Member> Seating<M> {
    pub fn new() -> Self {
        let (by_key, rooms, by_size, guests) = Default::default();
        Self { chairs: Slab::new(), by_key, rooms, by_size, last_room: 0, guests }
    }

    pub fn claim(&mut self, key: Key, door: oneshot::Sender<Eviction>) -> Result<usize, Busy> {
        if let Some(&chair) = self.by_key.get(&key) {
            self.knock(key);
            return Err(if self.chairs[chair].door.is_some() { Busy::Playing } else { Busy::Saving });
        }
        let chair = self.chairs.insert(Chair { key, room: None, sitter: None, door: Some(door) });
        self.by_key.insert(key, chair);
        Ok(chair)
    }

    /// The emptiest room, or a new one if all are full.
    pub fn choose_room(&mut self, room_size: usize) -> RoomId {
        match self.by_size.first() {
            Some(&(size, room)) if size < room_size => room,
            _ => {
                self.last_room += 1;
                self.last_room
            }
        }
    }

    /// Moves a chair into a room, or out of all. Rooms open and close as needed.
    pub fn put(&mut self, chair: usize, room: Option<RoomId>) {
        if let Some(old) = std::mem::replace(&mut self.chairs[chair].room, room) {
            self.change_room(old, |chairs| chairs.retain(|&other| other != chair));
        }
        if let Some(room) = room {
            self.change_room(room, |chairs| chairs.push(chair));
        }
    }

    fn change_room(&mut self, room: RoomId, change: impl FnOnce(&mut Vec<usize>)) {
        let chairs = self.rooms.entry(room).or_default();
        self.by_size.remove(&(chairs.len(), room));
        change(chairs);
        match chairs.len() {
            0 => _ = self.rooms.remove(&room),
            size => _ = self.by_size.insert((size, room)),
        }
    }

    pub fn sit(&mut self, chair: usize, member: M, account: Account) {
        self.chairs[chair].sitter = Some((member, account));
    }

    /// Takes a chair out of its room, and gives what is still to save.
    pub fn stand(&mut self, chair: usize) -> Option<Account> {
        self.put(chair, None);
        self.chairs[chair].door = None;
        self.chairs[chair].sitter.take().map(|(member, account)| Account { place: member.place(), ..account })
    }

    pub fn release(&mut self, chair: usize) -> Key {
        let key = self.chairs.remove(chair).key;
        self.by_key.remove(&key);
        key
    }

    /// The device wants to log in anew. Its old connection decides whether to make way.
    pub fn knock(&mut self, key: Key) {
        if self.by_key.get(&key).and_then(|&chair| self.member(chair)).is_some_and(M::gives_way) {
            self.evict(key, Eviction::Replaced);
        }
    }

    pub fn evict(&mut self, key: Key, why: Eviction) {
        if let Some(door) = self.by_key.get(&key).and_then(|&chair| self.chairs[chair].door.take()) {
            _ = door.send(why);
        }
    }

    /// The accounts of those who have moved since the last call, by chair.
    pub fn moved(&mut self) -> impl Iterator<Item = (usize, Account)> {
        self.chairs.iter_mut().filter_map(|(index, chair)| {
            let (member, account) = chair.sitter.as_mut()?;
            let old = std::mem::replace(&mut account.place, member.place());
            (old != account.place).then(|| (index, account.clone()))
        })
    }

    pub fn claims(&self) -> impl Iterator<Item = (Key, Option<RoomId>)> {
        self.chairs.iter().map(|(_, chair)| (chair.key, chair.room))
    }

    pub fn room_ids(&self) -> impl ExactSizeIterator<Item = RoomId> {
        self.rooms.keys().copied()
    }

    pub fn room_of(&self, chair: usize) -> RoomId {
        self.chairs[chair].room.expect("a seat is given only with a room")
    }

    pub fn member(&self, chair: usize) -> Option<&M> {
        self.chairs[chair].sitter.as_ref().map(|(member, _)| member)
    }

    pub fn member_mut(&mut self, chair: usize) -> Option<&mut M> {
        self.chairs[chair].sitter.as_mut().map(|(member, _)| member)
    }

    /// A room's members on this node.
    pub fn locals(&self, room: RoomId) -> impl Iterator<Item = &M> + Clone {
        self.rooms.get(&room).into_iter().flatten().filter_map(|&chair| self.member(chair))
    }

    /// A room's members on all nodes.
    pub fn members(&self, room: RoomId) -> impl Iterator<Item = &M> + Clone {
        self.locals(room).chain(self.guests.values().filter_map(move |rooms| rooms.get(&room)).flatten())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Member for () {
        const TABLE: &str = "";

        fn place(&self) -> [f32; 2] {
            [0.0; 2]
        }

        fn gives_way(&self) -> bool {
            false
        }
    }

    #[test]
    fn a_newcomer_gets_the_emptiest_room_and_empty_rooms_close() {
        let (mut random, mut seating, mut chairs) =
            (fastrand::Rng::with_seed(1), Seating::<()>::new(), Vec::new());
        for key in 0..2000 {
            let sizes = Vec::from_iter(seating.rooms.values().map(Vec::len));
            assert!(sizes.iter().all(|size| (1..=3).contains(size)));
            assert_eq!(sizes.iter().sum::<usize>(), chairs.len());
            if chairs.is_empty() || random.bool() {
                let (chair, room) =
                    (seating.claim(key, oneshot::channel().0).unwrap(), seating.choose_room(3));
                seating.put(chair, Some(room));
                let emptiest = sizes.into_iter().filter(|&size| size < 3).min().unwrap_or(0);
                assert_eq!(seating.rooms[&room].len(), emptiest + 1);
                assert_eq!(seating.claim(key, oneshot::channel().0), Err(Busy::Playing));
                chairs.push(chair);
            } else {
                let chair = chairs.swap_remove(random.usize(..chairs.len()));
                seating.stand(chair);
                seating.release(chair);
            }
        }
    }
}
