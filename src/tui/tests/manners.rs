//! Keys, pastes, clicks, odd text and odd sizes.

use bayeslens::Options;
use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ratatui::style::Color;

use super::*;
use crate::display::width;
use crate::tui::app::{Message, View};
use crate::tui::keys::BINDINGS;
use crate::tui::theme::Theme;

/// Keys that lead from the first screen through every view and dialog; each stop is a screen.
const TOUR: [&str; 21] = [
    "",
    "F1",
    "Esc F2",
    "Enter",
    "Esc Esc F3",
    "Esc Ctrl-O",
    "Esc Ctrl-S",
    "Esc Ctrl-R",
    "Enter Ctrl-C",
    "n Ctrl-X Tab",
    "Tab",
    "Enter",
    "Enter",
    "Tab",
    "Enter",
    "Enter",
    "Tab",
    "Tab",
    "↓",
    "↓",
    "↓ ↓ →",
];

fn mouse(kind: MouseEventKind, column: u16, row: u16) -> Event {
    Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })
}

fn click_on(driver: &mut Driver, text: &str) {
    let screen = driver.screen();
    let place = |(y, line): (usize, &str)| Some((width(&line[..line.find(text)?]), y));
    let (x, y) = screen.lines().enumerate().find_map(place).unwrap();
    driver.send(mouse(MouseEventKind::Down(MouseButton::Left), x as u16, y as u16));
}

#[test]
fn t1_codes_are_inert_and_panels_stay_aligned_at_every_width() {
    let label = "żółć漢字\x1b[31m\u{202E}";
    let mut driver = Driver::open(shop(&[label, "plain"], 60), options(true, &[]));
    driver.type_text("kettle");
    for view in View::ALL {
        for columns in (8..=84).step_by(if view == View::Classify { 1 } else { 7 }) {
            let screen = driver.resize(columns, 24).screen();
            assert!(!screen.contains(['\x1b', '\u{202E}']), "{screen}");
            for line in screen.lines().filter(|line| line.starts_with('│')) {
                assert!(
                    width(line) == usize::from(columns) && line.ends_with(['│', '┤', '╮', '╯']),
                    "{screen}"
                );
            }
        }
        driver.press("Tab");
    }
    driver.resize(100, 24).shows("żółć漢字�[31m");
}

#[test]
fn t2_a_release_types_nothing_and_altgr_types() {
    let key =
        |letter, held, kind| Event::Key(KeyEvent::new_with_kind(KeyCode::Char(letter), held, kind));
    let mut driver = lesson();
    driver.send(key('x', KeyModifiers::NONE, KeyEventKind::Press));
    driver.send(key('x', KeyModifiers::NONE, KeyEventKind::Release));
    driver.send(key('@', KeyModifiers::CONTROL | KeyModifiers::ALT, KeyEventKind::Press));
    assert_eq!(driver.query(), "x@");
}

#[test]
fn t3_a_paste_is_one_update_and_fires_no_shortcut() {
    let mut driver = lesson();
    let effects = driver.app.update(Message::Input(Event::Paste("quit\rnow\tok".into())));
    assert!(effects.is_empty());
    assert_eq!((driver.query(), driver.app.view), ("quit now ok", View::Classify));
}

/// Every small size, where the arithmetic is tight, and a slant through the larger ones.
fn draw_at_many_sizes(driver: &mut Driver) {
    let tiny = (0..=8).flat_map(|columns| (0..=8).map(move |rows| (columns, rows)));
    let strips = (9..=32).flat_map(|step| [(step * 4 - 30, step % 7), (step % 9, step)]);
    let slant = (9..=33).map(|step| (step * 37 % 125, step));
    for (columns, rows) in tiny.chain(strips).chain(slant).chain([(80, 24)]) {
        driver.resize(columns, rows).draw();
    }
}

#[test]
fn t4_no_size_breaks_any_view_or_dialog() {
    let mut driver = plain_shop();
    driver.type_text("red kettle 漢字");
    for keys in TOUR {
        draw_at_many_sizes(driver.press(keys));
    }
    assert_eq!(driver.query(), "red kettle 漢字");
}

