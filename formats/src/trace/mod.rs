//! What Truffle, HotSpot, a native image and our own runtime print as code is compiled and lost.
//!
//! A trace may have millions of lines that say a few things over and over. So an event holds only
//! its numbers, and shares its words with the others in a [`Topic`].

mod engine;
pub(crate) mod raw_text;
mod reader;
mod trap;

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use self::reader::{MARKERS, Reader};
use crate::{NodeId, limits};

/// A trace that has grown shares all pages but the last with its earlier self.
const PAGE_EVENTS: usize = 1 << 14;

/// What a line of a trace tells of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Happening {
    /// `opt queued`.
    Queued,
    /// `opt unque.`.
    Dequeued,
    /// `opt start`.
    Started,
    /// `opt done`.
    Done,
    /// `opt failed`.
    Failed,
    /// `opt deopt`.
    Deoptimised,
    /// `opt inval.`.
    Invalidated,
    /// HotSpot's `Uncommon trap`, or a native image's `[Deoptimization initiated`.
    #[default]
    Trap,
    /// `transferToInterpreter at`. Its name and source are those of the innermost guest frame.
    Transfer,
    /// `assumption '…' invalidated installed code`. Its reason is the assumption's name.
    Assumption,
    /// `split`.
    Split,
}

/// The words of an event, as the trace spells them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Topic<Text = Box<str>> {
    /// What happened.
    pub happening: Happening,
    /// Which of the process's engines.
    pub engine: Option<u32>,
    /// The call target's number, which is the same in all its compilations.
    pub target: Option<u64>,
    /// The call target's name. A trap in the host's own code has none.
    pub name: Option<Text>,
    /// Truffle's tier.
    pub tier: Option<u32>,
    /// A file's name and a line, such as `orders.py:9`.
    pub source: Option<Text>,
    /// Why it happened.
    pub reason: Option<Text>,
    /// The guard that failed, or the node to blame for a failure.
    pub node: Option<NodeId>,
    /// What a trap does to the code.
    pub action: Option<Text>,
    /// The host's method that was compiled.
    pub compiled_method: Option<Text>,
    /// The host's method in which its interpreter resumes, which may have been inlined.
    pub resumed_method: Option<Text>,
    /// Where in that method.
    pub bci: Option<u32>,
}

impl<Text> Topic<Text> {
    fn map<'a, New>(&'a self, change: impl Fn(&'a Text) -> New) -> Topic<New> {
        let change = |text: &'a Option<Text>| text.as_ref().map(&change);
        let Self { happening, engine, target, tier, node, bci, .. } = *self;
        Topic {
            happening,
            engine,
            target,
            name: change(&self.name),
            tier,
            source: change(&self.source),
            reason: change(&self.reason),
            node,
            action: change(&self.action),
            compiled_method: change(&self.compiled_method),
            resumed_method: change(&self.resumed_method),
            bci,
        }
    }
}

/// One thing that a trace tells of. The greatest value of a field stands for none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TraceEvent {
    time: i64,
    line: u32,
    topic: u32,
    compilation: u32,
    code_size: u32,
    duration: u32,
    nodes: u32,
}

impl TraceEvent {
    const BLANK: Self = Self {
        time: i64::MAX,
        line: 0,
        topic: 0,
        compilation: u32::MAX,
        code_size: u32::MAX,
        duration: u32::MAX,
        nodes: u32::MAX,
    };

    /// The line on which it begins, from 1.
    pub fn line(&self) -> u64 {
        self.line.into()
    }

    /// Where its words are in [`Trace::topics`].
    pub fn topic(&self) -> usize {
        self.topic as usize
    }

    /// When it happened, in microseconds from some fixed moment.
    pub fn microseconds(&self) -> Option<i64> {
        (self.time != i64::MAX).then_some(self.time)
    }

    /// The number of its compilation.
    pub fn compilation(&self) -> Option<u64> {
        known(self.compilation)
    }

    /// The bytes of machine code that were made.
    pub fn code_size(&self) -> Option<u64> {
        known(self.code_size)
    }

    /// How long the compilation took.
    pub fn compile_seconds(&self) -> Option<f64> {
        known(self.duration).map(|microseconds| microseconds as f64 / 1e6)
    }

