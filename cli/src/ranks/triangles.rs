//! `warpblas triangles` on several ranks, none of which holds all the vertices.

use std::collections::BTreeMap;

use warpblas::cluster::VertexTriangles;
use warpblas::graph::{Histogram, Needs, Per};
use warpblas::io::IdSurvey;

use super::Job;
use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::account::describe;
use crate::output::Output;
use crate::session::Phase;

impl Job<'_> {
    pub(super) fn triangles(&self, output: Option<Output>, per: Per) -> Result<()> {
        let Self { cluster, session, analysis } = *self;
        let Analysis { input, edges: options, .. } = analysis;
        let generator = self.generator()?;
        let graph = session.on_host(Phase::Read, || match generator {
            Some(generator) => cluster.generate(generator, session.options.seed),
            None => cluster.open(&input.reader(options), &input.graph),
        })?;
        self.warn(graph.report());

        let engine = session.engine();
        let vertices = graph.vertices();
        let edges = graph.edges() as usize;
        let mut summary = describe(graph.report(), Needs::Simple, vertices, edges);
        let triangles = if per == Per::Vertex {
            let counts = session.on_host(Phase::Compute, || graph.triangles_by_vertex(engine))?;
            let (frequencies, ids) = survey(&counts)?;
            if analysis.output.is_some() {
                self.write(output, &counts, ids)?;
            }
            summary.block(Histogram::of_counts("triangles", "vertices", vertices, frequencies));
            counts.total()
        } else {
            session.on_host(Phase::Compute, || graph.count_triangles(engine))?
        };
        summary.key("vertices", vertices).key("edges", edges).field("triangles", triangles);
        self.on_root(|| session.finish(summary))
    }

    /// Brings the vertices to rank 0's table. Only that rank has the output.
    fn write(&self, output: Option<Output>, counts: &VertexTriangles, ids: IdSurvey) -> Result<()> {
        let mut are_sent = false;
        let written = self.session.write(output, |file| {
            file.write_counts("triangles", ids, |take| {
                are_sent = true;
                counts.for_each(take)
            })
        });
        // The other ranks send their vertices whether or not rank 0 got as far as writing them.
        if !are_sent {
            counts.for_each(|_, _| {})?;
        }
        written
    }
}

/// How many vertices have each number of triangles, and what type of column their ids need.
fn survey(counts: &VertexTriangles) -> Result<(BTreeMap<u64, usize>, IdSurvey)> {
    let mut frequencies = BTreeMap::new();
    let mut ids = IdSurvey::default();
    counts.for_each(|label, count| {
        ids.add(label);
        if count > 0 {
            *frequencies.entry(count).or_default() += 1;
        }
    })?;
    Ok((frequencies, ids))
}
