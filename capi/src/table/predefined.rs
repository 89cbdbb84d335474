//! The predefined operators, monoids, semirings and descriptors.

use warpblas::untyped::Select;

use super::types::*;
use crate::border::parameters::*;
use crate::objects::{self, Handle, IndexOperator, Key, Object, Operator};
use crate::operations::ALL;

#[unsafe(export_name = "GrB_ALL")]
static ALL_INDICES: &u64 = &ALL;

objects! { Global ["GrB_GLOBAL"] = objects::Global; }

fn monoid(operator: &'static Object<Operator>) -> objects::Monoid {
    objects::Monoid::built_in(Handle::Predefined(operator))
}

fn semiring(
    addition: &'static Object<objects::Monoid>,
    multiplication: &'static Object<Operator>,
) -> objects::Semiring {
    objects::Semiring::new(Handle::Predefined(addition), Handle::Predefined(multiplication))
        .expect("the table is right")
}

/// The rows of the operators on one type, of which monoids and semirings are made.
macro_rules! arithmetic {
    ($T:ident) => {
        objects! {
            BinaryOp ["GrB_PLUS_" $T] as PLUS = Operator::binary::<$T>("plus");
            BinaryOp ["GrB_TIMES_" $T] as TIMES = Operator::binary::<$T>("times");
            BinaryOp ["GrB_MIN_" $T] as MIN = Operator::binary::<$T>("min");
            BinaryOp ["GrB_MAX_" $T] as MAX = Operator::binary::<$T>("max");
            BinaryOp ["GrB_FIRST_" $T] as FIRST = Operator::binary::<$T>("first");
            BinaryOp ["GrB_SECOND_" $T] as SECOND = Operator::binary::<$T>("second");
        }
    };
}

each!(T in built_ins {
    objects! {
        UnaryOp ["GrB_IDENTITY_" T] = Operator::unary::<T>("identity");
        UnaryOp ["GrB_ABS_" T] = Operator::unary::<T>("abs");
        UnaryOp ["GrB_AINV_" T] = Operator::unary::<T>("ainv");
        UnaryOp ["GrB_MINV_" T] = Operator::unary::<T>("minv");

        BinaryOp ["GrB_ONEB_" T] = Operator::binary::<T>("pair");
        BinaryOp ["GrB_MINUS_" T] = Operator::binary::<T>("minus");
        BinaryOp ["GrB_DIV_" T] = Operator::binary::<T>("div");
        BinaryOp ["GrB_EQ_" T] = Operator::binary::<T>("eq");
        BinaryOp ["GrB_NE_" T] = Operator::binary::<T>("ne");
        BinaryOp ["GrB_LT_" T] = Operator::binary::<T>("lt");
        BinaryOp ["GrB_LE_" T] = Operator::binary::<T>("le");
        BinaryOp ["GrB_GT_" T] = Operator::binary::<T>("gt");
        BinaryOp ["GrB_GE_" T] = Operator::binary::<T>("ge");

        IndexUnaryOp ["GrB_VALUEEQ_" T] = IndexOperator::of_value::<T>("eq", Select::Equal);
        IndexUnaryOp ["GrB_VALUENE_" T] = IndexOperator::of_value::<T>("ne", Select::NotEqual);
        IndexUnaryOp ["GrB_VALUELT_" T] = IndexOperator::of_value::<T>("lt", Select::Less);
        IndexUnaryOp ["GrB_VALUELE_" T] = IndexOperator::of_value::<T>("le", Select::AtMost);
        IndexUnaryOp ["GrB_VALUEGT_" T] = IndexOperator::of_value::<T>("gt", Select::Greater);
        IndexUnaryOp ["GrB_VALUEGE_" T] = IndexOperator::of_value::<T>("ge", Select::AtLeast);
    }
});

each!(T in numbers {
    arithmetic!(T);
    objects! {
        Monoid ["GrB_PLUS_MONOID_" T] as SUM = monoid(&PLUS);
        Monoid ["GrB_TIMES_MONOID_" T] = monoid(&TIMES);
        Monoid ["GrB_MIN_MONOID_" T] as LEAST = monoid(&MIN);
        Monoid ["GrB_MAX_MONOID_" T] as GREATEST = monoid(&MAX);

        Semiring ["GrB_PLUS_TIMES_SEMIRING_" T] = semiring(&SUM, &TIMES);
        Semiring ["GrB_PLUS_MIN_SEMIRING_" T] = semiring(&SUM, &MIN);
        Semiring ["GrB_MIN_PLUS_SEMIRING_" T] = semiring(&LEAST, &PLUS);
        Semiring ["GrB_MIN_TIMES_SEMIRING_" T] = semiring(&LEAST, &TIMES);
        Semiring ["GrB_MIN_MAX_SEMIRING_" T] = semiring(&LEAST, &MAX);
        Semiring ["GrB_MIN_FIRST_SEMIRING_" T] = semiring(&LEAST, &FIRST);
        Semiring ["GrB_MIN_SECOND_SEMIRING_" T] = semiring(&LEAST, &SECOND);
        Semiring ["GrB_MAX_PLUS_SEMIRING_" T] = semiring(&GREATEST, &PLUS);
        Semiring ["GrB_MAX_TIMES_SEMIRING_" T] = semiring(&GREATEST, &TIMES);
        Semiring ["GrB_MAX_MIN_SEMIRING_" T] = semiring(&GREATEST, &MIN);
        Semiring ["GrB_MAX_FIRST_SEMIRING_" T] = semiring(&GREATEST, &FIRST);
        Semiring ["GrB_MAX_SECOND_SEMIRING_" T] = semiring(&GREATEST, &SECOND);
    }
});

