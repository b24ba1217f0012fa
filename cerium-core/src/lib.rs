//! Cerium's TaskManager: parallel tasks in the style of the PlayStation 3's Cell.
//!
//! Your thread is the *PPE*. It keeps data in [`Buffer`]s in main memory, and submits tasks. Each task runs on
//! an *SPE*, which works only in its own 256 KB *local store*, filled and drained by counted copies (*DMA*).
//! A task declares what it reads and writes, and the result is that of running tasks in submission order.
//!
//! # One task
//!
//! A *staged* range is copied in before the body runs, and out after it.
//!
//! ```
//! use cerium_core::TaskManager;
//!
//! let mut manager = TaskManager::default();
//! let numbers = manager.buffer_from(&[1, 2, 3, 4]);
//! let total = manager.buffer::<i32>(1);
//! manager.task("sum", (numbers.read(..), total.write(0)), |_spe, (numbers, total)| {
//!     *total = numbers.iter().sum();
//!     Ok(())
//! });
//! manager.wait()?;
//! assert_eq!(manager.read(total)?, [10]);
//! assert_eq!(manager.stats().dma_bytes(), 16 + 4);
//! # cerium_core::Result::<()>::Ok(())
//! ```
//!
//! # A task array
//!
//! One body runs many times, in parallel. Each instance gets its own chunk.
//!
//! ```
//! use cerium_core::{Config, Scheduler, TaskManager};
//!
//! let config = Config { workers: 6, scheduler: Scheduler::Random(7), ..Config::default() };
//! let mut manager = TaskManager::new(config)?;
//! let numbers = manager.buffer::<usize>(100_000);
//! manager.array("count", 100, numbers.write(..).chunks(1000), |spe, chunk| {
//!     for (i, number) in chunk.iter_mut().enumerate() {
//!         *number = spe.index() * 1000 + i;
//!     }
//!     Ok(())
//! });
//! assert_eq!(manager.read(numbers)?[54_321], 54_321); // `read` waits as needed.
//! # cerium_core::Result::<()>::Ok(())
//! ```
//!
//! # Explicit transfers
//!
//! A *reachable* range may be of any size, and the body gets and puts parts of it. A *grid* gives each instance
//! one rectangle of a picture.
//!
//! ```
//! use cerium_core::{Rows, TaskManager};
//!
//! let mut manager = TaskManager::default();
//! let tiles = manager.buffer_from(&[[7u32; 64], [9; 64]].concat());
//! let picture = manager.buffer::<u32>(30 * 20);
//! let grid = picture.grid([30, 20], [16, 8]);
//! manager.array("paint", grid.shape(), (tiles.reach(..), grid), |spe, (tiles, rect)| {
//!     let window = spe.alloc::<u32>(16 * 8)?;
//!     let rows = Rows { width: 8, height: 8, main_stride: 8, local_stride: 16 };
//!     spe.prefetch(tiles, 64..128);
//!     spe.get_2d(tiles, 0, window, rows)?;
//!     spe.get_2d(tiles, 64, &mut window[8..], rows)?;
//!     spe.put_rect(rect, window, 16)
//! });
//! assert_eq!(manager.read(picture)?[30 * 19..][6..10], [7, 7, 9, 9]);
//! # cerium_core::Result::<()>::Ok(())
//! ```
//!
//! # Output of unknown size
//!
//! Tasks append pages to an [`AppendBuffer`] in parallel. Readers see a bin's pages in submission order.
//!
//! ```
//! use cerium_core::{PageAddress, TaskManager};
//!
//! let mut manager = TaskManager::default();
//! let packs = manager.append_buffer(2);
//! let digits = manager.buffer::<usize>(2);
//! manager.array("make", 6, packs.append(), |spe, packs| {
//!     let (pack, address) = (spe.alloc::<usize>(1)?, spe.alloc::<PageAddress>(1)?);
//!     pack[0] = spe.index() + 1;
//!     address[0] = spe.append_unlisted(&packs, pack)?;
//!     spe.append(&packs, spe.index() % 2, address)?;
//!     Ok(())
//! });
//! manager.array("use", 2, (packs.pages(), digits.write(..).chunks(1)), |spe, (packs, digits)| {
//!     let (pack, address) = (spe.alloc::<usize>(1)?, spe.alloc::<PageAddress>(1)?);
//!     for page in packs.bin(spe.index())? {
//!         spe.get(page, 0, address)?;
//!         spe.get(packs.at(address[0])?, 0, pack)?;
//!         digits[0] = digits[0] * 10 + pack[0];
//!     }
//!     Ok(())
//! });
//! assert_eq!(manager.read(digits)?, [135, 246]);
//! manager.clear(packs, 2)?; // Ready for the next frame.
//! # cerium_core::Result::<()>::Ok(())
//! ```
//!
//! # Keeping data in the store
//!
//! A *resident* block stays from one task to the next, until its source is written. [`Spe::segments`] builds
//! a whole cache on that.
//!
//! ```
//! use cerium_core::{Config, Resident, TaskManager};
//!
//! let mut manager = TaskManager::new(Config { workers: 1, ..Config::default() })?;
//! let table = manager.buffer_from(&[5u32; 1024]);
//! manager.array("look up", 10, table.reach(..), |spe, table| {
//!     let Resident { block, fresh } = spe.resident::<[u32; 1024], _>(table)?;
//!     if fresh {
//!         spe.get(table, 0, block)?;
//!     }
//!     assert_eq!(block[spe.index()], 5);
//!     Ok(())
//! });
//! manager.wait()?;
//! assert_eq!((manager.stats().cache_hits, manager.stats().get_bytes), (9, 4096));
//! # cerium_core::Result::<()>::Ok(())
//! ```

pub mod access;
mod config;
mod error;
mod graph;
mod locks;
mod manager;
mod memory;
mod scheduler;
mod spe;
mod stats;
mod task;

pub use access::{Appender, Pages, Reach, ReachMut, Rect};
pub use bytemuck::{Pod, Zeroable};
pub use config::{Config, LOCAL_STORE_BYTES, MAX_WORKERS, Scheduler};
pub use error::{Culprit, Error, Fault, Result};
pub use graph::Graph;
pub use manager::TaskManager;
pub use memory::append::{AppendBuffer, PageAddress};
pub use memory::buffer::Buffer;
pub use spe::Spe;
pub use spe::cache::{Resident, Segments};
pub use spe::dma::Rows;
pub use spe::heap::in_task;
pub use stats::Stats;
pub use task::{Body, Place, Priority, Shape, Submitted, TaskId};
