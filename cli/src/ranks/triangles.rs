//! `warpblas triangles` on several ranks, none of which holds all the vertices.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

use warpblas::cluster::VertexTriangles;
use warpblas::graph::{Histogram, Per};

use super::Job;
use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::account::describe;
use crate::output::Output;
use crate::output::ids::IdWriter;
use crate::output::rows::append_figure;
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
        let mut summary = describe(graph.report(), None, vertices, edges);
        let triangles = if per == Per::Vertex {
            let counts = session.on_host(Phase::Compute, || graph.triangles_by_vertex(engine))?;
            let mut frequencies = None;
            let written = session.write(output, |out, output| {
                let mut table = Rows::new(out, output);
                let gathered = frequencies.insert(gather(&counts, Some(&mut table)));
                // A table that lacks some vertices must not replace the file.
                gathered.as_ref().map_err(|_| io::ErrorKind::Interrupted)?;
                table.finish(output)
            });
            // The other ranks send their vertices whether or not rank 0 got as far as writing them.
            let frequencies = frequencies.unwrap_or_else(|| gather(&counts, None))?;
            written?;
            summary.block(Histogram::of_counts("triangles", "vertices", vertices, frequencies));
            counts.total()
        } else {
            session.on_host(Phase::Compute, || graph.count_triangles(engine))?
        };
        summary.key("vertices", vertices).key("edges", edges).field("triangles", triangles);
        self.on_root(|| session.finish(summary))
    }
}

/// Brings the vertices to rank 0's table, and gives how many have each number of triangles.
fn gather(counts: &VertexTriangles, mut table: Option<&mut Rows>) -> Result<BTreeMap<u64, usize>> {
    let mut frequencies = BTreeMap::new();
    counts.for_each(|label, count| {
        if count > 0 {
            *frequencies.entry(count).or_default() += 1;
        }
        if let Some(table) = &mut table {
            table.ids.append_first(label, &mut table.line);
            append_figure(count.into(), table.ids.separator, &mut table.line);
            table.end_line();
        }
    })?;
    Ok(frequencies)
}

/// A table that is written as its rows arrive. After a failure it drops them.
struct Rows<'a> {
    out: BufWriter<&'a mut dyn Write>,
    ids: IdWriter,
    line: Vec<u8>,
    written: io::Result<()>,
}

impl<'a> Rows<'a> {
    fn new(out: &'a mut dyn Write, output: &Output) -> Self {
        let ids = IdWriter::new(output);
        let line = [&b"vertex"[..], b"triangles"].join(&ids.separator);
        let mut rows = Self { out: BufWriter::new(out), ids, line, written: Ok(()) };
        rows.end_line();
        rows
    }

    fn end_line(&mut self) {
        self.line.push(b'\n');
        if self.written.is_ok() {
            self.written = self.out.write_all(&self.line);
        }
        self.line.clear();
    }

    fn finish(mut self, output: &Output) -> io::Result<()> {
        self.written.and_then(|()| self.out.flush()).map(|()| self.ids.warn(output))
    }
}
