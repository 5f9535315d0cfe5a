//! Each view, as it is drawn.

use bayeslens::Options;
use crossterm::event::Event;
use insta::assert_snapshot;

use super::*;

const TEXTBOOK: &str = "label,text\nyes,Chinese Beijing Chinese\nyes,Chinese Chinese Shanghai\n\
                        yes,Chinese Macao\nno,Tokyo Japan Chinese\n";

/// The screen, less the line of the Lab that holds timings.
fn untimed(driver: &mut Driver) -> String {
    let screen = driver.screen();
    screen.lines().filter(|line| !line.starts_with(" precision")).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_first_frame_comes_before_any_data_and_takes_typing() {
    let mut driver = Driver::paused(Driver::start(builtin::lesson()), Options::default());
    assert_snapshot!("reading", driver.type_text("free money").screen());
    driver.resume().shows("85.9%");
}

#[test]
fn classify() {
    let mut driver = plain_shop();
    assert_snapshot!("classify", driver.type_text("a red kettle and spade").screen());
    assert_snapshot!("classify_large", driver.press("↓ ↓").resize(160, 48).screen());
}

#[test]
fn a1_explain_shows_the_textbook_fractions_and_the_trace() {
    let mut driver = Driver::open(csv(TEXTBOOK), Options::default());
    driver.type_text("Chinese Chinese Chinese Tokyo Japan").press("Tab");
    for figure in ["3/7", "1/14", "2/9", "3/4", "1/4", "69.0%", "31.0%", "by leave-one-out"] {
        driver.shows(figure);
    }
    assert_snapshot!("explain", driver.screen());
}

#[test]
fn words() {
    let mut driver = plain_shop();
    assert_snapshot!("words", driver.press("Tab Tab →").screen());
    assert_snapshot!("vocabulary", driver.type_text("e").press("↓").screen());
    assert_snapshot!("rows_with_a_word", driver.press("Enter").screen());
}

#[test]
fn errors() {
    let mut driver = plain_shop();
    assert_snapshot!("errors", driver.press("Tab Tab Tab").screen());
    driver.press("Space").shows("shares of the row").press("Space").shows("shares of the column");
    assert_snapshot!("rows_of_a_cell", driver.press("Enter").screen());
    assert_snapshot!("open_row", driver.press("Enter").screen());
}

#[test]
fn audit() {
    let mut driver = lesson();
    assert_snapshot!("audit", driver.press("Shift-Tab Shift-Tab").screen());
    assert_snapshot!("relabel", driver.press("Ctrl-R").screen());
}

#[test]
fn lab() {
    let mut driver = plain_shop();
    assert_snapshot!("lab_alpha", untimed(driver.type_text("kettle").press("Shift-Tab")));
    assert_snapshot!("lab_weighting", untimed(driver.select("weighting").press("→")));
    assert_snapshot!("lab_reliability", untimed(driver.select("calibrate")));
    assert_snapshot!("lab_folds", untimed(driver.select("folds").press("→")));
}

#[test]
fn help_and_picker() {
    let mut driver = plain_shop();
    assert_snapshot!("help", driver.press("F1").screen());
    assert_snapshot!("picker", driver.press("Esc F2 Enter").screen());
}

#[test]
fn many_classes_scroll_under_fixed_headers() {
    let names: Vec<String> = (1..=150).map(|class| format!("shelf {class}")).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let mut driver = Driver::open(shop(&names, 900), options(true, &[]));
    driver.type_text("n149").shows("▸150 shelf 150").shows("1–6 of 150").shows("worst confusions");
    driver.press(&"PgDn ".repeat(26)).shows("145–150 of 150");
    driver.press("Tab Tab ←").shows("150 shelf 150");
    driver
        .press("Tab")
        .press(&"PgDn ".repeat(15))
        .shows("140–150 of 150")
        .shows("precision recall F1");
}

#[test]
fn classes_named_by_numbers_are_not_numbered_again() {
    let mut driver =
        Driver::open(csv("label,text\n0,cold soup\n1,good soup\n"), Options::default());
    driver.type_text("good").shows("▸1 █").shows("Why 1, not 0").lacks("2 1");
}

#[test]
fn s2_near_certainty_is_not_shown_as_certainty() {
    let mut driver = lesson();
    driver.send(Event::Paste("money ".repeat(200))).shows(">99.9%").shows("<0.1%").lacks("100.0%");
}

#[test]
fn s3_with_no_known_word_the_priors_are_shown_as_priors() {
    for query in ["zzqx", "...", ""] {
        let mut driver = lesson();
        driver.type_text(query).shows("Priors: no known words").shows("60.0%").shows("40.0%");
        driver.lacks("Ranking").lacks(", not ");
    }
}

#[test]
fn a5_without_smoothing_every_class_can_score_zero() {
    let mut driver = Driver::open(csv(TEXTBOOK), options(true, &[("alpha", "0")]));
    driver.type_text("Beijing Tokyo").shows("every class scores zero").lacks("NaN");
    driver.press("Tab").shows("every class scores zero").lacks("NaN");
}

#[test]
fn query_words_take_the_colour_and_the_number_of_their_class() {
    let mut driver = lesson();
    driver.type_text("money lunch zzqx").shows("╰─2─────1─────?─");
    let (theme, buffer) = (driver.theme, driver.draw());
    let colours = [2, 8, 14].map(|x| Some(buffer[(x, 2)].fg));
    assert_eq!(colours, [theme.class(1).fg, theme.class(0).fg, theme.muted().fg]);
}

#[test]
fn the_selection_follows_the_leader_until_a_class_is_picked() {
    let mut driver = lesson();
    driver.type_text("money").shows("spam: most telling");
    driver.press("↓").type_text(" prize").shows("ham: most telling");
    driver.press("Esc").type_text("money").shows("spam: most telling");
}
