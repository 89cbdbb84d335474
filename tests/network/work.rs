//! Reads from the log how much work an algorithm took.

use std::cell::Cell;
use std::fmt::Debug;
use std::sync::Once;

use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    /// Arcs that were followed, and on the CPU also looks at a waiting vertex.
    pub steps: u64,
    /// Launches on a device.
    pub rounds: u64,
}

thread_local!(static LOGGED: Cell<Work> = Cell::default());

impl Visit for Work {
    fn record_u64(&mut self, field: &Field, value: u64) {
        match field.name() {
            "steps" => self.steps += value,
            "rounds" => self.rounds += value,
            _ => {}
        }
    }

    fn record_debug(&mut self, _: &Field, _: &dyn Debug) {}
}

struct Counter;

impl<S: Subscriber> Layer<S> for Counter {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut work = LOGGED.get();
        event.record(&mut work);
        LOGGED.set(work);
    }
}

/// The result of `call`, and the work that it did.
pub fn counted<T>(call: impl FnOnce() -> T) -> (T, Work) {
    // A subscriber for this thread alone would miss events that another thread has met first.
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let counting = ["frontier", "many_sources", "spanning", "strong"];
        let targets = counting.map(|name| (format!("warpblas::ops::{name}"), Level::DEBUG));
        tracing_subscriber::registry().with(Counter).with(Targets::from_iter(targets)).init();
    });
    tracing::callsite::rebuild_interest_cache();
    LOGGED.take();
    let result = call();
    let work = LOGGED.take();
    assert!(work.steps > 0, "no work was logged");
    (result, work)
}
