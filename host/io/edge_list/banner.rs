//! What the opening comments of SNAP's and KONECT's files declare.

#[derive(Clone, Copy, Default)]
pub(super) struct Banner {
    pub(super) is_bipartite: bool,
    pub(super) is_directed: bool,
    /// The weights are then in the third column.
    pub(super) is_weighted: bool,
    /// KONECT's files have their ids in the first two columns.
    pub(super) is_konect: bool,
}

impl Banner {
    /// Takes an opening comment, with its mark.
    pub(super) fn read(&mut self, comment: &str) {
        let text = comment.trim_start_matches(['#', '%']).to_ascii_lowercase();
        let words: Vec<&str> = text.split_whitespace().collect();
        match words[..] {
            ["directed", noun, ..] if noun.trim_end_matches([':', ',', '.']) == "graph" => {
                self.is_directed = true;
            }
            [kind @ ("sym" | "asym" | "bip"), ref rest @ ..] if comment.starts_with('%') => {
                self.is_konect = true;
                self.is_bipartite |= kind == "bip";
                self.is_directed |= kind == "asym";
                self.is_weighted |= matches!(rest, [weights] if *weights != "unweighted");
            }
            _ => {}
        }
    }
}
