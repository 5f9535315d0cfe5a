//! Chooses the label and text columns: those that the user named, and the rest from the profiles.

use std::fmt;

use anyhow::{Result, bail, ensure};

use super::names::{self, Role, exact_role, role};
use super::part::about;
use super::{ColumnKind, ColumnProfile, Table};

/// The columns that the user named, each by name or by number from 1. The others are found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns {
    /// The column to predict.
    pub label: Option<String>,
    /// The columns to predict it from.
    pub text: Vec<String>,
    /// Keeps labels apart that differ only in letter case.
    pub exact_labels: bool,
}

/// The error for a table whose label or text column the user has to choose.
#[derive(Clone, Debug)]
pub struct Ambiguous {
    /// The table's name.
    pub name: String,
    /// The columns that could be the label; just one if that much is settled.
    pub labels: Vec<String>,
    /// The columns that hold text; none if that is what is in doubt.
    pub texts: Vec<String>,
    /// The likeliest choice, for a picker to start from.
    pub guess: Columns,
    columns: Vec<String>,
}

impl fmt::Display for Ambiguous {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, all) = (&self.name, names::list(&self.columns));
        match self.labels.len() {
            0 => write!(
                f,
                "{name}: no column looks like a label. Choose one of {all} with --label; to \
                 classify rows that have no labels, use `bayeslens predict`"
            ),
            1 => write!(f, "{name}: no column looks like text. Choose from {all} with --text"),
            _ => write!(
                f,
                "{name}: several columns could be the label: {}. Choose one with --label",
                names::list(&self.labels)
            ),
        }
    }
}

impl std::error::Error for Ambiguous {}

/// The chosen columns, by position.
#[derive(Clone)]
pub struct Choice {
    pub label: usize,
    pub text: Vec<usize>,
}

pub fn choose(table: &Table, wanted: &Columns) -> Result<Choice> {
    let all = table.columns();
    let find = |typed: &String| names::resolve(all, typed, "column").map_err(about(table.name()));
    ensure!(
        all.len() > 1,
        "{} has only one column, and needs a label and a text. If it has more, name what \
         separates them with --delimiter; to classify its lines, use `bayeslens predict`",
        table.name()
    );
    let mut label = wanted.label.as_ref().map(find).transpose()?;
    let mut text = wanted.text.iter().map(find).collect::<Result<Vec<_>>>()?;
    for (index, column) in text.iter().enumerate() {
        let name = &all[*column];
        ensure!(Some(*column) != label, "\"{name}\" cannot be both the label and a text");
        ensure!(!text[..index].contains(column), "\"{name}\" is given to --text twice");
    }
    // A file of corrected rows says by its layout which columns were in use.
    if let [_, texts @ .., file, line] = all
        && !texts.is_empty()
        && [file, line] == ["origin_file", "origin_line"]
        && label.is_none_or(|label| label == 0)
        && !text.contains(&0)
    {
        label = Some(0);
        if text.is_empty() {
            text = (1..=texts.len()).collect();
        }
    }
    let labels = label.map_or_else(|| label_candidates(table.profiled(), &text), |l| vec![l]);
    let likeliest = |&column: &usize| {
        let profile = &table.profiled()[column];
        (!is_named_as_label(profile), profile.kind != ColumnKind::Category, profile.distinct)
    };
    let label = label.or_else(|| labels.iter().copied().min_by_key(likeliest));
    if text.is_empty() {
        text = text_columns(table.profiled(), label);
    }
    if let ([label], [_, ..]) = (labels.as_slice(), text.as_slice()) {
        return Ok(Choice { label: *label, text });
    }
    let named = |columns: &[usize]| columns.iter().map(|&c| all[c].clone()).collect::<Vec<_>>();
    let label = label.map(|column| all[column].clone());
    bail!(Ambiguous {
        name: table.name().into(),
        labels: named(&labels),
        texts: named(&text),
        guess: Columns { label, text: named(&text), exact_labels: wanted.exact_labels },
        columns: all.to_vec(),
    })
}

fn is_named_as_label(profile: &ColumnProfile) -> bool {
    matches!(role(&profile.name), Some(Role::Label | Role::Group))
}

