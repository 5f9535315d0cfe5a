//! Label cells become classes: spellings of one label are merged, and the classes put in order.

use std::cmp::{Ordering, Reverse};

use hashbrown::HashMap;

use super::names;
use super::shape::clip;

/// What two labels have in common when they are one class.
pub fn key(label: &str, exact: bool) -> String {
    if exact {
        return names::plain(label);
    }
    let mut key = names::fold(label);
    if key.strip_suffix('.').is_some_and(|rest| rest.ends_with(char::is_alphabetic)) {
        key.pop();
    }
    key
}

/// The different label cells, numbered as they are met, so that each is folded only once.
#[derive(Default)]
pub struct Spellings<'a> {
    numbers: HashMap<&'a str, u32>,
    counts: Vec<(&'a str, usize)>,
}

pub struct Classes {
    pub names: Vec<String>,
    /// The class of each spelling, by its number.
    pub of_spelling: Vec<u32>,
    pub notice: Option<String>,
}

impl<'a> Spellings<'a> {
    #[inline]
    pub fn number(&mut self, label: &'a str) -> u32 {
        let number = *self.numbers.entry(label).or_insert_with(|| {
            self.counts.push((label, 0));
            self.counts.len() as u32 - 1
        });
        self.counts[number as usize].1 += 1;
        number
    }

    pub fn len(&self) -> usize {
        self.counts.len()
    }

    /// The `known` classes, then the new ones in natural order, each in its commonest spelling.
    pub fn into_classes(self, known: &[String], exact: bool) -> Classes {
        let keys: Vec<String> = self.counts.iter().map(|(label, _)| key(label, exact)).collect();
        let mut forms: HashMap<(&str, String), (usize, Reverse<usize>)> = HashMap::new();
        for (first, (key, &(label, count))) in keys.iter().zip(&self.counts).enumerate() {
            forms.entry((key, names::tidy(label))).or_insert((0, Reverse(first))).0 += count;
        }
        let mut forms: Vec<_> = forms.into_iter().collect();
        forms.sort_unstable_by_key(|&(_, commonness)| Reverse(commonness));

        let mut shown: HashMap<String, String> =
            known.iter().map(|name| (key(name, exact), name.clone())).collect();
        let (mut new, mut merged) = (Vec::new(), Vec::new());
        for ((key, form), _) in forms {
            match shown.get(key) {
                Some(name) if *name == form => {}
                Some(name) => {
                    merged.push(format!("\"{}\" as \"{}\"", clip(&form, 25), clip(name, 25)));
                }
                None => {
                    shown.insert(key.into(), form.clone());
                    new.push(Sortable::new(form));
                }
            }
        }
        new.sort_by(natural_order);
        let new = new.into_iter().map(|class| class.name);
        let names: Vec<String> = known.iter().cloned().chain(new).collect();
        let places: HashMap<String, u32> = names.iter().cloned().zip(0..).collect();
        let of_spelling = keys.iter().map(|key| places[&shown[key]]).collect();
        let notice = (!merged.is_empty()).then(|| {
            let more = if merged.len() > 3 { " and others" } else { "" };
            let option = if exact { "" } else { " (--exact-labels keeps letter case apart)" };
            merged.truncate(3);
            format!("labels spelt in several ways were merged: {}{more}{option}", merged.join(", "))
        });
        Classes { names, of_spelling, notice }
    }
}

/// Orders numbers by value, before words; and words so that "step 2" comes before "step 10".
fn natural_order(a: &Sortable, b: &Sortable) -> Ordering {
    a.number.total_cmp(&b.number).then_with(|| (&a.padded, &a.name).cmp(&(&b.padded, &b.name)))
}

struct Sortable {
    /// Infinite for a name that is no number.
    number: f64,
    /// The folded name, with zeros before each run of digits.
    padded: Vec<u8>,
    name: String,
}

impl Sortable {
    fn new(name: String) -> Self {
        let number = name.parse().ok().filter(|n: &f64| n.is_finite()).unwrap_or(f64::INFINITY);
        let folded = names::fold(clip(&name, 200));
        let mut padded = Vec::new();
        for run in folded.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
            let zeros =
                if run[0].is_ascii_digit() { 20_usize.saturating_sub(run.len()) } else { 0 };
            padded.extend(std::iter::repeat_n(b'0', zeros).chain(run.iter().copied()));
        }
        Sortable { number, padded, name }
    }
}
