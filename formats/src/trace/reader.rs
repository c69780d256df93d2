//! Tells what each line is, and puts together the events that take several.

use std::sync::LazyLock;

use regex::Regex;

use super::raw_text::{any_of, unescaped, without_colours};
use super::{Happening, Topic, Trace, TraceEvent, after, engine, trap};

/// Every event's first line has one of these.
pub(crate) const MARKERS: [&str; 7] =
    ["opt ", "] split ", "assumption '", TRANSFER, "Uncommon trap ", "UNCOMMON TRAP ", NATIVE];
const TRANSFER: &str = "transferToInterpreter at";
const NATIVE: &str = "[Deoptimization initiated";
const NATIVE_FRAME: &str = "[Deoptimization of frame";
/// A native image gives the guard's id within this many bytes of its block's start.
const BLOCK_BYTES: usize = 16 << 10;

static MARKER: LazyLock<Regex> = LazyLock::new(|| any_of(&MARKERS));

/// An event of which more lines may come.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Transfer,
    /// JDK 17 prints two lines for a trap, and only the second names the compilation.
    Trap,
    NativeBlock,
}

/// Adds the events of some lines to a trace.
#[derive(Default)]
pub(crate) struct Reader {
    pub(crate) trace: Trace,
    /// With the line on which it began.
    open: Option<(Open, u64)>,
    text: String,
}

impl Reader {
    pub(crate) fn new(trace: Trace) -> Self {
        Self { trace, ..Self::default() }
    }

    /// Whether a line with no marker can be passed over.
    pub(crate) fn is_idle(&self) -> bool {
        self.open.is_none()
    }

    /// Whether a line that has no line break after it lacks the end of an event.
    pub(crate) fn is_cut(text: &str) -> bool {
        let ends = ["|Src ", "|Source", "debug_id=", "installed code '"];
        let starts = ["[engine] opt ", "[truffle] opt ", "Uncommon trap ", "UNCOMMON TRAP "];
        let is_event = starts.iter().any(|it| text.contains(it)) || text.contains(" id=");
        is_event && MARKER.is_match(text) && !ends.iter().any(|end| text.contains(end))
    }

    /// Takes a line, and says whether it was part of an event.
    pub(crate) fn take(&mut self, line: u64, text: &str) -> bool {
        let marker = MARKER.find(text);
        if let Some((open, first_line)) = self.open {
            if self.go_on(open, first_line, text, marker.map(|marker| marker.as_str())) {
                return true;
            }
            self.close();
        }
        // The program's own output before an event may look like the start of one.
        let next = |last: &regex::Match<'_>| MARKER.find_at(text, last.end());
        std::iter::successors(marker, next).take(4).any(|marker| {
            self.begin(line, &text[..marker.start()], marker.as_str(), &text[marker.start()..])
        })
    }

    fn begin(&mut self, line: u64, prefix: &str, marker: &str, text: &str) -> bool {
        let rest = &text[marker.len()..];
        let parsed = match marker {
            "opt " => {
                let is_engine_s = prefix.ends_with("[engine] ") || prefix.ends_with("[truffle] ");
                engine::compilation(rest, is_engine_s)
            }
            "] split " => engine::split(rest),
            "assumption '" => engine::assumption(rest),
            TRANSFER if rest.trim().is_empty() => return self.hold(Open::Transfer, line, ""),
            TRANSFER => None,
            NATIVE => return self.hold(Open::NativeBlock, line, text),
            _ if rest.trim_ascii_start().starts_with("bci=") => {
                return self.hold(Open::Trap, line, text);
            }
            _ => trap::hotspot(text),
        };
        parsed.map(|parsed| self.trace.push(line, parsed)).is_some()
    }

    fn hold(&mut self, open: Open, line: u64, text: &str) -> bool {
        self.open = Some((open, line));
        text.clone_into(&mut self.text);
        true
    }

    /// Whether the line belongs to the open event.
    fn go_on(&mut self, open: Open, first_line: u64, text: &str, marker: Option<&str>) -> bool {
        match open {
            Open::Transfer => {
                self.open = None;
                let parsed = engine::transfer(text).filter(|_| !text.contains("] opt "));
                return parsed.map(|parsed| self.trace.push(first_line, parsed)).is_some();
            }
            Open::Trap if trap::are_of_one_trap(&self.text, text) => {}
            Open::NativeBlock
                if marker.is_none_or(|marker| marker == "opt " && text.contains("name: "))
                    && text.trim() != "]"
                    && self.text.len() < BLOCK_BYTES => {}
            Open::Trap | Open::NativeBlock => return false,
        }
        self.text.extend([" ", text.trim()]);
        if open == Open::Trap || text.contains("debugId: ") {
            self.close();
        }
        true
    }

    /// Makes what it can of the open event.
    pub(crate) fn close(&mut self) {
        let Some((open, line)) = self.open.take() else { return };
        let parsed = match open {
            Open::Transfer => None,
            Open::Trap => trap::hotspot(&self.text),
            Open::NativeBlock => trap::native(&self.text),
        };
        if let Some(parsed) = parsed {
            self.trace.push(line, parsed);
        }
    }

    /// Takes part of a line that has lost its marker.
    fn take_fragment(&mut self, line: u64, text: &str) {
        let parsed =
            if ["taken too many times", "too many times: "].iter().any(|it| text.contains(it)) {
                let (happening, reason) = (Happening::Failed, Some(text));
                Some((Topic { happening, reason, ..Topic::default() }, TraceEvent::BLANK))
            } else if text.starts_with("name: ") && after(text, "debugId: ").is_none() {
                self.hold(Open::NativeBlock, line, text);
                None
            } else {
                trap::hotspot(text).or_else(|| trap::native(text))
            };
        if let Some(parsed) = parsed {
            self.trace.push(line, parsed);
        }
    }
}

/// Text that was pasted into one line of a window is cut where each event begins.
pub(super) fn read_pasted(text: &str) -> Trace {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&["[engine] ", "Uncommon trap ", "UNCOMMON TRAP ", "[Deoptimization "])
    });
    let mut reader = Reader::default();
    // After a native image's guard come blocks for the frames that it left, which name them again.
    let mut follows_block = false;
    for (line, text) in (1..).zip(without_colours(text).lines()) {
        // A line that was copied out of HotSpot's log has that file's escapes.
        let text = &if text.contains("code name=") { unescaped(text) } else { text.to_owned() };
        let starts = START.find_iter(text).map(|start| start.start());
        let cuts: Vec<usize> = std::iter::once(0).chain(starts).chain([text.len()]).collect();
        let pieces = cuts.windows(2).map(|cut| text[cut[0]..cut[1]].trim());
        for piece in pieces.filter(|piece| !piece.is_empty()) {
            let is_of_frame = ["name: ", NATIVE_FRAME].iter().any(|it| piece.starts_with(it));
            follows_block |= piece.starts_with(NATIVE);
            if !(reader.take(line, piece) || follows_block && is_of_frame) {
                reader.take_fragment(line, piece);
            }
        }
    }
    reader.close();
    reader.trace
}
