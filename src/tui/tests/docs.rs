//! Keeps the documented keys and the lesson true.

use super::*;
use crate::tui::driver::key;
use crate::tui::keys::{self, BINDINGS};

#[test]
fn the_keys_page_holds_the_whole_key_table() {
    let table = |scope: keys::Scope| {
        let line = |binding: &keys::Binding| {
            let keys: Vec<String> =
                binding.keys.iter().map(|(key, _)| format!("`{key}`")).collect();
            format!("| {} | {} |\n", keys.join(" "), binding.help)
        };
        let lines: String = keys::bindings(scope).map(line).collect();
        format!("### {}\n\n| Key | What it does |\n|---|---|\n{lines}", scope.title())
    };
    let tables = keys::scopes().map(table).collect::<Vec<_>>().join("\n");
    let page = include_str!("../../../docs/keys.md").replace("\r\n", "\n");
    assert!(page.ends_with(&tables), "docs/keys.md should end with:\n{tables}");
}

#[test]
fn every_listed_key_does_what_its_line_says() {
    for binding in BINDINGS {
        for &(name, action) in binding.keys {
            assert_eq!(keys::action(key(name), &[binding.scope]), Some(action), "{name}");
        }
    }
}

/// In each row of the lesson's tables, the first cell has keys in bold and typing in code, and the
/// code in the second must then be on screen.
#[test]
fn the_lesson_can_be_followed_key_by_key() {
    let page = include_str!("../../../docs/lesson.md");
    let steps = page.lines().filter_map(|line| line.strip_prefix("| ")?.split_once(" | "));
    let (mut driver, mut checked) = (lesson(), 0);
    for (actions, sights) in steps {
        for (at, part) in actions.split('`').enumerate() {
            match at % 2 {
                0 => {
                    driver.press(&part.split("**").skip(1).step_by(2).collect::<Vec<_>>().join(" "))
                }
                _ => driver.type_text(part),
            };
        }
        for sight in sights.split('`').skip(1).step_by(2) {
            driver.shows(sight);
            checked += 1;
        }
    }
    assert!(checked > 30 && driver.has_quit);
}
