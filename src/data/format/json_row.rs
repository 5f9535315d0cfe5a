//! Turns a JSON object into cells, without building it in memory. Nested keys become columns such
//! as `user.name`, and an array becomes one cell of its values.

use std::fmt::{self, Write};
use std::ops::Range;

use hashbrown::HashMap;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::data::{limits, names};

/// A column's name stops growing here, or a long key would be copied for each key below it.
const LONGEST_PATH: usize = 500;

#[derive(Default)]
pub struct JsonRow {
    names: Vec<String>,
    by_key: HashMap<String, usize>,
    by_folded_key: HashMap<String, usize>,
    path: String,
    text: String,
    cells: Vec<Option<Range<usize>>>,
}

impl JsonRow {
    pub fn parse(&mut self, object: &str) -> serde_json::Result<()> {
        self.path.clear();
        self.text.clear();
        self.cells.clear();
        Value { row: self, place: Place::Field }
            .deserialize(&mut serde_json::Deserializer::from_str(object))
    }

    /// Every key met until now.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.clone().map_or("", |range| &self.text[range]))
    }

    /// The column for the current path. Keys that differ only in case share one, unless an object
    /// has both.
    fn column(&mut self) -> usize {
        if let Some(&column) = self.by_key.get(&self.path) {
            return column;
        }
        let alike = *self.by_folded_key.entry(names::fold(&self.path)).or_insert(self.names.len());
        let is_taken = self.cells.get(alike).is_some_and(Option::is_some);
        let column = if is_taken { self.names.len() } else { alike };
        if column == self.names.len() {
            self.names.push(self.path.clone());
        }
        self.by_key.insert(self.path.clone(), column);
        column
    }

    /// Makes the text from `start` on the cell of the current path.
    fn finish_cell<E: Error>(&mut self, start: usize) -> Result<(), E> {
        let column = self.column();
        limits::check_columns(self.names.len()).map_err(E::custom)?;
        self.cells.resize(self.cells.len().max(column + 1), None);
        self.cells[column] = Some(start..self.text.len());
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Key,
    Field,
    /// Inside an array, whose cell starts at this offset.
    Item(usize),
}

struct Value<'a> {
    row: &'a mut JsonRow,
    place: Place,
}

impl Value<'_> {
    fn at(&mut self, place: Place) -> Value<'_> {
        Value { row: self.row, place }
    }

    fn scalar<E: Error>(self, value: impl fmt::Display) -> Result<(), E> {
        let start = self.row.text.len();
        if matches!(self.place, Place::Item(cell) if cell < start) {
            self.row.text.push_str(", ");
        }
        write!(self.row.text, "{value}").map_err(E::custom)?;
        if self.place == Place::Field { self.row.finish_cell(start) } else { Ok(()) }
    }
}

impl<'de> DeserializeSeed<'de> for Value<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Value<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        if self.place == Place::Field { self.scalar("") } else { Ok(()) }
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.scalar(value)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        self.scalar(value)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<(), E> {
        self.scalar(value)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        self.scalar(value)
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<(), E> {
        if self.place != Place::Key {
            return self.scalar(value);
        }
        let path = &mut self.row.path;
        if !path.is_empty() {
            path.push('.');
        }
        path.push_str(crate::data::shape::clip(value, LONGEST_PATH.saturating_sub(path.len())));
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        let start = self.row.text.len();
        let place = if self.place == Place::Field { Place::Item(start) } else { self.place };
        while items.next_element_seed(self.at(place))?.is_some() {}
        if self.place == Place::Field { self.row.finish_cell(start) } else { Ok(()) }
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<(), A::Error> {
        let (parent, place) = (self.row.path.len(), self.place);
        while fields.next_key_seed(self.at(Place::Key))?.is_some() {
            fields.next_value_seed(self.at(place))?;
            self.row.path.truncate(parent);
        }
        Ok(())
    }
}
