//! Decides where a call runs: whole on a device, in tiles, or on the CPU.

use super::Backend::{Auto, Cpu, Emulator, Gpu};
use super::cost::DRIVER_START_SECONDS;
use super::engine::Devices;
use super::inputs::{add_transfers, trimmed};
use super::tiles::Tiler;
use super::{Cost, Engine, Input, Op};
use crate::algebra::Reach;
use crate::cpu::{interrupt, parallel};
use crate::primitives::{Context, scalar};
use crate::storage::Uploads;
use crate::{Error, Result, device};

/// Makes an array, up to the first error.
fn try_each<T, const N: usize>(make: impl FnMut(usize) -> Result<T>) -> Result<[T; N]> {
    let mut made = (0..N).map(make).collect::<Result<Vec<T>>>()?.into_iter();
    Ok(std::array::from_fn(|_| made.next().expect("there are N")))
}

impl Engine {
    /// Runs an operation on arrays that are on the host or this engine's. What a device has no form
    /// for, or no room, runs on the CPU whatever the back end.
    pub(crate) fn run<O: Op<N>, const N: usize>(
        &self,
        op: &O,
        inputs: [impl Into<Input>; N],
    ) -> Result<O::Out> {
        interrupt::check()?;
        let inputs = inputs.map(Into::into);
        let outlines = inputs.each_ref().map(Input::outline);
        let mut cost = op.check(&outlines)?;
        if let Some(result) = op.without_work(&outlines) {
            return result;
        }
        add_transfers(&mut cost, &inputs, &op.reads_values());
        self.install(|| {
            let name = O::NAME;
            let work = cost.work as u64;
            let (contexts, mut why) = self.place(cost)?;
            if let Some(first) = contexts.first() {
                let used = if first.device.is_emulator() { Emulator } else { Gpu };
                tracing::info!(work, "{name} runs on the {used}: {why}");
                why = match self.on_devices(op, &inputs, &contexts, cost.to_device) {
                    Ok(Some(result)) => {
                        *self.shared.used.lock() = Some(used);
                        return Ok(result);
                    }
                    Ok(None) => "it does not fit in device memory",
                    Err(Error::MemoryLimitTooSmall { .. }) if self.has_cpu_fallback => {
                        "the memory limit is too small"
                    }
                    Err(error) if self.shared.settings.backend == Auto && error.is_of_device() => {
                        tracing::warn!("{name} falls back to the CPU: {error}");
                        "the GPU could not do it"
                    }
                    Err(error) => return Err(error),
                };
            }
            tracing::info!(work, "{name} runs on the cpu: {why}");
            self.note_cpu_step(name);
            op.on_cpu_as_stored(&inputs)
                .unwrap_or_else(|| op.on_cpu(try_each(|at| inputs[at].on_host())?))
        })
    }

    /// How long work of this cost should take where it would run, if a GPU is `slowness` times slower at it than
    /// at most work.
    pub(crate) fn expected_seconds(&self, cost: Cost, slowness: f64) -> Result<f64> {
        self.install(|| {
            let [on_cpu, on_gpu] = cost.seconds(parallel::threads(), 0.0);
            let is_on_gpu = self.place(cost)?.0.first().is_some_and(|cx| !cx.device.is_emulator());
            Ok(if is_on_gpu { slowness * on_gpu } else { on_cpu })
        })
    }

    /// The devices to use, which are none for the CPU, and why.
    fn place(&self, cost: Cost) -> Result<(Vec<Context>, &'static str)> {
        let (wanted, why) = match self.shared.settings.backend {
            Auto if self.is_orphaned() => (false, "the GPU was started before a fork"),
            _ if cost.reach == Reach::CpuOnly => (false, "the operator was described at run time"),
            Auto if cost.reach == Reach::WithoutPtx => (false, "the operator has no PTX"),
            #[cfg(test)]
            _ if self.shared.settings.card.is_some_and(|card| card.is_preferred) => {
                (true, "a test prefers it")
            }
            Auto if self.keeps_to_device
                || (cost.follows_inputs && cost.to_host > cost.to_device) =>
            {
                (true, "its inputs are there")
            }
            Auto => {
                let start = match *self.shared.devices.lock() {
                    Devices::Started(_) => 0.0,
                    _ if device::driver_has_started() => DRIVER_START_SECONDS / 2.0,
                    _ => DRIVER_START_SECONDS,
                };
                let [cpu_seconds, gpu_seconds] = cost.seconds(parallel::threads(), start);
                tracing::debug!(cpu_seconds, gpu_seconds, "expected times");
                (gpu_seconds < cpu_seconds, "it should finish sooner")
            }
            demanded => (demanded != Cpu, "it was asked for"),
        };
        let contexts = if wanted { self.contexts()? } else { Vec::new() };
        let why = if wanted && contexts.is_empty() { "no GPU can be used" } else { why };
        Ok((contexts, why))
    }

    /// `None` if the operation has no form that fits.
    fn on_devices<O: Op<N>, const N: usize>(
        &self,
        op: &O,
        inputs: &[Input; N],
        contexts: &[Context],
        to_upload: u64,
    ) -> Result<Option<O::Out>> {
        let cx = &contexts[0];
        let reads = op.reads_values();
        // With nothing to upload, finding out costs less than a cautious bound would.
        let has_room = |scratch| to_upload == 0 || cx.device.has_room_for(to_upload + scratch);
        let outlines = inputs.each_ref().map(Input::outline);
        let splits = op.splits(&outlines);
        let is_shared = splits && contexts.len() > 1;
        if !is_shared && op.scratch(cx, &outlines).is_some_and(has_room) {
            let mut uploads = Uploads::default();
            let fetched = try_each(move |at| match inputs[at].uniform_value() {
                Some(value) if O::TAKES_UNREAD => scalar::unread(cx, outlines[at].shape(), value),
                _ => inputs[at].on_device(cx, &mut uploads, reads[at]),
            });
            match fetched.and_then(|inputs| op.on_device(cx, inputs)) {
                Err(Error::OutOfDeviceMemory { .. }) => {}
                outcome => return outcome.map(Some),
            }
        }
        let memory_limit = self.shared.settings.memory_limit;
        let tiles = &self.shared.tiles;
        let mut result = None;
        if splits {
            tracing::info!(is_shared, "{} does not run on one device whole", O::NAME);
            let inputs = try_each(|at| Ok(trimmed(inputs[at].on_host()?, reads[at])))?;
            result = op.in_tiles(&Tiler { contexts, memory_limit, tiles }, inputs)?;
        }
        // Whoever sets a limit expects this.
        if result.is_none() && memory_limit.is_none() {
            tracing::warn!("{} falls back to the CPU: it does not fit in device memory", O::NAME);
        }
        Ok(result)
    }
}
