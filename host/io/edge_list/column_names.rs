//! The names that people give the columns of an edge list.

use super::fields::Fields;

/// A name for the first end, with the names that go with it for the second. The best come first.
const ENDS: [(&str, &str); 8] = [
    ("source", "target destination dest sink"),
    ("from", "to"),
    ("src", "dst dest tgt trg target"),
    ("origin", "destination dest"),
    ("sender", "receiver recipient"),
    ("follower", "followee followed"),
    ("citing", "cited"),
    ("init", "term"),
];

/// More such words, which name ends only beside one of [`AFFIXES`].
const ENDS_IN_NAMES: [(&str, &str); 2] = [("start", "end"), ("orig", "dest")];

/// Words that may surround a name, as in `FromNodeId`.
const AFFIXES: &str = "id name label node vertex user index";

/// Words for one end of an edge, which do not say what kind of thing it is.
const ROLES: &str = "id node vertex name friend parent child head tail start end coauthor \
                     subject object left right u v";

/// Words for the kind of thing that an id stands for.
const THINGS: &str = "user person item author paper actor movie gene protein character page \
                      customer product student course book song artist tag";

/// Names of columns that hold no ids.
const ATTRIBUTES: &str = "weight weights w value score rating count distance length km cost amount \
                          capacity duration time timestamp date year type sign index edgeid";

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// The name in lower case, with only its letters and digits.
fn squeeze(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn without_affixes(mut name: &str) -> &str {
    let strip = |name| {
        AFFIXES.split(' ').find_map(|it| str::strip_suffix(name, it).or(name.strip_prefix(it)))
    };
    while let Some(shorter) = strip(name).filter(|shorter| !shorter.is_empty()) {
        name = shorter;
    }
    name
}

/// The columns with names such as source and target.
pub(super) fn usual_columns(fields: &Fields<'_>) -> Option<[usize; 2]> {
    let names: Vec<String> = fields.iter().map(|field| squeeze(field)).collect();
    let find = |wanted: &str| {
        let exact = names.iter().position(|name| name == wanted);
        exact.or_else(|| names.iter().position(|name| without_affixes(name) == wanted))
    };
    ENDS.iter()
        .find_map(|(first, seconds)| Some([find(first)?, seconds.split(' ').find_map(find)?]))
}

/// Each two columns whose names differ only in a well-known pair of words, as `from_address` and
/// `to_address` do. Those of an attribute, such as `from_date` and `to_date`, do not count.
pub(super) fn paired_columns(fields: &Fields<'_>) -> Vec<[usize; 2]> {
    /// The search takes the square of this.
    const MOST_NAMES: usize = 256;

    let names: Vec<String> = fields.iter().take(MOST_NAMES).map(|field| squeeze(field)).collect();
    let partner = |name: &str| {
        let is_of_id = AFFIXES.split(' ').any(|affix| name.contains(affix));
        ENDS.iter().chain(ENDS_IN_NAMES.iter().filter(|_| is_of_id)).find_map(|(first, seconds)| {
            let (before, after) = name.split_once(first)?;
            let stem = [before, after].concat();
            if stem.is_empty() || is_attribute(&stem) {
                return None;
            }
            seconds.split(' ').find_map(|second| {
                let wanted = [before, second, after].concat();
                names.iter().position(|other| *other == wanted)
            })
        })
    };
    names.iter().enumerate().filter_map(|(at, name)| Some([at, partner(name)?])).collect()
}

/// Whether the name is that which pandas or R gives a first column of row numbers.
pub(super) fn is_index(name: &str) -> bool {
    matches!(name, "" | "Unnamed: 0")
}

/// The columns with names such as `node1` and `node2` or `user_a` and `user_b`, and their stem.
pub(super) fn numbered_columns(fields: &Fields<'_>) -> Option<([usize; 2], &'static str)> {
    let names: Vec<String> = fields.iter().map(|field| squeeze(field)).collect();
    ROLES.split(' ').chain(THINGS.split(' ')).find_map(|noun| {
        let marks = || names.iter().map(|name| name.strip_prefix(noun).map(without_affixes));
        let find = |mark| marks().position(|found| found == Some(mark));
        [["1", "2"], ["a", "b"]].iter().find_map(|[a, b]| Some(([find(*a)?, find(*b)?], noun)))
    })
}

/// Whether the text could be the name of a column of ids.
pub(in crate::io) fn is_noun(field: &str) -> bool {
    [ROLES, THINGS].iter().any(|nouns| is_among(nouns, without_affixes(&squeeze(field))))
}

/// Whether the text is a usual name for any column.
pub(super) fn is_known(field: &str) -> bool {
    is_noun(field) || is_attribute(field)
}

/// Whether two columns are named for different kinds of thing, as `userId` and `movieId` are.
pub(super) fn are_different_things(names: [&str; 2]) -> bool {
    let names = names.map(squeeze);
    let stems = names.each_ref().map(|it| without_affixes(it).trim_end_matches(char::is_numeric));
    let is_end = |stem| ENDS.iter().any(|end| end.0 == stem || is_among(end.1, stem));
    [(0, 1), (1, 0)].into_iter().all(|(one, other)| {
        let stem = stems[one];
        let is_id = names[one].ends_with("id") && stems[one].len() > 2;
        let is_thing = is_among(THINGS, stem) || is_id && !is_noun(stem) && !is_end(stem);
        is_thing && !names[other].contains(stem) || stem == "id" && is_among(THINGS, stems[other])
    })
}

/// Whether the name is that of a well-known kind of thing, and not of a role such as `manager_id`.
pub(super) fn is_thing(name: &str) -> bool {
    is_among(THINGS, without_affixes(&squeeze(name)))
}

/// Whether the text is a usual name for a column that holds no ids.
pub(super) fn is_attribute(field: &str) -> bool {
    is_among(ATTRIBUTES, &squeeze(field))
}

/// Whether the text is how a spreadsheet labels a row of totals.
pub(super) fn is_total(field: &str) -> bool {
    let labels = ["total", "totals", "subtotal", "grand total", "sum"];
    labels.iter().any(|it| it.eq_ignore_ascii_case(field.trim_end_matches(':')))
}

/// Whether the text is how some program writes a missing number.
pub(super) fn is_missing_value(field: &str) -> bool {
    field.starts_with('#')
        || ["", "na", "nan", "null", "none", "inf", "infinity"].contains(&squeeze(field).as_str())
}
