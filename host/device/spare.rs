//! Data on a device that can be made again, and so is dropped when memory runs short.

use std::mem;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::Device;

/// Holds a value until its device needs the room.
pub(crate) struct Spare<T>(Arc<Mutex<Option<T>>>);

impl<T> Default for Spare<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T: Clone + Send + 'static> Spare<T> {
    pub(crate) fn get(&self) -> Option<T> {
        self.0.lock().clone()
    }

    /// Keeps a value whose buffers are on `device`.
    pub(crate) fn set(&self, device: &Device, value: T) {
        *self.0.lock() = Some(value);
        let mut spares = device.shared.spares.0.lock();
        if spares.len() == spares.capacity() {
            spares.retain(|spare| spare.strong_count() > 0);
        }
        spares.push(Arc::downgrade(&self.0) as _);
    }
}

trait Clear: Send + Sync {
    fn clear(&self);
}

impl<T: Send> Clear for Mutex<Option<T>> {
    fn clear(&self) {
        self.lock().take();
    }
}

/// The spares of one device.
#[derive(Default)]
pub(super) struct Spares(Mutex<Vec<Weak<dyn Clear>>>);

impl Spares {
    /// Says whether there were any.
    pub(super) fn drop_all(&self) -> bool {
        let spares = mem::take(&mut *self.0.lock());
        spares.iter().filter_map(Weak::upgrade).map(|spare| spare.clear()).count() > 0
    }
}
