//! The totals of `--engine.CompilationStatistics`.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use seaglass_compiler::Reason;

use super::Finished;
use crate::report::Compilation;

/// One figure, over all successful compilations.
#[derive(Default)]
struct Series {
    count: u64,
    sum: u64,
    least: Option<u64>,
    greatest: Option<(u64, String)>,
}

impl Series {
    fn add(&mut self, figure: u64, compilation: &str) {
        (self.count, self.sum) = (self.count + 1, self.sum + figure);
        self.least = Some(self.least.map_or(figure, |least| least.min(figure)));
        if self.greatest.as_ref().is_none_or(|(greatest, _)| figure > *greatest) {
            self.greatest = Some((figure, compilation.to_owned()));
        }
    }
}

impl fmt::Display for Series {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "count={:4}, sum={:8}", self.count, self.sum)?;
        let (Some(least), Some((greatest, name))) = (self.least, &self.greatest) else {
            return Ok(());
        };
        let average = self.sum as f64 / self.count as f64;
        write!(out, ", min={least:7}, average={average:10.2}, max={greatest:7}, maxTarget={name}")
    }
}

const SERIES: [&str; 7] = [
    "Partial evaluation (us)",
    "Phases and code (us)",
    "AST nodes",
    "Inlined calls",
    "IR nodes after inlining",
    "IR nodes after lowering",
    "Code size (bytes)",
];

#[derive(Default)]
pub(crate) struct Statistics {
    succeeded: usize,
    pub(crate) failed: usize,
    deoptimizations: usize,
    loop_exits: usize,
    pub(crate) splits: usize,
    pub(crate) freed: usize,
    invalidations: BTreeMap<String, usize>,
    series: [Series; SERIES.len()],
}

impl Statistics {
    pub(crate) fn count_finished(&mut self, report: &Compilation, finished: &Finished) {
        let Ok(code) = &finished.code else { return self.failed += 1 };
        self.succeeded += 1;
        let inlined = report.calls[1..].iter().filter(|call| call.decision.is_inlined()).count();
        let times = [report.evaluation_time, finished.time].map(|time| time.as_micros() as usize);
        let [first_size, last_size] = finished.graph_sizes;
        let figures = [
            times[0],
            times[1],
            report.tree_size,
            inlined,
            first_size,
            last_size,
            code.bytes().len(),
        ];
        for (series, figure) in self.series.iter_mut().zip(figures) {
            series.add(figure as u64, &report.name);
        }
    }

    pub(crate) fn count_leaving(&mut self, reason: Option<Reason>) {
        let is_exit = reason == Some(Reason::LoopExit);
        *(if is_exit { &mut self.loop_exits } else { &mut self.deoptimizations }) += 1;
    }

    pub(crate) fn count_invalidation(&mut self, reason: &str) {
        *self.invalidations.entry(reason.to_owned()).or_default() += 1;
    }

    pub(crate) fn report(&self, collections: u64, times: &[(&str, Option<Duration>)]) -> String {
        let row = |name: &str, figure: &dyn fmt::Display| format!("  {name:<28}: {figure}");
        let mut rows = vec![
            "Seaglass runtime statistics".to_owned(),
            row("Compilations", &(self.succeeded + self.failed)),
            row("  Success", &self.succeeded),
            row("  Failed", &self.failed),
            row("Invalidated", &self.invalidations.values().sum::<usize>()),
        ];
        rows.extend(
            self.invalidations.iter().map(|(reason, count)| row(&format!("  {reason}"), count)),
        );
        rows.extend([
            row("Freed", &self.freed),
            row("Deoptimizations", &self.deoptimizations),
            row("Ends of compiled loops", &self.loop_exits),
            row("Splits", &self.splits),
            row("Collections", &collections),
        ]);
        let in_milliseconds = |time: Duration| format!("{:.1}", time.as_secs_f64() * 1e3);
        rows.extend(times.iter().map(|(name, time)| {
            row(name, &time.map_or("n/a, with no samples".to_owned(), in_milliseconds))
        }));
        rows.extend(SERIES.iter().zip(&self.series).map(|(name, series)| row(name, series)));
        rows.join("\n")
    }
}
