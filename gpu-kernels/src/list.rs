//! The one list of kernels. The PTX's entry points, the tables that the host launches from, and the
//! macros that export a user's operators are all made from it.

pub use warpblas_simt::entry;
use warpblas_simt::{Entry, Kernel};

use crate::algebra::{BuiltinFunction, BuiltinMonoid, BuiltinSemiring};
use crate::operators::{Function, Monoid, Semiring};

/// Hands one group of kernels, each as `entry_point = path`, to the macro `$then`.
#[doc(hidden)]
#[macro_export]
macro_rules! kernels {
    (for_each_semiring => $then:ident!($($argument:tt)*)) => {
        $then! { [$($argument)*]
            dot_thread = ops::mxm::thread::Thread,
            dot_sieve = ops::mxm::sieve::Sieve,
            dot_wedges = ops::mxm::wedges::Wedges,
            dot_merge_path = ops::mxm::merge_path::MergePath,
            dot_search = ops::mxm::search::Search,
            dot_resident = ops::mxm::resident::ResidentRow,
            dot_sparse_dense = ops::mxm::sparse_dense::SparseDense,
            dot_dense = ops::mxm::dense::Dense,
            dot_dense_quads = ops::mxm::dense::DenseQuads,
            dot_join_parts = ops::mxm::join_parts::JoinParts,
            pull_entries = ops::pull::entries::PullEntries,
            pull_rows = ops::pull::rows::PullRows,
            pull_wide = ops::pull::wide::PullWide,
            push_expand = ops::push::sorted::Expand,
            push_ranked = ops::push::ranked::Ranked,
            push_sum_few = ops::push::few::SumTerms,
            push_strips = ops::push::strips::Strips,
        }
    };
    (for_each_monoid => $then:ident!($($argument:tt)*)) => {
        $then! { [$($argument)*]
            pull_add_carries = ops::pull::carries::AddCarries,
            pull_fold_carries = ops::pull::carries::FoldCarries,
            reduce = primitives::reduce::Reduce,
            segmented_reduce = primitives::segmented_reduce::SegmentedReduce,
        }
    };
    (for_each_function => $then:ident!($($argument:tt)*)) => {
        $then! { [$($argument)*]
            combine = primitives::combine::Combine,
            interleave = primitives::interleave::Interleave,
        }
    };
    (without_operator => $then:ident!($($argument:tt)*)) => {
        $then! { [$($argument)*]
            combine_quads = primitives::combine_quads::CombineQuads,
            compact_entries = primitives::compact::CompactEntries,
            compact_offsets = primitives::compact::CompactOffsets,
            copy_runs = primitives::copy_runs::CopyRuns,
            list_find_fall = primitives::indices::FindFall,
            list_mark = primitives::indices::MarkList,
            list_narrow = primitives::indices::NarrowList,
            list_place = primitives::indices::PlaceByRank,
            interleave_mark = primitives::interleave::MarkSeconds,
            interleave_offsets = primitives::interleave::InterleaveOffsets,
            edge_keys = primitives::keys::EdgeKeys,
            entry_keys = primitives::keys::EntryKeys,
            gather = primitives::keys::Gather,
            invert = primitives::keys::Invert,
            overwrite = primitives::overwrite::Overwrite,
            row_starts = primitives::keys::RowStarts,
            split_keys = primitives::keys::SplitKeys,
            subtract = primitives::keys::Subtract,
            widen = primitives::keys::Widen,
            store_scalar = primitives::scalar::StoreScalar,
            list_runs = primitives::runs::ListRuns,
            mark_runs = primitives::runs::MarkRuns,
            rank_by_runs = primitives::runs::RankByRuns,
            scan_ranges = primitives::scan::ScanRanges,
            scan_rows = primitives::scan::ScanRows,
            scan_sum_ranges = primitives::scan::SumRanges,
            sort_count = primitives::sort::CountDigits,
            sort_scatter = primitives::sort::ScatterDigits,
            rows_longest = primitives::sort_rows::FindLongestRow,
            rows_merge = primitives::sort_rows::MergeRuns,
            transpose_dense = primitives::transpose::TransposeDense,

            transpose_order = primitives::short_columns::OrderRows,
            transpose_place = primitives::short_columns::PlaceByTickets,
            transpose_tickets = primitives::short_columns::DrawTickets,
            mark_best = ops::best::MarkBest,
            community_concatenate = ops::communities::arcs::Concatenate,
            community_conclude_giants = ops::communities::tally::ConcludeGiants,
            community_count_tasks = ops::communities::tasks::CountTasks,
            community_grant = ops::communities::vertices::Grant,
            community_mark_roots = ops::communities::vertices::MarkRoots,
            community_number_parts = ops::communities::vertices::NumberParts,
            community_place_tasks = ops::communities::tasks::PlaceTasks,
            community_seat = ops::communities::vertices::Seat,
            community_sum_inside = ops::communities::arcs::SumInside,
            community_sum_squares = ops::communities::vertices::SumSquares,
            community_tally = ops::communities::tally::Tally,
            community_wake = ops::communities::arcs::Wake,
            community_weigh = ops::communities::arcs::Weigh,
            forest_find_giant = ops::components::FindGiant,
            forest_flatten = ops::components::Flatten,
            forest_join_rest = ops::components::JoinRest,
            forest_join_sampled = ops::components::JoinSampled,
            forest_plant = ops::components::Plant,
            layer_aggregate = ops::layers::aggregate::Aggregate,
            layer_apportion = ops::layers::aggregate::Apportion,
            layer_attend = ops::layers::attention::Attend,
            layer_average_slopes = ops::layers::softmax::AverageSlopes,
            layer_count_parts = ops::layers::tasks::CountParts,
            layer_dots = ops::layers::dots::Dots,
            layer_pair_keys = ops::layers::tasks::PairKeys,
            layer_place_tasks = ops::layers::tasks::PlaceTasks,
            layer_repay_scores = ops::layers::softmax::RepayScores,
            layer_repay_sources = ops::layers::attention::RepaySources,
            layer_repay_targets = ops::layers::attention::RepayTargets,
            layer_repay_values = ops::layers::aggregate::RepayValues,
            layer_repay_weights = ops::layers::aggregate::RepayWeights,
            layer_share = ops::layers::softmax::Share,
            layer_sum_scores = ops::layers::softmax::SumScores,
            list_links = ops::links::ListLinks,
            spanning_break_ties = ops::spanning::BreakTies,
            spanning_mark = ops::spanning::MarkBand,
            spanning_offer = ops::spanning::Offer,
            spanning_sow = ops::spanning::Sow,
            spanning_take = ops::spanning::Take,
            strong_classify = ops::strong::giant::Classify,
            strong_mark = ops::strong::giant::MarkOpen,
            strong_pivot = ops::strong::giant::FindPivot,
            strong_plant = ops::strong::giant::PlantGiant,
            strong_join_cycles = ops::strong::labels::JoinCycles,
            strong_join_opposites = ops::strong::labels::JoinOpposites,
            strong_sift = ops::strong::labels::Sift,
            strong_spread = ops::strong::labels::Spread,
            core_round = ops::frontier::cores::CoreRound,
            distance_finish = ops::frontier::distances::FinishDistances,
            distance_round = ops::frontier::distances::DistanceRound,
            search_round = ops::frontier::search::SearchRound,
            degrees = ops::degrees::Degrees,
            sources_advance = ops::many_sources::levels::Advance,
            sources_list_next = ops::many_sources::levels::ListNext,
            sources_list_reached = ops::many_sources::lengths::ListReached,
            sources_relax = ops::many_sources::lengths::Relax,
            sources_retreat = ops::many_sources::levels::Retreat,
            sources_scales = ops::many_sources::levels::ChooseScales,
            sources_start = ops::many_sources::levels::Start,
            sources_sum = ops::many_sources::reach::SumDistances,
            sources_ways_in = ops::many_sources::lengths::CountWaysIn,
            extract_count = ops::extract::columns::CountCopies,
            extract_place = ops::extract::columns::PlaceCopies,
            extract_rows = ops::extract::rows::MeasureRows,
            extract_span = ops::extract::rows::FindSpan,
            splice_offsets = ops::splice::SpliceOffsets,
            splice_runs = ops::splice::MeasureRuns,
            pair_entries = ops::kronecker::PairEntries,
            check_rows = ops::exchange::CheckRows,
            gather_strided = ops::exchange::GatherStrided,
            narrow_indices = ops::exchange::NarrowIndices,
            bucket_entries = ops::mxm::buckets::entries::ClassifyEntries,
            bucket_extents = ops::mxm::buckets::extents::Extents,
            bucket_owners = ops::mxm::buckets::owners::ClassifyOwners,
            bucket_task_keys = ops::mxm::buckets::order::TaskKeys,
            list_giants = ops::mxm::giants::ListGiants,
            mirrors_copy = ops::mxm::mirrors::CopyMirrors,
            mirrors_find = ops::mxm::mirrors::FindMirrors,
            dot_hubs = ops::mxm::hubs::HubCount,
            hub_bitmaps = ops::mxm::hubs::HubBitmaps,
            narrow_columns = ops::mxm::narrow::NarrowColumns,
            pad_rows = ops::mxm::dense::PadRows,
            sign_rows = ops::mxm::wedges::signatures::SignRows,
            dot_survey = ops::mxm::survey::Survey,
            peel_mark_left = ops::peel::MarkLeft,
            peel_number_edges = ops::peel::NumberEdges,
            peel_round = ops::peel::PeelRound,
            pull_cut = ops::pull::shares::CutShares,
            push_classify = ops::push::plan::Classify,
            push_count_terms = ops::push::plan::CountTerms,
            push_cut_rows = ops::push::strips::CutRows,
            push_entry_terms = ops::push::sorted::EntryTerms,
            push_place_rows = ops::push::sorted::PlaceRows,
            push_list = ops::push::scatter::ListRows,
            push_scatter = ops::push::scatter::Scatter,
            push_sort_few = ops::push::few::SortTerms,
            push_tiles = ops::push::tiles::Tiles,
            push_totals = ops::push::scatter::ReadTotals,
            ratio_closures = ops::ratios::Closures,
            ratio_similarities = ops::ratios::Similarities,
            mark_selected = ops::select::MarkSelected,
        }
    };
}

