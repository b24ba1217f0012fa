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
//! # A million numbers
//!
//! [`map`](TaskManager::map), [`zip`](TaskManager::zip), [`reduce`](TaskManager::reduce) and
//! [`stream`](TaskManager::stream) split the data to fit the stores, and double-buffer it.
//!
//! ```
//! let mut manager = cerium_core::TaskManager::default();
//! let numbers = manager.buffer_from(&Vec::from_iter(0..1_000_000u64));
//! let squares = manager.buffer(1_000_000);
//! manager.map("square", numbers, squares, |x| x * x)?;
//! assert_eq!(manager.read(squares)?[999_999], 999_998_000_001);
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
//! # Order, and graphs
//!
//! Tasks whose declarations conflict run in submission order; [`wait_for`](Submitted::wait_for) adds any other
//! order. A [`Graph`] is worked out once, and run every frame.
//!
//! ```
//! use cerium_core::TaskManager;
//!
//! let mut manager = TaskManager::default();
//! let (speed, height) = (manager.buffer::<i32>(1), manager.buffer_from(&[100]));
//! let mut frame = manager.record(|manager| {
//!     manager.task("pull", speed.update(0), |_, speed| {
//!         *speed -= 10;
//!         Ok(())
//!     });
//!     manager.task("fall", (speed.read(0), height.update(0)), |_, (speed, height)| {
//!         *height += speed;
//!         Ok(())
//!     });
//!     Ok(())
//! })?;
//! for _ in 0..3 {
//!     manager.run(&mut frame)?;
//! }
//! assert_eq!(manager.read(height)?, [100 - 10 - 20 - 30]);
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
//! # A traced, double-buffered pipeline
//!
//! A tagged transfer is started now and waited for later, so one block can arrive while the body works on
//! another. ([`Spe::stream`] does just this for you.) A [`Trace`] shows what happened, and estimates what would
//! on other machines.
//!
//! ```
//! use cerium_core::TaskManager;
//! use cerium_core::trace::DmaCost;
//!
//! const BLOCK: usize = 1024;
//! let mut manager = TaskManager::default();
//! let numbers = manager.buffer_from(&vec![1u32; 8 * 16 * BLOCK]);
//! let (sums, total) = (manager.buffer::<u32>(8), manager.buffer::<u32>(1));
//!
//! manager.start_detailed_trace();
//! let access = (numbers.reach(..).chunks(16 * BLOCK), sums.write(..).chunks(1));
//! manager.array("sum", 8, access, |spe, (stripe, sum)| {
//!     let mut arriving = spe.start_get(0, stripe, 0, spe.alloc(BLOCK)?)?;
//!     let mut spare = spe.alloc(BLOCK)?;
//!     for next in 1..16 {
//!         let following = spe.start_get(next % 2, stripe, next * BLOCK, spare)?;
//!         let block = arriving.wait();
//!         sum[0] += block.iter().sum::<u32>();
//!         (arriving, spare) = (following, block);
//!     }
//!     sum[0] += arriving.wait().iter().sum::<u32>();
//!     Ok(())
//! });
//! manager.task("total", (sums.read(..), total.write(0)), |_, (sums, total)| {
//!     *total = sums.iter().sum();
//!     Ok(())
//! });
//! assert_eq!(manager.read(total)?, [8 * 16 * 1024]);
//!
//! let trace = manager.take_trace();
//! assert_eq!((trace.spans().len(), trace.depth()), (9, 2));
//! println!("{}", trace.estimate_with_dma(6, DmaCost::CELL));
//! # let page = std::env::temp_dir().join(format!("cerium-doctest-{}.html", std::process::id()));
//! trace.save(&page)?; // A name that ends in .html, or in .json for Perfetto.
//! # std::fs::remove_file(page)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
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
//!
//! # What the compiler catches
//!
//! A [`Body`] cannot capture a `Vec`, an `Arc` or a borrow of a local, so data reaches it only by DMA. It cannot
//! write what it declared as read, keep a piece of the store, or touch a block that is still in flight.
//!
//! The compiler does not catch statics, leaked `&'static` data, allocation or large arrays on the stack. Those
//! are safe, but they go around the store. [`Config::cell_rules`] catches the allocation when it happens.

pub mod access;
#[cfg(doctest)]
mod compile_fail;
#[cfg(doctest)]
#[doc = include_str!("../../docs/tasks.md")]
mod manual {}
mod config;
mod error;
mod graph;
mod helpers;
mod locks;
mod manager;
mod memory;
mod scheduler;
mod spe;
mod stats;
mod task;
pub mod trace;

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
pub use spe::heap::{HeapGuard, in_task};
pub use spe::mailbox::Mail;
pub use spe::rules::Violation;
pub use spe::stream::{Drain, Stream};
pub use spe::tags::Pending;
pub use stats::Stats;
pub use task::{Body, Place, Priority, Shape, Submitted, TaskId};
pub use trace::Trace;
