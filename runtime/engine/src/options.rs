//! The `--engine.*` options. One table gives each its name, its default and its description.

use seaglass_compiler::{Optimization, Settings};
use seaglass_heap::HeapOptions;

/// An option that does not exist, or a value that it cannot take.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidOption {
    /// No option has this name.
    #[error("there is no engine option {0:?}")]
    Name(String),
    /// The value is of the wrong sort.
    #[error("expected {0}")]
    Value(&'static str),
}

/// An option, as help texts show it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OptionInfo {
    /// Its name, without `--engine.`.
    pub name: &'static str,
    /// What it does.
    pub help: &'static str,
    /// What it takes: `BOOL`, `N` or `NAMES`. A `BOOL` option alone means true.
    pub placeholder: &'static str,
    /// Its default.
    pub default: &'static str,
}

trait OptionValue: Sized {
    const PLACEHOLDER: &'static str;
    fn parse(text: &str) -> Result<Self, InvalidOption>;
    fn text(&self) -> String;
}

impl OptionValue for bool {
    const PLACEHOLDER: &'static str = "BOOL";
    fn parse(text: &str) -> Result<Self, InvalidOption> {
        text.parse().map_err(|_| InvalidOption::Value("true or false"))
    }
    fn text(&self) -> String {
        self.to_string()
    }
}

impl OptionValue for u32 {
    const PLACEHOLDER: &'static str = "N";
    fn parse(text: &str) -> Result<Self, InvalidOption> {
        text.parse().map_err(|_| InvalidOption::Value("a whole number from 0 to 4294967295"))
    }
    fn text(&self) -> String {
        self.to_string()
    }
}

impl OptionValue for Vec<String> {
    const PLACEHOLDER: &'static str = "NAMES";
    fn parse(text: &str) -> Result<Self, InvalidOption> {
        Ok(text
            .split(',')
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .map(String::from)
            .collect())
    }
    fn text(&self) -> String {
        self.join(",")
    }
}

macro_rules! options {
    ($(#[doc = $help:literal] $name:ident $field:ident: $type:ty = $default:literal;)+) => {
        /// How an engine runs and compiles. [`Options::ALL`] lists what can be set.
        #[derive(Clone, Debug)]
        pub struct Options {
            $(pub(crate) $field: $type,)+
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($field: OptionValue::parse($default).expect("the defaults are valid"),)+ }
            }
        }

        impl Options {
            /// Every option.
            pub const ALL: &[OptionInfo] = &[$(OptionInfo {
                name: stringify!($name),
                help: $help.trim_ascii(),
                placeholder: <$type>::PLACEHOLDER,
                default: $default,
            },)+];

            /// Sets an option by its name, as in `set("CompileOnly", "fib")`.
            pub fn set(&mut self, name: &str, value: &str) -> Result<(), InvalidOption> {
                match name {
                    $(stringify!($name) => self.$field = OptionValue::parse(value)?,)+
                    _ => return Err(InvalidOption::Name(name.to_owned())),
                }
                Ok(())
            }

            /// Those that are not at their defaults, as `NAME=VALUE`.
            pub(crate) fn changed(&self) -> Vec<String> {
                let values = Self::ALL.iter().zip([$(self.$field.text(),)+]);
                let changed = values.filter(|(option, value)| option.default != value);
                changed.map(|(option, value)| format!("{}={value}", option.name)).collect()
            }
        }
    };
}

