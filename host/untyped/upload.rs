//! The copy on a device that a matrix on the host keeps from one call to the next.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::cpu::parallel;
use crate::device::Spare;
use crate::runtime::Cost;
use crate::storage::{Array, HostMatrix, Uploads};
use crate::{Backend, Engine, Result};

/// The entries from which the auto back end keeps a matrix on a GPU that has started.
const KEPT_FROM: usize = 1 << 16;
/// The entries from which it starts one for that. A smaller matrix must first be used often enough.
const KEPT_ON_A_COLD_GPU_FROM: usize = 1 << 22;

#[derive(Default)]
pub(super) struct Upload {
    /// It belongs to the engine that last used the matrix.
    copy: Spare<(Engine, Array)>,
    /// The calls that have found no GPU started.
    cold_uses: AtomicUsize,
}

impl Upload {
    /// The matrix with its copy, if that is on this engine's device.
    pub(super) fn held_for(&self, engine: &Engine) -> Option<Array> {
        self.copy.get().filter(|(user, _)| user.is(engine)).map(|(_, array)| array)
    }

    /// The matrix with a new copy, if that is worth its time and its room.
    pub(super) fn make_if_it_pays(
        &self,
        engine: &Engine,
        host: &HostMatrix,
    ) -> Result<Option<Array>> {
        if self.pays(engine, host.pattern.entries)
            && let Some(device) = engine.contexts()?.first().map(|cx| &cx.device)
            // A larger one may need the room for its tiles.
            && device.has_room_for(2 * host.outline().device_bytes())
            && let Ok(uploaded) = Uploads::default().upload(device, host)
        {
            let array = Array::both(host.clone(), uploaded);
            self.copy.set(device, (engine.clone(), array.clone()));
            return Ok(Some(array));
        }
        Ok(None)
    }

    /// A loop that has taken as long on the CPU as a GPU takes to start is expected to go on as long again.
    fn pays(&self, engine: &Engine, entries: usize) -> bool {
        match engine.shared.settings.backend {
            Backend::Auto if entries < KEPT_FROM => false,
            Backend::Auto if entries < KEPT_ON_A_COLD_GPU_FROM && engine.started().is_empty() => {
                let uses = self.cold_uses.fetch_add(1, Ordering::Relaxed);
                Cost::of(uses as f64, entries).repays_a_start(parallel::threads())
            }
            _ => true,
        }
    }
}
