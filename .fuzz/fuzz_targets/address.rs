//! Any text after a path is refused, or is an address that prints as itself and can be looked up,
//! down to its subgraph and its node.

#![no_main]

use std::sync::{Arc, LazyLock};

use seaglass_formats::{Address, Dump, Graph, Node, NodeClass, Title, Writer};

static DUMP: LazyLock<Dump> = LazyLock::new(|| {
    let mut writer = Writer::new(Vec::new()).expect("memory takes any bytes");
    let leaf = Node::new(1, &NodeClass::new("a.LeafNode", "").shared());
    let holder = leaf.clone().with_property("ir", Graph::new("", vec![leaf]));
    for (id, phase) in (0..).zip(["After parsing", "After phase HighTierLowering", "né:1"]) {
        let graph = Graph::new(Title::new(id, phase), vec![holder.clone()]);
        writer.write_graph(&graph).expect("a small graph fits");
    }
    Dump::from_bytes("fuzz", writer.finish().expect("memory takes any bytes")).expect("it is BGV")
});

libfuzzer_sys::fuzz_target!(|rest: &str| {
    let path = env!("CARGO_MANIFEST_PATH");
    let Ok(address) = Address::parse(format!("{path}:{rest}")) else { return };
    assert_eq!(address.path.as_os_str(), path);
    assert_eq!(Address::parse(address.to_string()).ok().as_ref(), Some(&address));
    let selector = address.graph.as_ref().expect("text after the path names a graph");
    let found = DUMP.find_graph(selector).ok();
    assert_eq!(DUMP.select(Some(selector)).first(), found.as_ref());
    let Some(graph) = found.map(|index| DUMP.graph(index).expect("it is whole")) else { return };
    if let Ok(graph) = address.descend(&DUMP, Arc::new(graph)) {
        assert!(address.subgraphs.len() <= 1);
        let is_there = address.node.is_none_or(|id| id == 1);
        assert_eq!(address.node_in(&DUMP, &graph).is_ok(), is_there);
    }
});
