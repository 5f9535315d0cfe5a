//! `bayeslens explain`: the whole calculation for one text.

use anyhow::Result;
use bayeslens::data::nearest;
use bayeslens::{Explanation, Model, Status, Variant, Verdict};
use clap::Args;
use serde_json::{Value, json};

use super::data::Data;
use super::experiment;
use super::failure::usage;
use super::report::{Output, Report};
use super::table::{Table, figures, spare, text};
use crate::display::working::{Line, Working, log, words_with};
use crate::display::{bar, clip, percent, sanitize};

const REASONS_SHOWN: usize = 10;
const CLASS_WIDTH: usize = 16;
/// About how much of the calculation's width goes to the words, and to each class.
const WORD_COLUMNS_WIDTH: usize = 24;
const CLASS_COLUMNS_WIDTH: usize = 31;

/// Show the whole calculation for a text, from data or a saved model
#[derive(Args)]
#[command(after_help = "Examples:
  bayeslens explain reviews.csv --plain --query 'not worth the money'
  bayeslens explain news.model --query 'late goal wins cup' --against business")]
pub struct Explain {
    /// The text to classify
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    query: String,
    /// The class to compare the winner with, in place of the runner-up
    #[arg(long, value_name = "CLASS", allow_negative_numbers = true)]
    against: Option<String>,
    /// How many classes to show side by side [default: as many as fit]
    #[arg(long, value_name = "N", value_parser = super::count)]
    top: Option<usize>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    data: Data,
}

impl Explain {
    pub fn run(self) -> Result<()> {
        let model = experiment::model(&self.data)?;
        let explanation = model.explain(&[&self.query]);
        let ranked = || explanation.prediction.ranking.iter().map(|&(class, _)| class);
        let against = self.against.as_deref().map(|name| find_class(&model, name)).transpose()?;
        let rivals = explanation.prediction.winner().and_then(|winner| {
            Some((winner, against.into_iter().chain(ranked()).find(|&class| class != winner)?))
        });
        let case = Case { model: &model, query: &self.query, explanation: &explanation, rivals };
        let write = |report: &mut Report| {
            let fit =
                (report.room().saturating_sub(WORD_COLUMNS_WIDTH) / CLASS_COLUMNS_WIDTH).max(2);
            let top = self.top.unwrap_or(fit);
            // The class that was asked for takes the last place, if it did not earn one.
            let extra =
                against.filter(|against| !ranked().take(top).any(|class| class == *against));
            let earned = if extra.is_some() { (top - 1).max(1) } else { top };
            case.write(report, &ranked().take(earned).chain(extra).collect::<Vec<_>>());
        };
        self.output.print(|| case.json(), write)
    }
}

fn find_class(model: &Model, typed: &str) -> Result<usize> {
    let names = || model.classes().iter().map(String::as_str);
    let exact = names().position(|name| name == typed);
    let found =
        exact.or_else(|| names().position(|name| name.to_lowercase() == typed.to_lowercase()));
    found.ok_or_else(|| match nearest(typed, names()) {
        Some(near) => usage(format!("there is no class \"{typed}\"; did you mean \"{near}\"?")),
        None => usage(format!("there is no class \"{typed}\"; `bayeslens words` lists them")),
    })
}

struct Case<'a> {
    model: &'a Model,
    query: &'a str,
    explanation: &'a Explanation,
    /// The winner, and the class that it is compared with.
    rivals: Option<(usize, usize)>,
}

