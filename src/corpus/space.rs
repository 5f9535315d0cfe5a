//! The features that training found, and how a text becomes a vector of them.

use std::cell::RefCell;
use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::dictionary::{Dictionary, REMOVED};
use super::forms::Forms;
use super::phrases::{Edge, Phrases};
use super::pieces::Cutter;
use super::tally::Tally;
use super::{Jagged, Recipe};
use crate::text;

/// What a feature is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureKind {
    /// One word, or its stem.
    Word,
    /// Neighbouring words, or a word that opens or closes a text.
    Phrase,
    /// Letters inside a word.
    Piece,
}

/// One feature of a text, and how much of it there is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub feature: u32,
    pub value: f32,
}

/// The features of each spelling of some text.
#[derive(Debug, Default)]
pub struct Lexicon {
    /// A word feature, [`UNKNOWN`](super::UNKNOWN) or [`REMOVED`].
    pub words: Vec<u32>,
    /// Empty unless the recipe has pieces.
    pub pieces: Jagged<u32>,
}

/// Features by id: words, then phrases, then pieces.
#[derive(Debug, Serialize, Deserialize)]
pub struct FeatureSpace {
    pub(super) recipe: Recipe,
    pub(super) terms: Dictionary,
    pub(super) forms: Forms,
    pub(super) phrases: Phrases,
    pub(super) pieces: Dictionary,
}

#[derive(Default)]
struct Scratch {
    tally: Tally,
    words: Vec<u32>,
    phrases: Vec<u32>,
}