options! {
    /// Compile hot code
    Compilation compilation: bool = "true";
    /// Compile while the program goes on running
    BackgroundCompilation background_compilation: bool = "true";
    /// Compile each function at its first call, and wait for it
    CompileImmediately compile_immediately: bool = "false";
    /// Compile only functions whose name contains one of these; ~NAME excludes
    CompileOnly compile_only: Vec<String> = "";
    /// Calls plus loop rounds after which a function is compiled
    CompilationThreshold compilation_threshold: u32 = "1000";
    /// Compile long loops while they run
    OSR osr: bool = "true";
    /// Rounds after which a loop is compiled by itself
    OSRCompilationThreshold osr_threshold: u32 = "4000";
    /// Nodes past which a compilation gives up
    MaximumGraphSize maximum_graph_size: u32 = "100000";
    /// Variables past which compiled code keeps those that it is not using in memory
    HeldVariables held_variables: u32 = "32";

    /// Inline guest calls
    Inlining inlining: bool = "true";
    /// Syntax tree nodes that one compilation may inline
    InliningBudget inlining_budget: u32 = "1200";
    /// How often a function may be inlined into itself
    InliningRecursionDepth inlining_recursion_depth: u32 = "2";
    /// Inline a larger function only where that saves more
    InliningByBenefit inlining_by_benefit: bool = "true";
    /// Look in a table where a site has met too many shapes or functions
    MegamorphicTables megamorphic_tables: bool = "true";
    /// Find a field by a computed key, and compare short strings, without a call
    Shortcuts shortcuts: bool = "true";
    /// Guess that a place which has only given one kind of value gives no other
    KindProfiles kind_profiles: bool = "true";
    /// Let a node do the work of several in one step, where no tool looks at them
    Fusion fusion: bool = "true";
    /// Give each call site its own copy of a polymorphic function
    Splitting splitting: bool = "true";
    /// Syntax tree nodes past which a function is not copied
    SplittingMaxCalleeSize splitting_max_callee_size: u32 = "400";
    /// Remove loads of what is already known
    ReadElimination read_elimination: bool = "true";
    /// Remove tests whose outcome is already known
    ConditionalElimination conditional_elimination: bool = "true";
    /// Let a guard test at once for what a later one needs
    GuardFolding guard_folding: bool = "true";
    /// Peel loops, which takes invariant guards and loads out of them
    LoopPeeling loop_peeling: bool = "true";
    /// Remove allocations by partial escape analysis
    PartialEscape partial_escape: bool = "true";
    /// Take invariant guards and loads out of a loop even if only some rounds reach them
    LoopInvariants loop_invariants: bool = "true";
    /// Keep integer variables untagged
    Unboxing unboxing: bool = "true";
    /// Check the sums of a counted loop once, before it
    LoopLimits loop_limits: bool = "true";
    /// Remove overflow checks by range analysis
    RangeAnalysis range_analysis: bool = "true";
    /// Replace division by a constant
    StrengthReduction strength_reduction: bool = "true";
    /// Replace unpredictable branches by conditional moves
    IfConversion if_conversion: bool = "true";
    /// Run several rounds of a tiny loop for each jump back
    LoopUnrolling loop_unrolling: bool = "true";
    /// Replace a long chain of tests on one integer by a jump through a table
    JumpTables jump_tables: bool = "true";
    /// Let a rare call of the runtime keep every register
    RareCalls rare_calls: bool = "true";
    /// Let calls and deoptimisations share the stores of the values that the interpreter would need
    RecordSharing record_sharing: bool = "true";
    /// Give an object a smaller cell if none of its shape has grown to need more
    SmallObjects small_objects: bool = "true";
    /// Tell the collector nothing of a store whose value a guard has shown to be no reference
    BarrierElimination barrier_elimination: bool = "true";
    /// Let each case of a switch work out the arithmetic that it shares with other cases
    Rematerialization rematerialization: bool = "true";
    /// Call the runtime's quickest functions with no step between
    DirectRuntimeCalls direct_runtime_calls: bool = "true";
    /// Work on integers of up to 256 bits in registers
    WideIntegers wide_integers: bool = "true";
    /// Keep the last few bytes that were added to a string in one cell
    TextPieces text_pieces: bool = "true";
    /// Collect less often while many new objects survive
    AdaptiveNursery adaptive_nursery: bool = "true";
    /// Megabytes that the program may keep alive, and again for code that it adds
    HeapLimit heap_limit: u32 = "2048";

    /// Report each compilation, invalidation and deoptimisation
    TraceCompilation trace_compilation: bool = "false";
    /// Report too when a compilation is queued and started, and the time of each event
    TraceCompilationDetails trace_compilation_details: bool = "false";
    /// Report each inlining decision
    TraceInlining trace_inlining: bool = "false";
    /// Report each split
    TraceSplitting trace_splitting: bool = "false";
    /// Report the guest and interpreter stack of each deoptimisation
    TraceTransferToInterpreter trace_transfer_to_interpreter: bool = "false";
    /// Report the code that each broken assumption invalidates
    TraceAssumptions trace_assumptions: bool = "false";
    /// Report totals at the end
    CompilationStatistics compilation_statistics: bool = "false";
    /// Name machine code for perf in /tmp/perf-PID.map, and so never free it
    PerfMap perf_map: bool = "false";

    /// For testing: check the graph after each phase
    VerifyGraphs verify_graphs: bool = "false";
    /// For testing: have compiled code check what each phase took to be true
    VerifyBeliefs verify_beliefs: bool = "false";
    /// For testing: make about one in N guards fail, or none for 0
    ForceGuardFailures force_guard_failures: u32 = "0";
    /// For testing: collect garbage at every allocation
    CollectAlways collect_always: bool = "false";
}

