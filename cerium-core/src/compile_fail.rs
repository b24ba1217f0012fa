//! Programs that must not compile. Each has a twin that differs in one line and does, which shows that the
//! first fails for the reason given.
//!
//! A body cannot own a `Vec`.
//! ```compile_fail,E0277
//! # let mut manager = cerium_core::TaskManager::default();
//! let data = vec![1u32];
//! manager.task("t", (), move |_, ()| Ok(assert_eq!(data[0], 1)));
//! ```
//! ```
//! # let mut manager = cerium_core::TaskManager::default();
//! let data = [1u32];
//! manager.task("t", (), move |_, ()| Ok(assert_eq!(data[0], 1)));
//! ```
//!
//! It cannot share one through an `Arc`.
//! ```compile_fail,E0277
//! # let mut manager = cerium_core::TaskManager::default();
//! let data = std::sync::Arc::new([1u32]);
//! manager.task("t", (), move |_, ()| Ok(assert_eq!(data[0], 1)));
//! ```
//! ```
//! # let mut manager = cerium_core::TaskManager::default();
//! let data = [1u32];
//! manager.task("t", (), move |_, ()| Ok(assert_eq!(data[0], 1)));
//! ```
//!
//! It cannot borrow a local.
//! ```compile_fail,E0597
//! # let mut manager = cerium_core::TaskManager::default();
//! let local = [1u32]; let data = &local;
//! manager.task("t", (), move |_, ()| Ok(assert_eq!(data[0], 1)));
//! ```
//! ```
//! # let mut manager = cerium_core::TaskManager::default();
//! let local = [1u32]; let data = local;
//! manager.task("t", (), move |_, ()| Ok(assert_eq!(data[0], 1)));
//! ```
//!
//! It cannot write what it declared as read.
//! ```compile_fail,E0594
//! # let mut manager = cerium_core::TaskManager::default();
//! # let buffer = manager.buffer::<u32>(1);
//! let access = buffer.read(0);
//! manager.task("t", access, |_, x| Ok(*x = 1));
//! ```
//! ```
//! # let mut manager = cerium_core::TaskManager::default();
//! # let buffer = manager.buffer::<u32>(1);
//! let access = buffer.update(0);
//! manager.task("t", access, |_, x| Ok(*x = 1));
//! ```
//!
//! It cannot put to a range that it may only get from.
//! ```compile_fail,E0308
//! # let mut manager = cerium_core::TaskManager::default();
//! # let buffer = manager.buffer::<u32>(1);
//! let access = buffer.reach(..);
//! manager.task("t", access, |spe, to| spe.put(to, 0, spe.alloc(1)?));
//! ```
//! ```
//! # let mut manager = cerium_core::TaskManager::default();
//! # let buffer = manager.buffer::<u32>(1);
//! let access = buffer.reach_mut(..);
//! manager.task("t", access, |spe, to| spe.put(to, 0, spe.alloc(1)?));
//! ```
//!
//! It cannot keep a piece of the store.
//! ```compile_fail,E0521
//! # let mut manager = cerium_core::TaskManager::default();
//! fn keep(_: &'static mut [u32]) {}
//! manager.task("t", (), |spe, ()| Ok(keep(spe.alloc(1)?)));
//! ```
//! ```
//! # let mut manager = cerium_core::TaskManager::default();
//! fn keep(_: &mut [u32]) {}
//! manager.task("t", (), |spe, ()| Ok(keep(spe.alloc(1)?)));
//! ```
//!
//! It cannot touch a block that is in flight.
//! ```compile_fail,E0503
//! # let mut manager = cerium_core::TaskManager::default();
//! # let buffer = manager.buffer::<u32>(1);
//! macro_rules! wait { ($p:ident) => {} }
//! manager.task("t", buffer.reach(..), |spe, from| {
//!     let block = spe.alloc(1)?;
//!     let pending = spe.start_get(0, from, 0, block)?;
//!     wait!(pending);
//!     Ok(block[0] += 1)
//! });
//! ```
//! ```
//! # let mut manager = cerium_core::TaskManager::default();
//! # let buffer = manager.buffer::<u32>(1);
//! macro_rules! wait { ($p:ident) => { $p.wait() } }
//! manager.task("t", buffer.reach(..), |spe, from| {
//!     let block = spe.alloc(1)?;
//!     let pending = spe.start_get(0, from, 0, block)?;
//!     wait!(pending);
//!     Ok(block[0] += 1)
//! });
//! ```
//!
//! The PPE cannot hold a buffer's contents while tasks run.
//! ```compile_fail,E0499
//! # let mut manager = cerium_core::TaskManager::default();
//! # let buffer = manager.buffer::<u32>(1);
//! let contents = manager.read(buffer).unwrap();
//! manager.wait().unwrap();
//! assert_eq!(contents[0], 0);
//! ```
//! ```
//! # let mut manager = cerium_core::TaskManager::default();
//! # let buffer = manager.buffer::<u32>(1);
//! let contents = manager.read(buffer).unwrap().to_vec();
//! manager.wait().unwrap();
//! assert_eq!(contents[0], 0);
//! ```
