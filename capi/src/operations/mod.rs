//! The operations. Each checks its domains and shapes, and makes its result through a [`Write`].

mod apply;
mod binary;
mod indexed;
mod reduce;
mod write;

pub use apply::{apply, apply_index, bind, select, transpose};
pub use binary::{ewise_add, ewise_mult, kronecker, mxm, mxv, vxm};
pub use indexed::{ALL, Indices, Line, assign, assign_line, assign_value, extract, extract_column};
pub use reduce::{Reducer, reduce_rows, reduce_whole};
pub use write::Write;
