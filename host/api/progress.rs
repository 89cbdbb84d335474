//! Tells the caller how far a long algorithm has come.

use std::sync::Arc;

use crate::Engine;

/// How far an algorithm has come. [`Engine::on_progress`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is counted, such as `rounds`.
    pub unit: &'static str,
    /// The count so far.
    pub done: u64,
    /// What it will come to, if that is known.
    pub total: Option<u64>,
    /// The k that a search for a truss is trying. It counts the `edges left` for that k.
    pub k: Option<u64>,
}

impl Engine {
    /// The same engine, on which the algorithms in [`graph`](crate::graph) call `callback` now and then,
    /// from any thread.
    ///
    /// ```
    /// use warpblas::graph::{Direction, Generator, Network, PageRank, pagerank};
    ///
    /// let engine = warpblas::Engine::auto()?.on_progress(|it| eprintln!("{} {}", it.done, it.unit));
    /// let mesh = Network::new(&engine, &Generator::Mesh(4).edges(1)?, Direction::Undirected)?;
    /// assert!(pagerank::<f64>(&engine, &mesh, &PageRank::default())?.converged);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    #[must_use]
    pub fn on_progress(&self, callback: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(callback)), ..self.clone() }
    }

    /// What an algorithm tells how many it has done.
    pub(crate) fn watcher(
        &self,
        unit: &'static str,
        total: Option<u64>,
    ) -> impl Fn(u64) + Sync + '_ {
        move |done| self.tell(Progress { unit, done, total, k: None })
    }

    pub(crate) fn tell(&self, progress: Progress) {
        if let Some(callback) = &self.progress {
            callback(progress);
        }
    }
}
