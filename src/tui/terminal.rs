//! Borrows the terminal, and gives it back however the app ends: quit, error, panic or signal.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::Sender;
use std::time::Duration;
use std::{panic, thread};

use crossterm::event::{self, Event, MouseEventKind};
use crossterm::{cursor, execute, terminal};
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;

use super::app::Message;
use super::theme::Theme;

/// How often an idle app checks that its terminal is still there.
const HEARTBEAT: Duration = Duration::from_secs(2);

pub struct Terminal {
    /// Never dropped: its destructor prints, and so panics, when the terminal has vanished.
    screen: &'static mut ratatui::Terminal<CrosstermBackend<Output>>,
    mouse: bool,
}

impl Terminal {
    /// Takes over the screen, and sends keys, clicks and signals to `messages`.
    pub fn open(theme: Theme, mouse: bool, messages: &Sender<Message>) -> io::Result<Self> {
        let output = Output { frame: Vec::new(), theme };
        let screen = Box::leak(Box::new(ratatui::Terminal::new(CrosstermBackend::new(output))?));
        restore_on_panic();
        #[cfg(unix)]
        watch_signals(messages.clone())?;
        let terminal = Self { screen, mouse };
        terminal.enter()?;
        let messages = messages.clone();
        thread::spawn(move || {
            let _ = forward_events(&messages);
            let _ = messages.send(Message::Hangup);
        });
        Ok(terminal)
    }

    pub fn draw(&mut self, view: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.screen.draw(view).map(drop)
    }

    /// Makes the next frame paint every cell.
    pub fn repaint(&mut self) -> io::Result<()> {
        // `clear` would ask the terminal for its cursor, and race the input thread for the answer.
        self.screen.resize(self.screen.size()?.into())
    }

    /// Returns to the shell until the user comes back.
    pub fn suspend(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        {
            leave();
            signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP)?;
            self.enter()?;
        }
        self.repaint()
    }

    fn enter(&self) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), terminal::EnterAlternateScreen)?;
        // The old Windows console has no paste mode; there a paste arrives as keys.
        let _ = execute!(io::stdout(), event::EnableBracketedPaste);
        if self.mouse {
            execute!(io::stdout(), event::EnableMouseCapture)?;
        }
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // The panic hook has left already; leaving again would put the cursor above its message.
        if !thread::panicking() {
            leave();
        }
    }
}

/// Each step is tried even if another fails.
fn leave() {
    let _ = execute!(io::stdout(), event::DisableMouseCapture);
    let _ = execute!(io::stdout(), event::DisableBracketedPaste);
    let _ = execute!(io::stdout(), terminal::LeaveAlternateScreen, cursor::Show);
    let _ = terminal::disable_raw_mode();
}

/// A job's panic is shown inside the app, so only the screen's own thread gives up the terminal.
fn restore_on_panic() {
    let (report, screen_thread) = (panic::take_hook(), thread::current().id());
    panic::set_hook(Box::new(move |info| {
        if thread::current().id() == screen_thread {
            leave();
            report(info);
        }
    }));
}

#[cfg(unix)]
fn watch_signals(messages: Sender<Message>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    let mut signals =
        signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    thread::spawn(move || {
        for signal in &mut signals {
            if signal == SIGTSTP {
                let _ = messages.send(Message::Suspend);
            } else {
                let _no_more_frames = io::stdout().lock();
                leave();
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        }
    });
    Ok(())
}

/// Runs until the terminal vanishes. crossterm would spin on a dead one, were it given no timeout.
fn forward_events(messages: &Sender<Message>) -> io::Result<()> {
    loop {
        if event::poll(HEARTBEAT)? {
            match event::read()? {
                Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved => {}
                event => drop(messages.send(Message::Input(event))),
            }
        } else if !io::stdout().is_terminal() {
            return Ok(());
        }
    }
}

/// Writes a frame in one piece, so that it neither flickers nor mixes with a signal's clean-up.
struct Output {
    frame: Vec<u8>,
    theme: Theme,
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.frame.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut frame = std::mem::take(&mut self.frame);
        if self.theme == Theme::Sixteen {
            frame = with_basic_colours(&String::from_utf8_lossy(&frame)).into_bytes();
        }
        let mut stdout = io::stdout().lock();
        stdout.write_all(&frame)?;
        stdout.flush()
    }
}

/// crossterm spells even the sixteen basic colours in the 256-colour way, which a terminal with
/// only sixteen may not know.
fn with_basic_colours(frame: &str) -> String {
    (0..16).fold(frame.to_owned(), |frame, colour| {
        let basic = if colour < 8 { 30 + colour } else { 82 + colour };
        frame.replace(&format!("\x1b[38;5;{colour};"), &format!("\x1b[{basic};"))
    })
}
