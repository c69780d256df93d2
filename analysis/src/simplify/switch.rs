//! The simplifications, and the styles, which are sets of them.

use std::str::FromStr;

/// A name that is none of those allowed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{given:?} is not one of {}", allowed.join(", "))]
pub struct UnknownName {
    given: String,
    allowed: Vec<&'static str>,
}

impl UnknownName {
    /// Finds the choice with the given name.
    ///
    /// # Errors
    /// If there is none. The message lists the names that there are.
    pub fn choose<T: Copy>(
        given: &str,
        choices: &[T],
        name: fn(T) -> &'static str,
    ) -> Result<T, UnknownName> {
        let found =
            choices.iter().copied().find(|&choice| name(choice).eq_ignore_ascii_case(given));
        found.ok_or_else(|| UnknownName {
            given: given.to_owned(),
            allowed: choices.iter().copied().map(name).collect(),
        })
    }
}

/// One simplification.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Switch {
    /// Hides frame states and the states of virtual objects.
    State,
    /// Hides Pi nodes; their users take the value itself.
    Pi,
    /// Hides the `Tag` and `Untag` nodes of our own runtime in the same way.
    Tags,
    /// Hides Begin and End nodes, and reachability fences.
    BeginEnd,
    /// Shows constants and parameters inside their users.
    Constants,
    /// Shows a Truffle function's arguments inside their users.
    Arguments,
    /// Shows one node for each allocated object.
    Allocations,
    /// Shows a call and its call target as one node.
    CallTargets,
    /// Hides the edges from a loop's header to its exits.
    LoopLinks,
    /// Hides values that only hidden nodes use.
    Unused,
    /// Words constants, guards, phis and type checks more plainly than IGV.
    Names,
    /// Hides everything but control flow.
    Floating,
    /// Folds each instruction of a guest's bytecode, where frame states tell which nodes it has.
    Instructions,
    /// Hides the nodes and edges that only give every graph one shape, such as frame pointers.
    Bookkeeping,
}

impl Switch {
    /// Every switch, in the order of a menu.
    pub const ALL: &[Switch] = &[
        Switch::State,
        Switch::Bookkeeping,
        Switch::Pi,
        Switch::Tags,
        Switch::BeginEnd,
        Switch::Constants,
        Switch::Arguments,
        Switch::Allocations,
        Switch::CallTargets,
        Switch::LoopLinks,
        Switch::Unused,
        Switch::Names,
        Switch::Floating,
        Switch::Instructions,
    ];

    /// Its name on the command line and in settings, which never changes.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What turning it on does.
    pub fn description(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Switch::State => ("hide-state", "Hide frame states"),
            Switch::Bookkeeping => ("hide-bookkeeping", "Hide the root, I/O and frame pointers"),
            Switch::Pi => ("hide-pi", "Hide Pi nodes"),
            Switch::Tags => ("hide-tags", "Hide Tag and Untag nodes"),
            Switch::BeginEnd => ("hide-begin-end", "Hide Begin, End and fences"),
            Switch::Constants => ("fold-constants", "Fold constants and parameters into users"),
            Switch::Arguments => ("fold-arguments", "Fold Truffle arguments into users"),
            Switch::Allocations => ("join-allocations", "One node for each allocated object"),
            Switch::CallTargets => ("join-call-targets", "One node for a call and its target"),
            Switch::LoopLinks => ("hide-loop-links", "Hide edges from a loop to its exits"),
            Switch::Unused => ("hide-unused", "Hide values that only hidden nodes use"),
            Switch::Names => ("plain-names", "Plainer names for constants, guards and phis"),
            Switch::Floating => ("hide-floating", "Hide everything but control flow"),
            Switch::Instructions => {
                ("fold-bytecode", "One node for each guest bytecode (inferred)")
            }
        }
    }
}

impl FromStr for Switch {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        UnknownName::choose(name, Switch::ALL, Switch::name)
    }
}

/// A way to show a graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// What the program does, without the compiler's bookkeeping.
    #[default]
    Simple,
    /// What IGV shows by default.
    Igv,
    /// Every node and edge.
    Raw,
    /// Basic blocks, each listing its nodes in order.
    Blocks,
}

impl Style {
    /// Every style, in the order of a menu.
    pub const ALL: &[Style] = &[Style::Simple, Style::Igv, Style::Raw, Style::Blocks];

    /// Its name on the command line and in settings, which never changes.
    pub fn name(self) -> &'static str {
        match self {
            Style::Simple => "simple",
            Style::Igv => "igv",
            Style::Raw => "raw",
            Style::Blocks => "blocks",
        }
    }

    /// What it shows.
    pub fn description(self) -> &'static str {
        match self {
            Style::Simple => "What the program does, without the compiler's bookkeeping",
            Style::Igv => "IGV's default: all nodes, with Graal's constants and parameters folded",
            Style::Raw => "Every node and edge",
            Style::Blocks => "Basic blocks, each listing its nodes in order",
        }
    }

    /// Whether the style starts with the switch on.
    pub fn includes(self, switch: Switch) -> bool {
        use Switch::{Arguments, BeginEnd, Constants, Floating, Instructions, Tags};
        match self {
            Style::Simple => !matches!(switch, Floating | Instructions),
            Style::Igv => switch == Constants,
            Style::Raw => false,
            Style::Blocks => {
                !matches!(switch, Arguments | BeginEnd | Floating | Instructions | Tags)
            }
        }
    }
}

impl FromStr for Style {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        UnknownName::choose(name, Style::ALL, Style::name)
    }
}
