//! Makes the matrices that benchmarks work on, once for all rows that use them.

use std::path::PathBuf;
use std::rc::Rc;

use rayon::prelude::*;
use warpblas::Matrix;
use warpblas::graph::{EdgeList, Graph};
use warpblas::io::{Content, GraphReader};

use super::families::copies;
use super::name::{Job, Name, Source};
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::session::{Phase, Session};

/// The pattern of a matrix, by rows.
pub struct Csr {
    pub columns: usize,
    pub offsets: Vec<usize>,
    pub indices: Vec<u32>,
}

/// Which matrix of a graph.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Symmetric,
    /// The upper triangle, with the vertices in order of degree.
    Ordered,
    /// The upper triangle, as the vertices are numbered.
    Unordered,
}

/// `count` varied values from 0.5 to 1.5. Each salt gives others.
pub fn values(count: usize, salt: u32) -> Result<Vec<f32>> {
    let mut values = Vec::new();
    values
        .try_reserve_exact(count)
        .map_err(|_| Failure::Run(format!("host memory cannot hold {count} values")))?;
    values.par_extend((0..count).into_par_iter().map(|position| {
        let hash = (position as u32).wrapping_add(salt).wrapping_mul(2_654_435_761);
        0.5 + (hash >> 24) as f32 / 256.0
    }));
    Ok(values)
}

impl Csr {
    fn of_positions(size: usize, positions: impl ParallelIterator<Item = [u32; 2]>) -> Self {
        let off_diagonal = positions.filter(|[row, column]| row != column);
        let mut keys: Vec<u64> =
            off_diagonal.map(|[i, j]| u64::from(i) << 32 | u64::from(j)).collect();
        keys.par_sort_unstable();
        keys.dedup();
        let start_of = |row: usize| keys.partition_point(|&key| key >> 32 < row as u64);
        let offsets = (0..=size).into_par_iter().map(start_of).collect();
        Self { columns: size, offsets, indices: keys.par_iter().map(|&key| key as u32).collect() }
    }

    pub fn rows(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn row(&self, row: usize) -> &[u32] {
        &self.indices[self.offsets[row]..self.offsets[row + 1]]
    }

    /// The same with each column one further on, and the last one first.
    pub fn moved_on(&self) -> Self {
        let moved = |row| {
            let columns = self.row(row).iter().map(|&column| (column + 1) % self.columns as u32);
            columns
                .clone()
                .filter(|&column| column == 0)
                .chain(columns.filter(|&column| column > 0))
        };
        let indices = (0..self.rows()).into_par_iter().flat_map_iter(moved).collect();
        Self { columns: self.columns, offsets: self.offsets.clone(), indices }
    }

    pub fn first_rows(&self, rows: usize) -> Self {
        let indices = self.indices[..self.offsets[rows]].to_vec();
        Self { columns: self.columns, offsets: self.offsets[..=rows].to_vec(), indices }
    }

    pub fn pattern(&self) -> Result<Matrix<bool>> {
        let offsets = self.offsets.clone();
        let indices = self.indices.clone();
        Ok(Matrix::iso_from_csr(self.rows(), self.columns, offsets, indices, true)?)
    }

    pub fn with_values(&self, values: Vec<f32>) -> Result<Matrix<f32>> {
        let offsets = self.offsets.clone();
        let indices = self.indices.clone();
        Ok(Matrix::from_csr(self.rows(), self.columns, offsets, indices, values)?)
    }
}

pub struct Inputs {
    pub session: &'static Session,
    save: Option<PathBuf>,
    edges: Vec<(Source, Rc<EdgeList>)>,
    matrices: Vec<(Source, Part, Rc<Csr>)>,
}

impl Inputs {
    pub fn new(session: &'static Session, save: Option<PathBuf>) -> Self {
        Self { session, save, edges: Vec::new(), matrices: Vec::new() }
    }

