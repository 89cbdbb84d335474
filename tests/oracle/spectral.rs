//! Eigenvector, Katz and HITS scores, by squaring dense matrices.

use std::collections::BTreeSet;

use super::Network;

type Dense = Vec<Vec<f64>>;

/// Aᵀ, between the vertices that have an arc or a loop, and the first that has none.
pub struct Spectral {
    into: Dense,
    /// The row of each vertex. Isolated ones share the last.
    rows: Vec<usize>,
}

fn tabulated(side: usize, entry: impl Fn(usize, usize) -> f64) -> Dense {
    (0..side).map(|i| (0..side).map(|j| entry(i, j)).collect()).collect()
}

fn product(a: &Dense, b: &Dense) -> Dense {
    tabulated(a.len(), |i, j| (0..a.len()).map(|k| a[i][k] * b[k][j]).sum())
}

fn row_sums(a: &Dense) -> Vec<f64> {
    a.iter().map(|row| row.iter().sum()).collect()
}

/// A multiple of `a` to the power 2^`squarings`, and the root of that power's greatest entry.
fn power(mut a: Dense, squarings: i32) -> (Dense, f64) {
    let mut root = 1.0;
    for done in 0..squarings {
        let greatest = a.iter().flatten().fold(0.0, |most, it| it.max(most));
        if greatest == 0.0 {
            return (a, 0.0);
        }
        root *= greatest.powf(0.5f64.powi(done));
        a = tabulated(a.len(), |i, j| a[i][j] / greatest);
        a = product(&a, &a);
    }
    (a, root)
}

impl Spectral {
    pub fn new(network: &Network, is_weighted: bool) -> Self {
        let arcs = network.arcs_and_loops();
        let ends: BTreeSet<usize> = arcs.keys().flat_map(|&(u, v)| [u, v]).collect();
        let ends = Vec::from_iter(ends);
        let row_of = |vertex: usize| ends.binary_search(&vertex).unwrap_or(ends.len());
        let mut into = tabulated(ends.len() + 1, |_, _| 0.0);
        for (&(u, v), &weight) in &arcs {
            into[row_of(v)][row_of(u)] = if is_weighted { weight } else { 1.0 };
        }
        Self { into, rows: (0..network.vertices).map(row_of).collect() }
    }

    fn side(&self) -> usize {
        self.into.len()
    }

    /// By vertex, with a `p`-norm of 1. They are all alike if the scores are all 0.
    fn scaled(&self, scores: &[f64], p: f64) -> Vec<f64> {
        let greatest = self.rows.iter().fold(0.0, |most, &row| scores[row].max(most));
        let share = |&row: &usize| if greatest > 0.0 { scores[row] / greatest } else { 1.0 };
        let norm = self.rows.iter().map(|row| share(row).powf(p)).sum::<f64>().powf(1.0 / p);
        self.rows.iter().map(|row| share(row) / norm).collect()
    }

    pub fn leading_eigenvalue(&self) -> f64 {
        power(self.into.clone(), 20).1
    }

    /// What NetworkX has after 2^`squarings` rounds.
    pub fn eigenvector(&self, squarings: i32) -> Vec<f64> {
        let shifted = tabulated(self.side(), |i, j| self.into[i][j] + f64::from(i == j));
        self.scaled(&row_sums(&power(shifted, squarings).0), 2.0)
    }

    /// The hubs and the authorities after 2^`squarings` rounds.
    pub fn hits(&self, squarings: i32) -> [Vec<f64>; 2] {
        let out_of = tabulated(self.side(), |i, j| self.into[j][i]);
        let (settled, _) = power(product(&self.into, &out_of), squarings);
        [product(&out_of, &settled), settled].map(|it| self.scaled(&row_sums(&it), 1.0))
    }

    /// The walks of under 1024 arcs, as (I + M)(I + M²)(I + M⁴)…
    pub fn katz(&self, alpha: f64) -> Vec<f64> {
        let mut walks = tabulated(self.side(), |i, j| alpha * self.into[i][j]);
        let mut scores = vec![1.0; self.side()];
        for _ in 0..10 {
            let further = |row: &[f64]| row.iter().zip(&scores).map(|(a, x)| a * x).sum::<f64>();
            scores = walks.iter().zip(&scores).map(|(row, x)| x + further(row)).collect();
            walks = product(&walks, &walks);
        }
        self.scaled(&scores, 2.0)
    }
}
