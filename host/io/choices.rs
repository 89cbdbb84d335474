//! What the caller has settled about an input, so that it need not be guessed.

#[derive(Clone, Debug, Default)]
pub(super) struct Choices {
    pub(super) header: Option<bool>,
    /// The id columns, each by its name or its position from 1.
    pub(super) columns: Option<[String; 2]>,
    pub(super) bipartite: bool,
    /// The column of weights, by its name or its position from 1.
    pub(super) weights: Option<String>,
    pub(super) directed: bool,
}
