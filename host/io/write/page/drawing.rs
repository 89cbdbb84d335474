//! A scene as inline SVG.

use maud::{Markup, html};

use super::labels::{self, Placed};
use super::layout::{self, CANVAS, Disc, Point, heading, moved};
use super::scene::{Line, Scene};
use super::text::colour;

/// A phone shrinks the drawing to under half, so it has fewer labels in a larger font. The style sheet shows one
/// of these sets.
const LETTERINGS: [Lettering; 2] = [
    Lettering { class: "names wide", font: 12.5, most: 80 },
    Lettering { class: "names narrow", font: 26.0, most: 12 },
];

/// No number fits in a smaller disc.
const NUMBERED_RADIUS: f64 = 5.5;

const ARROW_LENGTH: f64 = 6.0;

struct Lettering {
    class: &'static str,
    font: f64,
    most: usize,
}

/// The scene must have a disc. `description` is for those who cannot see it.
pub(super) fn drawing(scene: &Scene, seed: u64, description: &str) -> Markup {
    let springs: Vec<_> = scene.lines.iter().map(|line| line.spring).collect();
    let discs = layout::arrange(&scene.radii, &springs, seed);
    let texts: Vec<_> = scene.marks.iter().map(|mark| mark.label.as_str()).collect();
    let labels = LETTERINGS.map(|it| labels::place(&discs, &texts, it.font, it.most));
    // The more lines, the fainter each.
    let opacity = (12.0 / (scene.lines.len() as f64).sqrt()).clamp(0.12, 0.65);
    html! {
        svg.drawing viewBox=(view(&discs, &labels)) role="img" aria-label=(description) {
            g.lines stroke-opacity=(format!("{opacity:.2}")) {
                @for it in &scene.lines { (line(scene, it, &discs)) }
            }
            g.discs {
                @for (mark, disc) in scene.marks.iter().zip(&discs) {
                    @let [x, y] = disc.centre.map(pixels);
                    circle class=(colour(mark.community)) cx=(x) cy=(y) r=(pixels(disc.radius)) {
                        title { (mark.hint) }
                    }
                    @if scene.is_numbered && disc.radius >= NUMBERED_RADIUS {
                        text x=(x) y=(y) font-size=(pixels((disc.radius * 1.1).min(24.0))) {
                            (mark.community)
                        }
                    }
                }
            }
            @for (lettering, placed) in LETTERINGS.iter().zip(&labels) {
                g class=(lettering.class) font-size=(lettering.font) {
                    @for label in placed {
                        @let [x, y] = label.centre.map(pixels);
                        text x=(x) y=(y) { (texts[label.disc]) }
                    }
                }
            }
        }
    }
}

/// The whole width of the canvas, and as much of its height as is used.
fn view(discs: &[Disc], labels: &[Vec<Placed>]) -> String {
    let as_disc = |label: &Placed| Disc { centre: label.centre, radius: label.reach[1] };
    let all = discs.iter().copied().chain(labels.iter().flatten().map(as_disc));
    let [[_, top], [_, bottom]] = layout::bounds(all);
    format!("0 {:.0} {} {:.0}", top - 6.0, CANVAS[0], bottom - top + 12.0)
}

/// It has the colour of a community if it stays inside.
fn line(scene: &Scene, line: &Line, discs: &[Disc]) -> Markup {
    let [from, to] = line.spring.ends.map(|end| discs[end]);
    let [first, second] = line.spring.ends.map(|end| scene.marks[end].community);
    let (_, [x, y]) = heading(to.centre, from.centre);
    let tip = moved(to.centre, [x, y], to.radius);
    let mut path = format!("M{}L{}", point(from.centre), point(tip));
    if scene.has_arrows {
        let base = moved(tip, [x, y], ARROW_LENGTH + line.width);
        let [left, right] = [0.5, -0.5].map(|side| moved(base, [-y, x], side * ARROW_LENGTH));
        path += &format!("M{}L{} {}", point(left), point(tip), point(right));
    }
    let class = (first == second).then(|| colour(first));
    html! {
        path class=[class] stroke-width=(pixels(line.width)) d=(path) {
            @if let Some(hint) = &line.hint { title { (hint) } }
        }
    }
}

fn pixels(length: f64) -> String {
    format!("{length:.1}")
}

fn point([x, y]: Point) -> String {
    format!("{x:.1} {y:.1}")
}
