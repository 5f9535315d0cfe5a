//! Makes the README's picture from the real app: `cargo run --example picture`.
//!
//! It builds the binary, types a query into the demo in a pseudo-terminal, and writes what the
//! terminal then shows to docs/picture.svg.

#[allow(dead_code, reason = "the tests use more of it")]
#[path = "../tests/terminal/pty.rs"]
mod pty;

use std::process::Command;

use anyhow::{Result, ensure};
use vt100::{Cell, Color, Screen};

use pty::Pty;

const QUERY: &str = "waterproof running jacket";
const COLUMNS: u16 = 96;
const ROWS: u16 = 31;
/// A cell's width and height, and the margin round the screen.
const WIDE: f64 = 9.0;
const HIGH: f64 = 19.0;
const MARGIN: f64 = 14.0;
const PAPER: &str = "#16181d";
const INK: &str = "#e4e4e4";

fn main() -> Result<()> {
    let root = env!("CARGO_MANIFEST_DIR");
    let cargo = [env!("CARGO"), "run", "--quiet"];
    ensure!(
        Command::new(cargo[0]).arg("build").current_dir(root).status()?.success(),
        "the build failed"
    );
    let mut command = pty::command(&cargo);
    command.cwd(root);
    let mut pty = Pty::start(command, pty::size(COLUMNS, ROWS));
    pty.see("tuned (").until(is_idle);
    // The cursor is placed last, so the frame is whole once it stands after the query.
    pty.send(QUERY).until(|screen| screen.cursor_position() == (2, 2 + QUERY.len() as u16));
    std::fs::write(format!("{root}/docs/picture.svg"), svg(pty.parser.screen()))?;
    Ok(())
}

fn is_idle(screen: &Screen) -> bool {
    !screen.contents().contains(|c| ('\u{2801}'..='\u{28FF}').contains(&c))
}

fn svg(screen: &Screen) -> String {
    let (width, height) =
        (f64::from(COLUMNS) * WIDE + 2.0 * MARGIN, f64::from(ROWS) * HIGH + 2.0 * MARGIN);
    let mut body = String::new();
    for row in 0..ROWS {
        let cells: Vec<&Cell> =
            (0..COLUMNS).filter_map(|column| screen.cell(row, column)).collect();
        let (mut x, y) = (MARGIN, MARGIN + f64::from(row) * HIGH);
        for run in cells.chunk_by(|a, b| go_together(a, b)) {
            body += &draw(run, x, y);
            x += run.len() as f64 * WIDE;
        }
        body.push('\n');
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' width='{width}' \
         height='{height}' font-size='15' font-family='DejaVu Sans Mono,Menlo,Consolas,monospace'>\n\
         <title>bayeslens ranking the departments of a shop for a typed query</title>\n\
         <rect width='100%' height='100%' rx='10' fill='{PAPER}'/>\n{body}</svg>\n"
    )
}

/// Words of one style, or a repeated sign, are drawn in one piece.
fn go_together(a: &Cell, b: &Cell) -> bool {
    let style = |cell: &Cell| (cell.fgcolor(), cell.bgcolor(), cell.bold(), cell.underline());
    let is_word = |cell: &Cell| cell.contents().starts_with(|c: char| c.is_ascii_graphic());
    let repeats = a.contents() == b.contents() && ["", " ", "─", "━", "█"].contains(&a.contents());
    style(a) == style(b) && (repeats || (is_word(a) && is_word(b)))
}

/// Lines and bars are drawn as shapes, since fonts leave gaps between them.
fn draw(run: &[&Cell], x: f64, y: f64) -> String {
    let (cell, width) = (run[0], run.len() as f64 * WIDE);
    let ink = colour(cell.fgcolor());
    let rect = |top: f64, width: f64, height: f64, fill: &str| {
        format!(
            "<rect x='{x}' y='{}' width='{width}' height='{height}' fill='{fill}' shape-rendering='crispEdges'/>",
            y + top
        )
    };
    let (mid_x, mid_y, right, bottom) = (x + WIDE / 2.0, y + HIGH / 2.0, x + width, y + HIGH);
    let stroke = |path: String| format!("<path d='{path}' stroke='{ink}' fill='none'/>");
    let corner = |to_x: f64, from_y: f64| {
        stroke(format!("M{mid_x} {from_y}Q{mid_x} {mid_y} {to_x} {mid_y}"))
    };
    let front = match cell.contents().chars().next().unwrap_or(' ') {
        ' ' => String::new(),
        '─' => stroke(format!("M{x} {mid_y}H{right}")),
        '│' => stroke(format!("M{mid_x} {y}V{bottom}")),
        '├' => stroke(format!("M{mid_x} {y}V{bottom}M{mid_x} {mid_y}H{right}")),
        '┤' => stroke(format!("M{mid_x} {y}V{bottom}M{mid_x} {mid_y}H{x}")),
        '╭' => corner(right, bottom),
        '╮' => corner(x, bottom),
        '╰' => corner(right, y),
        '╯' => corner(x, y),
        '━' => rect(HIGH / 2.0 - 1.5, width, 3.0, &ink),
        '╸' => rect(HIGH / 2.0 - 1.5, width / 2.0, 3.0, &ink),
        block @ '█'..='▏' => {
            rect(0.0, width * f64::from(0x2590 - u32::from(block)) / 8.0, HIGH, &ink)
        }
        _ => {
            let text: String = run.iter().map(|cell| cell.contents()).collect();
            let text = text.replace('&', "&amp;").replace('<', "&lt;");
            let weight = if cell.bold() { " font-weight='bold'" } else { "" };
            let line = if cell.underline() { " text-decoration='underline'" } else { "" };
            format!(
                "<text x='{x}' y='{}' textLength='{width}' fill='{ink}'{weight}{line}>{text}</text>",
                bottom - 5.0
            )
        }
    };
    match cell.bgcolor() {
        Color::Default => front,
        fill => rect(0.0, width, HIGH, &colour(fill)) + &front,
    }
}

/// The app uses only the colour cube and the greys of the 256-colour palette.
fn colour(colour: Color) -> String {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let [red, green, blue] = match colour {
        Color::Idx(grey @ 232..) => [8 + 10 * (grey - 232); 3],
        Color::Idx(cube @ 16..) => [36, 6, 1].map(|stride| level((cube - 16) / stride % 6)),
        _ => return INK.into(),
    };
    format!("#{red:02x}{green:02x}{blue:02x}")
}
