//! Looking at a halted program: its frames, their variables, and expressions over them.
//!
//! The engine makes inlined frames and removed objects look like any others. A frame is named by
//! its depth, which is 0 for the innermost.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use seaglass_engine::{Capture, FrameRef, GuestError, Section, Span, Value};

use super::Debugger;

/// An expression may call a function that never returns.
const LONGEST_EVALUATION: Duration = Duration::from_secs(10);
/// A place that is in no variable's scope.
const OUTSIDE: Span = Span { start: usize::MAX, end: usize::MAX };

/// An active call of one of the program's own functions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StackFrame {
    /// How many calls are above it, those of builtins included.
    pub depth: usize,
    /// The function's name.
    pub name: Arc<str>,
    /// The whole function.
    pub function: Section,
    /// The node that it is at: for a caller, the call.
    pub place: Section,
    /// Whether it was running as machine code, perhaps inlined into its caller.
    pub is_compiled: bool,
}

/// The variables of a function, or of a block in it, in one frame.
#[derive(Clone, Debug)]
pub struct Scope {
    depth: usize,
    slots: Vec<(Arc<str>, usize)>,
    is_block: bool,
}

impl Scope {
    /// The depth of its frame.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Whether it is a block's, and not the function's.
    pub fn is_block(&self) -> bool {
        self.is_block
    }
}

fn place_of(frame: &FrameRef<'_>) -> Span {
    frame.section().map_or(Span::default(), |section| section.span)
}

