//! A line on the terminal that says how far long work has come. Short work, and work in a script, show nothing.

use std::fmt;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use crate::report;

const DELAY: Duration = Duration::from_millis(500);
const INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Progress {
    /// When the line may next be written, if it ever may.
    due: Option<Instant>,
    /// The length of the line that is showing.
    width: usize,
}

impl Progress {
    /// `wanted` is false where the command's own output goes to the terminal.
    pub(crate) fn new(wanted: bool) -> Self {
        Self { due: (wanted && io::stderr().is_terminal()).then(|| Instant::now() + DELAY), width: 0 }
    }

    pub(crate) fn show(&mut self, line: fmt::Arguments<'_>) {
        if self.due.is_some_and(|due| Instant::now() >= due) {
            let line = line.to_string();
            self.width = self.width.max(line.len());
            report(format_args!("\r{line:0$}", self.width));
            self.due = Some(Instant::now() + INTERVAL);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.width > 0 {
            report(format_args!("\r{:1$}\r", "", self.width));
        }
    }
}
