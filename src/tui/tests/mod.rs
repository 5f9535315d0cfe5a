//! Tests that press keys and read the screen.

mod corrections;
mod docs;
mod files;
mod lab;
mod manners;
mod screens;

use bayeslens::Options;
use bayeslens::data::Input;

use super::driver::Driver;
use crate::builtin;

fn csv(text: &str) -> Input {
    Input::Bytes { name: "rows.csv".into(), bytes: text.as_bytes().into() }
}

fn options(plain: bool, named: &[(&str, &str)]) -> Options {
    let mut options = Options::default();
    options.plain = plain;
    named.iter().for_each(|(name, value)| options.set(name, value).unwrap());
    options
}

fn lesson() -> Driver {
    Driver::open(builtin::lesson(), Options::default())
}

/// Two text columns and enough distinct rows to be split and tuned. A class's words overlap with
/// the next one's, and every ninth row has the next class's label, so that there are mistakes.
fn shop(classes: &[&str], rows: usize) -> Input {
    let words = "kettle spoon oven pan spade rose hedge seed doll kite puzzle train".split(' ');
    let words: Vec<&str> = words.collect();
    let row = |row: usize| {
        let (class, turn) = (row % classes.len(), row / classes.len());
        let word = |step: usize| words[(class * 4 + step % 5) % words.len()];
        let label = classes[(class + usize::from(turn % 9 == 8)) % classes.len()];
        let (size, colour) = (["small", "big", "long"][turn % 3], ["red", "blue"][turn / 3 % 2]);
        let (title, other) = (word(turn), word(turn / 5));
        format!("{colour} {size} {title},goes well with a {other} from lot n{row},{label}\n")
    };
    csv(&format!("title,description,label\n{}", (0..rows).map(row).collect::<String>()))
}

const DEPARTMENTS: [&str; 3] = ["kitchen", "garden", "toys"];

fn plain_shop() -> Driver {
    Driver::open(shop(&DEPARTMENTS, 120), options(true, &[]))
}

impl Driver {
    /// Whether the screen has `text`, however it is spaced.
    fn has(&mut self, text: &str) -> bool {
        let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        squeeze(&self.screen()).contains(&squeeze(text))
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        assert!(self.has(text), "no {text:?} in\n{}", self.screen());
        self
    }

    #[track_caller]
    fn lacks(&mut self, text: &str) -> &mut Self {
        assert!(!self.has(text), "{text:?} in\n{}", self.screen());
        self
    }

    /// Moves to a row of the Lab, which must be open.
    fn select(&mut self, name: &str) -> &mut Self {
        let lab = &self.app.lab;
        let names = lab.settings.iter().map(|setting| &setting.name).chain(&lab.classes);
        let at = names.into_iter().position(|known| known == name).unwrap();
        let (from, was_paused) = (lab.cursor.at, std::mem::replace(&mut self.paused, true));
        self.press(&"↑ ".repeat(from.saturating_sub(at)))
            .press(&"↓ ".repeat(at.saturating_sub(from)));
        if was_paused { self } else { self.resume() }
    }

    fn trained(&self) -> bayeslens::Trained {
        self.app.shown.as_ref().and_then(|shown| shown.trained()).unwrap().clone()
    }

    fn command(&self) -> String {
        self.app.command_lines(1000).concat()
    }

    fn query(&self) -> &str {
        self.app.query.editor.text()
    }
}
