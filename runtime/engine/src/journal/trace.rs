//! The `--engine.Trace*` lines, in Truffle's manner.

use std::fmt::Write;
use std::sync::Arc;
use std::time::SystemTime;

use chrono::{DateTime, Utc};
use seaglass_compiler::{Bailout, PositionId, Reason, Site};

use super::{Finished, Journal};
use crate::report::{Compilation, Position};
use crate::{GuestError, Section, Signature};

/// How many frames of a stack are shown.
const MOST_FRAMES: usize = 20;
/// By convention, the status for a fault in the software itself.
const WRONG_BELIEF_STATUS: i32 = 70;

fn place(section: Option<&Section>) -> String {
    section.map_or("n/a".to_owned(), Section::to_string)
}

fn heading(event: &str, report: &Compilation) -> String {
    format!(
        "opt {event:<6} id={:<5} {:<32} |Compilation {:<3}",
        report.target_id, report.name, report.number
    )
}

fn frames(
    report: &Compilation,
    innermost: Option<PositionId>,
    next: fn(&Position) -> Option<PositionId>,
) -> impl Iterator<Item = &Position> {
    std::iter::successors(innermost.map(|id| report.position(id)), move |frame| {
        Some(report.position(next(frame)?))
    })
}

/// The guest frames of a node, and then the interpreter's.
fn stack(report: &Compilation, innermost: Option<PositionId>) -> String {
    let mut text = String::new();
    for frame in frames(report, innermost, |frame| frame.guest_call).take(MOST_FRAMES) {
        let at = frame.section.as_ref().map_or("builtin".to_owned(), Section::to_string);
        let _ = write!(text, "\n  {}({at})", frame.function);
    }
    for frame in frames(report, innermost, |frame| frame.caller).take(MOST_FRAMES) {
        let (holder, name) = frame.rust_function();
        let file = report
            .interpreter_source(frame)
            .map_or(frame.location.file().to_owned(), |(file, _)| file);
        let _ = write!(text, "\n    {holder}::{name}({file}:{})", frame.location.line());
    }
    text
}

impl Journal {
    /// The columns that end an event's line.
    fn ending_at(&self, time: SystemTime, section: Option<&Section>) -> String {
        let source = format!("|Src {}", place(section));
        match self.options.trace_compilation_details {
            true => format!("|UTC {}{source}", DateTime::<Utc>::from(time).format("%FT%T%.3f")),
            false => source,
        }
    }

    fn ending(&self, section: Option<&Section>) -> String {
        self.ending_at(SystemTime::now(), section)
    }

    fn trace_detail(&self, event: &str, report: &Compilation, time: SystemTime) {
        if self.options.trace_compilation_details {
            self.log(&(heading(event, report) + &self.ending_at(time, report.section.as_ref())));
        }
    }

    pub(crate) fn trace_queued(&self, report: &Compilation) {
        self.trace_detail("queued", report, SystemTime::now());
    }

    /// Only the program's thread writes the trace, so the start comes late, with its own time.
    pub(crate) fn trace_finished(&self, report: &Compilation, finished: &Finished) {
        self.trace_detail("start", report, finished.started);
        let code = match &finished.code {
            Ok(code) => code,
            Err(bailout) => return self.trace_bailout(report, bailout, finished.blamed),
        };
        if !self.options.traces_compilations() {
            return;
        }
        let [evaluating, compiling] =
            [report.evaluation_time, finished.time].map(|time| time.as_secs_f64() * 1e3);
        let inlined = report.calls[1..].iter().filter(|call| call.decision.is_inlined()).count();
        let left = report
            .calls
            .iter()
            .filter(|call| matches!(call.decision.state(), "Cutoff" | "Indirect"))
            .count();
        let [first_size, last_size] = finished.graph_sizes;
        self.log(&format!(
            "{}|Time {:5.1}({evaluating:4.1}+{compiling:4.1})ms|AST {:4}|Inlined {inlined:3}Y {left:3}N\
             |IR {first_size:5}/{last_size:5}|CodeSize {:6}{}",
            heading("done", report),
            evaluating + compiling,
            report.tree_size,
            code.bytes().len(),
            self.ending(report.section.as_ref()),
        ));
    }

    pub(crate) fn trace_failure(&self, report: &Compilation, bailout: &Bailout) {
        self.trace_bailout(report, bailout, None);
    }