impl Case<'_> {
    fn name(&self, class: usize) -> &str {
        &self.model.classes()[class]
    }

    fn words(&self, status: Status) -> Vec<&str> {
        words_with(status, self.explanation, &[self.query])
    }

    fn json(&self) -> Value {
        let contrast =
            self.rivals.map(|(class, against)| self.explanation.contrast(class, against));
        let words = contrast.iter().flat_map(|contrast| &contrast.words);
        let word = |((text, contribution), evidence): (&(String, f64), &bayeslens::Evidence)| {
            let (term, value) = (&evidence.term, evidence.value);
            json!({ "text": text, "contribution": contribution, "term": term, "value": value })
        };
        let ranked = |&(class, probability): &(usize, f64)| json!({ "class": self.name(class), "probability": probability });
        json!({
            "class": self.rivals.map(|(class, _)| self.name(class)),
            "against": self.rivals.map(|(_, against)| self.name(against)),
            "margin": contrast.as_ref().map(|contrast| contrast.margin),
            "base": contrast.as_ref().map(|contrast| contrast.base),
            "words": words.zip(&self.explanation.features).map(word).collect::<Value>(),
            "unknown": self.words(Status::Unknown),
            "removed": self.words(Status::Removed),
            "ranking": self.explanation.prediction.ranking.iter().map(ranked).collect::<Value>(),
        })
    }

    fn write(&self, report: &mut Report, classes: &[usize]) {
        let prediction = &self.explanation.prediction;
        report.heading(&match prediction.verdict {
            Verdict::Winner(class) => {
                format!("{}  {}", sanitize(self.name(class)), percent(prediction.ranking[0].1))
            }
            Verdict::NoKnownWord => "No winner: no known words, so these are the priors".into(),
            Verdict::AllZero => "No winner: every class scores zero; try --alpha above 0".into(),
        });
        report.fact("Query", &clip(self.query, 4 * report.room()));
        report.fact("Model", &self.model.settings().summary());
        for (name, status) in [("Unknown", Status::Unknown), ("Removed", Status::Removed)] {
            let words = self.words(status);
            if !words.is_empty() {
                report.fact(name, &words.join(" "));
            }
        }
        self.calculation(report, classes);
        if let Some((class, against)) = self.rivals {
            self.reasons(report, class, against);
            self.trace(report, classes);
        }
    }

    fn calculation(&self, report: &mut Report, classes: &[usize]) {
        let Case { model, explanation, .. } = self;
        let working = Working { model, explanation, classes };
        let settings = model.settings();
        let has_terms = settings.words.stem || settings.words.lemmatize || settings.pieces;
        let has_fractions = settings.variant != Variant::Nbsvm;
        let class_columns = classes.iter().flat_map(|&class| {
            let name = clip(self.name(class), CLASS_WIDTH);
            let headings =
                if has_fractions { [name, String::new()] } else { [String::new(), name] };
            [spare()].into_iter().chain(headings.map(figures))
        });
        let mut table =
            Table::new([text(""), text(""), figures("")].into_iter().chain(class_columns));
        let steps = if has_fractions { ["  count", "fraction", "log"] } else { ["", "", "weight"] };
        let headings = ["word", if has_terms { "stem" } else { "" }, "times"];
        table.row(headings.into_iter().chain(classes.iter().flat_map(|_| steps)));
        table.rule();
        let cells = |Line { word, term, times, cells }| {
            let figures =
                cells.into_iter().flat_map(|cell| [cell.count, cell.fraction, cell.value]);
            [word, if has_terms { term } else { String::new() }, times].into_iter().chain(figures)
        };
        (0..explanation.features.len()).for_each(|index| table.row(cells(working.term(index))));
        table.rule();
        working.totals().into_iter().for_each(|line| table.row(cells(line)));
        report.heading("The calculation");
        report.table(&table);
        report.gap();
        working.rules().iter().for_each(|rule| report.remark(rule));
    }

    fn reasons(&self, report: &mut Report, class: usize, against: usize) {
        let contrast = self.explanation.contrast(class, against);
        let mut reasons = contrast.words;
        reasons.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let rest = reasons.split_off(reasons.len().min(REASONS_SHOWN));
        if !rest.is_empty() {
            reasons.push((format!("({} more)", rest.len()), rest.iter().map(|rest| rest.1).sum()));
        }
        reasons.push(("(base)".into(), contrast.base));
        let sizes = reasons.iter().map(|(_, amount)| amount.abs());
        let largest = sizes.filter(|size| size.is_finite()).fold(f64::MIN_POSITIVE, f64::max);

        let mut table = Table::new([text(""), figures(""), figures(""), text("")]);
        for (word, amount) in &reasons {
            let favoured = if *amount > 0.0 { class } else { against };
            let favoured = if *amount == 0.0 { "" } else { self.name(favoured) };
            table.row([word, &signed(*amount), &bar(amount.abs() / largest, 16), favoured]);
        }
        table.rule();
        table.row(["log-odds", &signed(contrast.margin)]);
        let (class, against) = (sanitize(self.name(class)), sanitize(self.name(against)));
        report.heading(&format!("Why {class}, not {against}"));
        report.table(&table);
    }

    fn trace(&self, report: &mut Report, classes: &[usize]) {
        let names = classes.iter().map(|&class| figures(clip(self.name(class), CLASS_WIDTH)));
        let mut table = Table::new([text("after")].into_iter().chain(names).chain([spare()]));
        for step in self.model.trace(&[self.query]) {
            let shares = classes.iter().map(|&class| percent(step.probabilities[class]));
            let leader = bar(step.probabilities[classes[0]], 20);
            table.row([step.word].into_iter().chain(shares).chain([leader]));
        }
        report.heading("Word by word");
        report.table(&table);
    }
}

fn signed(amount: f64) -> String {
    format!("{}{}", if amount > 0.0 { "+" } else { "" }, log(amount))
}
