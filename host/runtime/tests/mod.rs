//! An engine whose devices fail, fill up or are misused.

mod fallback;
mod faults;
mod misuse;
mod operations;
mod placement;
mod sharing;

use super::settings::StandIn;
use crate::device::Device;
use crate::{Backend, Engine, EngineBuilder};

fn emulator() -> EngineBuilder {
    Engine::builder().backend(Backend::Emulator)
}

fn with_card(card: StandIn) -> EngineBuilder {
    EngineBuilder(super::Settings { card: Some(card), ..Default::default() })
}

/// The auto back end, with an emulated card that it prefers for every call.
fn auto() -> EngineBuilder {
    with_card(StandIn { start: |settings| Ok(Device::emulator(settings)), is_preferred: true })
}
