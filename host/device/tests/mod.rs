//! Tests of the device layer.

mod discovery;
mod launches;
mod memory;
mod shelf;

use super::Settings;

fn limited_to(bytes: u64) -> Settings {
    Settings { memory_limit: Some(bytes), ..Settings::default() }
}
