//! Starts an engine's devices.

use std::sync::Once;

use super::engine::Devices;
use super::{Backend, Engine};
use crate::device::{self, Device};
use crate::primitives::{Context, tuning};
use crate::{Error, Result};

impl Engine {
    /// Whether auto must do without a GPU, as the one that the process had is its parent's.
    pub(super) fn is_orphaned(&self) -> bool {
        self.shared.settings.backend == Backend::Auto && device::driver_is_inherited()
    }

    /// The devices that have been started.
    pub(crate) fn started(&self) -> Vec<Device> {
        match (!self.is_orphaned()).then(|| self.shared.devices.lock()).as_deref() {
            Some(Devices::Started(devices)) => devices.clone(),
            _ => Vec::new(),
        }
    }

    /// Starts the devices if need be. There are none on the CPU back end, or if auto finds none.
    pub(crate) fn contexts(&self) -> Result<Vec<Context>> {
        let settings = &self.shared.settings;
        let mut starts = false;
        if let Some(mut state) = (!self.is_orphaned()).then(|| self.shared.devices.lock())
            && !matches!(*state, Devices::Started(_))
        {
            *state = self.start_devices(&state)?;
            starts = true;
        }
        let context = |device: Device| {
            self.overrides.iter().try_for_each(|(name, value)| {
                tuning::check(settings.tables, name, *value, device.properties())
            })?;
            let cx = Context::new(device, self.overrides.clone());
            // It only saves time. A call that meets the same fault reports it, or falls back.
            if let Some(Err(error)) =
                settings.preload.filter(|_| starts).map(|preload| preload(&cx))
            {
                tracing::debug!(%error, "the kernels are not preloaded");
            }
            Ok(cx)
        };
        self.started().into_iter().map(context).collect()
    }

    fn start_devices(&self, before: &Devices) -> Result<Devices> {
        let chosen = &self.shared.settings;
        let settings = device::Settings { memory_limit: chosen.memory_limit, ..Default::default() };
        let indices = chosen.devices.iter().copied().map(Some);
        let indices = indices.chain(chosen.devices.is_empty().then_some(None));
        let started = match chosen.backend {
            #[cfg(test)]
            _ if let Some(card) = chosen.card => indices.map(|_| (card.start)(&settings)).collect(),
            Backend::Cpu => Ok(Vec::new()),
            Backend::Emulator => Ok(indices.map(|_| Device::emulator(&settings)).collect()),
            _ => indices.map(|index| Device::cuda(index, &settings)).collect(),
        };
        started.map(Devices::Started).or_else(|error| {
            static SAID: Once = Once::new();
            let say = || tracing::warn!("using the CPU: {error}");
            match error {
                _ if chosen.backend != Backend::Auto => return Err(error),
                Error::NoSuchDevice { .. } => return Err(error),
                // A card may be busy for one engine alone; a fault of the machine is the same for all.
                _ if !error.is_of_device() && device::driver_is_present() => SAID.call_once(say),
                _ if error.is_of_device() && matches!(before, Devices::NotStarted) => say(),
                _ => {}
            }
            Ok(if error.is_of_device() { Devices::Busy } else { Devices::Started(Vec::new()) })
        })
    }
}