fn matching(
    profiles: &[ColumnProfile],
    test: impl Fn(usize, &ColumnProfile) -> bool,
) -> Vec<usize> {
    (0..profiles.len()).filter(|&column| test(column, &profiles[column])).collect()
}

/// The one column that is the label, or all that could be.
fn label_candidates(profiles: &[ColumnProfile], text: &[usize]) -> Vec<usize> {
    let free = |test: &dyn Fn(&ColumnProfile) -> bool| {
        matching(profiles, |column, profile| !text.contains(&column) && test(profile))
    };
    // Even an empty column called "label" is the label: no other may quietly take its place.
    let called_label = free(&|profile| {
        exact_role(&profile.name) == Some(Role::Label)
            && (profile.label_candidate || profile.kind == ColumnKind::Empty)
    });
    let named = free(&|profile| profile.label_candidate && is_named_as_label(profile));
    if let Some(only) = [called_label, named].into_iter().find(|columns| columns.len() == 1) {
        return only;
    }
    let candidates = free(&|profile| profile.label_candidate);
    let filled = matching(profiles, |_, profile| profile.kind != ColumnKind::Empty);
    let &[a, b] = filled.as_slice() else { return candidates };
    // Of two columns, the one with fewer words is the label, even if no value in it recurs.
    let wordiness = |column: usize| {
        let profile = &profiles[column];
        let is_text = text.contains(&column) || role(&profile.name) == Some(Role::Text);
        (is_text, profile.kind != ColumnKind::Number, profile.words, profile.distinct)
    };
    let shorter = if wordiness(b) < wordiness(a) { b } else { a };
    let profile = &profiles[shorter];
    let is_unfit = role(&profile.name)
        .is_some_and(|role| matches!(role, Role::Detail | Role::Text))
        || (profile.kind == ColumnKind::Text && profile.words > 3.0)
        || (profile.is_coded && profile.distinct > 20 && !profile.label_candidate);
    let is_tied = wordiness(a) == wordiness(b) && candidates.len() == 2;
    if candidates.len() == 1 || is_unfit || is_tied { candidates } else { vec![shorter] }
}

/// All the columns of real text or, failing that, the only column that could be.
pub fn text_columns(profiles: &[ColumnProfile], label: Option<usize>) -> Vec<usize> {
    let others = |test: &dyn Fn(&ColumnProfile) -> bool| {
        matching(profiles, |column, profile| Some(column) != label && test(profile))
    };
    let texts = others(&|profile| profile.text_candidate);
    if !texts.is_empty() {
        return texts;
    }
    let named = others(&|profile| {
        exact_role(&profile.name) == Some(Role::Text) && profile.kind == ColumnKind::Category
    });
    if !named.is_empty() {
        return named;
    }
    let worded = others(&|profile| {
        let is_words = !profile.is_coded && profile.kind != ColumnKind::Empty;
        is_words && role(&profile.name) != Some(Role::Detail)
    });
    if worded.len() == 1 && profiles.len() <= 2 { worded } else { Vec::new() }
}

/// The columns of a test file that answer to the training set's.
pub fn match_test(test: &Table, train: &Table, trained: &Choice) -> Result<Choice> {
    let name = |column: usize| &train.columns()[column];
    let same_width = test.columns().len() == train.columns().len();
    if test.is_unnamed() || train.is_unnamed() {
        let found = choose(test, &Columns::default()).ok();
        let found = found.filter(|found| found.text.len() == trained.text.len());
        let agrees = found.as_ref().is_none_or(|found| !trained.text.contains(&found.label));
        let is_alike = same_width && (agrees || (test.is_unnamed() && train.is_unnamed()));
        if let Some(choice) = is_alike.then(|| trained.clone()).or(found) {
            return Ok(choice);
        }
    }
    let find = |column| names::position(test.columns(), name(column));
    let Some(label) = find(trained.label) else {
        bail!(
            "{} has no label column \"{}\", so it cannot be scored. To classify its rows, train a \
             model and use `bayeslens predict`",
            test.name(),
            name(trained.label)
        )
    };
    let find_text = |&column: &usize| {
        names::resolve(test.columns(), name(column), "text column").map_err(about(test.name()))
    };
    Ok(Choice { label, text: trained.text.iter().map(find_text).collect::<Result<_>>()? })
}
