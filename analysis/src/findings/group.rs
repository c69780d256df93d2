//! Findings as the rows of a list, in which the guards of one line make one row.

use rustc_hash::FxHashMap;

use super::{Finding, FindingKind};
use crate::numbers::counted;

/// One finding, or all the guards and deoptimisations of one line.
#[derive(Debug, Clone)]
pub struct Group {
    first: Finding,
    others: Vec<Finding>,
}

impl Group {
    /// Groups the findings of one graph. A group takes the place of its first member.
    pub fn by_line(findings: impl IntoIterator<Item = Finding>) -> Vec<Self> {
        let (mut groups, mut positions) = (Vec::<Self>::new(), FxHashMap::default());
        for finding in findings {
            let is_check = matches!(finding.kind, FindingKind::Guard | FindingKind::Deopt);
            let line = finding.place().filter(|_| is_check);
            let position = line.map_or(groups.len(), |line| {
                *positions.entry((line.source().clone(), line.line())).or_insert(groups.len())
            });
            match groups.get_mut(position) {
                Some(group) => group.others.push(finding),
                None => groups.push(finding.into()),
            }
        }
        groups
    }

    /// The member that stands for it.
    pub fn first(&self) -> &Finding {
        &self.first
    }

    /// All of its findings, in the order in which they were given.
    pub fn members(&self) -> impl Iterator<Item = &Finding> {
        std::iter::once(&self.first).chain(&self.others)
    }

    /// Whether it has more than one member.
    pub fn is_several(&self) -> bool {
        !self.others.is_empty()
    }

    /// `call`, or `12 guards`.
    pub fn kind_text(&self) -> String {
        match self.others.len() {
            0 => self.first.kind.name().to_owned(),
            others => counted(others + 1, FindingKind::Guard.name()),
        }
    }
}

impl From<Finding> for Group {
    fn from(first: Finding) -> Self {
        Self { first, others: Vec::new() }
    }
}
