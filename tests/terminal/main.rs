//! The real binary in a pseudo-terminal.
#![cfg(unix)]

mod pty;

use std::io::Read;
use std::process::{Command, Stdio};

use portable_pty::native_pty_system;
use pty::{Pty, command, size};
use vt100::{MouseProtocolMode, Screen};

const APP: &str = env!("CARGO_BIN_EXE_bayeslens");
const LESSON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/lesson.csv");
const CTRL_C: &str = "\x03";

fn start(words: &[&str]) -> Pty {
    Pty::start(command(words), size(80, 24))
}

fn is_restored(screen: &Screen) -> bool {
    let has_mouse = screen.mouse_protocol_mode() != MouseProtocolMode::None;
    !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste() || has_mouse)
}

fn signal(name: &str, pty: &Pty) {
    let kill = format!("kill -{name} {}", pty.child.process_id().unwrap());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn start_type_see_the_ranking_change_and_quit() {
    let mut pty = start(&[APP, LESSON]);
    pty.see("accuracy").send("free money").see("Why spam, not ham").see("85.9%");
    pty.send("\x15team meeting").see("Why ham, not spam");
    pty.send(CTRL_C).until(is_restored);
    assert!(pty.child.wait().unwrap().success());
}

#[test]
fn with_no_argument_the_demo_opens_and_suggests_a_query() {
    start(&[APP]).see("shop demo").see("press Enter to try").send("\r").see("Ranking");
}

#[test]
fn the_keyboard_works_while_data_is_piped_in() {
    let mut pty = start(&["sh", "-c", r#"cat "$1" | "$0" -"#, APP, LESSON]);
    pty.see("standard input").send("free money").see("85.9%").send(CTRL_C).until(is_restored);
    assert!(pty.child.wait().unwrap().success());
}

#[test]
fn the_first_frame_and_quitting_do_not_wait_for_the_data() {
    let folder = tempfile::tempdir().unwrap();
    let never_written = folder.path().join("pipe.csv");
    assert!(Command::new("mkfifo").arg(&never_written).status().unwrap().success());
    let mut pty = start(&[APP, never_written.to_str().unwrap()]);
    pty.see("reading").send("typed ahead").see("typed ahead").send(CTRL_C).until(is_restored);
    assert!(pty.child.wait().unwrap().success());
}

#[test]
fn paste_clicks_and_resizing_reach_the_app() {
    let mut pty = start(&[APP, LESSON]);
    pty.see("accuracy").send("\x1b[200~free\tmoney\r\x1b[201~").see("85.9%");
    pty.send("\x1b[<0;25;1M").see("[Explain]");
    pty.parser.screen_mut().set_size(30.try_into().unwrap(), 100.try_into().unwrap());
    pty.master.resize(size(100, 30)).unwrap();
    pty.until(|screen| screen.cell(1, 99).is_some_and(|cell| cell.contents() == "╮"));
}

#[test]
fn syllables_of_two_cells_leave_nothing_behind() {
    let mut pty = start(&[APP, LESSON]);
    pty.see("accuracy").send(&format!("\t\tfree{}किताब", " ".repeat(9))).see("ब");
    pty.send("\x17")
        .until(|screen| screen.cursor_position() == (2, 15) && !screen.contents().contains('ब'));
    assert!(!pty.parser.screen().contents().contains(['ि', 'ा']));
}

#[test]
fn the_mouse_can_be_left_to_the_terminal() {
    let mut pty = start(&[APP, LESSON, "--no-mouse"]);
    assert_eq!(pty.see("accuracy").parser.screen().mouse_protocol_mode(), MouseProtocolMode::None);
}

#[test]
fn ctrl_z_returns_to_the_shell_and_fg_comes_back() {
    let script = r#"set -m; "$0" "$1"; echo back in the shell; read line; echo "$line!"; fg"#;
    let mut pty = start(&["sh", "-c", script, APP, LESSON]);
    pty.see("accuracy").send("free").see("Ranking").send("\x1a").see("back in the shell");
    assert!(is_restored(pty.parser.screen()));
    // In raw mode the shell would never see the end of this line.
    pty.send("a line\r").see("Ranking").send(" money").see("85.9%");
    assert!(pty.parser.screen().bracketed_paste());
    pty.send(CTRL_C).until(is_restored).see("a line!");
}

#[test]
fn a_signal_leaves_the_terminal_as_it_was() {
    let script = r#"echo ready; read go; exec "$0" "$1""#;
    for name in ["TERM", "INT", "HUP"] {
        let mut pty = start(&["sh", "-c", script, APP, LESSON]);
        let modes = |pty: &Pty| pty.master.get_termios().map(|modes| modes.local_flags).unwrap();
        let before = modes(pty.see("ready"));
        assert_ne!(modes(pty.send("\r").see("accuracy")), before);
        signal(name, &pty);
        assert!(!pty.until(is_restored).child.wait().unwrap().success());
        assert_eq!(modes(&pty), before, "after SIG{name}");
    }
}

#[test]
fn the_app_ends_when_its_terminal_vanishes_without_a_signal() {
    let pair = native_pty_system().openpty(size(80, 24)).unwrap();
    let mut command = command(&[APP, LESSON]);
    // Only a controlling terminal sends SIGHUP.
    command.set_controlling_tty(false);
    let mut child = pair.slave.spawn_command(command).unwrap();
    let (mut reader, mut seen) = (pair.master.try_clone_reader().unwrap(), Vec::new());
    while !String::from_utf8_lossy(&seen).contains("accuracy") {
        let mut buffer = [0; 4096];
        let count = reader.read(&mut buffer).unwrap();
        seen.extend(&buffer[..count]);
    }
    drop((reader, pair));
    assert!(child.wait().unwrap().exit_code() <= 1);
}

#[test]
fn poorer_terminals_get_only_the_codes_that_they_know() {
    let written = |name: &str, value: &str| {
        let mut command = command(&[APP, LESSON]);
        command.env(name, value);
        let mut pty = Pty::start(command, size(80, 24));
        let tab = pty.see("accuracy").parser.screen().cell(0, 12).unwrap().clone();
        assert!(tab.bold(), "with {name}={value}");
        (String::from_utf8_lossy(&pty.written).contains("8;5;"), tab.fgcolor())
    };
    assert_eq!(written("TERM", "xterm-256color"), (true, vt100::Color::Idx(32)));
    assert_eq!(written("TERM", "xterm"), (false, vt100::Color::Idx(12)));
    assert_eq!(written("NO_COLOR", "1"), (false, vt100::Color::Default));
}

#[test]
fn without_a_terminal_the_app_names_the_command_to_use() {
    let output = Command::new(APP).arg(LESSON).stdin(Stdio::null()).output().unwrap();
    assert!(!output.status.success() && output.stdout.is_empty());
    assert!(String::from_utf8_lossy(&output.stderr).contains("bayeslens eval"));
}
