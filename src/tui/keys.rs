//! The one table of keys. It drives dispatch, the hint line, the help screen and docs/keys.md.

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use tui_input::InputRequest as Edit;

use super::app::View;

/// Something that a key or a click asks for. Its meaning may depend on what is on screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Quit,
    Suspend,
    Redraw,
    Help,
    Account,
    Turn(isize),
    Show(View),
    Step(isize),
    Page(isize),
    Side(isize),
    Enter,
    Back,
    Edit(Edit),
    Recall(isize),
    SwitchModel,
    Retune,
    Open,
    Columns,
    Save,
    Label,
    Undo,
    Toggle,
    Worst,
    Complete,
    Yes,
    /// A click on an item of the list on screen.
    Point(usize),
    /// A click on a row and column of a grid.
    PointAt(usize, usize),
    /// A click on a class in the ranking.
    PointClass(usize),
    Suggest(usize),
}

/// Where a binding holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Always,
    Views,
    Classify,
    Explain,
    Words,
    Vocabulary,
    Errors,
    Rows,
    Row,
    Lab,
    Query,
    Typing,
    Open,
    Picker,
    Save,
    Choose,
    Confirm,
    Reading,
}

impl Scope {
    pub fn title(self) -> &'static str {
        match self {
            Scope::Always => "Everywhere",
            Scope::Views => "In every view",
            Scope::Classify => "Classify",
            Scope::Explain => "Explain",
            Scope::Words => "Words",
            Scope::Vocabulary => "A class's vocabulary",
            Scope::Errors => "Errors",
            Scope::Rows => "Audit, and other lists of rows",
            Scope::Row => "An open row",
            Scope::Lab => "Lab",
            Scope::Query => "The query box",
            Scope::Typing => "Any text box",
            Scope::Open => "Opening a file",
            Scope::Picker => "Choosing columns",
            Scope::Save => "Saving",
            Scope::Choose => "Choosing a class or a value",
            Scope::Confirm => "Questions",
            Scope::Reading => "Help and messages",
        }
    }
}

pub struct Binding {
    pub scope: Scope,
    pub keys: &'static [(&'static str, Action)],
    /// A word or two for the hint line; empty if the key is left to the help screen.
    pub hint: &'static str,
    pub help: &'static str,
}

impl Binding {
    /// Every key of the binding.
    pub fn label(&self) -> String {
        self.keys.iter().map(|(key, _)| *key).collect::<Vec<_>>().join(" ")
    }

    /// The first key, or a pair of arrows.
    pub fn short_label(&self) -> String {
        match self.keys[0].0 {
            "↑" | "←" => self.label().replace(' ', ""),
            key => key.into(),
        }
    }
}

type Keys = &'static [(&'static str, Action)];

const UP_DOWN: Keys = &[("↑", Action::Step(-1)), ("↓", Action::Step(1))];
const LEFT_RIGHT: Keys = &[("←", Action::Side(-1)), ("→", Action::Side(1))];
const ENTER: Keys = &[("Enter", Action::Enter)];
const ESC: Keys = &[("Esc", Action::Back)];
const SPACE: Keys = &[("Space", Action::Toggle)];
const COMPLETE: Keys = &[("Tab", Action::Complete)];
const LABEL: Keys = &[("Ctrl-R", Action::Label)];
const SWITCH: Keys = &[("Ctrl-T", Action::SwitchModel)];

const fn bind(scope: Scope, keys: Keys, hint: &'static str, help: &'static str) -> Binding {
    Binding { scope, keys, hint, help }
}

