//! The calculation behind an answer, as the cells of a table that a student can check by hand.
//! The Explain view and the `explain` command lay the same cells out.

use bayeslens::{Explanation, Fraction, Model, Prior, Status, Variant, Verdict};

use super::percent;

/// The working for one text, in the columns of some classes. Lines are made as they are asked for.
pub struct Working<'a> {
    pub model: &'a Model,
    pub explanation: &'a Explanation,
    pub classes: &'a [usize],
}

/// One line of the table. Text is as the user wrote it, not yet sanitised.
#[derive(Debug, Default)]
pub struct Line {
    /// The word as written, or the name of a step such as "prior".
    pub word: String,
    /// The word as the model holds it.
    pub term: String,
    /// How many times its logs are added.
    pub times: String,
    /// One for each class.
    pub cells: Vec<Figures>,
}

#[derive(Debug, Default)]
pub struct Figures {
    /// What training counted, before smoothing; empty where there is no fraction of a word.
    pub count: String,
    /// Such as "3/7"; empty where the figure comes from no fraction.
    pub fraction: String,
    /// A log, or on the last line a percentage.
    pub value: String,
}

impl Working<'_> {
    /// The line for one of the explanation's `features`.
    pub fn term(&self, index: usize) -> Line {
        let evidence = &self.explanation.features[index];
        let figures = |&class: &usize| {
            let value = log(evidence.weights[class]);
            match self.model.fraction(evidence.feature, class) {
                Some(Fraction { count, numerator, denominator }) => Figures {
                    count: figure(count),
                    fraction: fraction(numerator, denominator),
                    value,
                },
                None => Figures { value, ..Figures::default() },
            }
        };
        Line {
            word: evidence.text.clone(),
            term: evidence.term.clone(),
            times: format!("×{}", figure(evidence.value)),
            cells: self.classes.iter().map(figures).collect(),
        }
    }

    /// The lines under the words: what each class starts from, the sum, any calibration, and last
    /// the probability.
    pub fn totals(&self) -> Vec<Line> {
        let Explanation { scores, scale, prediction, .. } = self.explanation;
        let mut lines = self.starts();
        lines.push(self.line("sum", |class| log(scores[class])));
        if *scale != 1.0 {
            let calibrated = self.line("calibrated", |class| log(scale * scores[class]));
            lines.push(Line { times: format!("×{}", figure(*scale)), ..calibrated });
        }
        lines.push(self.line("probability", |class| {
            match prediction.ranking.iter().find(|(ranked, _)| *ranked == class) {
                Some(&(_, share)) if prediction.verdict != Verdict::AllZero => percent(share),
                _ => "0".to_owned(),
            }
        }));
        lines
    }

    /// How to read the table, a sentence each.
    pub fn rules(&self) -> Vec<String> {
        let settings = self.model.settings();
        let (alpha, size) = (figure(settings.alpha), self.model.vocabulary());
        let counts = if settings.balance { "balanced count" } else { "count" };
        let term = match settings.variant {
            Variant::Multinomial => format!(
                "fraction = ({counts} in the class + {alpha}) / (its total + {alpha} × {size} terms)"
            ),
            Variant::Complement => format!(
                "fraction = ({counts} in the other classes + {alpha}) / (their total + {alpha} × \
                 {size} terms); log = −ln fraction"
            ),
            Variant::Bernoulli => format!(
                "fraction p = (the class's rows with the word + {alpha}) / (its rows + 2 × {alpha}); \
                 log = ln(p / (1 − p))"
            ),
            Variant::Nbsvm => "each weight was fitted by the SVM, so there are no fractions".into(),
        };
        let last = if self.explanation.scale == 1.0 { "sum" } else { "calibrated" };
        vec![term, format!("probability = e^{last}, as a share of that over all classes")]
    }

    fn starts(&self) -> Vec<Line> {
        let base = &self.explanation.base;
        let no_word = self.explanation.prediction.verdict == Verdict::NoKnownWord;
        match self.model.settings().variant {
            Variant::Complement if !no_word => Vec::new(),
            Variant::Nbsvm if !no_word => vec![self.line("bias", |class| log(base[class]))],
            Variant::Bernoulli if !no_word => {
                let absent = |class: usize| log(base[class] - self.model.priors()[class].ln());
                vec![self.line("all absent", absent), self.prior()]
            }
            _ => vec![self.prior()],
        }
    }

    fn prior(&self) -> Line {
        let is_uniform = self.model.settings().prior == Prior::Uniform;
        let size = |&rows: &u32| f64::from(if is_uniform { rows.min(1) } else { rows });
        let rows = self.model.class_rows();
        let total = rows.iter().map(size).sum();
        let figures = |&class: &usize| Figures {
            count: String::new(),
            fraction: fraction(size(&rows[class]), total),
            value: log(self.model.priors()[class].ln()),
        };
        let cells = self.classes.iter().map(figures).collect();
        Line { word: "prior".into(), cells, ..Line::default() }
    }

    fn line(&self, name: &str, value: impl Fn(usize) -> String) -> Line {
        let figures = |&class: &usize| Figures { value: value(class), ..Figures::default() };
        let cells = self.classes.iter().map(figures).collect();
        Line { word: name.into(), cells, ..Line::default() }
    }
}

