//! Where the walk restarts.

use super::real::Real;
use super::walk::Walk;
use crate::algebra::Times;
use crate::cpu::memory;
use crate::graph::numbering::Numbering;
use crate::{BindSecond, Error, Mask, Result, Vector};

/// A vertex that is listed to restart at.
#[derive(Clone, Copy, Debug)]
pub(super) struct Restart {
    pub(super) vertex: usize,
    pub(super) share: f64,
}

/// The distinct vertices, ascending. One that is listed again adds to its share, if shares are given.
pub(super) fn listed(
    numbering: &Numbering,
    vertices: &[usize],
    shares: &[f64],
) -> Result<Vec<Restart>> {
    check_shares(shares, vertices.len())?;
    // Shares of at most 1 have a finite sum.
    let greatest = shares.iter().fold(0.0, |most, share| share.max(most));
    let mut listed = memory::with_capacity(vertices.len())?;
    for (at, &vertex) in vertices.iter().enumerate() {
        numbering.find(vertex)?;
        listed.push(Restart { vertex, share: shares.get(at).map_or(1.0, |it| it / greatest) });
    }
    listed.sort_by_key(|restart| restart.vertex);
    listed.dedup_by(|again, first| {
        if again.vertex == first.vertex && !shares.is_empty() {
            first.share += again.share;
        }
        again.vertex == first.vertex
    });
    Ok(listed)
}

fn check_shares(shares: &[f64], vertices: usize) -> Result<()> {
    if shares.is_empty() {
        return Ok(());
    }
    if shares.len() != vertices {
        let reason = format!("there are {} shares for {vertices} restart vertices", shares.len());
        return Err(Error::invalid(reason));
    }
    let are_in_range = shares.iter().all(|share| (0.0..f64::INFINITY).contains(share));
    if !are_in_range || shares.iter().all(|&share| share == 0.0) {
        let reason = "the restart shares must be finite and not negative, and not all 0";
        return Err(Error::invalid(reason));
    }
    Ok(())
}

/// The share of each vertex in what restarts.
pub(super) struct Restarts<T> {
    /// `None` if every vertex has a share of 1.
    by_place: Option<Vector<T>>,
    total: f64,
}

impl<T: Real> Restarts<T> {
    pub(super) fn new(walk: &Walk<T>, listed: &[Restart]) -> Result<Self> {
        if listed.is_empty() {
            return Ok(Self { by_place: None, total: walk.vertices() as f64 });
        }
        let by_place = walk.vector_of(listed.iter().map(|it| (it.vertex, it.share)))?;
        Ok(Self { by_place: Some(by_place), total: listed.iter().map(|it| it.share).sum() })
    }

    /// What a share of 1 gets, if this much rank restarts.
    pub(super) fn per_share(&self, rank: f64) -> f64 {
        rank / self.total
    }

    /// Each place's share, times a number.
    pub(super) fn times(&self, walk: &Walk<T>, factor: f64) -> Result<Vector<T>> {
        match &self.by_place {
            Some(shares) => {
                walk.engine.apply(Mask::NONE, shares, BindSecond(Times, T::nearest(factor)))
            }
            None => walk.uniform(factor),
        }
    }
}
