//! Each class's most telling words, and everything that is known of one word.

use std::sync::OnceLock;

use super::{Learned, Model};
use crate::corpus::{FeatureKind, FeatureSpace, Jagged};

/// How many standard errors the confident order takes off P(class|word).
const Z: f64 = 3.0;

/// An order for a class's words. Ties go to the word in more rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rank {
    /// By a lower confidence bound on P(class|word), which rare words cannot top by luck.
    #[default]
    Confident,
    /// By P(class|word) itself.
    Posterior,
    /// By the number of the class's rows that hold the word.
    Frequent,
}

impl Rank {
    /// Every order.
    pub const ALL: [Rank; 3] = [Rank::Confident, Rank::Posterior, Rank::Frequent];

    /// The order as the command line spells it.
    pub fn name(self) -> &'static str {
        ["confident", "posterior", "frequent"][self as usize]
    }
}

/// A word, for one class.
#[derive(Clone, Debug, PartialEq)]
pub struct WordScore {
    /// Its id in the model.
    pub feature: u32,
    /// Its commonest written form.
    pub word: String,
    /// The training rows of the class that hold it.
    pub rows: u32,
    /// P(class|word): those rows, as a share of all that hold it.
    pub probability: f64,
    /// Wilson's lower bound on that probability.
    pub bound: f64,
}

/// A word's use in one class.
#[derive(Clone, Debug, PartialEq)]
pub struct ClassUse {
    /// The class.
    pub class: usize,
    /// Its training rows that hold the word.
    pub rows: u32,
    /// The word's count in them, after weighting.
    pub count: f64,
    /// P(class|word).
    pub probability: f64,
}

/// A word, over all classes.
#[derive(Clone, Debug, PartialEq)]
pub struct WordDetail {
    /// As the model holds it, perhaps stemmed.
    pub term: String,
    /// How it was written and how often, commonest first.
    pub forms: Vec<(String, u32)>,
    /// Every class, in order.
    pub classes: Vec<ClassUse>,
}

/// Each class's vocabulary, sorted when it is first asked for.
#[derive(Debug, Default)]
pub(super) struct WordLists(OnceLock<Lists>);

#[derive(Debug)]
struct Lists {
    by_class: Jagged<Listed>,
    sorted: Vec<[OnceLock<Vec<Listed>>; Rank::ALL.len()]>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Listed {
    feature: u32,
    rows: u32,
    all_rows: u32,
}

impl Listed {
    fn probability(self) -> f64 {
        f64::from(self.rows) / f64::from(self.all_rows)
    }

    fn bound(self) -> f64 {
        let (p, n) = (self.probability(), f64::from(self.all_rows));
        let spread = Z * (p * (1.0 - p) / n + Z * Z / (4.0 * n * n)).sqrt();
        (p + Z * Z / (2.0 * n) - spread) / (1.0 + Z * Z / n)
    }

    fn merit(self, rank: Rank) -> f64 {
        match rank {
            Rank::Confident => self.bound(),
            Rank::Posterior => self.probability(),
            Rank::Frequent => f64::from(self.rows),
        }
    }
}

impl Lists {
    fn new(Learned { space, counts, .. }: &Learned) -> Self {
        let words: Vec<u32> = (0..space.first_piece()).filter(|&f| space.is_listed(f)).collect();
        let uses = words.iter().flat_map(|&feature| {
            let all_rows = counts.rows_with(feature);
            counts
                .of(feature)
                .iter()
                .map(move |c| (c.class, Listed { feature, rows: c.rows, all_rows }))
        });
        let classes = counts.sizes.rows.len();
        let sorted = (0..classes).map(|_| Default::default()).collect();
        Self { by_class: Jagged::group(classes, uses), sorted }
    }

    fn sorted(&self, class: usize, rank: Rank, space: &FeatureSpace) -> &[Listed] {
        self.sorted[class][rank as usize].get_or_init(|| {
            let words = self.by_class.get(class).iter();
            let mut ranked: Vec<_> = words.map(|&word| (word.merit(rank), word)).collect();
            ranked.sort_unstable_by(|(a_merit, a), (b_merit, b)| {
                let by_figures = b_merit.total_cmp(a_merit).then(b.rows.cmp(&a.rows));
                // Ids follow the order of the rows, which should not show.
                by_figures.then_with(|| space.order(a.feature, b.feature))
            });
            ranked.into_iter().map(|(_, word)| word).collect()
        })
    }
}

impl Model {
    /// The first `n` words of a class, in the given order.
    pub fn top_words(&self, class: usize, rank: Rank, n: usize) -> Vec<WordScore> {
        let lists = self.learned.word_lists.0.get_or_init(|| Lists::new(&self.learned));
        let score = |listed: &Listed| WordScore {
            feature: listed.feature,
            word: self.learned.space.written(listed.feature),
            rows: listed.rows,
            probability: listed.probability(),
            bound: listed.bound(),
        };
        lists.sorted(class, rank, &self.learned.space).iter().take(n).map(score).collect()
    }

    /// Everything that is known of a word or phrase, by its id.
    pub fn word(&self, feature: u32) -> WordDetail {
        let Learned { space, counts, .. } = &*self.learned;
        let all_rows = counts.rows_with(feature);
        let class_use = |class| {
            let count = counts.find(feature, class);
            let probability = f64::from(count.rows) / f64::from(all_rows);
            ClassUse { class, rows: count.rows, count: count.mass, probability }
        };
        let (term, forms) = match space.kind(feature) {
            FeatureKind::Word => (space.term(feature), space.forms(feature)),
            FeatureKind::Phrase => (space.term(feature), vec![(space.written(feature), all_rows)]),
            FeatureKind::Piece => Default::default(),
        };
        WordDetail { term, forms, classes: (0..self.classes().len()).map(class_use).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_is_wilsons() {
        // With every row in the class it reduces to n / (n + z²); 8 of 16 is 0.5 - 0.3.
        assert!((Listed { feature: 0, rows: 91, all_rows: 91 }.bound() - 0.91).abs() < 1e-12);
        assert!((Listed { feature: 0, rows: 8, all_rows: 16 }.bound() - 0.2).abs() < 1e-12);
    }
}
