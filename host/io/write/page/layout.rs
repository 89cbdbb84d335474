//! Places discs on a canvas, so that their distances follow the shortest paths along the springs between them.
//!
//! Each connected piece lowers its stress by stochastic gradient descent: pairs in a random order move towards
//! their distance, by ever smaller steps. The pieces are then packed, and discs that overlap are pushed apart.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;

pub(super) type Point = [f64; 2];

/// The size of a drawing, in pixels of a wide screen.
pub(super) const CANVAS: Point = [880.0, 560.0];

/// Left free at each side of the canvas, for labels.
const MARGIN: Point = [40.0, 22.0];

/// The room around a piece.
const PIECE_GAP: f64 = 16.0;

/// Discs keep so many times the distance at which they would touch, which lets a line between them show.
const CLEARANCE: f64 = 1.4;

/// How far a round layout is widened, to fill the canvas.
const MOST_STRETCH: f64 = 1.6;

const LEAST_RADIUS: f64 = 3.0;
const DESCENTS: i32 = 30;
const PUSHES: usize = 60;

#[derive(Clone, Copy)]
pub(super) struct Spring {
    pub(super) ends: [usize; 2],
    /// More than zero.
    pub(super) length: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Disc {
    pub(super) centre: Point,
    pub(super) radius: f64,
}

/// Discs shrink together if their springs do not fit on the canvas.
pub(super) fn arrange(radii: &[f64], springs: &[Spring], seed: u64) -> Vec<Disc> {
    let mut random = Rng::with_seed(seed);
    let distances = shortest_paths(radii.len(), springs);
    let mut discs: Vec<_> = radii.iter().map(|&radius| Disc { centre: [0.0; 2], radius }).collect();
    let pieces = pieces(&distances);
    for piece in &pieces {
        descend(&mut discs, piece, &distances, &mut random);
        turn_flat(&mut discs, piece);
    }
    pack(&mut discs, &pieces);
    fit(&mut discs);
    for _ in 0..PUSHES {
        if !push_apart(&mut discs) {
            break;
        }
    }
    discs
}

/// The corners of the least rectangle that holds the discs.
pub(super) fn bounds(discs: impl Iterator<Item = Disc> + Clone) -> [Point; 2] {
    let least = |axis: usize| discs.clone().map(move |it| it.centre[axis] - it.radius);
    let most = |axis: usize| discs.clone().map(move |it| it.centre[axis] + it.radius);
    [
        [0, 1].map(|axis| least(axis).fold(f64::INFINITY, f64::min)),
        [0, 1].map(|axis| most(axis).fold(f64::NEG_INFINITY, f64::max)),
    ]
}

/// The distance from one point to another, and the direction as a vector of length 1.
pub(super) fn heading(from: Point, to: Point) -> (f64, Point) {
    let [x, y] = [to[0] - from[0], to[1] - from[1]];
    let distance = (x * x + y * y).sqrt();
    (distance, if distance > 0.0 { [x / distance, y / distance] } else { [0.6, 0.8] })
}

pub(super) fn moved(point: Point, direction: Point, distance: f64) -> Point {
    [point[0] + direction[0] * distance, point[1] + direction[1] * distance]
}

/// From each disc to each, by Dijkstra's method.
fn shortest_paths(discs: usize, springs: &[Spring]) -> Vec<Vec<f64>> {
    let mut neighbours = vec![Vec::new(); discs];
    for &Spring { ends: [a, b], length } in springs {
        neighbours[a].push((b, length));
        neighbours[b].push((a, length));
    }
    let from = |source: usize| {
        let mut distances = vec![f64::INFINITY; discs];
        distances[source] = 0.0;
        // Floats from zero up are in the order of their bits.
        let mut queue = BinaryHeap::from([Reverse((0, source))]);
        while let Some(Reverse((bits, disc))) = queue.pop() {
            if bits > distances[disc].to_bits() {
                continue;
            }
            for &(next, length) in &neighbours[disc] {
                let distance = distances[disc] + length;
                if distance < distances[next] {
                    distances[next] = distance;
                    queue.push(Reverse((distance.to_bits(), next)));
                }
            }
        }
        distances
    };
    (0..discs).map(from).collect()
}

/// The sets of discs that springs connect.
fn pieces(distances: &[Vec<f64>]) -> Vec<Vec<usize>> {
    let reached =
        |row: &[f64]| (0..row.len()).filter(|&it| row[it].is_finite()).collect::<Vec<_>>();
    let all = distances.iter().map(|row| reached(row)).enumerate();
    all.filter(|(disc, piece)| piece[0] == *disc).map(|(_, piece)| piece).collect()
}

fn descend(discs: &mut [Disc], piece: &[usize], distances: &[Vec<f64>], random: &mut Rng) {
    let mut pairs = Vec::new();
    for (place, &a) in piece.iter().enumerate() {
        discs[a].centre = [random.f64(), random.f64()];
        pairs.extend(piece[..place].iter().map(|&b| (a, b, distances[a][b])));
    }
    // A pair's weight is 1/d². At first even the farthest moves all the way, and at last the nearest a tenth.
    let first_rate = pairs.iter().map(|pair| pair.2).fold(0.0, f64::max).powi(2);
    let last_rate = pairs.iter().map(|pair| pair.2).fold(f64::INFINITY, f64::min).powi(2) / 10.0;
    for descent in 0..DESCENTS {
        let progress = f64::from(descent) / f64::from(DESCENTS - 1);
        let rate = first_rate * (last_rate / first_rate).powf(progress);
        random.shuffle(&mut pairs);
        for &(a, b, wanted) in &pairs {
            let (distance, direction) = heading(discs[a].centre, discs[b].centre);
            let step = (rate / (wanted * wanted)).min(1.0) * (distance - wanted) / 2.0;
            discs[a].centre = moved(discs[a].centre, direction, step);
            discs[b].centre = moved(discs[b].centre, direction, -step);
        }
    }
}

/// Turns a piece so that its principal axis is horizontal.
fn turn_flat(discs: &mut [Disc], piece: &[usize]) {
    let mean = |of: &dyn Fn(Point) -> f64| {
        piece.iter().map(|&disc| of(discs[disc].centre)).sum::<f64>() / piece.len() as f64
    };
    let covariance = |a: usize, b: usize| {
        mean(&|point| point[a] * point[b]) - mean(&|point| point[a]) * mean(&|point| point[b])
    };
    let angle = (2.0 * covariance(0, 1)).atan2(covariance(0, 0) - covariance(1, 1)) / 2.0;
    let (sine, cosine) = angle.sin_cos();
    for &disc in piece {
        let [x, y] = discs[disc].centre;
        discs[disc].centre = [x * cosine + y * sine, y * cosine - x * sine];
    }
}

/// Stacks the pieces in columns, the widest first.
fn pack(discs: &mut [Disc], pieces: &[Vec<usize>]) {
    let boxed = |piece| Boxed::new(discs, piece);
    let mut boxes: Vec<_> = pieces.iter().map(|piece| boxed(piece)).collect();
    boxes.sort_by(|a, b| b.size[0].total_cmp(&a.size[0]));
    let area: f64 = boxes.iter().map(|it| it.size[0] * it.size[1]).sum();
    let tallest = boxes.iter().map(|it| it.size[1]).fold(0.0, f64::max);
    let height = tallest.max((area * CANVAS[1] / CANVAS[0]).sqrt());

    let mut left = 0.0;
    let mut rest = &boxes[..];
    while let Some(widest) = rest.first() {
        let mut filled = 0.0;
        let fits = |it: &&Boxed| {
            filled += it.size[1];
            filled <= height
        };
        let column = rest.split_off(..rest.iter().take_while(fits).count()).unwrap_or_default();
        let mut top = (height - column.iter().map(|it| it.size[1]).sum::<f64>()) / 2.0;
        for it in column {
            let middle = [left + widest.size[0] / 2.0, top + it.size[1] / 2.0];
            let shift = [0, 1].map(|axis| middle[axis] - it.middle[axis]);
            for &disc in it.piece {
                discs[disc].centre = moved(discs[disc].centre, shift, 1.0);
            }
            top += it.size[1];
        }
        left += widest.size[0];
    }
}

/// A piece with the room around it.
struct Boxed<'a> {
    piece: &'a [usize],
    middle: Point,
    size: Point,
}

