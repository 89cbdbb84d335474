//! `warpblas devices`.

use indicatif::HumanBytes;
use serde_json::json;

use crate::failure::Result;
use crate::session::Session;
use crate::summary::Summary;

/// List the GPUs, and say which is used by default
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpblas devices --json")]
pub struct Arguments {}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<()> {
        let devices = warpblas::list_devices()?;
        let best = warpblas::best_device(&devices);
        let mut summary = Summary::default();
        let mut objects = Vec::new();
        for device in &devices {
            let (major, minor) = device.compute_capability;
            objects.push(json!({
                "index": device.index,
                "name": device.name,
                "memory_bytes": device.memory_bytes,
                "sm_count": device.sm_count,
                "compute_capability": format!("{major}.{minor}"),
            }));
            let text = format!(
                "{}: {}, {} multiprocessors, compute capability {major}.{minor}{}",
                device.name,
                HumanBytes(device.memory_bytes),
                device.sm_count,
                if best == Some(device.index) { " (best)" } else { "" }
            );
            summary.line(format!("GPU {}", device.index), text);
        }
        if devices.is_empty() {
            summary.line("GPUs", "none found; commands will run on the CPU");
        }
        if !cfg!(feature = "cuda") && warpblas::driver_is_present() {
            tracing::warn!("there is an NVIDIA driver, but {}", warpblas::Error::BuiltWithoutCuda);
        }
        summary.key("devices", objects).key("best", best);
        session.print(summary)
    }
}
