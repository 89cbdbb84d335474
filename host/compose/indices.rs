//! Puts indices in order, and lists those that a mask allows.

use super::{Indices, Masked};
use crate::ops::indices::{ListColumns, SortList};
use crate::primitives::indices::{List, SortedList};
use crate::runtime::Input;
use crate::{Engine, Result};

/// Indices in order.
pub(crate) struct Ordered {
    /// Ascending, and once each.
    pub(crate) distinct: Indices,
    /// Where each was given, if none is repeated.
    pub(crate) sources: Indices,
    /// The least that was given twice.
    pub(crate) repeat: Option<u32>,
}

impl Engine {
    /// A list is sorted where it is.
    pub(super) fn sorted(&self, list: &List) -> Result<SortedList> {
        match list.host_copy() {
            Some(_) => self.install(|| SortList(list).on_host()),
            None => self.run(&SortList(list), [] as [Input; 0]),
        }
    }

    pub(crate) fn ordered(&self, indices: &Indices) -> Result<Ordered> {
        let in_order = Indices::Range(0..indices.len());
        let Indices::List(list) = indices else {
            return Ok(Ordered { distinct: indices.clone(), sources: in_order, repeat: None });
        };
        let SortedList { distinct, sources, repeats } = self.sorted(list)?;
        Ok(Ordered {
            distinct: Indices::List(distinct),
            sources: sources.map_or(in_order, Indices::List),
            repeat: repeats.map(|it| it.least),
        })
    }

    /// The indices that a vector's mask allows.
    pub(crate) fn allowed_indices(&self, mask: &Masked) -> Result<Indices> {
        let shape = mask.array.outline().shape();
        if mask.allows_all() {
            return Ok(Indices::Range(0..shape[1]));
        }
        let allowed = self.restrict(Masked::none(shape).array, mask)?;
        self.run(&ListColumns, [self.compressed(allowed)?]).map(Indices::List)
    }
}
