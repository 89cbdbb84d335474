//! The kernels. This crate is compiled twice: into the program, for the emulator, and to PTX.
#![no_std]

pub mod attention;
pub mod squares;

warpblas_simt::entry!(attention = attention::Attention);
warpblas_simt::entry!(squares = squares::Squares);