impl Options {
    pub(crate) fn heap(&self) -> HeapOptions {
        let mut heap = HeapOptions::default();
        heap.limit = (self.heap_limit as usize) << 20;
        heap.collect_always = self.collect_always;
        heap.wide_integers = self.wide_integers;
        heap.text_pieces = self.text_pieces;
        heap.adaptive_nursery = self.adaptive_nursery;
        heap
    }

    pub(crate) fn traces_compilations(&self) -> bool {
        self.trace_compilation || self.trace_compilation_details
    }

    pub(crate) fn compiler(&self) -> Settings {
        let switches = [
            (Optimization::ReadElimination, self.read_elimination),
            (Optimization::ConditionalElimination, self.conditional_elimination),
            (Optimization::LoopPeeling, self.loop_peeling),
            (Optimization::PartialEscape, self.partial_escape),
            (Optimization::LoopInvariants, self.loop_invariants),
            (Optimization::RecordSharing, self.record_sharing),
            (Optimization::SmallObjects, self.small_objects),
            (Optimization::Unboxing, self.unboxing),
            (Optimization::LoopLimits, self.loop_limits),
            (Optimization::RangeAnalysis, self.range_analysis),
            (Optimization::StrengthReduction, self.strength_reduction),
            (Optimization::IfConversion, self.if_conversion),
            (Optimization::LoopUnrolling, self.loop_unrolling),
            (Optimization::GuardFolding, self.guard_folding),
            (Optimization::JumpTables, self.jump_tables),
            (Optimization::BarrierElimination, self.barrier_elimination),
            (Optimization::Rematerialization, self.rematerialization),
            (Optimization::RareCalls, self.rare_calls),
        ];
        let mut settings = Settings::default();
        settings.disabled =
            switches.into_iter().filter(|&(_, on)| !on).map(|(phase, _)| phase).collect();
        settings.verify = self.verify_graphs;
        settings.verify_beliefs = self.verify_beliefs;
        settings.force_failures = self.force_guard_failures > 0;
        settings
    }

    pub(crate) fn may_compile(&self, name: &str) -> bool {
        let patterns = || self.compile_only.iter();
        let mut wanted = patterns().filter(|pattern| !pattern.starts_with('~')).peekable();
        let excluded = patterns()
            .filter_map(|pattern| pattern.strip_prefix('~'))
            .any(|part| name.contains(part));
        self.compilation
            && !excluded
            && (wanted.peek().is_none() || wanted.any(|part| name.contains(part)))
    }
}
