//! Notices when a query asks for what the graphs do not have: a misspelt key or file, or lines that
//! the dump does not record. Finding nothing must not then pass for there being nothing.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::premise::{Evidence, Premise};
use super::{Caveat, Hit, Query};
use crate::Analysis;
use crate::stack::WHOLE_FUNCTION_CAVEAT;

const NO_GRAPH: &str = "no graph passes the query's function:, compilation: and phase: tests; \
    `seaglass compilations` shows what there is, and quotes keep a name with spaces whole";

/// Checks a query against each graph that it is run on. One audit may serve several searches.
#[derive(Debug)]
pub struct Audit<'a> {
    query: &'a Query,
    seen: Mutex<Seen>,
}

#[derive(Debug, Default)]
struct Seen {
    /// For each premise.
    evidence: Vec<Evidence>,
    has_graphs: bool,
    has_hits: bool,
    shows_whole_functions: bool,
}

impl<'a> Audit<'a> {
    /// An audit that has seen no graph.
    pub fn new(query: &'a Query) -> Self {
        let evidence = query.premises.iter().map(|_| Evidence::default()).collect();
        Self { query, seen: Mutex::new(Seen { evidence, ..Seen::default() }) }
    }

    /// Looks at a graph that was searched, and at what was found in it.
    pub fn examine(&self, analysis: &Analysis, hits: &[Hit]) {
        // What takes long is worked out before the lock is taken.
        for premise in &self.query.premises {
            match premise {
                Premise::Lines(_) | Premise::Method(..) => _ = analysis.stacks(),
                Premise::Bytecode(_) => _ = analysis.bytecodes(),
                Premise::Key(_) | Premise::NoPrefix { .. } => {}
            }
        }
        let mut seen = self.seen();
        seen.has_graphs = true;
        seen.has_hits |= !hits.is_empty();
        seen.shows_whole_functions |= hits.iter().any(|hit| hit.is_whole_function);
        for (premise, evidence) in self.query.premises.iter().zip(&mut seen.evidence) {
            evidence.gather(premise, analysis);
        }
    }

    /// What to say of all that was examined.
    pub fn caveats(&self) -> Vec<Caveat> {
        let seen = self.seen();
        // A misspelt function must not pass for a clean one.
        if !seen.has_graphs && self.query.chooses_graphs() {
            return vec![Caveat { text: NO_GRAPH.into(), leaves_answer_open: true }];
        }
        let mut caveats = Vec::new();
        for (premise, evidence) in self.query.premises.iter().zip(&seen.evidence) {
            let caveat = evidence.caveat(premise, seen.has_hits).filter(|_| seen.has_graphs);
            caveats.extend(caveat.filter(|caveat| !caveats.contains(caveat)));
        }
        if seen.shows_whole_functions && !seen.evidence.iter().any(|it| it.has_whole_functions) {
            caveats.push(Caveat { text: WHOLE_FUNCTION_CAVEAT.into(), leaves_answer_open: false });
        }
        caveats
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
