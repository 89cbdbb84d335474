//! Tells the caller how far a long algorithm has come.

use std::sync::Arc;

use crate::Engine;

/// How far an algorithm has come. [`Engine::on_progress`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is counted, such as `rounds`.
    pub unit: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there will be, if that is known.
    pub total: Option<u64>,
}

impl Engine {
    /// The same engine, on which the algorithms on a [`Network`](crate::graph::Network) call `callback`
    /// now and then, from any thread.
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
        move |done| {
            self.progress.iter().for_each(|callback| callback(Progress { unit, done, total }))
        }
    }
}
