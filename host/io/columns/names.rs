//! Numbers columns of names, in the order of their bytes.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::integers::Integers;
use super::pieces::{Piece, Pieces, edges_of, renumber, tasks};
use super::{Ids, Numbered, check_lengths};
use crate::cpu::{memory, parallel};
use crate::io::fault::excerpt;
use crate::io::ids::Interner;
use crate::io::keys::{Bytes, Keys};
use crate::ops::edges::OwnedEdges;
use crate::{Engine, Error, Result};

/// A piece of a column of text.
pub trait Texts: Piece {
    /// The bytes of one row, which should be UTF-8.
    fn text(&self, row: usize) -> &[u8];
}

impl Piece for &Bytes {
    fn rows(&self) -> usize {
        self.len()
    }
}

impl Texts for &Bytes {
    fn text(&self, row: usize) -> &[u8] {
        self.key(row)
    }
}

/// A piece of a column of names.
pub struct NamePiece<'a> {
    /// One for each row, or with `codes` a dictionary. Those that no row has are no vertices.
    pub names: Box<dyn Texts + 'a>,
    /// Which of the names each row has.
    pub codes: Option<Box<dyn Integers + 'a>>,
}

impl Piece for NamePiece<'_> {
    fn rows(&self) -> usize {
        self.codes.as_ref().map_or(self.names.rows(), Piece::rows)
    }
}

impl NamePiece<'_> {
    /// The place among the names of each of these rows.
    fn places(&self, rows: Range<usize>) -> Result<Vec<u64>> {
        let Some(codes) = &self.codes else { return Ok(rows.map(|row| row as u64).collect()) };
        let mut places = Vec::new();
        codes.offsets(rows, 0, &mut places);
        let names = self.names.rows();
        if places.iter().max().is_some_and(|&greatest| greatest >= names as u64) {
            return Err(Error::invalid(format!(
                "a code is outside its dictionary of {names} names"
            )));
        }
        Ok(places)
    }

    fn tickets_at(&self, places: &[u64], interner: &Interner<Bytes>) -> Result<Vec<u32>> {
        interner.intern_each(places.len(), |at| self.names.text(places[at] as usize))
    }

    /// The ticket of each name in use, if the dictionary is short enough to repay finding those.
    fn dictionary_tickets(&self, interner: &Interner<Bytes>) -> Result<Option<Vec<u32>>> {
        if self.names.rows() >= self.rows() {
            return Ok(None);
        }
        let mut tickets = memory::zeroed::<u32>(self.names.rows())?;
        // Each is a mark until it is a ticket.
        let slots = memory::atomic(&mut tickets);
        let mark = |task| {
            let marks = self.places(task)?.into_iter().map(|place| &slots[place as usize]);
            // Most codes repeat, and a load leaves the cache line shared.
            marks.filter(|it| it.load(Relaxed) == 0).for_each(|it| it.store(1, Relaxed));
            Ok(())
        };
        parallel::map(tasks(self.rows()), mark).into_iter().collect::<Result<()>>()?;
        let look_up = |task: Range<usize>| {
            let used = task.filter(|&place| slots[place].load(Relaxed) != 0);
            let used: Vec<u64> = used.map(|place| place as u64).collect();
            for (&place, ticket) in used.iter().zip(self.tickets_at(&used, interner)?) {
                slots[place as usize].store(ticket, Relaxed);
            }
            Ok(())
        };
        parallel::map(tasks(slots.len()), look_up).into_iter().collect::<Result<()>>()?;
        Ok(Some(tickets))
    }
}

/// A piece with what is known of its dictionary.
struct Prepared<'a, 'b> {
    piece: &'a NamePiece<'b>,
    dictionary_tickets: Option<Vec<u32>>,
}

impl Piece for Prepared<'_, '_> {
    fn rows(&self) -> usize {
        self.piece.rows()
    }
}

fn prepared<'a, 'b>(
    column: &'a Pieces<NamePiece<'b>>,
    interner: &Interner<Bytes>,
) -> Result<Pieces<Prepared<'a, 'b>>> {
    let prepare = |piece: &'a NamePiece<'b>| {
        Ok(Prepared { piece, dictionary_tickets: piece.dictionary_tickets(interner)? })
    };
    parallel::map(column.iter(), prepare).into_iter().collect()
}

/// Numbers the sources and the targets, on the host.
pub fn number_names(columns: &[Pieces<NamePiece>; 2]) -> Result<Numbered> {
    check_lengths(columns.each_ref().map(Pieces::rows), "source and target")?;
    let interner = Interner::default();
    let columns = [prepared(&columns[0], &interner)?, prepared(&columns[1], &interner)?];
    let mut edges = edges_of(&columns, |Prepared { piece, dictionary_tickets }, rows| {
        let places = piece.places(rows)?;
        match dictionary_tickets {
            Some(tickets) => Ok(places.iter().map(|&place| tickets[place as usize]).collect()),
            None => piece.tickets_at(&places, &interner),
        }
    })?;
    let (names, ranks) = interner.finish().sort_bytes()?;
    if let Some(name) = names.iter().find(|name| str::from_utf8(name).is_err()) {
        let name = excerpt(&String::from_utf8_lossy(name));
        return Err(Error::invalid(format!("the id {name} is not UTF-8")));
    }
    renumber(&mut edges, |ticket| ranks[ticket as usize]);
    Ok(Numbered {
        edges: OwnedEdges::Host(edges),
        engine: Engine::on_cpu(),
        ids: Ids::Names(names),
    })
}
