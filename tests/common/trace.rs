//! Records what a call did: the kernels that it launched, and the fields of its `tracing` events.

#![allow(dead_code, reason = "each test binary uses a part")]

use std::cell::RefCell;
use std::fmt::Debug;
use std::sync::Once;

use tracing::field::Field;
use tracing::{Event, Metadata, Subscriber, span};
use warpblas::Engine;

#[derive(Debug)]
pub struct Trace {
    pub kernels: Vec<&'static str>,
    fields: Vec<(&'static str, String)>,
}

thread_local! {
    static FIELDS: RefCell<Option<Vec<(&'static str, String)>>> = const { RefCell::new(None) };
}

impl Trace {
    /// No other thread may use `engine` meanwhile, and it must have no threads of its own.
    pub fn of(engine: &Engine, calls: impl FnOnce()) -> Self {
        // A subscriber for this thread alone would miss events that another thread has met first.
        static INSTALL: Once = Once::new();
        INSTALL.call_once(|| tracing::subscriber::set_global_default(Recorder).unwrap());
        tracing::callsite::rebuild_interest_cache();
        FIELDS.set(Some(Vec::new()));
        let profiled = engine.profile(|| {
            calls();
            Ok(())
        });
        let kernels = profiled.unwrap().1.kernels.iter().map(|kernel| kernel.0).collect();
        Self { kernels, fields: FIELDS.take().unwrap() }
    }

    pub fn launched(&self, kernel: &str) -> bool {
        self.kernels.contains(&kernel)
    }

    /// The events with this message.
    pub fn events(&self, message: &str) -> usize {
        self.fields.iter().filter(|field| field.0 == "message" && field.1 == message).count()
    }

    /// The greatest value of a numeric field, or 0.
    pub fn largest(&self, name: &str) -> usize {
        self.numbers(name).max().unwrap_or(0)
    }

    /// The sum of a numeric field's values.
    pub fn total(&self, name: &str) -> usize {
        self.numbers(name).sum()
    }

    /// The first value of a numeric field, or 0.
    pub fn count(&self, name: &str) -> usize {
        self.numbers(name).next().unwrap_or(0)
    }

    fn numbers(&self, name: &str) -> impl Iterator<Item = usize> {
        let named = self.fields.iter().filter(move |field| field.0 == name);
        named.map(|field| field.1.parse().unwrap())
    }
}

struct Recorder;

impl Subscriber for Recorder {
    fn event(&self, event: &Event) {
        FIELDS.with_borrow_mut(|fields| {
            let Some(fields) = fields else { return };
            event.record(&mut |field: &Field, value: &dyn Debug| {
                fields.push((field.name(), format!("{value:?}")));
            });
        });
    }

    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn new_span(&self, _: &span::Attributes) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}
