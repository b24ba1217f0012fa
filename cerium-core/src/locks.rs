//! Locking that ignores poison, since a panic in a body is caught and leaves our own data whole.

use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crossbeam_utils::Backoff;

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn read<T>(lock: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    soon(|| lock.try_read().ok()).unwrap_or_else(|| lock.read().unwrap_or_else(PoisonError::into_inner))
}

pub(crate) fn write<T>(lock: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    soon(|| lock.try_write().ok()).unwrap_or_else(|| lock.write().unwrap_or_else(PoisonError::into_inner))
}

/// Tries for some tens of microseconds: these locks are held for less time than waking a thread takes.
fn soon<T>(attempt: impl Fn() -> Option<T>) -> Option<T> {
    let backoff = Backoff::new();
    (0..100).find_map(|_| {
        attempt().or_else(|| {
            backoff.snooze();
            None
        })
    })
}
