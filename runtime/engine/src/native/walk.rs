//! Reads the guest stack from another thread, wherever the program is: it needs no safepoint, and
//! the code that runs is the code that runs without a sampler.
//!
//! The innermost calls are found in one of three ways, and the rest along the chain of links.
//!
//! | The program is in | The innermost calls are told by |
//! |---|---|
//! | Compiled code | The instruction pointer, and the return addresses along the frame pointers |
//! | Rust that compiled code has called | The record that the code left in `exit` |
//! | The interpreter | The top link |

use std::io;
use std::ptr;
use std::sync::Arc;
use std::time::Duration;

use super::platform::{Registers, Thread};
use super::{CURRENT, link};
use crate::engine::{Frame, Link, MOST_CALLS, bottom};
use crate::sampler::{CodeMap, MappedCode, Place};
use crate::{Activity, Engine, Sample, SampledFrame, Sampler, Signature};

const WORD: usize = size_of::<usize>();

pub(crate) fn start_sampler(
    engine: &Engine,
    period: Duration,
    most_frames: usize,
    on_sample: impl FnMut(&Sample) + Send + 'static,
) -> io::Result<Sampler> {
    let walker = Walker::of_this_thread()?;
    let installed = engine.code.all().into_iter().map(|code| code.mapped());
    // SAFETY: samplers take turns, and the engine stops them before its thread ends.
    let take = move |codes: &CodeMap| unsafe { walker.sample(codes, most_frames.min(MOST_CALLS)) };
    engine.sampling.start(installed, period, take, on_sample)
}

/// Takes samples of the thread that made it.
struct Walker {
    thread: Thread,
    /// The address of that thread's `CURRENT`.
    current: usize,
}

enum Activation<'a> {
    Interpreted(Arc<Signature>),
    Compiled(&'a MappedCode, Place),
}

impl Walker {
    fn of_this_thread() -> io::Result<Self> {
        let current = CURRENT.with(|cell| cell.as_ptr().expose_provenance());
        Ok(Self { thread: Thread::current()?, current })
    }

    /// There is none for the few instructions during which the stack cannot be read.
    ///
    /// # Safety
    /// The thread must be alive, and no other sample of it under way.
    unsafe fn sample(&self, codes: &CodeMap, most_frames: usize) -> Option<Sample> {
        // One more than is wanted shows that there are more.
        let mut found = Vec::with_capacity(most_frames + 1);
        let mut activity = None;
        let current = self.current;
        let mut look = |registers: Registers| {
            let current = ptr::with_exposed_provenance::<*const Engine>(current);
            // SAFETY: the program's thread stands still, and the engine outlives its being current.
            if let Some(engine) = unsafe { current.read().as_ref() } {
                let mut walk = Walk { engine, codes, registers, found: &mut found };
                activity = walk.all().map(|()| engine.sampling.activity(engine.heap()));
            }
        };
        // SAFETY: the caller vouches for the thread, and a walk only reads, counts references, and
        // fills the room that `found` has.
        unsafe { self.thread.look(&mut look) };

        let activity: Activity = activity?;
        let instruction = match found.first() {
            Some(&Activation::Compiled(code, place)) => code.instruction(place),
            _ => None,
        };
        let mut frames = Vec::with_capacity(found.len());
        for activation in found {
            match activation {
                Activation::Interpreted(function) => {
                    frames.push(SampledFrame { function, is_compiled: false });
                }
                Activation::Compiled(code, place) => {
                    let inlined = code.functions(place).cloned();
                    frames.extend(
                        inlined.map(|function| SampledFrame { function, is_compiled: true }),
                    );
                }
            }
        }
        let is_cut = frames.len() > most_frames;
        frames.truncate(most_frames);
        Some(Sample { frames, is_cut, activity, instruction, missed: 0 })
    }
}

/// One reading of the stack, inside a signal's handler.
struct Walk<'a, 'codes> {
    engine: &'a Engine,
    codes: &'codes CodeMap,
    registers: Registers,
    found: &'a mut Vec<Activation<'codes>>,
}

