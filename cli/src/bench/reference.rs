//! Plain loops that give the checksums which no second variant can.

use rayon::prelude::*;

use super::inputs::Csr;

/// The sum of `entry(i, j)` over the mask.
fn over_mask(mask: &Csr, entry: impl Fn(usize, usize) -> f64 + Sync) -> f64 {
    let row = |i: usize| mask.row(i).iter().map(|&j| entry(i, j as usize)).sum::<f64>();
    (0..mask.rows()).into_par_iter().map(row).sum()
}

/// The sum of `C<A> = A·Bᵀ`, where A is the first rows of B, and a term is the product of two weights.
pub fn sparse(a: &Csr, b: &Csr, weight: impl Fn(usize) -> f64 + Sync) -> f64 {
    over_mask(a, |i, j| {
        let mut rows = [i, j].map(|row| b.offsets[row]..b.offsets[row + 1]);
        rows.sort_by_key(ExactSizeIterator::len);
        let [shorter, longer] = rows;
        let term = |here: usize| {
            let there = b.indices[longer.clone()].binary_search(&b.indices[here]).ok()?;
            Some(weight(here) * weight(longer.start + there))
        };
        shorter.filter_map(term).sum()
    })
}

/// The sum of `X·Yᵀ` under the mask.
pub fn dense(mask: &Csr, x: &[f32], y: &[f32], width: usize) -> f64 {
    over_mask(mask, |i, j| dot(&x[i * width..][..width], &y[j * width..][..width]))
}

fn dot(x: &[f32], y: &[f32]) -> f64 {
    x.iter().zip(y).map(|(&x, &y)| f64::from(x) * f64::from(y)).sum()
}

/// The sum of each of a full matrix's rows.
pub fn row_sums(values: &[f32], rows: usize) -> Vec<f64> {
    let width = values.len() / rows.max(1);
    (0..rows)
        .into_par_iter()
        .map(|row| values[row * width..][..width].iter().map(|&it| f64::from(it)).sum())
        .collect()
}

/// The sum of each entry's value times a factor for its column.
pub fn weighted(matrix: &Csr, values: &[f32], by_column: &[f64]) -> f64 {
    matrix
        .indices
        .par_iter()
        .zip(values)
        .map(|(&j, &value)| f64::from(value) * by_column[j as usize])
        .sum()
}

/// The sum of x after so many rounds of `x = S·x / ‖S·x‖`, from all ones.
pub fn power(matrix: &Csr, values: &[f32], rounds: usize) -> f64 {
    let mut x = vec![1.0; matrix.rows()];
    for _ in 0..rounds {
        let term = |at: usize| f64::from(values[at]) * x[matrix.indices[at] as usize];
        let row = |ends: &[usize]| (ends[0]..ends[1]).map(term).sum();
        let y: Vec<f64> = matrix.offsets.par_windows(2).map(row).collect();
        let norm = y.iter().map(|it| it * it).sum::<f64>().sqrt();
        x = y.iter().map(|&it| if it == 0.0 { 0.0 } else { it / norm }).collect();
    }
    x.iter().sum()
}

/// The sum of the softmax by rows of `X·Xᵀ` under the graph, times X, whose rows have these sums.
pub fn attention(graph: &Csr, x: &[f32], sums: &[f64]) -> f64 {
    let width = x.len() / graph.rows().max(1);
    let row = |i: usize| {
        let scores = graph
            .row(i)
            .iter()
            .map(|&j| dot(&x[i * width..][..width], &x[j as usize * width..][..width]));
        let highest = scores.clone().fold(f64::MIN, f64::max);
        let powers = scores.map(|score| (score - highest).exp()).zip(graph.row(i));
        let (sum, total) = powers.fold((0.0, 0.0), |(sum, total), (power, &j)| {
            (sum + power * sums[j as usize], total + power)
        });
        if total > 0.0 { sum / total } else { 0.0 }
    };
    (0..graph.rows()).into_par_iter().map(row).sum()
}