impl<'a> Boxed<'a> {
    fn new(discs: &[Disc], piece: &'a [usize]) -> Self {
        let [least, most] = bounds(piece.iter().map(|&disc| discs[disc]));
        Self {
            piece,
            middle: [0, 1].map(|axis| (least[axis] + most[axis]) / 2.0),
            size: [0, 1].map(|axis| most[axis] - least[axis] + 2.0 * PIECE_GAP),
        }
    }
}

/// Centres the discs on the canvas, and spreads them over it, unless they are very few.
fn fit(discs: &mut [Disc]) {
    let [least, most] = bounds(discs.iter().copied());
    let room = |axis: usize| (CANVAS[axis] - 2.0 * MARGIN[axis]) / (most[axis] - least[axis]);
    let scale = room(0).min(room(1)).min(2.0 * (discs.len() as f64).sqrt());
    let scales = [room(0).min(scale * MOST_STRETCH), scale];
    for disc in discs {
        let offset = |axis: usize| disc.centre[axis] - (least[axis] + most[axis]) / 2.0;
        disc.centre = [0, 1].map(|axis| CANVAS[axis] / 2.0 + offset(axis) * scales[axis]);
        disc.radius = (disc.radius * scale.min(1.0).sqrt()).max(LEAST_RADIUS);
    }
}

/// Says whether any were too close.
fn push_apart(discs: &mut [Disc]) -> bool {
    let mut has_moved = false;
    for a in 0..discs.len() {
        for b in 0..a {
            let (distance, direction) = heading(discs[a].centre, discs[b].centre);
            let overlap = (discs[a].radius + discs[b].radius) * CLEARANCE - distance;
            if overlap > 0.1 {
                discs[a].centre = moved(discs[a].centre, direction, -overlap / 2.0);
                discs[b].centre = moved(discs[b].centre, direction, overlap / 2.0);
                has_moved = true;
            }
        }
    }
    for Disc { centre, radius } in discs {
        *centre = [0, 1].map(|axis| centre[axis].clamp(*radius, CANVAS[axis] - *radius));
    }
    has_moved
}
