//! A scratch folder in which to run the binary.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread;

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_bayeslens");

/// Manning, Raghavan and Schütze, Introduction to Information Retrieval, table 13.1.
pub const TEXTBOOK: &str = "label,text\nyes,Chinese Beijing Chinese\nyes,Chinese Chinese Shanghai\n\
                            yes,Chinese Macao\nno,Tokyo Japan Chinese\n";
pub const QUERY: &str = "Chinese Chinese Chinese Tokyo Japan";

pub struct Desk(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Desk {
    /// A folder that holds `data.csv`.
    pub fn with(data: &str) -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        desk.write("data.csv", data);
        desk
    }

    /// The same, with a plain `model` trained on it.
    pub fn with_model(data: &str) -> Desk {
        let desk = Desk::with(data);
        desk.run("train data.csv --plain -o model").done();
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Starts the binary. Arguments are split at spaces, except between single quotes.
    pub fn start(&self, line: &str) -> Child {
        let arguments = line.split('\'').enumerate().flat_map(|(at, part)| match at % 2 {
            0 => part.split_whitespace().collect(),
            _ => vec![part],
        });
        self.command(BINARY).args(arguments).spawn().unwrap()
    }

    pub fn run(&self, line: &str) -> Outcome {
        self.pipe("", line)
    }

    pub fn pipe(&self, input: &str, line: &str) -> Outcome {
        let mut child = self.start(line);
        let mut stdin = child.stdin.take().unwrap();
        thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            Outcome::of(child)
        })
    }
}

impl Outcome {
    pub fn of(child: Child) -> Outcome {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// Standard output, after success.
    #[track_caller]
    pub fn done(&self) -> &str {
        assert_eq!(self.code, Some(0), "{}", self.err);
        &self.out
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.done()).unwrap()
    }

    #[track_caller]
    pub fn json_lines(&self) -> Vec<Value> {
        self.done().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Asserts an exit code, no result, and an error that holds `words`.
    #[track_caller]
    pub fn refused(&self, code: i32, words: &str) {
        assert_eq!((self.code, self.out.as_str()), (Some(code), ""), "{}", self.err);
        assert!(self.err.contains(words), "no {words:?} in {:?}", self.err);
    }
}

/// 120 distinct rows, in which the first word gives the class away.
pub fn fruit_and_tools() -> String {
    let classes = [("fruit", ["apple", "pear", "plum"]), ("tool", ["saw", "drill", "hammer"])];
    let row = |n: usize| {
        let (class, words) = classes[n % 2];
        format!("{class},{} from the shop lot{n}\n", words[n % 3])
    };
    "label,text\n".to_owned() + &(0..120).map(row).collect::<String>()
}

#[track_caller]
pub fn assert_near(value: &Value, expected: f64) {
    let value = value.as_f64().expect("a number");
    assert!((value - expected).abs() < 1e-4, "{value} is not {expected}");
}

/// Asserts that a line of the report holds just these cells, whatever the space between them.
#[track_caller]
pub fn assert_line(report: &str, cells: &str) {
    let is_it = |line: &str| line.split_whitespace().eq(cells.split(' '));
    assert!(report.lines().any(is_it), "no line {cells:?} in\n{report}");
}