#[rustfmt::skip]
pub const BINDINGS: &[Binding] = { use Scope as S; use Action as A; &[
    bind(S::Always, &[("F1", A::Help)], "help", "Show the keys"),
    bind(S::Always, &[("Ctrl-C", A::Quit)], "quit", "Quit; asks first if corrections are unsaved"),
    bind(S::Always, &[("PgUp", A::Page(-1)), ("PgDn", A::Page(1))], "", "Move a page at a time"),
    bind(S::Always, &[("Ctrl-Z", A::Suspend)], "", "Suspend to the shell, on Unix; fg comes back"),
    bind(S::Always, &[("Ctrl-L", A::Redraw)], "", "Redraw the screen"),

    bind(S::Views, &[("Tab", A::Turn(1)), ("Shift-Tab", A::Turn(-1))], "view", "Go to the next or the previous view"),
    bind(S::Views, SWITCH, "", "Switch between the tuned and the plain model"),
    bind(S::Views, &[("Ctrl-O", A::Open)], "open", "Open another file, or a saved model"),
    bind(S::Views, &[("F2", A::Columns)], "columns", "Choose other label and text columns"),
    bind(S::Views, &[("F3", A::Account)], "data", "Show the account of rows, classes and times"),
    bind(S::Views, &[("Ctrl-S", A::Save)], "save", "Save the model or the corrected rows"),
    bind(S::Views, &[("Ctrl-X", A::Undo)], "", "Undo the last relabelling or teaching"),

    bind(S::Classify, UP_DOWN, "class", "Select a class, to see its words and why it lost"),
    bind(S::Classify, SWITCH, "plain/tuned", "Switch between the tuned and the plain model"),

    bind(S::Explain, UP_DOWN, "class", "Select the class to set beside the leader"),
    bind(S::Explain, SWITCH, "plain/tuned", "Switch to the plain model, to check it by hand"),

    bind(S::Words, LEFT_RIGHT, "class", "Select a class"),
    bind(S::Words, UP_DOWN, "word", "Select a word"),
    bind(S::Words, ENTER, "all its words", "Open the class's vocabulary; so does typing"),

    bind(S::Vocabulary, UP_DOWN, "word", "Select a word; type to filter the list"),
    bind(S::Vocabulary, LEFT_RIGHT, "order", "Sort by confident, posterior or frequent"),
    bind(S::Vocabulary, ENTER, "rows", "List the rows that use the word"),
    bind(S::Vocabulary, ESC, "back", "Clear the filter, then go back"),

    bind(S::Errors, &[("↑", A::Step(-1)), ("↓", A::Step(1)), ("←", A::Side(-1)), ("→", A::Side(1))], "cell", "Select a cell"),
    bind(S::Errors, ENTER, "rows", "List the cell's rows, the most confident first"),
    bind(S::Errors, &[("w", A::Worst)], "worst", "Go to the next of the worst confusions"),
    bind(S::Errors, SPACE, "shares", "Show counts, shares of the row, or of the column"),

    bind(S::Rows, UP_DOWN, "row", "Select a row"),
    bind(S::Rows, ENTER, "open", "Open the row"),
    bind(S::Rows, LABEL, "relabel", "Give the row another label"),
    bind(S::Rows, &[("Ctrl-X", A::Undo)], "undo", "Undo the last correction"),
    bind(S::Rows, ESC, "", "Go back to the matrix or the word"),

    bind(S::Row, ENTER, "to query", "Send the row to the query box"),
    bind(S::Row, LABEL, "relabel", "Give the row another label"),
    bind(S::Row, ESC, "back", "Go back to the list"),
    bind(S::Row, UP_DOWN, "scroll", "Scroll the text"),

    bind(S::Lab, UP_DOWN, "setting", "Select a setting or a class"),
    bind(S::Lab, LEFT_RIGHT, "change", "Change it, and hold the others still"),
    bind(S::Lab, &[("Ctrl-G", A::Retune)], "tune", "Hand the word and model settings back to tuning"),
    bind(S::Lab, ENTER, "type a value", "Type a value, or the name of a stop-word file"),

    bind(S::Query, ESC, "clear", "Clear the query"),
    bind(S::Query, ENTER, "", "Keep the query; on a demo, try a suggested one"),
    bind(S::Query, &[("Ctrl-P", A::Recall(-1)), ("Ctrl-N", A::Recall(1))], "", "Recall an earlier or a later query"),
    bind(S::Query, LABEL, "teach", "Teach the query to a class"),

    bind(S::Typing, &[("←", A::Edit(Edit::GoToPrevChar)), ("Ctrl-B", A::Edit(Edit::GoToPrevChar))], "", "Back a letter"),
    bind(S::Typing, &[("→", A::Edit(Edit::GoToNextChar)), ("Ctrl-F", A::Edit(Edit::GoToNextChar))], "", "Forward a letter"),
    bind(S::Typing, &[("Alt-B", A::Edit(Edit::GoToPrevWord)), ("Ctrl-←", A::Edit(Edit::GoToPrevWord))], "", "Back a word"),
    bind(S::Typing, &[("Alt-F", A::Edit(Edit::GoToNextWord)), ("Ctrl-→", A::Edit(Edit::GoToNextWord))], "", "Forward a word"),
    bind(S::Typing, &[("Home", A::Edit(Edit::GoToStart)), ("Ctrl-A", A::Edit(Edit::GoToStart))], "", "To the start"),
    bind(S::Typing, &[("End", A::Edit(Edit::GoToEnd)), ("Ctrl-E", A::Edit(Edit::GoToEnd))], "", "To the end"),
    bind(S::Typing, &[("Backspace", A::Edit(Edit::DeletePrevChar)), ("Ctrl-H", A::Edit(Edit::DeletePrevChar))], "", "Delete the letter before the cursor"),
    bind(S::Typing, &[("Delete", A::Edit(Edit::DeleteNextChar)), ("Ctrl-D", A::Edit(Edit::DeleteNextChar))], "", "Delete the letter after the cursor"),
    bind(S::Typing, &[("Ctrl-W", A::Edit(Edit::DeletePrevWord)), ("Alt-Backspace", A::Edit(Edit::DeletePrevWord))], "", "Cut the word before the cursor"),
    bind(S::Typing, &[("Alt-D", A::Edit(Edit::DeleteNextWord))], "", "Cut the word after the cursor"),
    bind(S::Typing, &[("Ctrl-U", A::Edit(Edit::DeleteFromStart))], "", "Cut to the start"),
    bind(S::Typing, &[("Ctrl-K", A::Edit(Edit::DeleteTillEnd))], "", "Cut to the end"),
    bind(S::Typing, &[("Ctrl-Y", A::Edit(Edit::Yank))], "", "Put back what was cut"),

    bind(S::Open, COMPLETE, "complete", "Complete the path"),
    bind(S::Open, UP_DOWN, "field", "Select a field"),
    bind(S::Open, ENTER, "open", "Open the files"),
    bind(S::Open, ESC, "cancel", "Cancel"),

    bind(S::Picker, UP_DOWN, "column", "Select a column"),
    bind(S::Picker, SPACE, "mark", "Mark or unmark it as text"),
    bind(S::Picker, ENTER, "accept", "Accept the label, then the text columns"),
    bind(S::Picker, ESC, "back", "Go back a step"),

    bind(S::Save, ENTER, "save", "Save; asks before it replaces a file"),
    bind(S::Save, UP_DOWN, "what", "Choose the model or the corrected rows"),
    bind(S::Save, COMPLETE, "complete", "Complete the path"),
    bind(S::Save, ESC, "cancel", "Cancel"),

    bind(S::Choose, UP_DOWN, "select", "Select one; type to filter, or to give a value"),
    bind(S::Choose, ENTER, "accept", "Accept it"),
    bind(S::Choose, ESC, "cancel", "Cancel"),

    bind(S::Confirm, &[("y", A::Yes)], "yes", "Go ahead"),
    bind(S::Confirm, &[("n", A::Back), ("Esc", A::Back)], "no", "Go back"),
    bind(S::Confirm, &[("Ctrl-S", A::Save)], "", "Save the corrections instead"),

    bind(S::Reading, UP_DOWN, "scroll", "Scroll"),
    bind(S::Reading, &[("Esc", A::Back), ("Enter", A::Back)], "close", "Close"),
]};

