//! What the SPEs have done, counted.

/// Counts since the manager was made, or since [`reset_stats`](crate::TaskManager::reset_stats).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Task bodies run. Each instance of an array is one.
    pub tasks: u64,
    /// Bytes copied into local stores.
    pub get_bytes: u64,
    /// Bytes copied out of local stores.
    pub put_bytes: u64,
    /// Gets and puts. A list or a 2D transfer is one.
    pub dma_transfers: u64,
    /// The most bytes of a local store that one task used.
    pub local_store_peak: usize,
    /// Segments and resident blocks that were found in the store.
    pub cache_hits: u64,
    /// Segments and resident blocks that had to be filled.
    pub cache_misses: u64,
}

impl Stats {
    /// Bytes copied, in both directions.
    pub fn dma_bytes(&self) -> u64 {
        self.get_bytes + self.put_bytes
    }

    pub(crate) fn merge(self, other: Self) -> Self {
        Self {
            tasks: self.tasks + other.tasks,
            get_bytes: self.get_bytes + other.get_bytes,
            put_bytes: self.put_bytes + other.put_bytes,
            dma_transfers: self.dma_transfers + other.dma_transfers,
            local_store_peak: self.local_store_peak.max(other.local_store_peak),
            cache_hits: self.cache_hits + other.cache_hits,
            cache_misses: self.cache_misses + other.cache_misses,
        }
    }
}
