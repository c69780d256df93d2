//! The topics on which IGV's XML has nothing to say: call targets, frame states, recording and machine code.

use std::ffi::OsString;
use std::path::Path;

use seaglass_formats::{Graph, LirBlock, Node, NodeId, Topic};

use super::C2;
use crate::dialect::{
    DispatchState, Extent, Failure, LaunchWords, MachineWords, Note, Plan, StateWords, TargetName,
    TargetWords, Wishes,
};

impl TargetWords for C2 {
    fn target_name(&self, name: &str) -> TargetName {
        let [unqualified, stem, target] = [name; 3].map(str::to_owned);
        TargetName {
            function: Some(name.to_owned()),
            unqualified,
            stem,
            target,
            ..TargetName::default()
        }
    }

    fn extent(&self, _: &Graph) -> Option<Extent> {
        None
    }

    fn plain_reason(&self, reason: &str) -> String {
        reason.to_owned()
    }

    fn failure_of(&self, _: &str) -> Failure {
        Failure::Other
    }

    fn is_evaluated(&self, _: &str) -> bool {
        false
    }

    fn is_built_in(&self, _: &str) -> bool {
        false
    }

    fn keeps_code(&self, _: &Topic) -> bool {
        false
    }
}

impl StateWords for C2 {
    fn own_state(&self, _: &Node) -> Option<NodeId> {
        None
    }

    fn earlier_state(&self, _: &Node) -> Option<NodeId> {
        None
    }

    fn outer_state(&self, _: &Node) -> Option<NodeId> {
        None
    }

    fn dispatch_state<'a>(&self, _: &Graph, _: &'a Node) -> Option<DispatchState<'a>> {
        None
    }

    fn indexing_variable(&self, _: &DispatchState<'_>) -> Option<usize> {
        None
    }
}

impl LaunchWords for C2 {
    fn plan(&self, _: &Path, _: &[OsString], _: &Wishes, _: &str) -> Plan {
        Plan::default()
    }

    fn messages(&self, _: &mut dyn Iterator<Item = String>) -> Vec<String> {
        Vec::new()
    }
}

impl MachineWords for C2 {
    fn owner_of_code(&self, _: &str) -> Option<(u64, String)> {
        None
    }

    fn note<'a>(&self, _: &'a str) -> Option<Note<'a>> {
        None
    }

    fn infer_nodes(&self, _: &LirBlock, operations: &[&str]) -> Vec<Vec<NodeId>> {
        vec![Vec::new(); operations.len()]
    }

    fn ends_in_call(&self, _: &str) -> bool {
        false
    }

    fn brief_operation(&self, operation: &str) -> String {
        operation.to_owned()
    }
}
