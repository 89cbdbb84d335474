//! The layers and their gradients in `f64`, an edge at a time. It shares no code with the library.

/// Some values for each head of each vertex, or of each edge.
#[derive(Clone, Debug)]
pub struct Table {
    pub heads: usize,
    pub width: usize,
    pub values: Vec<f64>,
}

impl Table {
    pub fn zeros(rows: usize, heads: usize, width: usize) -> Self {
        Self { heads, width, values: vec![0.0; rows * heads * width] }
    }

    fn at(&self, row: usize, head: usize) -> &[f64] {
        &self.values[(row * self.heads + head) * self.width..][..self.width]
    }

    fn at_mut(&mut self, row: usize, head: usize) -> &mut [f64] {
        &mut self.values[(row * self.heads + head) * self.width..][..self.width]
    }

    pub fn map(&self, change: impl Fn(usize, f64) -> f64) -> Self {
        let values = self.values.iter().enumerate().map(|(at, &it)| change(at, it)).collect();
        Self { values, ..*self }
    }
}

/// The slopes of a weighted aggregation's inputs.
pub struct Repaid {
    pub values: Table,
    pub weights: Table,
}

#[derive(Clone)]
pub struct Edges {
    pub sources: Vec<usize>,
    pub targets: Vec<usize>,
    /// Of the sources and the targets.
    pub counts: [usize; 2],
}

impl Edges {
    pub fn reversed(&self) -> Self {
        let [sources, targets] = self.counts;
        Self {
            sources: self.targets.clone(),
            targets: self.sources.clone(),
            counts: [targets, sources],
        }
    }

    fn into(&self, target: usize) -> Vec<usize> {
        (0..self.targets.len()).filter(|&edge| self.targets[edge] == target).collect()
    }

    /// Visits each head of each target, with its edges.
    fn each_row(&self, heads: usize, mut visit: impl FnMut(usize, usize, &[usize])) {
        for target in 0..self.counts[1] {
            let edges = Self::into(self, target);
            (0..heads).for_each(|head| visit(target, head, &edges));
        }
    }

    /// A number for each head of each edge, from those heads of its target and its source.
    pub fn pairs(&self, q: &Table, k: &Table, of: impl Fn(&[f64], &[f64]) -> f64) -> Table {
        let mut numbers = Table::zeros(self.sources.len(), q.heads, 1);
        self.each_row(q.heads, |target, head, edges| {
            for &edge in edges {
                numbers.at_mut(edge, head)[0] =
                    of(q.at(target, head), k.at(self.sources[edge], head));
            }
        });
        numbers
    }

    pub fn dots(&self, q: &Table, k: &Table) -> Table {
        self.pairs(q, k, |q, k| q.iter().zip(k).map(|(q, k)| q * k).sum())
    }

    /// What each term counts for in its result, which shares a maximum or a minimum evenly among ties.
    fn parts(reduce: &str, terms: &[f64]) -> Vec<f64> {
        let counts = |&term: &f64| match reduce {
            "max" => terms.iter().all(|&other| other <= term),
            "min" => terms.iter().all(|&other| other >= term),
            _ => true,
        };
        let among = if reduce == "sum" { 1 } else { terms.iter().filter(|it| counts(it)).count() };
        terms.iter().map(|term| if counts(term) { 1.0 / among as f64 } else { 0.0 }).collect()
    }

    /// Visits each edge's part in each value of the result, as `[target, head, column, edge]`.
    fn each_part(
        &self,
        reduce: &str,
        x: &Table,
        weights: &Table,
        mut visit: impl FnMut([usize; 4], f64),
    ) {
        self.each_row(x.heads, |target, head, edges| {
            for column in 0..x.width {
                let term = |&edge: &usize| {
                    weights.at(edge, head)[0] * x.at(self.sources[edge], head)[column]
                };
                let terms: Vec<_> = edges.iter().map(term).collect();
                for (&edge, part) in edges.iter().zip(Self::parts(reduce, &terms)) {
                    visit([target, head, column, edge], part);
                }
            }
        });
    }

    pub fn aggregate(&self, reduce: &str, x: &Table, weights: &Table) -> Table {
        let mut result = Table::zeros(self.counts[1], x.heads, x.width);
        self.each_part(reduce, x, weights, |[target, head, column, edge], part| {
            let term = weights.at(edge, head)[0] * x.at(self.sources[edge], head)[column];
            result.at_mut(target, head)[column] += part * term;
        });
        result
    }

    pub fn repay(&self, reduce: &str, x: &Table, weights: &Table, slopes: &Table) -> Repaid {
        let mut repaid = Repaid { values: x.map(|_, _| 0.0), weights: weights.map(|_, _| 0.0) };
        self.each_part(reduce, x, weights, |[target, head, column, edge], part| {
            let source = self.sources[edge];
            let slope = part * slopes.at(target, head)[column];
            repaid.values.at_mut(source, head)[column] += slope * weights.at(edge, head)[0];
            repaid.weights.at_mut(edge, head)[0] += slope * x.at(source, head)[column];
        });
        repaid
    }

    pub fn softmax(&self, scores: &Table) -> Table {
        let mut shares = scores.clone();
        self.each_row(scores.heads, |_, head, edges| {
            let score = |edge: usize| scores.at(edge, head)[0];
            for &edge in edges {
                let inverse: f64 =
                    edges.iter().map(|&other| (score(other) - score(edge)).exp()).sum();
                shares.at_mut(edge, head)[0] = 1.0 / inverse;
            }
        });
        shares
    }

    /// The slopes of the scores.
    pub fn repay_softmax(&self, shares: &Table, slopes: &Table) -> Table {
        let mut repaid = shares.clone();
        self.each_row(shares.heads, |_, head, edges| {
            let share = |edge: usize| shares.at(edge, head)[0];
            let slope = |edge: usize| slopes.at(edge, head)[0];
            let mean: f64 = edges.iter().map(|&edge| share(edge) * slope(edge)).sum();
            for &edge in edges {
                repaid.at_mut(edge, head)[0] = share(edge) * (slope(edge) - mean);
            }
        });
        repaid
    }
}
