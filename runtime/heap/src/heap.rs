//! The heap itself: bump allocation, and the decision to collect.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::block::Block;
use crate::cell::{RawCell, header};
use crate::collector::{Collection, Reach};
use crate::key_cache::KeyCache;
use crate::layout::{
    Allocator, Cursor, LARGEST_SMALL_CELL, OBJECT_BYTES, SHAPE, SIZE_CLASSES, size_class,
};
use crate::name::KeyNames;
use crate::owners::Owners;
use crate::pacing::{LEAST_BUDGET, Pacing};
use crate::root_tables::{RootTable, ValueStack};
use crate::shape::Shapes;
use crate::space::Space;
use crate::{Exhausted, Value, native_stack};

/// When every allocation collects, one in this many collects old cells too.
const STRESS_PERIOD: u64 = 4;

/// How a [`Heap`] behaves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HeapOptions {
    /// How many bytes may be alive at once. The default is 2 GiB.
    pub limit: usize,
    /// Whether to collect before every allocation, which finds unrooted values. Off by default.
    pub collect_always: bool,
    /// Whether integers of up to 256 bits are worked on in registers. On by default.
    pub wide_integers: bool,
    /// Whether short pieces that are added to a string share a cell. On by default.
    pub text_pieces: bool,
    /// Whether collections come less often while many young cells survive. On by default.
    pub adaptive_nursery: bool,
}

impl Default for HeapOptions {
    fn default() -> Self {
        Self {
            limit: 2 << 30,
            collect_always: false,
            wide_integers: true,
            text_pieces: true,
            adaptive_nursery: true,
        }
    }
}

/// The memory of one running program. It stays on the thread that made it.
pub struct Heap {
    pub(crate) options: HeapOptions,
    cursors: Box<[Cursor; SIZE_CLASSES.len()]>,
    /// How many more bytes may be allocated before the next collection.
    budget: Cell<usize>,
    pacing: Cell<Pacing>,
    collections: Cell<u64>,
    collection_time: Cell<Duration>,
    is_collecting: Cell<bool>,
    on_exhausted: Box<dyn Fn()>,
    /// Where the outermost [`Heap::enter`] has its frame, or 0.
    stack_base: Cell<usize>,
    space: RefCell<Space>,
    pub(crate) owners: RefCell<Owners>,
    pub(crate) roots: Rc<RefCell<RootTable>>,
    pub(crate) value_stack: ValueStack,
    pub(crate) shapes: RefCell<Shapes>,
    pub(crate) key_names: RefCell<KeyNames>,
    pub(crate) key_cache: KeyCache,
}

impl Heap {
    /// An empty heap.
    ///
    /// Small allocations cannot fail, so that compiled code needs no way out of them. Instead,
    /// a collection that leaves more than the limit alive calls `on_exhausted`, whose job is to
    /// have [`Heap::check_limit`] called soon.
    pub fn new(options: HeapOptions, on_exhausted: impl Fn() + 'static) -> Self {
        Self {
            budget: Cell::new(LEAST_BUDGET),
            options,
            cursors: Box::default(),
            pacing: Cell::default(),
            collections: Cell::new(0),
            collection_time: Cell::default(),
            is_collecting: Cell::new(false),
            on_exhausted: Box::new(on_exhausted),
            stack_base: Cell::new(0),
            space: RefCell::default(),
            owners: RefCell::default(),
            roots: Rc::default(),
            value_stack: ValueStack::new(),
            shapes: RefCell::default(),
            key_names: RefCell::default(),
            key_cache: KeyCache::default(),
        }
    }

