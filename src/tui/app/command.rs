//! The command line that gives the result on screen.

use bayeslens::data::{Input, ReadOptions};

use super::App;
use crate::builtin;
use crate::display::width;
use crate::tui::paths::quote;

impl App {
    /// The command in lines of at most `cells`, broken between options as a shell allows.
    pub fn command_lines(&self, cells: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for part in self.command() {
            match lines.last_mut() {
                Some(line) if width(line) + width(&part) + 3 <= cells => {
                    *line += &format!(" {part}")
                }
                Some(line) => {
                    *line += " \\";
                    lines.push(part);
                }
                None => lines.push(part),
            }
        }
        lines
    }

    /// The command's parts, quoted for a shell, each option with its value; none without data.
    fn command(&self) -> Vec<String> {
        let Some(data) = self.data() else { return Vec::new() };
        let (tables, dataset) = (&data.tables, &data.dataset);
        let mut words = vec!["bayeslens".to_owned(), "eval".to_owned()];
        let mut option = |name: &str, value: Option<String>| match value {
            Some(value) if name.is_empty() => words.push(value),
            Some(value) if value.starts_with('-') => words.push(format!("--{name}={value}")),
            Some(value) => words.extend([format!("--{name}"), value]),
            None => {}
        };
        for input in &tables.source.inputs {
            match builtin::name_of(input) {
                Some(demo) => option("demo", Some(demo.into())),
                None => option("", Some(spell(input))),
            }
        }
        let join = tables.source.join.as_ref();
        option("test", tables.test_input.as_ref().map(spell));
        option("join", join.map(|join| spell(&join.input)));
        option("on", join.map(|join| join.on.clone()));
        let ReadOptions { delimiter, quote: quotes, header, encoding, sheet } =
            tables.source.read.clone();
        option(
            "delimiter",
            delimiter
                .map(|byte| if byte == b'\t' { "tab".into() } else { char::from(byte).into() }),
        );
        option("quote", quotes.map(|quotes| quotes.to_string()));
        option("header", header.map(|header| if header { "on" } else { "off" }.into()));
        option("encoding", encoding);
        option("sheet", sheet);

        // Columns that were found will be found again.
        option("label", data.columns.label.as_ref().map(|_| dataset.label_column().into()));
        let columns = dataset.text_columns();
        let weight = |column: &String| self.options.weight(column);
        if !data.columns.text.is_empty() || columns.iter().any(|column| weight(column) != 1.0) {
            for column in columns {
                let weighted = weight(column) != 1.0 || column.contains(':');
                let suffix = if weighted { format!(":{}", weight(column)) } else { String::new() };
                option("text", Some(format!("{column}{suffix}")));
            }
        }
        words.extend(data.columns.exact_labels.then(|| "--exact-labels".into()));
        words.extend(self.options.arguments());
        let has_value =
            |option: &String, next: &String| option.starts_with("--") && !next.starts_with("--");
        let quoted =
            |part: &[String]| part.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ");
        let remark = (self.corrections.len() > 0).then(|| "# without your corrections".into());
        words.chunk_by(has_value).map(quoted).chain(remark).collect()
    }
}

fn spell(input: &Input) -> String {
    match input {
        Input::Path(_) if input.name().starts_with('-') => format!("./{}", input.name()),
        Input::Path(_) => input.name(),
        Input::Bytes { .. } | Input::Stdin => "-".into(),
    }
}
