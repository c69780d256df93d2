//! Graal's frequencies and branch profiles.

use seaglass_formats::{Node, NodeId};

use super::Graal;
use super::java::items;
use crate::dialect::{ProfileWords, Rounds};

/// Graal gives a loop with no exit 2^500 rounds, which is no measurement.
const ENDLESS: f64 = 1e100;

impl ProfileWords for Graal {
    fn frequency(&self, node: &Node) -> Option<f64> {
        number(node, &["relativeFrequency", "rootRelativeFrequency"])
    }

    fn true_probability(&self, branch: &Node) -> Option<f64> {
        let profiled = || {
            let profile = branch.property("profileData")?.as_str()?;
            profile.split_once("designatedSuccessorProbability:")?.1.trim().parse().ok()
        };
        let probability = profiled().or_else(|| number(branch, &["trueSuccessorProbability"]))?;
        (0.0..=1.0).contains(&probability).then_some(probability)
    }

    fn case_probabilities(&self, switch: &Node) -> Option<Vec<(NodeId, f64)>> {
        let stated =
            switch.property("profileData").or_else(|| switch.property("keyProbabilities"))?;
        let stated = stated.text();
        let probabilities: Vec<f64> = items(&stated[stated.rfind('[')?..])?;
        let ways: Vec<usize> = items(&switch.property("keySuccessors")?.text())?;
        let successors = switch.ids_at("successors");
        let case = |(way, probability): (usize, f64)| {
            Some((*successors.get(way)?, probability))
                .filter(|_| (0.0..=1.0).contains(&probability))
        };
        ways.into_iter().zip(probabilities).map(case).collect()
    }

    fn is_measured(&self, branch: &Node) -> bool {
        is_measured(branch.properties().get_str("profileData"))
    }

    fn rounds(&self, header: &Node) -> Option<Rounds> {
        let source = header.properties().get_str("localLoopFrequencySource");
        Some(Rounds {
            count: number(header, &["localLoopFrequency", "loopFrequency"])?,
            is_measured: is_measured(source),
        })
    }
}

/// Old releases, and our own runtime, do not say where a figure comes from.
fn is_measured(source: Option<&str>) -> bool {
    source.is_none_or(|source| ["PROFILED", "ADOPTED"].iter().any(|it| source.starts_with(it)))
}

fn number(node: &Node, keys: &[&str]) -> Option<f64> {
    let value = keys.iter().find_map(|key| node.property(key))?.as_f64()?;
    (0.0..ENDLESS).contains(&value).then_some(value)
}
