//! A distribution as rows of bars. Only the bars stretch, so the figures are as legible on a phone as on paper.

use maud::{Markup, html};

use super::text::{grouped, percent};
use crate::graph::Tally;

/// With more distinct values, each row takes a range twice as wide as the one before.
const MOST_EXACT_ROWS: usize = 12;

/// What a tally counts.
#[derive(Clone, Copy)]
pub(super) enum Counted {
    VerticesByDegree,
    ComponentsBySize,
}

/// The items whose values lie in a range.
struct Bin {
    least: u64,
    most: u64,
    items: u64,
    vertices: u64,
}

/// Each bar is a share of the vertices.
pub(super) fn bars(tally: &Tally, counted: Counted) -> Markup {
    let [values, items] = match counted {
        Counted::VerticesByDegree => ["Degree", "Vertices"],
        Counted::ComponentsBySize => ["Size", "Components"],
    };
    let bins = binned(tally, counted);
    let total: u64 = bins.iter().map(|bin| bin.vertices).sum();
    let longest = bins.iter().map(|bin| bin.vertices).max().unwrap_or(0);
    html! {
        table.bars {
            thead {
                tr { th.figure { (values) } th.figure { (items) } th {} th.figure { "Share" } }
            }
            tbody {
                @for bin in &bins {
                    tr {
                        td.figure {
                            (grouped(bin.least))
                            @if bin.most > bin.least { "–" (grouped(bin.most)) }
                        }
                        td.figure { (grouped(bin.items)) }
                        td.bar { (bar(bin.vertices as f64 / longest as f64)) }
                        td.figure.quiet { (percent(bin.vertices as f64, total as f64)) }
                    }
                }
            }
        }
    }
}

/// A bar that fills this share of its cell, and is never too short to see.
fn bar(share: f64) -> Markup {
    let width = format!("{:.1}%", (100.0 * share).max(0.8));
    html! {
        svg width="100%" height="14" aria-hidden="true" { rect width=(width) height="14" rx="2" {} }
    }
}

fn binned(tally: &Tally, counted: Counted) -> Vec<Bin> {
    let is_exact = tally.len() <= MOST_EXACT_ROWS;
    let mut bins = Vec::<Bin>::new();
    for (&value, &items) in tally {
        let vertices = match counted {
            Counted::VerticesByDegree => items,
            Counted::ComponentsBySize => items * value,
        };
        match bins.last_mut() {
            Some(bin) if !is_exact && bin.least.checked_ilog2() == value.checked_ilog2() => {
                bin.most = value;
                bin.items += items;
                bin.vertices += vertices;
            }
            _ => bins.push(Bin { least: value, most: value, items, vertices }),
        }
    }
    bins
}
