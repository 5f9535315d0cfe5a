//! The datasets inside the binary, so that it has something to show from any folder.

use bayeslens::data::Input;

/// The name under which the shop demo is shown.
pub const DEMO_NAME: &str = "shop demo";
/// The name under which the lesson's data is shown.
pub const LESSON_NAME: &str = "lesson demo";

/// Shop products in six departments.
pub fn demo() -> Input {
    Input::Bytes { name: DEMO_NAME.into(), bytes: include_bytes!("../assets/demo.csv")[..].into() }
}

/// Ten messages, few enough to count by hand.
pub fn lesson() -> Input {
    Input::Bytes {
        name: LESSON_NAME.into(),
        bytes: include_bytes!("../assets/lesson.csv")[..].into(),
    }
}

/// The value of `--demo` that gives `input`, if it is built in.
pub fn name_of(input: &Input) -> Option<&'static str> {
    match input {
        Input::Bytes { name, .. } if name == DEMO_NAME => Some("shop"),
        Input::Bytes { name, .. } if name == LESSON_NAME => Some("lesson"),
        _ => None,
    }
}
