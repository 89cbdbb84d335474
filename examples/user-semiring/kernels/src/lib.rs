//! A semiring that finds the cost of the cheapest routes and counts them, and some operators to go with it.
//! The crate is compiled twice: into the program, and to PTX.
#![no_std]

use bytemuck::{Pod, Zeroable};
use warpblas_kernels::algebra::{UserBinary, UserMonoid, UserSemiring, UserUnary, UserValue};

/// Some routes of equal cost. Being aligned to its size, it is read with one load.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct Routes {
    pub cost: u32,
    pub count: u32,
}

impl UserValue for Routes {}

/// Adding keeps the cheaper routes, and multiplying joins routes end to end.
pub struct Cheapest;

impl UserMonoid for Cheapest {
    type Value = Routes;
    const IDENTITY: Routes = Routes { cost: u32::MAX, count: 0 };

    #[inline]
    fn add(a: Routes, b: Routes) -> Routes {
        let cost = a.cost.min(b.cost);
        let count = |routes: Routes| if routes.cost == cost { routes.count } else { 0 };
        Routes { cost, count: count(a).wrapping_add(count(b)) }
    }
}

impl UserSemiring for Cheapest {
    type A = Routes;
    type B = Routes;
    type Monoid = Self;

    #[inline]
    fn multiply(a: Routes, b: Routes) -> Routes {
        Routes { cost: a.cost.saturating_add(b.cost), count: a.count.wrapping_mul(b.count) }
    }
}

/// The same monoid, where a route costs as much as its dearest part.
pub struct Bottleneck;

impl UserSemiring for Bottleneck {
    type A = Routes;
    type B = Routes;
    type Monoid = Cheapest;

    #[inline]
    fn multiply(a: Routes, b: Routes) -> Routes {
        Routes { cost: a.cost.max(b.cost), ..Cheapest::multiply(a, b) }
    }
}

/// What the routes cost.
pub struct Cost;

impl UserUnary for Cost {
    type Input = Routes;
    type Output = u32;

    #[inline]
    fn apply(routes: Routes) -> u32 {
        routes.cost
    }
}

/// Adds a toll.
pub struct Toll;

impl UserBinary for Toll {
    type A = Routes;
    type B = u32;
    type Output = Routes;

    #[inline]
    fn apply(routes: Routes, toll: u32) -> Routes {
        Routes { cost: routes.cost.saturating_add(toll), ..routes }
    }
}

warpblas_kernels::export_semiring!(Cheapest);
warpblas_kernels::export_semiring!(Bottleneck);
warpblas_kernels::export_unary!(Cost);
warpblas_kernels::export_binary!(Toll);
