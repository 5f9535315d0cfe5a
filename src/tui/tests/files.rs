//! Opening files and models, choosing columns, and the account of rows.

use std::fs;
use std::path::Path;

use bayeslens::Options;
use bayeslens::data::Input;

use super::corrections::save_as;
use super::*;

fn type_path<'a>(driver: &'a mut Driver, folder: &Path, name: &str) -> &'a mut Driver {
    driver.type_text(folder.join(name).to_str().unwrap())
}

#[test]
fn a_file_that_will_not_open_says_why_and_another_can_be_opened() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("weather.csv"), "label,text\nwet,rain again\ndry,sun again\n")
        .unwrap();
    let mut driver = Driver::open(Input::Path("missing.csv".into()), Options::default());
    driver.shows("Cannot open that").shows("missing.csv").type_text("rain").press("Ctrl-O");
    type_path(&mut driver, folder.path(), "w").press("Tab Enter").shows("Why wet, not dry");

    type_path(driver.press("Ctrl-O"), folder.path(), "gone.csv").press("Enter");
    driver.shows("Cannot open that").press("Esc").shows("Why wet, not dry");
    assert!(driver.press("Ctrl-O").screen().contains("gone.csv"), "the form is kept, to be mended");
}

#[test]
fn several_files_can_be_joined_and_tested_from_inside_the_app() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("part1.csv", "id,text\n1,rain all day\n2,sun all day\n"),
        ("part2.csv", "id,text\n3,more rain today\n4,more sun today\n"),
        ("labels.csv", "id,label\n1,wet\n2,dry\n3,wet\n4,dry\n"),
        ("test.csv", "label,text\nwet,rain at noon\ndry,sun at noon\n"),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let mut driver = lesson();
    type_path(driver.press("Ctrl-O"), folder.path(), "part?.csv").press("↓");
    type_path(&mut driver, folder.path(), "test.csv").press("↓");
    type_path(&mut driver, folder.path(), "labels.csv").press("↓").type_text("id").press("Enter");
    driver.shows("accuracy 100.0%").shows("2 rows of the test file");
    assert_eq!(driver.trained().model.class_rows(), [2, 2]);
}

#[test]
fn the_picker_opens_when_the_label_is_in_doubt() {
    let row = |at: usize| {
        let (colour, season) = (["red", "blue"][at % 2], ["summer", "winter", "spring"][at % 3]);
        format!("{colour},{season},a {colour} coat number {at} for {season} days\n")
    };
    let table = format!("colour,season,text\n{}", (0..30).map(row).collect::<String>());
    let mut driver = Driver::open(csv(&table), Options::default());
    driver.shows("Which column is the label?").shows("red ← a red coat number 0");
    driver.press("Esc").shows("F2 chooses columns").press("F2 ↓").shows("summer ← a red coat");
    driver.press("Enter").shows("[x] text").press("Enter").shows("text → season");
    driver.press("F2 ↑ Enter Enter").shows("text → colour");
}

#[test]
fn the_account_gives_skipped_rows_repeats_and_class_shares() {
    let table = "label,text\na,red apple\na,red apple\nb,\nb,blue sky\na,green pear\n";
    let mut driver = Driver::open(csv(table), Options::default());
    driver.press("F3").resize(80, 40).shows("5 rows read: 4 used, 1 skipped").shows("line 4");
    driver.shows("1 row repeats an earlier text").shows("75.0% 3").shows("25.0% 1");
}

#[test]
fn a_saved_model_opens_and_names_the_file_for_views_that_need_rows() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = lesson();
    save_as(&mut driver, &folder.path().join("mail.model")).shows("Saved").press("Ctrl-O");
    type_path(&mut driver, folder.path(), "mail.model").press("Enter").type_text("free money");
    driver.shows("mail.model").shows("85.9%").shows("accuracy 80.0%");
    for keys in ["Ctrl-R", "Tab Tab Enter Enter", "Tab Enter", "Tab", "Tab"] {
        driver.press(keys).shows("open lesson demo with Ctrl-O");
    }
}
