//! What a dump lacks, and the option that would supply it, spelt for the compiler that made it.
//!
//! Every warning or hint that names an option takes it from here.

use std::fmt;

use seaglass_formats::{Dump, Graph};

pub use crate::dialect::Setting;
use crate::dialect::{self, Dialect, Making};

/// Something that a dump does not have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Lack {
    /// Any graph of compiler IR.
    Ir,
    /// Any source position.
    Positions,
    /// Guest lines, where the interpreter's own positions are there.
    GuestLines,
    /// A call tree.
    CallTree,
    /// A call tree from after inlining.
    FinalCallTree,
    /// The compiler's own frequencies.
    Frequencies,
}

impl Lack {
    pub(crate) const fn fact(self) -> &'static str {
        match self {
            Self::Ir => {
                "there is no IR here, only ASTs or call trees: the IR is in another file, or the \
                 compilation failed early, was cancelled or is still running"
            }
            Self::Positions => "this graph has no source positions",
            Self::GuestLines => "this interpreter recorded no guest lines",
            Self::CallTree => "there is no call tree to say what the inliner decided",
            Self::FinalCallTree => "the only call tree is from before inlining",
            Self::Frequencies => "frequencies marked ~ are estimated from branch probabilities",
        }
    }
}

/// Ways to get a dump from other compilers: what of, and the options or the command.
pub fn recipes() -> impl Iterator<Item = (&'static str, &'static str)> {
    dialect::ALL.iter().flat_map(|dialect| dialect.recipes()).copied()
}

/// The compiler that made a dump, as far as the dump tells. By default, any GraalVM.
/// `Display` gives its name and releases, such as `GraalVM 24.0 or later`.
#[derive(Clone)]
pub struct Producer {
    dialect: &'static dyn Dialect,
    making: Making,
}

impl Default for Producer {
    fn default() -> Self {
        Self { dialect: dialect::ALL[0], making: Making::default() }
    }
}

impl Producer {
    /// From a graph, and from its dump and its position there if they are known.
    pub(crate) fn of_graph(graph: &Graph, place: Option<(&Dump, usize)>) -> Self {
        let dialect = dialect::of(graph);
        Self { dialect, making: dialect.making(Some(graph), place) }
    }

    /// From the index alone, which may leave the release less sure.
    pub(crate) fn of_entry(dump: &Dump, index: usize) -> Self {
        let dialect = dump.graphs().get(index).map_or(dialect::ALL[0], dialect::of);
        Self { dialect, making: dialect.making(None, Some((dump, index))) }
    }

    /// Whether it compiled a guest function rather than a method of the host.
    pub fn compiled_guest(&self) -> bool {
        self.making.is_guest == Some(true)
    }

    /// Whether it compiled a guest function within a native image.
    pub(crate) fn is_native_guest(&self) -> bool {
        self.making.is_native && self.compiled_guest()
    }

    /// What to put on the command line. Where the release is in doubt, both spellings are given.
    /// It is nothing if this compiler has no such option.
    pub fn option(&self, setting: Setting) -> Option<String> {
        self.dialect.spell(setting, &self.making)
    }

    /// Whether the setting was on. A dump holds only some of its process's arguments, or none.
    pub fn was_on(&self, setting: Setting) -> Option<bool> {
        self.dialect.was_on(setting, &self.making)
    }

    /// Says what is lacking, and how to get it unless that option is known to have been on.
    pub fn advice(&self, lack: Lack) -> String {
        let fact = lack.fact();
        let setting = match lack {
            // No option helps, since whatever dumps trees also dumps IR.
            Lack::Ir => return fact.to_owned(),
            Lack::Positions => return self.advice_on_positions(),
            Lack::GuestLines => return self.advice_on_guest_lines(),
            Lack::CallTree => Setting::MainPhases,
            Lack::FinalCallTree => Setting::Inlining,
            Lack::Frequencies => Setting::Schedule,
        };
        match self.option(setting).filter(|_| self.was_on(setting) != Some(true)) {
            Some(option) => format!("{fact}: dump with {option}"),
            None => fact.to_owned(),
        }
    }

    /// How to send dumps to a listener on a port, and what to do where that cannot be done.
    pub fn advice_on_sending(&self, port: u16) -> String {
        self.dialect.how_to_send(port)
    }

    fn advice_on_positions(&self) -> String {
        const FACT: &str = Lack::Positions.fact();
        let option_for = |is_guest| {
            let making = Making { is_guest: Some(is_guest), ..self.making.clone() };
            self.dialect.spell(Setting::Positions, &making)
        };
        match (option_for(true).zip(option_for(false)), self.making.is_guest) {
            _ if self.making.is_tree => format!("{FACT}: it is a tree, and only IR has them"),
            _ if self.was_on(Setting::Positions) == Some(true) => {
                format!("{FACT}, although the option for them was on")
            }
            (None, _) => FACT.to_owned(),
            (Some((guest, _)), Some(true)) => format!("{FACT}: dump with {guest}"),
            (Some((_, host)), Some(false)) => format!("{FACT}: dump with {host}"),
            (Some((guest, host)), None) => {
                format!("{FACT}: dump a guest language with {guest}, or Java with {host}")
            }
        }
    }

    fn advice_on_guest_lines(&self) -> String {
        const FACT: &str = Lack::GuestLines.fact();
        const CAUSE: &str = "builtins and some bytecode interpreters have none to give";
        match (self.option(Setting::Positions), self.was_on(Setting::Positions)) {
            (Some(option), Some(false)) => format!("{FACT}: dump with {option}"),
            _ if self.making.is_native => format!(
                "{FACT}: a native launcher only has them if it was built with \
                 -H:+IncludeNodeSourcePositions, so run the language on the JVM for them"
            ),
            (Some(option), None) => {
                format!("{FACT}: {CAUSE}, and the dump does not say whether {option} was on")
            }
            _ => format!("{FACT}, although source positions were on: {CAUSE}"),
        }
    }
}

impl fmt::Display for Producer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.dialect.compiler_name(&self.making))
    }
}

impl fmt::Debug for Producer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.making.fmt(formatter)
    }
}
