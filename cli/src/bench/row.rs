//! Times one benchmark, and reports it.

use std::fmt::Write;
use std::time::Duration;

use indicatif::HumanBytes;
use serde_json::{Map, Value, json};
use warpblas::{Backend, Engine, Variant};

use crate::failure::{Failure, Result};

/// Runs stop once they have taken this long together, so that a slow back end still finishes.
const ENOUGH: Duration = Duration::from_secs(3);

/// How far apart two f32 sums of up to billions of terms may be.
const FLOAT_TOLERANCE: f64 = 1e-4;

/// The sum of a result.
#[derive(Clone, Copy, Debug)]
pub enum Checksum {
    Whole(u64),
    Real(f64),
}

impl Checksum {
    fn real(self) -> f64 {
        match self {
            Self::Whole(sum) => sum as f64,
            Self::Real(sum) => sum,
        }
    }

    fn to_json(self) -> Value {
        match self {
            Self::Whole(sum) => sum.into(),
            Self::Real(sum) => sum.into(),
        }
    }
}

pub struct Row {
    name: String,
    time: Duration,
    checksum: Checksum,
    /// `None` if it ran on the CPU.
    pub peak_device_bytes: Option<u64>,
    tiles: u64,
    pub kernels: Vec<(&'static str, Duration)>,
    variants: Vec<(Variant, Duration)>,
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// The median time of up to `runs` calls.
pub fn median(runs: usize, mut call: impl FnMut() -> Result<Duration>) -> Result<Duration> {
    let mut times = Vec::new();
    while times.len() < runs && times.iter().sum::<Duration>() < ENOUGH {
        times.push(call()?);
    }
    times.sort();
    Ok((times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2)
}

pub struct Timer {
    pub engine: Engine,
    pub runs: usize,
    pub variants: bool,
}

impl Timer {
    /// Times `call`, after one run that compiles its kernels and warms the pool.
    pub fn time<R>(
        &self,
        name: impl ToString,
        call: impl Fn(&Engine) -> warpblas::Result<R>,
        checksum: impl FnOnce(R) -> warpblas::Result<Checksum>,
    ) -> Result<Row> {
        let engine = &self.engine;
        call(engine)?;
        let time = median(self.runs, || Ok(engine.time(|| call(engine))?.1.time))?;
        engine.reset_usage();
        let (result, profile) = engine.profile(|| call(engine))?;
        let usage = engine.usage();
        let peak = (usage.backend != Backend::Cpu).then_some(usage.peak_device_bytes);
        let row = Row::new(name, time, checksum(result)?, peak);
        Ok(Row { tiles: usage.tiles, kernels: profile.kernels, ..row })
    }

    /// If asked to, adds the time of `call` under each forced variant.
    pub fn add_variants<R>(
        &self,
        row: &mut Row,
        call: impl Fn(&Engine) -> warpblas::Result<R>,
    ) -> Result<()> {
        for &variant in
            Variant::ALL.iter().filter(|_| self.variants && row.peak_device_bytes.is_some())
        {
            let engine = self.engine.with_variant(variant);
            let once = || Ok(engine.time(|| call(&engine))?.1.time);
            // The first run may compile, but a run this slow is not worth repeating.
            let first = once()?;
            let time = if first > ENOUGH { first } else { median(self.runs.min(5), once)? };
            row.variants.push((variant, time));
        }
        Ok(())
    }
}

impl Row {
    pub fn new(
        name: impl ToString,
        time: Duration,
        checksum: Checksum,
        peak_device_bytes: Option<u64>,
    ) -> Self {
        Self {
            name: name.to_string(),
            time,
            checksum,
            peak_device_bytes,
            tiles: 0,
            kernels: Vec::new(),
            variants: Vec::new(),
        }
    }

    /// The row for one of `count` like calls that were timed together.
    pub fn per(self, count: usize) -> Self {
        Self { time: self.time / count as u32, ..self }
    }

    /// Fails unless the checksum agrees with one that came `from` elsewhere.
    pub fn checked(self, expected: Checksum, from: &str) -> Result<Self> {
        let agree = match (self.checksum, expected) {
            (Checksum::Whole(ours), Checksum::Whole(theirs)) => ours == theirs,
            (ours, theirs) => {
                (ours.real() - theirs.real()).abs() <= FLOAT_TOLERANCE * theirs.real()
            }
        };
        if !agree {
            let ours = self.checksum.to_json();
            let theirs = expected.to_json();
            return Err(Failure::Run(format!(
                "{}: the checksum is {ours}, but {from} gives {theirs}",
                self.name
            )));
        }
        Ok(self)
    }

    /// Tells `-v` the time of each phase.
    pub fn explain(&self) {
        for (kernel, time) in &self.kernels {
            tracing::info!("{}: kernel {kernel} took {time:.3?}", self.name);
        }
    }

    pub fn to_json(&self) -> Value {
        let mut row = json!({
            "name": self.name,
            "milliseconds": milliseconds(self.time),
            "checksum": self.checksum.to_json(),
        });
        if let Some(bytes) = self.peak_device_bytes {
            row["peak_device_bytes"] = bytes.into();
        }
        if self.tiles > 0 {
            row["tiles"] = self.tiles.into();
        }
        if !self.variants.is_empty() {
            let timed =
                |&(variant, time): &(Variant, _)| (variant.to_string(), milliseconds(time).into());
            row["variants"] = self.variants.iter().map(timed).collect::<Map<_, _>>().into();
        }
        row
    }

    pub fn table(rows: &[Self]) -> String {
        let width = rows.iter().map(|row| row.name.len()).max().unwrap_or(0);
        let mut text = format!(
            "{:width$}  {:>12}  {:>13}  checksum\n",
            "name", "milliseconds", "device memory"
        );
        for Self { name, time, checksum, peak_device_bytes, variants, .. } in rows {
            let memory =
                peak_device_bytes.map_or("-".to_owned(), |bytes| HumanBytes(bytes).to_string());
            let _ = writeln!(
                text,
                "{name:width$}  {:12.3}  {memory:>13}  {}",
                milliseconds(*time),
                checksum.to_json()
            );
            for (variant, time) in variants {
                let _ = writeln!(text, "{variant:>width$}  {:12.3}", milliseconds(*time));
            }
        }
        text
    }
}