impl<'codes> Walk<'_, 'codes> {
    fn all(&mut self) -> Option<()> {
        let native = &self.engine.stack;
        let (top, exit) = (native.top(), native.exit.get());
        let mut next = match self.codes.at(self.registers.instruction) {
            Some(code) => self.frames_from(code)?,
            None if self.is_above_top(exit) => self.records_from(exit)?,
            None => top,
        };
        while let Some(link) = link(next).filter(|_| !self.is_full()) {
            let activation = match link.site() {
                Some((number, site)) => self.waiting_at(number, site)?,
                None => {
                    // SAFETY: a link that is no record is the first field of an active frame.
                    let frame = unsafe { &*next.cast::<Frame<'_>>() };
                    Activation::Interpreted(Arc::clone(&frame.target.definition.signature))
                }
            };
            self.found.push(activation);
            next = link.caller;
        }
        Some(())
    }

    fn is_full(&self) -> bool {
        self.found.len() == self.found.capacity()
    }

    fn waiting_at(&self, number: u32, site: usize) -> Option<Activation<'codes>> {
        let code = self.codes.numbered(number)?;
        Some(Activation::Compiled(code, code.place_of_site(site)))
    }

    /// Whether this is on the part of the stack that the chain of links does not reach yet.
    fn is_above_top(&self, record: *const Link) -> bool {
        let native = &self.engine.stack;
        let top = native.top();
        let end = if top == bottom() { native.stack_base.get() } else { top.addr() };
        (self.registers.stack..end).contains(&record.addr())
    }

    /// The link that the code in this activation was entered from. A loop takes its frame's place.
    fn caller_of(&self, outermost: &MappedCode) -> Option<*const Link> {
        let top = self.engine.stack.top();
        if outermost.is_loop { Some(link(top)?.caller) } else { Some(top) }
    }

    /// Follows compiled code's frame pointers as far as the Rust that entered it.
    fn frames_from(&mut self, mut code: &'codes MappedCode) -> Option<*const Link> {
        let mut address = self.registers.instruction;
        let mut frame = self.registers.frame;
        let mut unsaved = self.unsaved_return_address(code);
        while !self.is_full() {
            self.found.push(Activation::Compiled(code, code.place_at(address)));
            let after_call = match unsaved.take() {
                Some(address) => address,
                None => {
                    let own = frame;
                    frame = self.word(own)?;
                    self.word(own + WORD)?
                }
            };
            // The top bits of a return address may hold its signature.
            address = (after_call & ((1 << 48) - 1)).wrapping_sub(1);
            match self.codes.at(address) {
                Some(caller) => code = caller,
                None => return self.caller_of(code),
            }
        }
        Some(bottom())
    }

    /// Follows records as far as the chain. `exit` may be left over from a call that has ended, for
    /// the first instructions of a call to the interpreter, so nothing is taken on trust.
    fn records_from(&mut self, mut record: *const Link) -> Option<*const Link> {
        while !self.is_full() {
            let header = self.word(record.addr())? as u64;
            let caller = ptr::with_exposed_provenance(self.word(record.addr() + WORD)?);
            let (number, site) = Link::site_in(header)?;
            self.found.push(self.waiting_at(number, site)?);
            if caller <= record || !self.is_above_top(caller) {
                return self.caller_of(self.codes.numbered(number)?).filter(|&top| top == caller);
            }
            record = caller;
        }
        Some(bottom())
    }

    /// A word of the stack.
    fn word(&self, address: usize) -> Option<usize> {
        let stack = self.registers.stack..self.engine.stack.stack_base.get();
        let is_readable = stack.contains(&address) && address.is_multiple_of(WORD);
        // SAFETY: it is aligned, and lies in the frames of the stopped program.
        is_readable
            .then(|| unsafe { ptr::with_exposed_provenance::<usize>(address).read_volatile() })
    }

    /// In its first and last instructions, code has its caller's frame pointer.
    fn unsaved_return_address(&self, code: &MappedCode) -> Option<usize> {
        let offset = self.registers.instruction - code.addresses.start;
        // SAFETY: the program is in this code, so it has not been freed.
        let bytes: &[u8] = unsafe {
            let start = ptr::with_exposed_provenance(code.addresses.start);
            std::slice::from_raw_parts(start, code.addresses.len())
        };
        cfg_select! {
            target_arch = "x86_64" => {
                const RETURN: u8 = 0xc3;
                // It starts with `push rbp`, which is one byte, and `mov rbp, rsp`.
                let pushed = if bytes[offset] == RETURN { 0 } else { offset };
                self.word(self.registers.stack + pushed * WORD).filter(|_| pushed <= 1)
            }
            _ => {
                const SET_FRAME: u32 = 0x9100_03fd;
                /// `ret`, and the ways to check a signed return address before it or in it.
                const LEAVING: [u32; 7] = [
                    0xd65f_03c0, 0xd65f_0bff, 0xd65f_0fff, 0xd503_239f, 0xd503_23bf, 0xd503_23df, 0xd503_23ff,
                ];
                let mut ahead = bytes[offset..].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
                let is_entering = offset < 16 && ahead.clone().take(4).any(|word| word == SET_FRAME);
                let is_leaving = ahead.next().is_some_and(|word| LEAVING.contains(&word));
                (is_entering || is_leaving).then_some(self.registers.link)
            }
        }
    }
}