#[test]
fn t4_no_size_breaks_a_view_during_training() {
    let mut driver = Driver::paused(Driver::start(builtin::lesson()), Options::default());
    draw_at_many_sizes(driver.type_text("free"));
    let load = Driver::reports(driver.jobs.pop_front().unwrap());
    load.into_iter().for_each(|report| driver.tell(Message::Report(report)));
    let unscored = Driver::reports(driver.jobs.pop_front().unwrap()).remove(0);
    driver.tell(Message::Report(unscored));
    driver.shows("Ranking").shows("Scoring the held-out rows");
    for _ in View::ALL {
        draw_at_many_sizes(driver.press("Tab"));
    }
    assert_eq!(driver.query(), "free");
}

#[test]
fn t5_a_right_to_left_name_loses_no_letter_and_moves_no_column() {
    let screen = |name: &str| {
        let mut driver = Driver::open(shop(&["a", name], 60), options(true, &[]));
        driver.type_text("kettle").screen()
    };
    let persian = screen("کلیات اسلام");
    assert_eq!(persian.matches("2 کلیات اسلام\u{200E}").count(), 2, "{persian}");
    let left_panels = |screen: &str| -> Vec<String> {
        screen.lines().take(21).map(|line| line.chars().take(44).collect()).collect()
    };
    let respelled = persian.replace("کلیات اسلام\u{200E}", "kolia eslam");
    assert_eq!(left_panels(&respelled), left_panels(&screen("kolia eslam")));
}

#[test]
fn printable_keys_type_wherever_there_is_a_text_box() {
    let mut driver = lesson();
    driver
        .type_text("q w")
        .press("Tab")
        .type_text("y?")
        .press("Shift-Tab Shift-Tab")
        .type_text("n");
    assert_eq!(driver.query(), "q wy?n");
}

#[test]
fn the_query_has_readline_editing_and_a_history() {
    let mut driver = lesson();
    driver.type_text("one two three").press("Ctrl-W Ctrl-A Ctrl-Y Alt-F Ctrl-K");
    assert_eq!(driver.query().trim_end(), "threeone");
    driver
        .press("Ctrl-E Ctrl-U")
        .type_text("first")
        .press("Esc")
        .type_text("second")
        .press("Enter");
    assert_eq!(driver.press("Ctrl-P").query(), "first");
    assert_eq!(driver.press("Esc").type_text("draft").press("Ctrl-P Ctrl-P").query(), "second");
    assert_eq!(driver.press("Ctrl-N Ctrl-N").query(), "draft");
}

#[test]
fn a_huge_paste_is_cut_and_says_so() {
    let mut driver = lesson();
    driver.send(Event::Paste("x".repeat(300_000))).shows("cut at 200,000 characters");
}

#[test]
fn the_mouse_selects_and_scrolls() {
    let mut driver = lesson();
    click_on(&mut driver, "“free money”");
    driver.shows("85.9%").send(mouse(MouseEventKind::ScrollDown, 5, 5)).shows("▸1 ham");
    click_on(&mut driver, "2 spam");
    driver.shows("▸2 spam");
    click_on(&mut driver, "Lab");
    click_on(&mut driver, "◂");
    driver.shows("--alpha 0.3");
}

#[test]
fn without_colour_no_cell_has_any() {
    let mut driver = plain_shop();
    driver.theme = Theme::Colourless;
    driver.type_text("red kettle");
    for keys in TOUR {
        let cells = &driver.press(keys).draw().content;
        assert!(cells.iter().all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_run_of_keys_clicks_sizes_and_late_results_breaks_the_app(
        steps in prop::collection::vec((0..160usize, 0..130u16, 0..40u16), 120),
    ) {
        // All keys but those that reach for files.
        let keys = BINDINGS.iter().flat_map(|binding| binding.keys).map(|(name, _)| *name);
        let keys: Vec<&str> = keys.filter(|name| !["Ctrl-S", "Ctrl-O"].contains(name)).collect();
        let mut driver = Driver::paused(Driver::start(builtin::lesson()), Options::default());
        for (step, x, y) in steps {
            match step {
                0..10 => driver.type_text(["free ", "lunch ", "é漢", "│"][usize::from(x % 4)]),
                10..20 => driver.resize(x, y),
                20..26 => driver.send(mouse(MouseEventKind::Down(MouseButton::Left), x % 80, y % 20)),
                26..46 => driver.resume(),
                46..60 => driver.press("Tab"),
                _ => driver.press(keys[(step + usize::from(x) * 7) % keys.len()]),
            };
            driver.paused = true;
            driver.draw();
        }
        driver.resume();
        let shown = driver.app.shown.as_ref().map(|shown| &shown.options);
        prop_assert!(shown.is_none_or(|options| *options == driver.app.options));
    }
}
