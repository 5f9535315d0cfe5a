//! The three forms of `predict`'s answers: lines to read, the input table with more columns, and
//! JSON Lines.

use std::borrow::Cow;
use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use bayeslens::data::{Batch, SheetWriter};
use bayeslens::{Model, Prediction, Predictor, Verdict};
use serde::Serialize;

use crate::display::{percent, sanitize};

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Lines,
    Table,
    /// A table for a terminal, in which cells must be inert.
    TableOnScreen,
    Json,
}

#[derive(Clone)]
pub struct Answers {
    pub model: Arc<Model>,
    pub form: Form,
    /// How many classes each answer lists; no more than there are.
    pub top: usize,
    /// The probability below which an answer is withheld.
    pub unsure: f64,
}

#[derive(Serialize)]
struct JsonAnswer<'a> {
    class: Option<&'a str>,
    ranking: Vec<JsonClass<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

#[derive(Serialize)]
struct JsonClass<'a> {
    class: &'a str,
    probability: f64,
}

impl Answers {
    /// The input's header with the added columns, under names that it does not have.
    pub fn header(&self, input: &[String]) -> Result<Vec<u8>> {
        let is_taken = |name: &str| input.iter().any(|column| column.eq_ignore_ascii_case(name));
        let mut added = vec!["class".to_owned(), "probability".to_owned()];
        added.extend(
            (2..=self.top).flat_map(|n| [format!("class_{n}"), format!("probability_{n}")]),
        );
        while added.iter().any(|name| is_taken(name)) {
            added.iter_mut().for_each(|name| name.insert_str(0, "predicted_"));
        }
        let mut bytes = Vec::new();
        let names = input.iter().chain(&added).map(|name| self.cell(name));
        let mut sheet = SheetWriter::new(&mut bytes);
        sheet.write_row(names).and_then(|()| sheet.flush())?;
        drop(sheet);
        Ok(bytes)
    }

    /// The answers for some rows, each given as its batch and its place there.
    pub fn write(&self, predictor: &mut Predictor, rows: &[(&Batch, usize)]) -> Result<Vec<u8>> {
        let texts = rows.iter().map(|&(batch, row)| batch.texts(row));
        let predictions = predictor.predict_top(texts, self.top);
        let mut bytes = Vec::new();
        match self.form {
            Form::Lines => {
                predictions.iter().try_for_each(|answer| self.line(answer, &mut bytes))?
            }
            Form::Json => {
                predictions.iter().try_for_each(|answer| self.json(answer, &mut bytes))?
            }
            Form::Table | Form::TableOnScreen => {
                let mut sheet = SheetWriter::new(&mut bytes);
                for (&(batch, row), prediction) in rows.iter().zip(&predictions) {
                    let cells = batch.cells(row).map(|cell| self.cell(cell));
                    sheet.write_row(cells.chain(self.added_cells(prediction)))?;
                }
                sheet.flush()?;
            }
        }
        Ok(bytes)
    }

    /// Why there is no answer, if there is none.
    fn withheld(&self, prediction: &Prediction) -> Option<&'static str> {
        match prediction.verdict {
            Verdict::NoKnownWord => Some("no known words"),
            Verdict::AllZero => Some("every class scores zero"),
            Verdict::Winner(_) => (prediction.ranking[0].1 < self.unsure).then_some("unsure"),
        }
    }

    fn ranking(&self, prediction: &Prediction) -> impl Iterator<Item = (&str, f64)> {
        let ranking = prediction.ranking.iter();
        ranking.map(|&(class, probability)| (self.model.classes()[class].as_str(), probability))
    }

    fn line(&self, prediction: &Prediction, bytes: &mut Vec<u8>) -> Result<()> {
        if let Some(reason) = self.withheld(prediction) {
            return Ok(writeln!(bytes, "({reason})")?);
        }
        for (place, (class, probability)) in (1..).zip(self.ranking(prediction)) {
            let end = if place == self.top { '\n' } else { '\t' };
            write!(bytes, "{}\t{}{end}", sanitize(class), percent(probability))?;
        }
        Ok(())
    }

    fn json(&self, prediction: &Prediction, bytes: &mut Vec<u8>) -> Result<()> {
        let ranked = |(class, probability)| JsonClass { class, probability };
        let ranking: Vec<_> = self.ranking(prediction).map(ranked).collect();
        let reason = self.withheld(prediction);
        let class = reason.is_none().then(|| ranking[0].class);
        serde_json::to_writer(&mut *bytes, &JsonAnswer { class, ranking, reason })?;
        Ok(writeln!(bytes)?)
    }

    /// A withheld answer leaves them all empty.
    fn added_cells(&self, prediction: &Prediction) -> impl Iterator<Item = Cow<'_, str>> {
        let is_given = self.withheld(prediction).is_none();
        self.ranking(prediction).flat_map(move |(class, probability)| match is_given {
            true => [self.cell(class), four_places(probability).into()],
            false => Default::default(),
        })
    }

    fn cell<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.form == Form::TableOnScreen { sanitize(text) } else { text.into() }
    }
}

/// Rounding never turns doubt into certainty. Whole numbers are also far quicker to format.
fn four_places(probability: f64) -> String {
    format!("0.{:04}", ((probability * 1e4).round() as u16).min(9999))
}
