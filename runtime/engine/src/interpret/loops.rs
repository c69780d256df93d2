//! Loops in the interpreter, and on-stack replacement.
//!
//! A long loop is compiled by itself, with the frame's variables as its parameters. It always ends
//! by deoptimising: the variables go back into the frame, and replay finishes the round.

use super::calls::safepoint;
use super::warm_up::is_compiled_after_round;
use super::{Interpreter, Log, Mode, Runner};
use crate::Loop;
use crate::unwinding::{Ending, Unwinding};

impl<M: Mode> Runner<'_, M> {
    pub(super) fn run_loop(&mut self, rounds: &Loop) -> Ending {
        if !self.mode.is_caught_up() {
            self.run_child(&rounds.round)?;
        }
        let mut interpreter = self.interpreter();
        let mut earlier = 0;
        loop {
            interpreter.run_rounds(rounds, earlier)?;
            earlier += 1;
        }
    }
}

impl Interpreter<'_> {
    /// Runs one round, or as many as compiled code will.
    #[inline]
    fn run_rounds(&mut self, rounds: &Loop, earlier: u64) -> Result<(), Unwinding> {
        self.frame.place.set(rounds.round.probe.span());
        safepoint(self.frame.engine).map_err(|error| self.frame.throw(error))?;
        if is_compiled_after_round(self.frame.engine, self.frame.target, rounds, earlier) {
            return self.run_compiled_rounds(rounds);
        }
        self.run_child(&rounds.round).map(drop)
    }

    #[cold]
    fn run_compiled_rounds(&mut self, rounds: &Loop) -> Result<(), Unwinding> {
        let (frames, outcome) = self.frame.engine.stack.run_compiled_loop(&rounds.code, self.frame);
        if frames.is_empty()
            && let Some(Err(stop)) = outcome
        {
            return Err(self.frame.throw(stop));
        }
        let mut log = Log::restore(frames, outcome, self.frame.slots);
        if log.is_empty() {
            return Ok(());
        }
        Runner::new(self.frame, &mut log).run_child(&rounds.round).map(drop)
    }
}
