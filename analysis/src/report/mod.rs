//! Why a run is slow: a row for each function, with its problems in plain words.
//!
//! A function's life comes from the trace and the profile, and costs nothing to judge. What is left
//! in its code takes decoding, which is only done for the last code of the functions that matter.

mod change;
mod code;
mod evidence;
mod history;
mod life;
mod notes;
mod problem;
mod suspects;
mod wording;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use seaglass_formats::{Error, Progress};

pub use self::change::FunctionChange;
use self::history::History;
pub use self::problem::{Problem, ProblemKind};
use self::suspects::{Callees, Suspects};
use crate::Analysis;
use crate::compilations::Compilation;
use crate::findings::CallTree;
use crate::parallel::map_in_order;
use crate::run::{Function, Run};

/// A healthy function with so much of the time stands among those with problems.
const LEADING_SHARE: f64 = 0.1;
/// Each report on the way is made anew, and nobody reads more than this many.
const PAUSE_BETWEEN_REPORTS: Duration = Duration::from_millis(150);

/// A function and its problems.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Row {
    /// The function.
    pub function: Function,
    /// Its problems, the worst first. It has at most one of a kind.
    pub problems: Vec<Problem>,
    /// Whether its graphs have yet to be examined.
    pub is_pending: bool,
}

impl Row {
    /// Its own share of the time, if there is a profile.
    pub fn share(&self) -> Option<f64> {
        self.function.time().map(|time| time.own)
    }
}

/// The report on a run.
#[derive(Debug, Clone, Default)]
pub struct Report {
    rows: Vec<Row>,
    totals: String,
    notes: Vec<String>,
}

/// What is to be done with one function's graphs.
enum Task<'a> {
    Evidence(usize, History),
    Code(usize, &'a Compilation),
}

enum Outcome {
    Evidence(Vec<Problem>),
    Code(Suspects),
}

impl Report {
    /// What can be said with no graph decoded.
    pub fn new(run: &Run) -> Self {
        let (draft, _) = Draft::new(run);
        draft.report()
    }

    /// The whole report, made on all cores. `on_the_way` gets the first rows at once, and more
    /// from time to time. If it breaks, or `progress` is cancelled, some rows stay pending.
    pub fn examine(
        run: &Run,
        progress: &Progress,
        mut on_the_way: impl FnMut(Self) -> ControlFlow<()>,
    ) -> Self {
        let (mut draft, tasks) = Draft::new(run);
        if on_the_way(draft.report()).is_break() {
            return draft.report();
        }
        progress.expect(tasks.len() as u64);
        let (callees, lives) = (Callees::new(run.functions()), draft.lives.clone());
        let work = |task: &Task<'_>| match task {
            Task::Code(function, compilation) => {
                Suspects::of(compilation, *function, &callees).map(Outcome::Code)
            }
            Task::Evidence(function, history) => {
                let mut problems = lives[*function].clone();
                let add = |problem| evidence::add(problem, &run.functions()[*function], history);
                problems.iter_mut().try_for_each(add).map(|()| Outcome::Evidence(problems))
            }
        };
        let mut next_report = Instant::now() + PAUSE_BETWEEN_REPORTS;
        map_in_order(&tasks, work, |task, outcome| {
            progress.advance(1);
            draft.take(task, outcome);
            let now = Instant::now();
            if now >= next_report {
                on_the_way(draft.report())?;
                next_report = Instant::now() + PAUSE_BETWEEN_REPORTS.max(10 * now.elapsed());
            }
            if progress.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        draft.report()
    }

    /// A row for each function, the most important first.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The run in a few numbers.
    pub fn totals(&self) -> &str {
        &self.totals
    }

    /// What the run lacks, and what else may make the report mislead.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Whether no row is pending.
    pub fn is_complete(&self) -> bool {
        self.rows.iter().all(|row| !row.is_pending)
    }
}

/// The problems in the code of one compilation, whether or not it is its function's last.
pub(crate) fn problems_in(
    run: &Run,
    compilation: &Compilation,
    landing: &Analysis,
    tree: Option<&CallTree>,
) -> Vec<Problem> {
    let Some(function) = run.position_of_function(compilation) else { return Vec::new() };
    let callees = Callees::new(run.functions());
    let suspects = Suspects::among(compilation, landing, tree, function, &callees);
    code::problems(&[suspects], run).into_values().flatten().collect()
}

/// What has been found so far. Functions go by their positions in the run.
struct Draft<'a> {
    run: &'a Run,
    lives: Vec<Vec<Problem>>,
    examined: Vec<Suspects>,
    tasks_left: Vec<usize>,
    notes: Vec<String>,
    unreadable: Option<String>,
}

