//! Memory that another library has given back, while its streams may still be using it.
//!
//! Giving it back asks nothing of the driver, so it neither waits nor disturbs a stream that is being captured. The
//! next allocation marks all the work on the card, and a later one frees what that work no longer needs.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;

use parking_lot::Mutex;

use super::driver::Mark;
use super::{Buffer, Device, Step};
use crate::Result;

type Values = Arc<Buffer<u8>>;

/// If the driver cannot mark, the card is waited for once this share of its memory has come back.
const UNMARKED_SHARE: u64 = 64;

#[derive(Default)]
pub(super) struct Returns(Mutex<Waiting>);

#[derive(Default)]
struct Waiting {
    unmarked: Vec<Values>,
    unmarked_bytes: u64,
    /// The oldest first.
    marked: VecDeque<(Box<dyn Mark>, Vec<Values>)>,
}

impl Device {
    /// Holds the values until all the work that is on the card now has finished.
    pub(crate) fn take_back(&self, values: Values) {
        let mut waiting = self.shared.returns.0.lock();
        waiting.unmarked_bytes += values.len() as u64;
        waiting.unmarked.push(values);
    }

    /// Frees what is no longer in use.
    pub(crate) fn collect_returns(&self) -> Result<()> {
        let mut waiting = self.shared.returns.0.lock();
        if !waiting.unmarked.is_empty()
            && let Some(mark) = self.call(Step::Other, |driver| driver.mark_all())?
        {
            let values = mem::take(&mut waiting.unmarked);
            waiting.unmarked_bytes = 0;
            waiting.marked.push_back((mark, values));
        }
        while let Some((mark, _)) = waiting.marked.front()
            && self.call(Step::Other, |_| mark.has_passed())?
        {
            waiting.marked.pop_front();
        }
        let is_overdue = waiting.unmarked_bytes > self.properties().memory_bytes / UNMARKED_SHARE;
        drop(waiting);
        if is_overdue { self.wait_for_returns().map(drop) } else { Ok(()) }
    }

    /// Frees all of it, after a wait for the whole card if that may still be using some. Says whether there was any.
    pub(crate) fn wait_for_returns(&self) -> Result<bool> {
        let waiting = mem::take(&mut *self.shared.returns.0.lock());
        if waiting.unmarked.is_empty() && waiting.marked.is_empty() {
            return Ok(false);
        }
        let waited = self.call(Step::Other, |driver| match waiting.marked.back() {
            Some((last, _)) if waiting.unmarked.is_empty() && last.has_passed()? => Ok(()),
            _ => driver.synchronize_all(),
        });
        if waited.is_err() {
            mem::forget(waiting);
        }
        waited.map(|()| true)
    }
}
