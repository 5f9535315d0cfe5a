//! Teaching, relabelling, undoing and saving.

use std::fs;
use std::path::Path;

use bayeslens::Options;
use bayeslens::data::Input;

use super::lab::assert_same;
use super::*;

const LESSON: &str = include_str!("../../../assets/lesson.csv");

pub fn save_as<'a>(driver: &'a mut Driver, path: &Path) -> &'a mut Driver {
    driver.press("Ctrl-S Ctrl-U").type_text(path.to_str().unwrap()).press("Enter")
}

fn teach<'a>(driver: &'a mut Driver, text: &str, class: &str) -> &'a mut Driver {
    driver.press("Esc").type_text(text).press("Ctrl-R").type_text(class).press("Enter")
}

#[test]
fn teaching_gives_the_model_of_the_longer_file_and_undo_the_old_one() {
    let mut driver = lesson();
    let before = driver.trained();
    teach(&mut driver, "cheap pills", "sp").shows("taught “cheap pills” to spam").shows("Ranking");
    let longer = Driver::open(csv(&format!("{LESSON}spam,cheap pills\n")), Options::default());
    let answer = |driver: &Driver| driver.trained().model.predict("cheap lunch");
    assert_eq!(answer(&driver), answer(&longer));
    assert_same(&driver.press("Ctrl-X").shows("no known words").trained(), &before);
    assert!(driver.press("Ctrl-C").has_quit);
}

#[test]
fn a_mistyped_class_teaches_nothing() {
    let mut driver = lesson();
    teach(&mut driver, "cheap pills", "spma").shows("No class has that").press("Esc Ctrl-C");
    assert!(driver.has_quit);
}

#[test]
fn corrections_are_saved_to_a_new_file_that_opens_with_them() {
    let folder = tempfile::tempdir().unwrap();
    let (source, saved) = (folder.path().join("mail.csv"), folder.path().join("better.csv"));
    fs::write(&source, LESSON).unwrap();
    let mut driver = Driver::open(Input::Path(source.clone()), Options::default());
    teach(&mut driver, "cheap pills", "spam");
    driver.press("Shift-Tab Shift-Tab").shows("mail.csv, line 11").press("Ctrl-R Enter");
    driver.shows("relabelled the row as spam").press("↓").shows("1 held-out label edited");

    save_as(&mut driver, &source).shows("Not saved").press("Esc");
    save_as(&mut driver, &saved).shows("Saved");
    assert_eq!(fs::read_to_string(&source).unwrap(), LESSON);
    let reopened = Driver::open(Input::Path(saved), Options::default()).trained();
    assert_eq!(reopened.model.class_rows(), [5, 6]);
    let query = "cheap free lunch";
    assert_eq!(reopened.model.predict(query), driver.trained().model.predict(query));
    assert!(driver.press("Ctrl-C").has_quit);
}

#[test]
fn another_file_is_replaced_only_after_a_yes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("notes.txt");
    fs::write(&path, "keep me").unwrap();
    let mut driver = lesson();
    save_as(&mut driver, &path).shows("Replace").press("Enter n");
    assert_eq!(fs::read_to_string(&path).unwrap(), "keep me");
    save_as(&mut driver, &path).press("y").shows("Saved");
    assert!(bayeslens::ModelFile::load(&path).is_ok());
}

#[test]
fn unsaved_corrections_are_not_lost_without_asking() {
    let mut driver = lesson();
    teach(&mut driver, "cheap pills", "spam");
    for key in ["Ctrl-C", "Ctrl-O", "F2"] {
        driver.press(key).shows("Your corrections are not saved").press("n").lacks("not saved");
    }
    driver.press("Ctrl-C Ctrl-S").shows("▸The rows").press("Esc");
    assert!(!driver.has_quit);
    assert!(driver.press("Ctrl-C y").has_quit);
}
