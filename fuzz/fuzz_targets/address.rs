//! Any text after a path is refused, or is an address that prints as itself and can be looked up.

#![no_main]

use std::sync::LazyLock;

use seaglass_formats::{Address, Dump, Graph, Title, Writer};

static DUMP: LazyLock<Dump> = LazyLock::new(|| {
    let mut writer = Writer::new(Vec::new()).expect("memory takes any bytes");
    for (id, phase) in (0..).zip(["After parsing", "After phase HighTierLowering", "né:1"]) {
        let graph = Graph::new(Title::new(id, phase), Vec::new());
        writer.write_graph(&graph).expect("an empty graph fits");
    }
    Dump::from_bytes("fuzz", writer.finish().expect("memory takes any bytes")).expect("it is BGV")
});

libfuzzer_sys::fuzz_target!(|rest: &str| {
    let Ok(address) = Address::parse(format!("{}:{rest}", env!("CARGO_MANIFEST_PATH"))) else {
        return;
    };
    assert_eq!(Address::parse(address.to_string()).ok().as_ref(), Some(&address));
    if let Some(selector) = &address.graph {
        assert_eq!(DUMP.select(Some(selector)).first(), DUMP.find_graph(selector).ok().as_ref());
    }
});