/// Defines the PTX entry points of a group, for one operator if it takes any.
#[doc(hidden)]
#[macro_export]
macro_rules! entry_points {
    ([] $($name:ident = $($path:ident)::+,)*) => {
        $($crate::list::entry!($name = $crate::$($path)::+);)*
    };
    ([user $operator:ty] $($name:ident = $($path:ident)::+,)*) => {
        $($crate::list::entry!($name for $operator = $crate::$($path)::+<$crate::operators::User<$operator>>);)*
    };
    ([$operator:ty] $($name:ident = $($path:ident)::+,)*) => {
        $($crate::list::entry!($name = $crate::$($path)::+<$operator>);)*
    };
}

/// Defines a struct with a field for each kernel of a group.
macro_rules! table {
    ([$table:ident, $bound:ident, $builtin:ty] $($name:ident = $($path:ident)::+,)*) => {
        /// The kernels of one operator, by the names of their entry points.
        #[derive(Clone, Copy)]
        #[allow(missing_docs)]
        pub struct $table {
            $(pub $name: Entry<<crate::$($path)::+<$builtin> as Kernel>::Args>,)*
        }

        impl $table {
            /// Monomorphises them for the emulator.
            pub const fn of<Operator: $bound>() -> Self {
                Self { $($name: Entry::of::<crate::$($path)::+<Operator>>(),)* }
            }
        }
    };
}