    /// The number of nodes in the compilation's last graph.
    pub fn final_nodes(&self) -> Option<u64> {
        known(self.nodes)
    }
}

fn known(number: u32) -> Option<u64> {
    (number != u32::MAX).then_some(number.into())
}

/// An event whose words are still those of the text.
type Parsed<'a> = (Topic<&'a str>, TraceEvent);

/// The events in some text, in its order.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pages: Vec<Arc<Vec<TraceEvent>>>,
    topics: Vec<Arc<Topic>>,
    /// Each topic's position by its hash, or by the next free number after that.
    positions: FxHashMap<u64, u32>,
    topic_bytes: usize,
    is_full: bool,
}

impl Trace {
    /// Reads text that was pasted, which may have lost its line breaks or be only part of a line.
    pub fn parse(text: &str) -> Self {
        reader::read_pasted(text)
    }

    /// How many events it has.
    pub fn len(&self) -> usize {
        self.pages.last().map_or(0, |last| (self.pages.len() - 1) * PAGE_EVENTS + last.len())
    }

    /// Whether it has no event.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Its events.
    pub fn events(&self) -> impl Iterator<Item = &TraceEvent> {
        self.pages.iter().flat_map(|page| page.iter())
    }

    /// The event at a position, from 0.
    pub fn get(&self, position: usize) -> Option<&TraceEvent> {
        self.pages.get(position / PAGE_EVENTS)?.get(position % PAGE_EVENTS)
    }

    /// What its events say, each once, in the order in which it is first said.
    pub fn topics(&self) -> &[Arc<Topic>] {
        &self.topics
    }

    /// Whether events were left out, for a limit.
    pub(crate) fn is_full(&self) -> bool {
        self.is_full
    }

    fn push(&mut self, line: u64, (topic, event): Parsed<'_>) {
        self.is_full |= self.len() >= limits::EVENTS || self.topic_bytes > limits::TOPIC_BYTES;
        let (false, Ok(line)) = (self.is_full, line.try_into()) else { return self.is_full = true };
        let event = TraceEvent { line, topic: self.intern(&topic), ..event };
        match self.pages.last_mut().filter(|page| page.len() < PAGE_EVENTS) {
            Some(page) => Arc::make_mut(page).push(event),
            None => self.pages.push(Arc::new(vec![event])),
        }
    }

    fn intern(&mut self, topic: &Topic<&str>) -> u32 {
        let mut key = FxBuildHasher.hash_one(topic);
        while let Some(&position) = self.positions.get(&key) {
            if self.topics[position as usize].map(|text| &**text) == *topic {
                return position;
            }
            key = key.wrapping_add(1);
        }
        let bytes = std::cell::Cell::new(size_of::<Topic>());
        self.topics.push(Arc::new(topic.map(|&text| {
            bytes.update(|bytes| bytes + text.len());
            text.into()
        })));
        self.topic_bytes += bytes.get();
        *self.positions.entry(key).or_insert(self.topics.len() as u32 - 1)
    }

    /// Goes back to when it had so many events and topics.
    pub(crate) fn truncate(&mut self, events: usize, topics: usize) {
        self.pages.truncate(events.div_ceil(PAGE_EVENTS));
        let before_last = self.pages.len().saturating_sub(1) * PAGE_EVENTS;
        if let Some(last) = self.pages.last_mut() {
            Arc::make_mut(last).truncate(events - before_last);
        }
        self.topics.truncate(topics);
        self.positions.retain(|_, position| (*position as usize) < topics);
    }
}

/// What follows the first `key` in the text.
fn after<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    memchr::memmem::find(text.as_bytes(), key.as_bytes()).map(|at| &text[at + key.len()..])
}

/// The number that the text starts with, after any spaces or a quote.
fn leading_number<T: std::str::FromStr>(text: &str) -> Option<T> {
    let text = text.trim_ascii_start();
    let text = text.strip_prefix('\'').unwrap_or(text);
    text[..text.bytes().take_while(u8::is_ascii_digit).count()].parse().ok()
}

/// Installed code is named after its call target and its tier: `f#2`.
fn name_and_tier(code: &str) -> (&str, Option<u32>) {
    match code.as_bytes() {
        [_, .., b'#', tier @ b'0'..=b'9'] => (&code[..code.len() - 2], Some((tier - b'0').into())),
        _ => (code, None),
    }
}