each!(T in integers {
    objects! {
        UnaryOp ["GrB_BNOT_" T] = Operator::unary::<T>("bnot");
        BinaryOp ["GrB_BOR_" T] = Operator::binary::<T>("bor");
        BinaryOp ["GrB_BAND_" T] = Operator::binary::<T>("band");
        BinaryOp ["GrB_BXOR_" T] = Operator::binary::<T>("bxor");
        BinaryOp ["GrB_BXNOR_" T] = Operator::binary::<T>("bxnor");
    }
});

each!(T in [BOOL] {
    arithmetic!(T);
    objects! {
        UnaryOp ["GrB_LNOT"] = Operator::unary::<T>("lnot");
        BinaryOp ["GrB_LOR"] as LOR = Operator::binary::<T>("lor");
        BinaryOp ["GrB_LAND"] as LAND = Operator::binary::<T>("land");
        BinaryOp ["GrB_LXOR"] as LXOR = Operator::binary::<T>("lxor");
        BinaryOp ["GrB_LXNOR"] as LXNOR = Operator::binary::<T>("lxnor");

        Monoid ["GrB_LOR_MONOID_" T] as SOME = monoid(&LOR);
        Monoid ["GrB_LAND_MONOID_" T] as EVERY = monoid(&LAND);
        Monoid ["GrB_LXOR_MONOID_" T] as PARITY = monoid(&LXOR);
        Monoid ["GrB_LXNOR_MONOID_" T] as EQUIVALENCE = monoid(&LXNOR);

        Semiring ["GrB_LOR_LAND_SEMIRING_" T] = semiring(&SOME, &LAND);
        Semiring ["GrB_LAND_LOR_SEMIRING_" T] = semiring(&EVERY, &LOR);
        Semiring ["GrB_LXOR_LAND_SEMIRING_" T] = semiring(&PARITY, &LAND);
        Semiring ["GrB_LXNOR_LOR_SEMIRING_" T] = semiring(&EQUIVALENCE, &LOR);
    }
});

each!(T in [INT32 INT64] {
    objects! {
        IndexUnaryOp ["GrB_ROWINDEX_" T] = IndexOperator::shifted::<T>(Key::Row);
        IndexUnaryOp ["GrB_COLINDEX_" T] = IndexOperator::shifted::<T>(Key::Column);
        IndexUnaryOp ["GrB_DIAGINDEX_" T] = IndexOperator::shifted::<T>(Key::Diagonal);
    }
});

objects! {
    IndexUnaryOp ["GrB_TRIL"] = IndexOperator::of_place(Key::Diagonal, "le", Select::OnOrBelow);
    IndexUnaryOp ["GrB_TRIU"] = IndexOperator::of_place(Key::Diagonal, "ge", Select::OnOrAbove);
    IndexUnaryOp ["GrB_DIAG"] = IndexOperator::of_place(Key::Diagonal, "eq", Select::On);
    IndexUnaryOp ["GrB_OFFDIAG"] = IndexOperator::of_place(Key::Diagonal, "ne", Select::Off);
    IndexUnaryOp ["GrB_ROWLE"] = IndexOperator::of_place(Key::Row, "le", Select::RowAtMost);
    IndexUnaryOp ["GrB_ROWGT"] = IndexOperator::of_place(Key::Row, "gt", Select::RowGreater);
    IndexUnaryOp ["GrB_COLLE"] = IndexOperator::of_place(Key::Column, "le", Select::ColumnAtMost);
    IndexUnaryOp ["GrB_COLGT"] = IndexOperator::of_place(Key::Column, "gt", Select::ColumnGreater);
}

macro_rules! descriptors {
    ($($letters:literal)*) => {
        objects! { $(Descriptor ["GrB_DESC_" $letters] = objects::Descriptor::named($letters);)* }
    };
}

descriptors! {
    "T0" "T1" "T0T1"
    "C" "CT0" "CT1" "CT0T1"
    "S" "ST0" "ST1" "ST0T1"
    "SC" "SCT0" "SCT1" "SCT0T1"
    "R" "RT0" "RT1" "RT0T1"
    "RC" "RCT0" "RCT1" "RCT0T1"
    "RS" "RST0" "RST1" "RST0T1"
    "RSC" "RSCT0" "RSCT1" "RSCT0T1"
}
