//! What the engine says about itself: traces as it goes, and totals at the end.

mod statistics;
mod trace;

use std::cell::RefCell;
use std::io::Write;
use std::time::{Duration, SystemTime};

use seaglass_compiler::{Bailout, Code, PositionId};

use self::statistics::Statistics;
use crate::{Options, printable};

/// How a compilation ended on the compiler's thread.
pub(crate) struct Finished {
    pub(crate) number: u32,
    pub(crate) code: Result<Code, Bailout>,
    /// Where the node came from that a bailout blames.
    pub(crate) blamed: Option<PositionId>,
    pub(crate) started: SystemTime,
    pub(crate) time: Duration,
    /// The nodes after partial evaluation and inlining, and at the end.
    pub(crate) graph_sizes: [usize; 2],
}

pub(crate) struct Journal {
    options: Options,
    log: RefCell<Box<dyn Write + Send>>,
    pub(crate) statistics: RefCell<Statistics>,
}

impl Journal {
    pub(crate) fn new(options: Options, log: Box<dyn Write + Send>) -> Self {
        Self { options, log: RefCell::new(log), statistics: RefCell::default() }
    }

    /// Writes lines of a trace. Names in them come from the program, so control characters are
    /// escaped. A trace that cannot be written is not worth stopping the program for.
    pub(crate) fn log(&self, text: &str) {
        let lines = text.lines().map(|line| format!("[engine] {}\n", printable(line)));
        let _ = self.log.borrow_mut().write_all(lines.collect::<String>().as_bytes());
    }
}
