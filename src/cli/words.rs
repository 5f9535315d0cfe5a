//! `bayeslens words`: each class's most telling words.

use anyhow::Result;
use bayeslens::{Rank, WordScore};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Value, json};

use super::data::Data;
use super::experiment;
use super::report::{Output, Report};
use super::table::{Table, figures, text};
use crate::display::{bar, pad, score, thousands, width};

/// The room for one class's list; as many as fit stand side by side.
const LIST_WIDTH: usize = 36;
const LIST_GAP: &str = "    ";
/// What a list needs beside its words: a bar, a share and a count.
const FIGURES_WIDTH: usize = 24;

/// List each class's most telling words, from data or a saved model
#[derive(Args)]
#[command(after_help = "Examples:
  bayeslens words reviews.csv
  bayeslens words reviews.model --top 25 --rank frequent")]
pub struct Words {
    /// How many words to list for each class
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = super::count)]
    top: usize,
    /// Orders by a lower bound on P(class|word), by P(class|word) itself, or by rows
    #[arg(long, value_name = "ORDER", default_value = Rank::default().name(), value_parser = rank())]
    rank: Rank,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    data: Data,
}

fn rank() -> impl TypedValueParser<Value = Rank> {
    let named = |name| Rank::ALL.into_iter().find(|rank| rank.name() == name).unwrap_or_default();
    PossibleValuesParser::new(Rank::ALL.map(Rank::name)).map(move |name: String| named(name))
}

type List<'a> = (&'a String, Vec<WordScore>);

impl Words {
    pub fn run(self) -> Result<()> {
        let model = experiment::model(&self.data)?;
        let list = |(class, name)| (name, model.top_words(class, self.rank, self.top));
        let lists: Vec<List> = model.classes().iter().enumerate().map(list).collect();
        self.output.print(|| lists.iter().map(json).collect(), |report| self.write(report, &lists))
    }

    fn write(&self, report: &mut Report, lists: &[List]) {
        report.heading(match self.rank {
            Rank::Confident => "Most telling words, by a lower bound on P(class|word)",
            Rank::Posterior => "Most telling words, by P(class|word)",
            Rank::Frequent => "Most frequent words",
        });
        report.remark("P is P(class|word); rows are the class's rows that hold the word.");
        let room = report.room().max(LIST_WIDTH) + LIST_GAP.len();
        let abreast = room / (LIST_WIDTH + LIST_GAP.len());
        let list_width = room / abreast - LIST_GAP.len();
        for lists in lists.chunks(abreast) {
            let blocks: Vec<_> =
                lists.iter().map(|list| self.table(list, list_width).lines(list_width)).collect();
            let line = |at: usize| {
                let part = |block: &Vec<String>| {
                    let part = block.get(at).map_or("", String::as_str);
                    pad(part, list_width.max(width(part)))
                };
                blocks.iter().map(part).collect::<Vec<_>>().join(LIST_GAP)
            };
            let height = blocks.iter().map(Vec::len).max().unwrap_or(0);
            report.gap();
            report.block(&(0..height).map(line).collect::<Vec<_>>());
        }
    }

    fn table(&self, (class, words): &List, room: usize) -> Table {
        // Filling the headings out gives every list the same columns.
        let class = pad(class, width(class).max(room - FIGURES_WIDTH));
        let mut table =
            Table::new([text(class), figures(""), figures("     P"), figures("  rows")]);
        table.rule();
        for word in words {
            let merit = match self.rank {
                Rank::Confident => word.bound,
                Rank::Posterior => word.probability,
                Rank::Frequent => f64::from(word.rows) / f64::from(words[0].rows),
            };
            let rows = thousands(word.rows as usize);
            table.row([&word.word, &bar(merit, 6), &score(word.probability), &rows]);
        }
        table
    }
}

fn json((class, words): &List) -> Value {
    let word = |WordScore { word, rows, probability, bound, .. }: &WordScore| json!({ "word": word, "rows": rows, "probability": probability, "bound": bound });
    json!({ "class": class, "words": words.iter().map(word).collect::<Value>() })
}