kernels!(for_each_semiring => table!(SemiringKernels, Semiring, BuiltinSemiring));
kernels!(for_each_monoid => table!(MonoidKernels, Monoid, BuiltinMonoid));
kernels!(for_each_function => table!(FunctionKernels, Function, BuiltinFunction));

/// The kernels of every built-in semiring, compiled once, here.
#[cfg(not(target_arch = "nvptx64"))]
pub static BUILTIN_SEMIRING: SemiringKernels = SemiringKernels::of::<BuiltinSemiring>();

/// The kernels of every built-in monoid.
#[cfg(not(target_arch = "nvptx64"))]
pub static BUILTIN_MONOID: MonoidKernels = MonoidKernels::of::<BuiltinMonoid>();

/// The kernels of every built-in function.
#[cfg(not(target_arch = "nvptx64"))]
pub static BUILTIN_FUNCTION: FunctionKernels = FunctionKernels::of::<BuiltinFunction>();

/// Defines the entry points of a group for one of a user's operators.
#[doc(hidden)]
#[macro_export]
macro_rules! export {
    ($group:ident, $operator:ty) => {
        const _: () = {
            use $crate::entry_points;
    $crate::kernels!($group => entry_points!(user $operator));
        };
    };
}

/// Puts the kernels for a [`UserUnary`](crate::algebra::UserUnary) in this crate's PTX. The trait has an example.
#[macro_export]
macro_rules! export_unary {
    ($function:ty) => {
        $crate::export_binary!($crate::operators::OfFirst<$function>);
    };
}

/// Puts the kernels for a [`UserBinary`](crate::algebra::UserBinary) in this crate's PTX. The trait has an
/// example.
#[macro_export]
macro_rules! export_binary {
    ($function:ty) => {
        $crate::export!(for_each_function, $function);
    };
}

/// Puts the kernels for a [`UserMonoid`](crate::algebra::UserMonoid) in this crate's PTX.
/// It is used as [`export_semiring!`](crate::export_semiring) is.
#[macro_export]
macro_rules! export_monoid {
    ($monoid:ty) => {
        $crate::export!(for_each_monoid, $monoid);
        $crate::export_binary!($crate::operators::Adding<$monoid>);
    };
}

/// Puts the kernels for a [`UserSemiring`](crate::algebra::UserSemiring), and for its monoid, in
/// this crate's PTX. A crate may export any number of operators. The trait has an example.
#[macro_export]
macro_rules! export_semiring {
    ($semiring:ty) => {
        $crate::export!(for_each_semiring, $semiring);
        $crate::export_binary!($crate::operators::Multiplying<$semiring>);
        $crate::export_monoid!(<$semiring as $crate::algebra::UserSemiring>::Monoid);
    };
}

#[cfg(feature = "entry-points")]
const _: () = {
    kernels!(for_each_semiring => entry_points!(BuiltinSemiring));
    kernels!(for_each_monoid => entry_points!(BuiltinMonoid));
    kernels!(for_each_function => entry_points!(BuiltinFunction));
    kernels!(without_operator => entry_points!());
};