impl Debugger<'_> {
    /// The innermost frames, at most `most` of them.
    pub fn stack(&self, most: usize) -> Vec<StackFrame> {
        let describe = |(depth, frame): (usize, FrameRef<'_>)| {
            let signature = frame.definition().signature();
            Some(StackFrame {
                depth,
                name: Arc::clone(&signature.name),
                function: signature.section.clone().filter(|_| !signature.is_internal())?,
                place: frame.section()?,
                is_compiled: frame.is_compiled(),
            })
        };
        self.engine.with_frames(|all| all.enumerate().filter_map(describe).take(most).collect())
    }

    /// The scopes that a frame is in, innermost first. The last is the function's.
    pub fn scopes(&self, depth: usize) -> Result<Vec<Scope>, GuestError> {
        self.with_frame(depth, |frame| {
            let signature = frame.definition().signature();
            let place = place_of(frame);
            let function_end = signature.section.as_ref().map_or(0, |whole| whole.span.end);
            let variables = signature.variables.iter().enumerate();
            let mut visible: Vec<_> = variables
                .filter(|(_, variable)| variable.scope.contains(place))
                .map(|(slot, variable)| (variable.scope.end, (Arc::clone(&variable.name), slot)))
                .collect();
            visible.sort_by_key(|&(end, _)| end);
            let scopes = visible.chunk_by(|inner, outer| inner.0 == outer.0).map(|group| Scope {
                depth,
                slots: group.iter().map(|(_, slot)| slot.clone()).collect(),
                is_block: group[0].0 < function_end,
            });
            let mut scopes: Vec<Scope> = scopes.collect();
            if scopes.last().is_none_or(Scope::is_block) {
                scopes.push(Scope { depth, slots: Vec::new(), is_block: false });
            }
            Ok(scopes)
        })
    }

    /// The variables of a scope that have been written. Their frame keeps the values alive.
    /// A function's scope also has those that it has captured.
    pub fn variables(&self, scope: &Scope) -> Result<Vec<(String, Value)>, GuestError> {
        self.with_frame(scope.depth, |frame| {
            let own = scope
                .slots
                .iter()
                .filter_map(|(name, slot)| Some((name.to_string(), frame.get(*slot)?)));
            let mut variables: Vec<_> = own.collect();
            for (index, Capture { name, .. }) in
                frame.definition().signature().captures.iter().enumerate()
            {
                if !scope.is_block && variables.iter().all(|(other, _)| *other != **name) {
                    variables.extend(frame.captured(index).map(|value| (name.to_string(), value)));
                }
            }
            Ok(variables)
        })
    }

    /// Writes a variable, in a scope from the present halt.
    pub fn set_variable(&self, scope: &Scope, name: &str, value: Value) -> Result<(), GuestError> {
        self.with_frame(scope.depth, |frame| {
            let unknown = || {
                let mut captures = frame.definition().signature().captures.iter();
                GuestError::new(if captures.any(|capture| *capture.name == *name) {
                    format!("{name} is captured from another function, and cannot be assigned")
                } else {
                    format!("This scope has no variable {name}")
                })
            };
            let (_, slot) =
                scope.slots.iter().rfind(|(own, _)| **own == *name).ok_or_else(unknown)?;
            frame.set(*slot, value);
            Ok(())
        })
    }

    /// Runs a guest expression on the variables of a frame, or on none. It may assign and call.
    /// Nothing halts meanwhile, and it fails after ten seconds.
    pub fn evaluate(&self, depth: Option<usize>, expression: &str) -> Result<Value, GuestError> {
        let (interrupter, (finished, on_finish)) =
            (self.engine.interrupter(), mpsc::channel::<()>());
        self.state.deadline.set(Some(Instant::now() + LONGEST_EVALUATION));
        let alarm = std::thread::Builder::new().spawn(move || {
            if on_finish.recv_timeout(LONGEST_EVALUATION) == Err(RecvTimeoutError::Timeout) {
                interrupter.interrupt();
            }
        });
        let outcome = match alarm {
            Ok(_) => self.evaluate_unhurried(depth, expression),
            Err(error) => Err(GuestError::new(format!("Cannot time the evaluation: {error}"))),
        };
        drop(finished);
        self.state.deadline.take();
        outcome.and_then(|value| self.unless_unknown_name(expression.trim(), value))
    }

    /// A name that is no variable here reads as a function that has no code. A watch on a variable
    /// that is out of scope should not seem to have that as its value.
    fn unless_unknown_name(&self, expression: &str, value: Value) -> Result<Value, GuestError> {
        let is_own_name = self.engine.function_name(value).as_deref() == Some(expression);
        if is_own_name && self.engine.definition(value).is_none() {
            return Err(GuestError::new(format!("{expression} is not defined here")));
        }
        Ok(value)
    }

    /// For conditions and log points, which run as part of the program and so have no deadline.
    pub(super) fn evaluate_here(&self, expression: &str) -> Result<Value, GuestError> {
        self.evaluate_unhurried(Some(0), expression)
    }

    fn evaluate_unhurried(&self, depth: Option<usize>, text: &str) -> Result<Value, GuestError> {
        self.with_frame(depth.unwrap_or(0), |frame| {
            let engine = self.engine;
            let place = depth.map_or(OUTSIDE, |_| place_of(frame));
            let tree =
                engine.language().parse_expression(engine, text, frame.definition(), place)?;
            self.while_busy(|| frame.evaluate(&tree))
        })
    }

    pub(super) fn check_deadline(&self) -> Result<(), GuestError> {
        if self.state.deadline.get().is_some_and(|deadline| deadline <= Instant::now()) {
            let seconds = LONGEST_EVALUATION.as_secs();
            return Err(GuestError::new(format!("The evaluation took more than {seconds} s")));
        }
        Ok(())
    }

    pub(super) fn with_frame<T>(
        &self,
        depth: usize,
        work: impl FnOnce(&FrameRef<'_>) -> Result<T, GuestError>,
    ) -> Result<T, GuestError> {
        self.engine.with_frames(|mut frames| match frames.nth(depth) {
            Some(frame) => work(&frame),
            None if depth == 0 => Err(GuestError::new("The program is not running")),
            None => Err(GuestError::new("There is no such frame")),
        })
    }
}
