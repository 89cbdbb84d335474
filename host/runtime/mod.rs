//! The engine's state, and [`Engine::run`], the one way to run an operation.

mod cost;
mod devices;
mod engine;
mod inputs;
mod op;
mod run;
mod settings;
#[cfg(test)]
mod tests;
pub(crate) mod tiles;

pub(crate) use cost::{Cost, STEPS_TO_SORT, STEPS_TO_VISIT};
pub use engine::Engine;
pub(crate) use engine::Shared;
pub(crate) use inputs::Input;
pub(crate) use op::Op;
pub use settings::Backend;
pub(crate) use settings::Settings;
