//! The compiler's thread. It starts with the first compilation, so a short program never pays for it.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use seaglass_compiler::{Bailout, Graph, Linkage, Settings, Snapshot};

use crate::journal::Finished;
use crate::report::{Compilation, CompilationListener};

/// The phases recurse along chains of floating nodes, which only the graph's size limits.
const STACK_BYTES: usize = 256 << 20;

/// So that choosing takes no longer in a long queue.
const MOST_COMPARED: usize = 256;

type Listener = Option<Box<dyn CompilationListener>>;

pub(super) struct Job {
    pub(super) report: Arc<Compilation>,
    pub(super) graph: Graph,
    pub(super) before_inlining: Option<Graph>,
    pub(super) settings: Settings,
    pub(super) linkage: Linkage,
    /// Counts the calls and rounds that are interpreted for want of its code.
    pub(super) demand: Arc<AtomicU32>,
}

/// The jobs that wait. It gives out the one whose code has been missed most since the last, for its size.
struct Queue {
    arriving: Receiver<Job>,
    waiting: Vec<Job>,
}

impl Iterator for Queue {
    type Item = Job;

    fn next(&mut self) -> Option<Job> {
        if self.waiting.is_empty() {
            self.waiting.push(self.arriving.recv().ok()?);
        }
        self.waiting.extend(self.arriving.try_iter());
        let worth = |job: &Job| {
            f64::from(job.demand.swap(0, Ordering::Relaxed)) / job.graph.nodes_made() as f64
        };
        let newest = self.waiting.iter().map(worth).enumerate().rev().take(MOST_COMPARED);
        // The last of equals is taken, which is the oldest.
        let (index, _) = newest.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(self.waiting.remove(index))
    }
}

struct Running {
    jobs: Sender<Job>,
    finished: Receiver<Finished>,
    thread: JoinHandle<()>,
}

pub(super) struct CompilerThread {
    has_listener: bool,
    /// Until the thread starts and takes it.
    listener: Cell<Listener>,
    running: RefCell<Option<Running>>,
    cancelled: Arc<AtomicBool>,
    /// Set after each result is sent. The interpreter reads this far more quickly than the channel.
    has_news: Arc<AtomicBool>,
}

impl CompilerThread {
    pub(super) fn new(listener: Listener) -> Self {
        Self {
            has_listener: listener.is_some(),
            listener: Cell::new(listener),
            running: RefCell::new(None),
            cancelled: Arc::default(),
            has_news: Arc::default(),
        }
    }

    pub(super) fn has_listener(&self) -> bool {
        self.has_listener
    }

    /// Fails, with the job's end, if there is no thread to be had.
    pub(super) fn submit(&self, job: Job) -> Result<(), Box<Finished>> {
        let number = job.report.number;
        let refused = |why: String| {
            let code = Err(Bailout::new(format!("The compiler has no thread: {why}")));
            Box::new(Finished {
                number,
                code,
                blamed: None,
                started: SystemTime::now(),
                time: Duration::ZERO,
                graph_sizes: [0; 2],
            })
        };
        let mut running = self.running.borrow_mut();
        let running = match &mut *running {
            Some(running) => running,
            idle => idle.insert(self.start().map_err(|error| refused(error.to_string()))?),
        };
        running.jobs.send(job).map_err(|error| refused(error.to_string()))
    }

    fn start(&self) -> std::io::Result<Running> {
        let ((jobs, arriving), (results, finished)) = (mpsc::channel::<Job>(), mpsc::channel());
        let mut listener = self.listener.take();
        let (cancelled, has_news) = (Arc::clone(&self.cancelled), Arc::clone(&self.has_news));
        let thread = std::thread::Builder::new()
            .name("compiler".to_owned())
            .stack_size(STACK_BYTES)
            .spawn(move || {
                for job in (Queue { arriving, waiting: Vec::new() }) {
                    if cancelled.load(Ordering::Relaxed)
                        || results.send(run(job, &mut listener)).is_err()
                    {
                        break;
                    }
                    has_news.store(true, Ordering::Release);
                }
            })?;
        Ok(Running { jobs, finished, thread })
    }

    /// After a yes, the caller has to take all that there is.
    #[inline]
    pub(super) fn may_have_finished(&self) -> bool {
        self.has_news.load(Ordering::Relaxed) && self.has_news.swap(false, Ordering::Acquire)
    }

    pub(super) fn next_finished(&self, wait: bool) -> Option<Finished> {
        let running = self.running.borrow();
        let finished = &running.as_ref()?.finished;
        if wait { finished.recv().ok() } else { finished.try_recv().ok() }
    }

    /// If anyone is watching, waits for all jobs and returns them. If not, the thread is left to
    /// end by itself: it holds nothing of the engine's but numbers.
    pub(super) fn shut_down(&self, is_watched: bool) -> Vec<Finished> {
        let Some(Running { jobs, finished, thread }) = self.running.take() else {
            return Vec::new();
        };
        if !is_watched && !self.has_listener {
            // Detached while it cannot end yet: glibc can crash detaching a thread that is just ending.
            drop(thread);
            self.cancelled.store(true, Ordering::Relaxed);
            return Vec::new();
        }
        drop(jobs);
        let _ = thread.join();
        finished.into_iter().collect()
    }
}

/// Turns a panic in the compiler into a bailout, so that the program goes on in the interpreter.
pub(super) fn catch_faults<T>(work: impl FnOnce() -> Result<T, Bailout>) -> Result<T, Bailout> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(Bailout::new(format!("Compiler fault: {}", message.unwrap_or("unknown"))))
    })
}

fn run(job: Job, listener: &mut Listener) -> Finished {
    let Job { report, mut graph, before_inlining, settings, linkage, .. } = job;
    let (start, started) = (Instant::now(), SystemTime::now());
    let first_size = graph.live_nodes().len();
    let code = catch_faults(|| {
        let mut observer = listener.as_mut().map(|listener| listener.started(&report));
        let mut observe = |snapshot: Snapshot<'_>| {
            if let Some(observer) = &mut observer {
                observer.graph(snapshot);
            }
        };
        if let Some(first) = &before_inlining {
            observe(Snapshot::new("After PartialEvaluation", first));
        }
        observe(Snapshot::new("After phase Inlining", &graph));
        let code = seaglass_compiler::compile(&mut graph, &settings, &linkage, &mut observe)?;
        observer.iter_mut().for_each(|observer| observer.code(&graph, &code));
        Ok(code)
    });
    let blamed = code.as_ref().err().and_then(|bailout| graph[bailout.node?].position);
    // After a fault the graph may be in no state to be walked.
    let last_size = if code.is_ok() { graph.live_nodes().len() } else { 0 };
    Finished {
        number: report.number,
        code,
        blamed,
        started,
        time: start.elapsed(),
        graph_sizes: [first_size, last_size],
    }
}
