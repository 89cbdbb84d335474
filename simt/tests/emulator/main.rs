//! Each of the emulator's checks fires on a broken kernel, and right kernels pass.

mod accesses;
mod collectives;
mod floats;
mod harness;
mod launches;
mod races;
mod streams;