    /// Always shown: the program is about to be slow, and its author should know why.
    fn trace_bailout(&self, report: &Compilation, bailout: &Bailout, blamed: Option<PositionId>) {
        let node = bailout.node.map(|node| format!("|Node {}", node.as_u32())).unwrap_or_default();
        let heading = heading("failed", report);
        let ending = self.ending(report.section.as_ref());
        self.log(&format!("{heading}{node}|Reason: {bailout}{ending}{}", stack(report, blamed)));
    }

    /// Reports it, and returns a request to exit, which no guest language can take for its own error.
    pub(crate) fn stop_for_wrong_belief(
        &self,
        report: &Compilation,
        site: &Site,
        why: &str,
    ) -> GuestError {
        let (heading, node) = (heading("wrong", report), site.node.as_u32());
        let source = place(report.section.as_ref());
        let stack = stack(report, site.position);
        self.log(&format!("{heading}|Node {node}|Reason: {why}|Src {source}{stack}"));
        GuestError::exit(WRONG_BELIEF_STATUS)
    }

    pub(crate) fn trace_invalidation(&self, report: &Compilation, reason: &str) {
        if self.options.traces_compilations() {
            self.log(&format!(
                "{}|Reason {reason}{}",
                heading("inval.", report),
                self.ending(report.section.as_ref())
            ));
        }
    }

    pub(crate) fn trace_deoptimization(&self, report: &Compilation, site: &Site, reason: Reason) {
        if self.options.traces_compilations() || self.options.trace_transfer_to_interpreter {
            let section = frames(report, site.position, |frame| frame.guest_call)
                .find_map(|frame| frame.section.as_ref());
            let heading = heading("deopt", report);
            let guard = site.node.as_u32();
            self.log(&format!("{heading}|Guard {guard}|Reason {reason:?}{}", self.ending(section)));
        }
        if self.options.trace_transfer_to_interpreter {
            self.log(&format!("transferToInterpreter at{}", stack(report, site.position)));
        }
    }

    pub(crate) fn trace_assumption(
        &self,
        name: &str,
        report: &Compilation,
        stack: impl Iterator<Item = (Arc<str>, Option<Section>)>,
    ) {
        if self.options.trace_assumptions {
            let code = &report.name;
            let number = report.number;
            let mut text = format!(
                "assumption '{name}' invalidated installed code '{code}' of compilation {number}"
            );
            for (function, section) in stack.take(MOST_FRAMES) {
                let _ = write!(text, "\n  {function}({})", place(section.as_ref()));
            }
            self.log(&text);
        }
    }

    pub(crate) fn trace_inlining(&self, report: &Compilation) {
        if !self.options.trace_inlining {
            return;
        }
        let mut text = format!("Inline start {}\n", report.name);
        let mut callees = vec![Vec::new(); report.calls.len()];
        for (index, call) in report.calls.iter().enumerate().rev() {
            call.caller.iter().for_each(|&caller| callees[caller].push(index));
        }
        let mut pending = callees[0].clone();
        while let Some(index) = pending.pop() {
            pending.extend(&callees[index]);
            let call = &report.calls[index];
            let _ = writeln!(
                text,
                "{:<12} {:<40}|Recursion Depth {:2}|AST {:4}|IR Nodes {:5}|Frequency {:9.2}|Depth {:2}|Src {}|Reason {}",
                call.decision.state(),
                format!("{}{}", "  ".repeat(call.depth), call.name),
                call.recursion_depth,
                call.tree_size,
                call.graph_size,
                call.frequency,
                call.depth,
                place(call.section.as_ref()),
                call.decision.reason(),
            );
        }
        self.log(&format!("{text}Inline done  {}", report.name));
    }

    /// `copy` is the name of the copy of `original`, or why there is none.
    pub(crate) fn trace_split(
        &self,
        original: &Signature,
        size: usize,
        caller: &str,
        copy: Result<&str, &str>,
    ) {
        self.statistics.borrow_mut().splits += usize::from(copy.is_ok());
        if self.options.trace_splitting {
            let event = match copy {
                Ok(copy) => format!("split        {copy:<40}"),
                Err(why) => format!("split failed {:<40}|Reason {why}", original.name),
            };
            let source = place(original.section.as_ref());
            self.log(&format!("{event}|AST {size:4}|Caller {caller}|Src {source}"));
        }
    }
}