    /// Frees what none of these benchmarks needs.
    pub fn keep_for(&mut self, names: &[Name]) {
        let needed = |source: &Source| {
            names.iter().any(|name| matches!(&name.job, Job::OnGraph(_, its) if its == source))
        };
        self.edges.retain(|(source, _)| needed(source));
        self.matrices.retain(|(source, ..)| needed(source));
    }

    pub fn edges(&mut self, source: &Source) -> Result<Rc<EdgeList>> {
        if let Some((_, edges)) = self.edges.iter().find(|(made, _)| made == source) {
            return Ok(Rc::clone(edges));
        }
        let seed = self.session.options.seed;
        let open = |path| GraphReader::new().directed(false).unweighted().open(path);
        let edges = self.session.on_host(Phase::Read, || match source {
            Source::Generated(generator) => Ok(generator.edges(seed)?),
            Source::Family(family, scale) => Ok(family.edges(*scale, seed)?),
            Source::File(path) => Ok(open(path)?.edges),
            Source::Copies(path, count) => {
                copies(&open(path)?.edges, *count, seed).ok_or_else(|| {
                    Failure::Run(format!(
                        "{count} copies of {} would pass 2²⁸ vertices or 2³⁰ edges",
                        path.display()
                    ))
                })
            }
        });
        let edges = Rc::new(edges?);
        self.edges.push((source.clone(), Rc::clone(&edges)));
        Ok(edges)
    }

    pub fn matrix(&mut self, name: &Name, source: &Source, part: Part) -> Result<Rc<Csr>> {
        if let Some((.., csr)) = self.matrices.iter().find(|it| (&it.0, it.1) == (source, part)) {
            return Ok(Rc::clone(csr));
        }
        let list = self.edges(source)?;
        let size = list.vertices();
        let edges = list.edges().par_iter();
        if size / 16 > list.edges().len().max(1 << 20) {
            return Err(Failure::Run(format!(
                "{name}: the graph has too few edges for its vertices"
            )));
        }
        let csr = self.session.on_host(Phase::Prepare, || -> Result<Csr> {
            Ok(match part {
                Part::Symmetric => {
                    Csr::of_positions(size, edges.flat_map_iter(|&[u, v]| [[u, v], [v, u]]))
                }
                Part::Unordered => {
                    Csr::of_positions(size, edges.map(|&[u, v]| [u.min(v), u.max(v)]))
                }
                Part::Ordered => {
                    let upper = Graph::new(self.session.engine(), &list)?.upper().download()?;
                    let columns = upper.columns();
                    let (offsets, indices, _) = upper.into_csr()?;
                    Csr { columns, offsets, indices }
                }
            })
        })?;
        self.save(name, part, &csr)?;
        let csr = Rc::new(csr);
        self.matrices.push((source.clone(), part, Rc::clone(&csr)));
        Ok(csr)
    }

    /// Writes little-endian u64 offsets and u32 indices.
    fn save(&self, name: &Name, part: Part, csr: &Csr) -> Result<()> {
        let Some(folder) = &self.save else { return Ok(()) };
        std::fs::create_dir_all(folder)
            .map_err(|cause| Failure::cannot_write(folder.display(), &cause))?;
        let letter = match part {
            Part::Symmetric => 'S',
            Part::Ordered => 'U',
            Part::Unordered => 'T',
        };
        let stem = name.input().replace([':', '/'], "_");
        let offsets: Vec<u8> =
            csr.offsets.iter().flat_map(|&at| (at as u64).to_le_bytes()).collect();
        let indices: Vec<u8> = csr.indices.iter().flat_map(|column| column.to_le_bytes()).collect();
        for (array, bytes) in [("offsets", offsets), ("indices", indices)] {
            Output::new(&folder.join(format!("{stem}.{letter}.{array}")), Content::Matrix)?
                .write(|file| file.write_with(|out| out.write_all(&bytes)).map(|()| Vec::new()))?;
        }
        Ok(())
    }
}