/// The bindings of one scope, in the table's order.
pub fn bindings(scope: Scope) -> impl Iterator<Item = &'static Binding> {
    BINDINGS.iter().filter(move |binding| binding.scope == scope)
}

/// Every scope, in the table's order.
pub fn scopes() -> impl Iterator<Item = Scope> {
    BINDINGS.chunk_by(|a, b| a.scope == b.scope).map(|group| group[0].scope)
}

/// What `key` does, where the first of `scopes` that binds it wins.
pub fn action(key: KeyEvent, scopes: &[Scope]) -> Option<Action> {
    if key.kind == KeyEventKind::Release {
        return None;
    }
    if let Some(letter) = printable(key).filter(|_| scopes.contains(&Scope::Typing)) {
        return Some(Action::Edit(Edit::InsertChar(letter)));
    }
    let name = name(key)?;
    let mut keys = scopes.iter().flat_map(|&scope| bindings(scope)).flat_map(|row| row.keys);
    keys.find(|(key, _)| *key == name).map(|&(_, action)| action)
}

/// The letter that a key types. Windows reports AltGr as Ctrl and Alt together.
fn printable(key: KeyEvent) -> Option<char> {
    let held = key.modifiers - KeyModifiers::SHIFT;
    let types = held.is_empty() || held == KeyModifiers::CONTROL | KeyModifiers::ALT;
    key.code.as_char().filter(|letter| types && !letter.is_control())
}

/// The keys that the table calls by a name rather than by their letter.
pub const NAMED_KEYS: [(&str, KeyCode); 15] = [
    ("↑", KeyCode::Up),
    ("↓", KeyCode::Down),
    ("←", KeyCode::Left),
    ("→", KeyCode::Right),
    ("Enter", KeyCode::Enter),
    ("Esc", KeyCode::Esc),
    ("Tab", KeyCode::Tab),
    ("Shift-Tab", KeyCode::BackTab),
    ("Space", KeyCode::Char(' ')),
    ("PgUp", KeyCode::PageUp),
    ("PgDn", KeyCode::PageDown),
    ("Home", KeyCode::Home),
    ("End", KeyCode::End),
    ("Backspace", KeyCode::Backspace),
    ("Delete", KeyCode::Delete),
];

fn name(key: KeyEvent) -> Option<String> {
    let prefix = match key.modifiers - KeyModifiers::SHIFT {
        KeyModifiers::NONE => "",
        KeyModifiers::CONTROL => "Ctrl-",
        KeyModifiers::ALT | KeyModifiers::META => "Alt-",
        _ => return None,
    };
    let named = NAMED_KEYS.iter().find(|(_, code)| *code == key.code);
    Some(match (named, key.code) {
        (Some((name, _)), _) => format!("{prefix}{name}"),
        (_, KeyCode::F(number)) => format!("{prefix}F{number}"),
        (_, KeyCode::Char(letter)) if prefix.is_empty() => letter.to_ascii_lowercase().into(),
        (_, KeyCode::Char(letter)) => format!("{prefix}{}", letter.to_ascii_uppercase()),
        _ => return None,
    })
}
