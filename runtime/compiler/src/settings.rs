//! What the engine can ask of a compilation.

/// A phase that can be switched off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Optimization {
    /// Removes loads of what is already known.
    ReadElimination,
    /// Removes tests whose outcome is already known.
    ConditionalElimination,
    /// Copies a loop's first round, so that invariant guards and loads leave the loop.
    LoopPeeling,
    /// Removes allocations.
    PartialEscape,
    /// Keeps integer variables untagged, and float variables unboxed.
    Unboxing,
    /// Guesses that the sums of a counted loop start far from overflowing.
    LoopLimits,
    /// Removes overflow checks.
    RangeAnalysis,
    /// Replaces division by a constant.
    StrengthReduction,
    /// Replaces unpredictable branches by conditional moves.
    IfConversion,
    /// Runs several rounds of a tiny loop for each jump back.
    LoopUnrolling,
    /// Lets a guard test at once for what a later one on the same value needs.
    GuardFolding,
    /// Replaces a long chain of tests on one integer by a jump through a table.
    JumpTables,
    /// Lets a rare call of the runtime keep every register.
    RareCalls,
    /// Guesses that the guards and loads which are the same in every round can come before their loop.
    LoopInvariants,
    /// Lets calls and ways out share the stores of the values that the interpreter would need.
    RecordSharing,
    /// Gives an object a smaller cell if none of its shape has grown to need more.
    SmallObjects,
    /// Tells the collector nothing of a store whose value a guard has shown to be no reference.
    BarrierElimination,
    /// Gives each case of a switch its own copy of the arithmetic that the cases share.
    Rematerialization,
}

/// How to compile. The default has every optimisation on and everything else off.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The optimisations to skip.
    pub disabled: Vec<Optimization>,
    /// Whether to check the graph after each phase.
    pub verify: bool,
    /// Whether every guard asks [`Linkage::force_failure`](crate::Linkage) if it should fail.
    pub force_failures: bool,
    /// Whether every loop has a safepoint, so that another thread can always interrupt.
    pub interruptible: bool,
    /// Whether to ignore `EnsureVirtualized`, because a tool may be what makes the object escape.
    pub allow_escapes: bool,
    /// Whether the code checks, as it runs, what the phases took to be true.
    pub verify_beliefs: bool,
    /// If set, the first reserved word of each record counts the guest calls that are active, and
    /// code that makes calls deoptimises on entry if its caller's counts this many.
    pub call_depth_limit: Option<u32>,
    /// If set, the address of a word in which the code leaves its record before each call that is
    /// not to a guest function. A sampler finds the code's frames from there.
    pub exit_word: Option<usize>,
}

impl Settings {
    pub(crate) fn is_on(&self, optimization: Optimization) -> bool {
        !self.disabled.contains(&optimization)
    }
}
