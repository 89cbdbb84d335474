//! Puts names beside the largest discs, where there is room.

use super::layout::{CANVAS, Disc, Point, moved};

/// A label may lie over discs that are this much smaller than its own.
const COVERED_RADIUS: f64 = 0.6;

const MOST_IN_A_CROWD: usize = 20;

/// A label's place.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub(super) disc: usize,
    pub(super) centre: Point,
    /// Half of its width and of its height.
    pub(super) reach: Point,
}

/// Takes a text for each disc, and the size of their font.
pub(super) fn place(discs: &[Disc], texts: &[&str], font: f64, most: usize) -> Vec<Placed> {
    let mut by_size: Vec<_> = (0..discs.len()).collect();
    by_size.sort_by(|&a, &b| discs[b].radius.total_cmp(&discs[a].radius));
    // Among many discs, only a few stand out enough for a name to help.
    let most = if discs.len() > 2 * most { most.min(MOST_IN_A_CROWD) } else { most };
    let mut placed = Vec::<Placed>::new();
    for disc in by_size.into_iter().take(most) {
        let reach = [width_in_ems(texts[disc]) * font / 2.0, font * 0.55];
        let covered = |label: &Placed| {
            let label = *label;
            discs.iter().filter(move |other| label.covers(other))
        };
        let is_free = |label: &Placed| {
            label.is_on_canvas()
                && placed.iter().all(|other| !label.meets(other))
                && covered(label).all(|other| other.radius < COVERED_RADIUS * discs[disc].radius)
        };
        let around = around(discs[disc], reach).map(|centre| Placed { disc, centre, reach });
        let best = around.filter(is_free).min_by_key(|label| covered(label).count());
        placed.extend(best);
    }
    placed
}

/// The centres of a label that just clears the disc: below, above, at the sides, and at the corners.
fn around(disc: Disc, reach: Point) -> impl Iterator<Item = Point> {
    let sides = [[0.0, 1.0], [0.0, -1.0], [1.0, 0.0], [-1.0, 0.0]];
    let corners = [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]];
    sides.into_iter().chain(corners).map(move |[x, y]: Point| {
        let touching = moved(disc.centre, [x, y], (disc.radius + 2.0) / x.hypot(y));
        moved(touching, [x * reach[0], y * reach[1]], 1.0)
    })
}

/// An estimate, since the browser chooses the font.
fn width_in_ems(text: &str) -> f64 {
    let width = |it: char| match it {
        '\u{1100}'.. => 1.0,
        _ if it.is_uppercase() => 0.72,
        _ => 0.57,
    };
    text.chars().map(width).sum::<f64>() + 0.2
}

impl Placed {
    fn is_on_canvas(&self) -> bool {
        (self.reach[0]..=CANVAS[0] - self.reach[0]).contains(&self.centre[0])
    }

    fn meets(&self, other: &Self) -> bool {
        let apart = |axis: usize| (self.centre[axis] - other.centre[axis]).abs();
        (0..2).all(|axis| apart(axis) < self.reach[axis] + other.reach[axis])
    }

    fn covers(&self, disc: &Disc) -> bool {
        let gap = |axis: usize| (self.centre[axis] - disc.centre[axis]).abs() - self.reach[axis];
        gap(0).max(0.0).hypot(gap(1).max(0.0)) < disc.radius
    }
}