    /// Runs `work` with its part of the native stack as roots. Nothing is collected outside it.
    #[inline(never)]
    pub fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        #[inline(never)]
        fn in_own_frame<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        /// Also after a panic, or a later collection would take the wrong part of the stack.
        struct Leave<'heap>(&'heap Heap, usize);
        impl Drop for Leave<'_> {
            fn drop(&mut self) {
                self.0.stack_base.set(self.1);
            }
        }
        let outer = Leave(self, self.stack_base.get());
        self.stack_base.set(outer.1.max(native_stack::stack_pointer()));
        in_own_frame(work)
    }

    /// What compiled code needs in order to allocate objects inline.
    pub fn allocator(&self) -> Allocator {
        let cursor = &self.cursors[size_class(OBJECT_BYTES).expect("objects are small")];
        Allocator {
            top: cursor.top.as_ptr().expose_provenance(),
            end: cursor.end.as_ptr().expose_provenance(),
            no_elements: RawCell::empty_array().0,
        }
    }

    /// The address of the rows that say which field a string names: see [`KEY_ROWS`](crate::layout::KEY_ROWS).
    /// [`Object::get_by`](crate::Object::get_by) and [`Object::set_by`](crate::Object::set_by) fill them.
    pub fn key_cache(&self) -> usize {
        self.key_cache.address()
    }

    /// Whether those rows know the field just now, for a read or for a write.
    #[inline]
    pub fn is_key_cached(&self, object: Value, key: Value, for_write: bool) -> bool {
        object.shape().is_some_and(|shape| self.key_cache.has(shape, key, for_write))
    }

    /// The address of an empty object, for an inline allocation that found no room.
    pub fn allocate_object_cell(&self) -> usize {
        self.new_empty_object().0.0
    }

    /// The address of a cell of this size that holds nothing yet, for an inline allocation that
    /// found no room. Panics if no record has that size.
    pub fn allocate_record_cell(&self, bytes: usize) -> usize {
        let cell = self.allocate(bytes);
        cell.write(SHAPE, header::FLAT_TEXT);
        cell.0
    }

    /// How many collections there have been.
    pub fn collections(&self) -> u64 {
        self.collections.get()
    }

    /// How long they have taken.
    pub fn collection_time(&self) -> Duration {
        self.collection_time.get()
    }

    /// Whether one is under way, which only a signal's handler can find it to be.
    pub fn is_collecting(&self) -> bool {
        self.is_collecting.get()
    }

    /// How many bytes the last collection left alive.
    pub fn surviving_bytes(&self) -> usize {
        self.pacing.get().surviving
    }

    /// Fails if the last collection left more alive than the limit allows.
    pub fn check_limit(&self) -> Result<(), Exhausted> {
        self.check_room_for(0)
    }

    #[inline]
    fn check_room_for(&self, bytes: usize) -> Result<(), Exhausted> {
        let limit = self.options.limit;
        let fits = self.surviving_bytes().saturating_add(bytes) <= limit;
        if fits { Ok(()) } else { Err(Exhausted::Memory { limit }) }
    }

    /// Fails if even a full collection leaves no room for this many more bytes. Whatever can be
    /// large asks for itself, since there may be any number of such between two safepoints.
    #[inline]
    pub fn make_room_for(&self, bytes: usize) -> Result<(), Exhausted> {
        self.check_room_for(bytes).or_else(|_| {
            self.collect();
            self.check_room_for(bytes)
        })
    }

    /// An uninitialised cell of at most the largest size class.
    #[inline(always)]
    pub(crate) fn allocate(&self, bytes: usize) -> RawCell {
        let class = size_class(bytes).expect("the caller asks for a small cell");
        let cursor = &self.cursors[class];
        if cursor.top.get() == cursor.end.get() {
            self.refill(class);
        }
        RawCell(cursor.top.replace(cursor.top.get() + SIZE_CLASSES[class]))
    }

    /// An uninitialised cell of any size.
    #[inline]
    pub(crate) fn try_allocate(&self, bytes: usize) -> Result<RawCell, Exhausted> {
        if bytes > LARGEST_SMALL_CELL {
            self.make_room_for(bytes)?;
        }
        if size_class(bytes).is_some() {
            return Ok(self.allocate(bytes));
        }
        self.spend(bytes);
        Ok(RawCell(self.space.borrow_mut().take_large(bytes)))
    }

    #[cold]
    fn refill(&self, class: usize) {
        self.spend(0);
        let most = if self.options.collect_always { 1 } else { usize::MAX };
        let run = self.space.borrow_mut().take_run(class, most);
        self.budget.update(|budget| budget.saturating_sub(run.len()));
        self.cursors[class].top.set(run.start);
        self.cursors[class].end.set(run.end);
    }

    /// Counts bytes that are about to be allocated, in the heap or outside, and collects if due.
    #[inline]
    pub(crate) fn spend(&self, bytes: usize) {
        if self.budget.get() <= bytes || self.options.collect_always {
            let is_stressed =
                self.options.collect_always && self.collections.get().is_multiple_of(STRESS_PERIOD);
            let is_due = self.pacing.get().is_full_collection_due();
            self.collect_within(if is_due || is_stressed { Reach::All } else { Reach::Young });
        }
        self.budget.update(|budget| budget.saturating_sub(bytes));
    }

    /// Frees every cell that nothing reaches.
    pub fn collect(&self) {
        self.collect_within(Reach::All);
    }

    fn collect_within(&self, reach: Reach) {
        if self.stack_base.get() == 0 {
            return;
        }
        for cursor in self.cursors.iter() {
            let (top, end) = (cursor.top.take(), cursor.end.take());
            if top < end {
                Block::of(top).return_run_from(top);
            }
        }
        self.key_cache.clear();
        self.is_collecting.set(true);
        let start = Instant::now();
        let mut pacing = self.pacing.get();
        let census = Collection {
            reach,
            space: &mut self.space.borrow_mut(),
            owners: &mut self.owners.borrow_mut(),
            stack_base: self.stack_base.get(),
            allowed_waste: pacing.allowed_waste(),
        }
        .run(|marker| {
            self.roots.borrow_mut().trace(marker);
            self.value_stack.trace(marker);
        });
        self.collection_time.update(|time| time + start.elapsed());
        self.is_collecting.set(false);

        self.collections.update(|count| count + 1);
        let wanted = match reach {
            Reach::Young => pacing.after_young_collection(census, self.options.adaptive_nursery),
            Reach::All => pacing.after_full_collection(census),
        };
        // Only a collection can tell that the limit has been passed.
        let room = self.options.limit.saturating_sub(census.surviving);
        self.budget.set(wanted.min(room.max(LEAST_BUDGET)));
        self.pacing.set(pacing);
        match (reach, self.check_limit()) {
            (Reach::Young, Ok(())) => {}
            // Much of what is old may be dead.
            (Reach::Young, Err(_)) => self.collect(),
            (Reach::All, Err(_)) => (self.on_exhausted)(),
            (Reach::All, Ok(())) => self.space.borrow_mut().keep_in_reserve(pacing.reserve(census)),
        }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        self.owners.take().drop_all();
    }
}