thread_local! {
    // Kept between texts, so that a row costs no allocation.
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl FeatureSpace {
    pub fn len(&self) -> usize {
        self.first_piece() as usize + self.pieces.len()
    }

    pub fn word_count(&self) -> usize {
        self.terms.len()
    }

    pub fn first_piece(&self) -> u32 {
        (self.terms.len() + self.phrases.len()) as u32
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    pub fn kind(&self, feature: u32) -> FeatureKind {
        match feature {
            _ if (feature as usize) < self.terms.len() => FeatureKind::Word,
            _ if feature < self.first_piece() => FeatureKind::Phrase,
            _ => FeatureKind::Piece,
        }
    }

    /// Whether a feature belongs in a list of words. In a script without spaces, a run of
    /// characters is the nearest thing to one.
    pub fn is_listed(&self, feature: u32) -> bool {
        match self.kind(feature) {
            FeatureKind::Word => true,
            FeatureKind::Phrase => {
                self.phrases.edge(feature).is_none() && self.is_unspaced(feature)
            }
            FeatureKind::Piece => false,
        }
    }

    fn is_unspaced(&self, feature: u32) -> bool {
        self.phrases.words(feature).iter().all(|&word| text::is_unspaced(self.terms.get(word)))
    }

    /// A word or phrase as the model holds it: normalised, and perhaps stemmed.
    pub fn term(&self, feature: u32) -> String {
        self.spell(feature, |word| self.terms.get(word).to_owned())
    }

    /// Orders listed features: words, then phrases, each by their terms.
    pub fn order(&self, a: u32, b: u32) -> Ordering {
        match [a, b].map(|feature| self.kind(feature) == FeatureKind::Word) {
            [true, true] => self.terms.get(a).cmp(self.terms.get(b)),
            [false, false] => {
                let ((a_start, a_last), (b_start, b_last)) =
                    (self.phrases.parts(a), self.phrases.parts(b));
                self.order(a_start, b_start).then_with(|| self.order(a_last, b_last))
            }
            [a_is_word, b_is_word] => b_is_word.cmp(&a_is_word),
        }
    }

    /// A word or phrase as it was most often written.
    pub fn written(&self, feature: u32) -> String {
        let commonest = |word| self.forms(word).into_iter().next().unwrap_or_default().0;
        self.spell(feature, commonest)
    }

    /// The ways in which a word was written, with their occurrences, commonest first.
    pub fn forms(&self, word: u32) -> Vec<(String, u32)> {
        self.forms.of(word, self.terms.len(), self.recipe.words.language)
    }

    /// Joins what `form` gives for each word of a feature, with spaces where its script has them.
    /// An ellipsis stands for the rest of a text that a word opens or closes.
    pub fn spell(&self, feature: u32, form: impl Fn(u32) -> String) -> String {
        let separator = if self.is_unspaced(feature) { "" } else { " " };
        let words =
            self.phrases.words(feature).into_iter().map(form).collect::<Vec<_>>().join(separator);
        match self.phrases.edge(feature) {
            Some(Edge::First) => format!("{words}…"),
            Some(Edge::Last) => format!("…{words}"),
            None => words,
        }
    }

    /// Builds the indexes now, which the first text to be read would otherwise wait for.
    pub fn prepare(&self) {
        self.terms.index();
        self.pieces.index();
        self.phrases.index();
    }

    /// Adds one list to `pieces`: the known pieces of a word, if there is one.
    pub(super) fn push_pieces(
        &self,
        word: Option<&str>,
        cutter: &mut Cutter,
        pieces: &mut Jagged<u32>,
    ) {
        if let Some(word) = word {
            let first = self.first_piece();
            let (text, spans) = cutter.cut(word);
            pieces
                .items
                .extend(spans.filter_map(|span| Some(first + self.pieces.find(text, span)?)));
        }
        pieces.close();
    }

    /// Appends the known features of a row's cells to `vector`, each once, with its count.
    /// Each cell is a run of spelling ids with the weight of its column.
    pub fn vectorise<'a>(
        &self,
        cells: impl Iterator<Item = (&'a [u32], f32)>,
        lexicon: &Lexicon,
        vector: &mut Vec<Entry>,
    ) {
        SCRATCH.with_borrow_mut(|Scratch { tally, words, phrases }| {
            for (tokens, weight) in cells.filter(|&(_, weight)| weight > 0.0) {
                let found = &mut tally.found;
                let start = found.len();
                found.extend(tokens.iter().map(|&token| lexicon.words[token as usize]));
                if self.recipe.ngrams > 1 || self.recipe.edges {
                    // A removed word leaves no gap; an unknown one does.
                    words.clear();
                    words.extend(found[start..].iter().filter(|&&word| word != REMOVED));
                    self.find_phrases(words, phrases, found);
                }
                if self.recipe.pieces {
                    tokens
                        .iter()
                        .for_each(|&token| found.extend(lexicon.pieces.get(token as usize)));
                }
                tally.close(weight);
            }
            tally.drain(self.len(), vector);
        });
    }

    /// Appends to `found` the pairs of `words`, then their triples and so on, then their edges.
    fn find_phrases(&self, words: &[u32], phrases: &mut Vec<u32>, found: &mut Vec<u32>) {
        words.clone_into(phrases);
        for length in 2..=self.recipe.ngrams.min(words.len()) {
            phrases.pop();
            self.phrases.extend(phrases, &words[length - 1..]);
            found.extend_from_slice(phrases);
        }
        if self.recipe.edges {
            found.extend(self.phrases.edges(words));
        }
    }

    /// A copy in which ids no longer follow the rows, and each feature's old id. In their first
    /// order, the words would spell out the first rows to anyone who read them.
    pub fn sorted(&self, frequency: impl Fn(u32) -> u32) -> (Self, Vec<u32>) {
        let (terms, mut order) = self.terms.sorted(self.terms.ids(), &frequency);
        let mut new_ids = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&old, new)| new_ids[old as usize] = new);
        let forms = self.forms.sorted(&new_ids);
        let (phrases, phrase_order) = self.phrases.sorted(new_ids);
        let first = self.first_piece();
        let (pieces, piece_order) =
            self.pieces.sorted(self.pieces.ids(), |piece| frequency(first + piece));
        order.extend(phrase_order.into_iter().chain(piece_order.iter().map(|piece| first + piece)));
        (Self { recipe: self.recipe.clone(), terms, forms, phrases, pieces }, order)
    }

    /// Whether a value read from a file can be indexed safely.
    pub fn is_sound(&self) -> bool {
        self.terms.is_sound()
            && self.pieces.is_sound()
            && self.phrases.is_sound(self.terms.len())
            && self.forms.is_sound(self.terms.len())
    }
}
