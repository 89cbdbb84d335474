//! Graphs that are spread over the processes of an MPI job. Needs the `mpi` feature.
//!
//! Each process, or *rank*, reads a share of the input. For triangles it ends up with every P-th row of U,
//! and multiplies them by each rank's rows in turn, which is one tile of `C<U> = U·Uᵀ` at a time. For
//! searches, ranks and components, see [`SpreadNetwork`].
//!
//! Calls that say they are *collective* must be made by every rank, in the same order. If one fails
//! on any rank, it gives the same error on all.
//!
//! ```no_run
//! use warpblas::{Engine, cluster::Cluster, io::GraphReader};
//!
//! let cluster = Cluster::join()?.expect("started by mpirun");
//! let engine = cluster.agree(Engine::auto())?;
//! let triangles = cluster.open(&GraphReader::new(), "graph.txt")?.count_triangles(&engine)?;
//! if cluster.rank() == 0 {
//!     println!("{triangles}");
//! }
//! cluster.leave();
//! # Ok::<(), warpblas::Error>(())
//! ```

mod algorithms;
mod by_vertex;
mod graph;
mod messages;
mod network;
mod rows;
mod triangles;
mod vertices;

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;

use mpi::Threading;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::Communicator;

pub use algorithms::SpreadAlgorithm;
pub use by_vertex::VertexTriangles;
pub use graph::SpreadGraph;
pub use network::SpreadNetwork;

use crate::{Error, Result};

/// One of these is set by each launcher: Open MPI's, those that speak PMIx, and MPICH's.
const LAUNCHER_VARIABLES: [&str; 3] = ["OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"];

/// Where launchers give a job's size or a process's rank, each with its value in a job of one.
const ALONE: [(&str, &str); 4] =
    [("OMPI_COMM_WORLD_SIZE", "1"), ("PMI_SIZE", "1"), ("PMIX_RANK", "0"), ("PMI_RANK", "0")];

/// This process's place in an MPI job. It stays on the thread that joined.
///
/// ```compile_fail,E0277
/// fn is_send<T: Send>() {}
/// is_send::<warpblas::cluster::Cluster>();
/// ```
///
/// A rank that ends without [`Self::leave`], as after a panic, makes the launcher end the others.
pub struct Cluster {
    /// Dropping it waits for all ranks, which could be for ever.
    universe: ManuallyDrop<Universe>,
    world: SimpleCommunicator,
    local_rank: usize,
    bytes_sent: Cell<u64>,
    /// Only the thread that joined may call MPI. MPICH's handles are integers, which could be sent.
    one_thread: PhantomData<*const ()>,
}

impl Cluster {
    /// Starts MPI, or gives `None` at no cost if no launcher started this process. Collective.
    ///
    /// # Errors
    /// If this process has started MPI before, the launcher belongs to another MPI library than this
    /// build does, or the library cannot be used beside other threads.
    pub fn join() -> Result<Option<Self>> {
        if LAUNCHER_VARIABLES.iter().all(|name| std::env::var_os(name).is_none()) {
            return Ok(None);
        }
        let (universe, granted) = mpi::initialize_with_threading(Threading::Funneled)
            .ok_or_else(|| Error::invalid("this process has already started MPI"))?;
        let world = universe.world();
        let says_otherwise =
            |&&(name, alone): &&(&str, &str)| std::env::var(name).is_ok_and(|it| it != alone);
        if let (1, Some((name, _))) = (world.size(), ALONE.iter().find(says_otherwise)) {
            return Err(Error::invalid(format!(
                "{name} says that there are several processes, but MPI sees only this one; use the \
                 mpirun of the MPI library that this program was built with"
            )));
        }
        if granted < Threading::Funneled {
            return Err(Error::invalid("this MPI library was built without support for threads"));
        }
        let local_rank = world.split_shared(world.rank()).rank() as usize;
        let universe = ManuallyDrop::new(universe);
        let bytes_sent = Cell::new(0);
        Ok(Some(Self { universe, world, local_rank, bytes_sent, one_thread: PhantomData }))
    }

    /// This process's number, from 0.
    pub fn rank(&self) -> usize {
        self.world.rank() as usize
    }

    /// The number of processes.
    pub fn ranks(&self) -> usize {
        self.world.size() as usize
    }

    /// This process's number among those on its machine, by which to pick a GPU.
    pub fn local_rank(&self) -> usize {
        self.local_rank
    }

    /// Waits for all ranks, and ends MPI. Collective.
    pub fn leave(self) {
        let most = self.of_each(self.bytes_sent.get()).into_iter().max();
        tracing::info!("the busiest rank sent {} bytes", most.unwrap_or(0));
        drop(self.world);
        drop(ManuallyDrop::into_inner(self.universe));
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Cluster(rank {} of {})", self.rank(), self.ranks())
    }
}
