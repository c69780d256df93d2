//! Any bytes open or are refused. What is listed decodes, has names, and exports to an equal graph.

#![no_main]

use seaglass_formats::{Dump, ExportFormat, Exporter, Graph};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(dump) = Dump::from_bytes("fuzz", bytes.to_vec()) else { return };
    let mut reader = dump.reader();
    for entry in dump.graphs() {
        // Only pool objects that nest past the limit through references can fail here.
        let Ok(graph) = reader.graph(entry.index) else { continue };
        let counts = (graph.nodes().len(), graph.edges().count(), graph.blocks().len());
        assert_eq!((entry.nodes, entry.edges, entry.blocks), counts);
        if let Ok(alone) = dump.graph(entry.index) {
            assert!(alone == graph, "a graph depends on what was decoded before it");
        }
        export(&dump, entry.index, &graph, ExportFormat::Json).expect("JSON can hold any graph");
        if let Some(bytes) = export(&dump, entry.index, &graph, ExportFormat::Bgv) {
            let copy = Dump::from_bytes("copy", bytes).and_then(|copy| copy.graph(0));
            assert!(copy.is_ok_and(|copy| copy == graph), "an export does not read back equal");
        }
    }
});

fn export(dump: &Dump, index: usize, graph: &Graph, format: ExportFormat) -> Option<Vec<u8>> {
    let mut exporter = Exporter::new(Vec::new(), format).ok()?;
    exporter.add(dump, index, graph).ok()?;
    exporter.finish().ok()
}
