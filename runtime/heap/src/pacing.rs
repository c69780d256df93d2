//! When to collect, and how much free memory to keep.

/// The least that is allocated between two collections. It fits a processor's cache.
pub(crate) const LEAST_BUDGET: usize = 2 << 20;

/// Where many young cells survive, this many times their size is allocated before the next
/// collection, so that more of them have the time to die.
const BUDGET_PER_SURVIVOR: usize = 8;
const MOST_BUDGET_FOR_SURVIVORS: usize = 16 << 20;

/// The same for each byte of stack and of old cells that had to be read for roots.
const BUDGET_PER_SCANNED: usize = 2;

/// Even a young collection looks at each block, so a large heap allows at least this share of
/// itself to be allocated between two.
const BUDGET_DIVISOR: usize = 16;

/// Old cells are collected once they have doubled, and grown by at least this.
const LEAST_GROWTH: usize = 8 << 20;

/// Each full collection forgets this share of the most that the heap has needed.
const FORGETTING_DIVISOR: usize = 8;

/// What a collection found, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Census {
    /// What survives, in the heap and owned by it.
    pub(crate) surviving: usize,
    /// The stack and the old cells that had to be read for roots.
    pub(crate) scanned: usize,
    /// The blocks that were in use before it, and after.
    pub(crate) blocks: [usize; 2],
}

#[derive(Clone, Copy)]
pub(crate) struct Pacing {
    pub(crate) surviving: usize,
    /// Once this many bytes survive, the next collection frees old cells too.
    old_limit: usize,
    /// The most that a full collection has found alive of late. A heap whose size swings may as well
    /// use the room that it needs at the top.
    most_alive: usize,
    /// The most bytes of blocks that have been in use of late.
    high_water: usize,
    for_survivors: usize,
}

impl Default for Pacing {
    fn default() -> Self {
        Self {
            surviving: 0,
            old_limit: LEAST_GROWTH,
            most_alive: 0,
            high_water: 0,
            for_survivors: 0,
        }
    }
}

impl Pacing {
    pub(crate) fn is_full_collection_due(&self) -> bool {
        self.surviving >= self.old_limit
    }

    /// How many free bytes between old cells may go unused, since short runs are slow to allocate from.
    pub(crate) fn allowed_waste(&self) -> usize {
        (self.surviving / 2).max(LEAST_GROWTH)
    }

    /// Returns how much may be allocated before the next.
    pub(crate) fn after_young_collection(&mut self, census: Census, adapts: bool) -> usize {
        let promoted = census.surviving.saturating_sub(self.surviving);
        let wanted = (promoted * BUDGET_PER_SURVIVOR).min(MOST_BUDGET_FOR_SURVIVORS);
        self.for_survivors = if adapts { wanted.max(self.for_survivors / 2) } else { 0 };
        self.budget_after(census)
    }

    /// The same.
    pub(crate) fn after_full_collection(&mut self, census: Census) -> usize {
        let remembered = self.most_alive - self.most_alive / FORGETTING_DIVISOR;
        self.most_alive = census.surviving.max(remembered);
        self.old_limit = self.most_alive + self.most_alive.max(LEAST_GROWTH);
        self.high_water -= self.high_water / FORGETTING_DIVISOR;
        self.budget_after(census)
    }

    fn budget_after(&mut self, census: Census) -> usize {
        self.surviving = census.surviving;
        self.high_water = self.high_water.max(census.blocks[0]);
        let for_its_cost =
            (census.scanned * BUDGET_PER_SCANNED).max(census.surviving / BUDGET_DIVISOR);
        LEAST_BUDGET.max(for_its_cost).max(self.for_survivors)
    }

    /// Enough empty blocks that a heap whose size swings does not free and fault them in turn.
    pub(crate) fn reserve(&self, census: Census) -> usize {
        self.high_water.saturating_sub(census.blocks[1]) + LEAST_GROWTH
    }
}
