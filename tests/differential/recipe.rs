//! A product described in few enough words to print and shrink, and its check against the oracle.

use fastrand::Rng;
use proptest::prelude::*;
use warpblas::{Backend, Engine, Format};

use crate::explore::Verdict;
use crate::judge::{self, Entries};
use crate::oracle::{self, Matrix, Semiring, Type, Value};
use crate::plan::Plan;
use crate::structure::{Numbering, Structure};
use crate::typed;
use crate::values::{Palette, Storage};

/// A semiring, and the types that A and B store.
#[derive(Clone, Copy, Debug)]
pub struct Algebra {
    pub semiring: Semiring<'static>,
    pub operands: [Type; 2],
}

impl Algebra {
    pub const fn new(monoid: &'static str, multiply: &'static str, domain: Type) -> Self {
        Self { semiring: Semiring { monoid, multiply, domain }, operands: [domain; 2] }
    }
}

#[derive(Clone, Debug)]
pub struct Recipe {
    pub algebra: Algebra,
    pub structure: Structure,
    /// Of the mask, A and B.
    pub storage: [Storage; 3],
    /// The mask's type if its values decide.
    pub mask_values: Option<Type>,
    /// Whether A, and B, are stored transposed and passed as views.
    pub transposed: [bool; 2],
    /// Whether the mask, and both operands, are uploaded first.
    pub resident: [bool; 2],
    pub palette: Palette,
    pub seed: u64,
    pub plans: Vec<Plan>,
}

/// A recipe with its mask, A and B as they are stored.
pub struct Case<'a> {
    pub recipe: &'a Recipe,
    pub matrices: [Matrix; 3],
}

/// The shape and the entries of `mxm`, and the result of `mxm_reduce`.
pub struct Outcome {
    pub shape: (usize, usize),
    pub entries: Entries,
    pub total: Value,
}

impl Recipe {
    /// `A·Bᵀ` on sparse host matrices under a structural mask, by every plan.
    pub fn plain(algebra: Algebra, structure: Structure) -> Self {
        Self {
            algebra,
            structure,
            storage: [Storage::of(Format::Sparse); 3],
            mask_values: None,
            transposed: [false, true],
            resident: [false; 2],
            palette: Palette { extremes_in_256: 0 },
            seed: 0,
            plans: Plan::all(),
        }
    }

    /// Any recipe with this algebra and these formats, by one plan.
    pub fn any(
        algebra: Algebra,
        formats: [Format; 3],
        structure: impl Strategy<Value = Structure>,
    ) -> impl Strategy<Value = Self> {
        let mask_values = prop::option::of(prop::sample::select(&Type::ALL[..]));
        let choices = any::<([bool; 2], [bool; 2])>();
        let plan = prop::sample::select(Plan::all());
        let seed = any::<u64>().no_shrink();
        (structure, formats.map(Storage::any), mask_values, choices, Palette::any(), seed, plan)
            .prop_map(move |(structure, storage, mask_values, choices, palette, seed, plan)| {
                let (transposed, resident) = choices;
                let plans = vec![plan];
                let plain = Self::plain(algebra, structure);
                Self { storage, mask_values, transposed, resident, palette, seed, plans, ..plain }
            })
    }

    /// The structure, with each dimension no larger than the formats can hold.
    fn storable_structure(&self) -> Structure {
        let [a, b] = self.transposed;
        let axes = [[0, 1], if a { [2, 0] } else { [0, 2] }, if b { [1, 2] } else { [2, 1] }];
        let mut structure = self.structure;
        for (storage, axes) in self.storage.iter().zip(axes) {
            let widest = match storage.format {
                Format::Full => [Numbering::Packed; 2],
                Format::Bitmap => [Numbering::Gaps; 2],
                Format::Sparse => [Numbering::Stretches, Numbering::Huge],
                _ => [Numbering::Huge; 2],
            };
            for (axis, widest) in axes.into_iter().zip(widest) {
                structure.numbering[axis] = structure.numbering[axis].min(widest);
            }
        }
        structure
    }

    /// The mask, A and B of the product, with nothing transposed.
    fn matrices(&self) -> [Matrix; 3] {
        let rng = &mut Rng::with_seed(self.seed);
        let [mask, a, b] = self.storable_structure().patterns(rng);
        let mut fill = |index: usize, (shape, positions), of, palette: Palette| {
            let draw = || palette.draw(of, self.algebra.semiring.monoid, rng);
            self.storage[index].fill(shape, positions, draw)
        };
        let [of_a, of_b] = self.algebra.operands;
        [
            fill(0, mask, self.mask_values.unwrap_or(Type::I8), Palette { extremes_in_256: 160 }),
            fill(1, a, of_a, self.palette),
            fill(2, b, of_b, self.palette).transpose(),
        ]
    }

    /// Checks the built-in semiring on a shared engine. Plans mean nothing to the CPU.
    pub fn check(&self, backend: Backend) -> Verdict {
        let plans = if backend == Backend::Cpu { &self.plans[..1] } else { &self.plans };
        let recipe = Self { plans: plans.to_vec(), ..self.clone() };
        recipe.check_with(crate::backends::engine(backend), typed::runner(self.algebra))
    }

    pub fn check_with(&self, engine: &Engine, run: typed::Runner) -> Verdict {
        let [mask, a, b] = self.matrices();
        let semiring = self.algebra.semiring;
        let (_, terms) =
            oracle::masked_product(&mask, self.mask_values.is_none(), &a, &b, semiring);
        let all_terms: Vec<Value> = terms.values().flatten().copied().collect();
        let shape = (mask.rows, mask.columns);
        let stored =
            |it: Matrix, index: usize| if self.transposed[index] { it.transpose() } else { it };
        let case = Case { recipe: self, matrices: [mask, stored(a, 0), stored(b, 1)] };
        let check = |engine: Engine| {
            let values =
                |it: &Outcome| it.entries.iter().map(|it| it.1).chain([it.total]).collect();
            let found = judge::repeated(
                semiring.monoid,
                semiring.output(),
                || run(&engine, &case),
                values,
            )?;
            if found.shape != shape {
                return Err(format!("the shape is {:?}, not {shape:?}", found.shape));
            }
            judge::entries(semiring.monoid, &found.entries, &terms)?;
            judge::sum(semiring.monoid, found.total, &all_terms)
                .map_err(|why| format!("mxm_reduce: {why}"))
        };
        self.plans.iter().try_for_each(|plan| {
            check(plan.applied_to(engine)).map_err(|why| format!("{plan:?}: {why}"))
        })
    }
}