/// The distinct words of `texts` that are unknown, or removed, as written.
pub fn words_with<'a>(
    status: Status,
    explanation: &Explanation,
    texts: &[&'a str],
) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    let tokens = explanation.tokens.iter().filter(|token| token.status == status);
    let words = tokens.map(|token| &texts[token.column][token.span.clone()]);
    words.filter(|word| seen.insert(*word)).collect()
}

/// A figure in log space, with a true minus sign.
pub fn log(value: f64) -> String {
    match value {
        f64::INFINITY => "∞".into(),
        f64::NEG_INFINITY => "−∞".into(),
        _ if value.is_nan() => "–".into(),
        _ => format!("{:.3}", value + 0.0).replace('-', "−"),
    }
}

/// As counted, and also in lowest terms where those are single digits: "6/14=3/7".
fn fraction(numerator: f64, denominator: f64) -> String {
    let counted = format!("{}/{}", figure(numerator), figure(denominator));
    let is_proper = numerator.fract() == 0.0 && 0.0 < numerator && numerator < denominator;
    let below = (2..10).map(f64::from).take_while(|&below| is_proper && below < denominator);
    let mut simpler = below.map(|below| (numerator * below / denominator, below));
    match simpler.find(|(above, _)| above.fract() == 0.0) {
        Some((above, below)) => format!("{counted}={above}/{below}"),
        None => counted,
    }
}

/// A whole number in full, any other to four significant digits.
fn figure(value: f64) -> String {
    if value.fract() == 0.0 || value >= 1000.0 {
        return format!("{value:.0}");
    }
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    if rounded < 1e-4 { format!("{rounded:e}") } else { rounded.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fraction_is_reduced_only_if_that_makes_it_simple() {
        let parts = [(6.0, 14.0), (2.0, 9.0), (4.0, 34.0), (0.0, 6.0), (0.5, 4.0)];
        let shown = parts.map(|(above, below)| fraction(above, below));
        assert_eq!(shown, ["6/14=3/7", "2/9", "4/34", "0/6", "0.5/4"]);
    }

    #[test]
    fn figures_are_short_and_whole_numbers_exact() {
        let values = [3.0, 1234567.0, 2.1, 1.0 / 3.0, 4321.7, 1e-10];
        assert_eq!(values.map(figure), ["3", "1234567", "2.1", "0.3333", "4322", "1e-10"]);
        assert_eq!([-0.8473, -0.0, f64::NEG_INFINITY].map(log), ["−0.847", "0.000", "−∞"]);
    }
}