impl<'a> Draft<'a> {
    fn new(run: &'a Run) -> (Self, Vec<Task<'a>>) {
        let (mut lives, mut tasks) = (Vec::new(), Vec::new());
        for (position, function) in run.functions().iter().enumerate() {
            let history = History::of(function);
            let mut problems = life::problems(run, function, &history);
            problems.retain(|_| !run.leaves_out(function));
            if !problems.is_empty() && !function.compilations().is_empty() {
                tasks.push(Task::Evidence(position, history));
            }
            lives.push(problems);
            // With no profile, only the last tier shows that a function was hot.
            let matters = |it: &&Compilation| {
                function.time().map_or(it.tier() != Some(1), |it| it.total >= life::WARM)
            };
            tasks.extend(
                function.current().iter().filter(matters).map(|it| Task::Code(position, it)),
            );
        }
        let own =
            |task: &Task<'_>| run.functions()[task.function()].time().map_or(0.0, |time| time.own);
        tasks.sort_by(|left, right| own(right).total_cmp(&own(left)));
        let mut tasks_left = vec![0; lives.len()];
        tasks.iter().for_each(|task| tasks_left[task.function()] += 1);
        let (notes, examined) = (notes::notes(run), Vec::new());
        (Self { run, lives, examined, tasks_left, notes, unreadable: None }, tasks)
    }

    fn take(&mut self, task: &Task<'_>, outcome: Result<Outcome, Error>) {
        self.tasks_left[task.function()] -= 1;
        match outcome {
            Ok(Outcome::Evidence(problems)) => self.lives[task.function()] = problems,
            Ok(Outcome::Code(suspects)) => self.examined.push(suspects),
            Err(error) => {
                self.unreadable = Some(format!("not all graphs could be examined: {error}"))
            }
        }
    }

    fn report(&self) -> Report {
        let mut in_code = code::problems(&self.examined, self.run);
        let rows = self.run.functions().iter().enumerate().map(|(position, function)| {
            let mut problems = self.lives[position].clone();
            problems.extend(in_code.remove(&position).unwrap_or_default());
            problems.sort_by(Problem::worst_first);
            Row { function: function.clone(), problems, is_pending: self.tasks_left[position] > 0 }
        });
        let mut rows: Vec<Row> = rows.collect();
        rows.sort_by(most_important_first);
        let lacks_lines =
            !self.examined.is_empty() && self.examined.iter().all(|it| it.lacks_lines);
        let lines = lacks_lines.then(|| {
            "the graphs have no guest lines, so inlined code counts as its caller's".to_owned()
        });
        let notes =
            self.notes.iter().cloned().chain(lines).chain(self.unreadable.clone()).collect();
        Report { rows, totals: notes::totals(self.run), notes }
    }
}

impl Task<'_> {
    fn function(&self) -> usize {
        let (Self::Evidence(function, _) | Self::Code(function, _)) = self;
        *function
    }
}

fn most_important_first(left: &Row, right: &Row) -> std::cmp::Ordering {
    let share = |row: &Row| row.share().unwrap_or(0.0);
    let leads = |row: &Row| !row.problems.is_empty() || share(row) >= LEADING_SHARE;
    let code = |row: &Row| row.function.current().first().map(|it| (it.tier(), it.size()));
    (leads(right).cmp(&leads(left)))
        .then(share(right).total_cmp(&share(left)))
        .then_with(|| match (left.problems.first(), right.problems.first()) {
            (Some(left), Some(right)) => left.worst_first(right),
            (left, right) => right.is_some().cmp(&left.is_some()),
        })
        .then_with(|| code(right).cmp(&code(left)))
        .then_with(|| left.function.label().cmp(right.function.label()))
}
