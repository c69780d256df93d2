//! Gzip and zip files read as the BGV in them does, and files may change while they are open.

use std::fs;
use std::io::{Cursor, Write};

use seaglass_formats::{Dump, Error, Progress};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::support::{Bytes, all_graphs, gzipped, open, phase, phases, warnings, written};

fn zipped(method: CompressionMethod, entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn graphs_far_into_a_compressed_file_can_be_read_in_any_order() {
    let graphs = phases(10, 6000);
    let plain = written(&graphs);
    assert!(plain.len() > 2 << 20, "the file should span several checkpoints");
    let zip = zipped(CompressionMethod::DEFLATE, &[("a.bgv", &plain)]);
    for dump in [open(gzipped(&plain)), open(zip)] {
        assert_eq!(warnings(&dump), "");
        for index in [9, 0, 5] {
            assert!(dump.graph(index).unwrap() == graphs[index]);
        }
    }
}

#[test]
fn gzip_streams_may_be_joined_anywhere_and_padded() {
    let plain = written(&phases(2, 3));
    let dump = open([gzipped(&plain[..50]), gzipped(&plain[50..]), vec![0; 9]].concat());
    assert_eq!((all_graphs(&dump), warnings(&dump)), (phases(2, 3), String::new()));
}

#[test]
fn a_zip_is_its_dumps_in_order() {
    let [first, second] = [0, 1].map(|number| written(&[phase(number, 3)]));
    let entries: [(_, &[u8]); 4] = [
        ("d/z.BGV", &first),
        ("notes.txt", b"text"),
        ("d/._z.bgv", b"junk"),
        ("a.bgv.gz", &gzipped(&second)),
    ];
    assert_eq!(all_graphs(&open(zipped(CompressionMethod::STORE, &entries))), phases(2, 3));
    let error =
        Dump::from_bytes("x", zipped(CompressionMethod::STORE, &entries[1..2])).unwrap_err();
    assert_eq!(
        error.to_string(),
        "x: not a BGV dump, nor IGV's XML: a zip archive with no .bgv file in it, and no .xml file"
    );
}

#[test]
fn a_wrong_checksum_is_reported() {
    let mut bytes = gzipped(&written(&phases(1, 3)));
    let checksum = bytes.len() - 8;
    bytes[checksum] ^= 1;
    assert!(warnings(&open(bytes)).contains("does not match its checksum"));
}

#[test]
fn a_bomb_is_stopped_at_the_limit() {
    let mut zeros = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    zeros.write_all(&vec![0; 1 << 20]).unwrap();
    let node = Bytes(Vec::new()).node(0, 1).key("k").define(0, 1).int(25 << 20);
    let node = [gzipped(&node.0), zeros.finish().unwrap().repeat(25)].concat();
    let bomb = [gzipped(&Bytes::stream(7).graph(8).0), node.repeat(8)].concat();
    let warnings = warnings(&open(bomb));
    assert!(
        warnings.contains("byte 134217728: the file unpacks to more than the limit"),
        "{warnings}"
    );
}

#[test]
fn a_file_that_shrinks_or_is_replaced_gives_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let (path, bytes) = (folder.path().join("a.bgv"), written(&phases(2, 3000)));
    fs::write(&path, &bytes).unwrap();
    let dump = Dump::open(&path).unwrap();
    let mut reader = dump.reader();
    reader.graph(0).unwrap();
    for replacement in [bytes[..100].to_vec(), written(&[phase(5, 9000)])] {
        fs::write(&path, replacement).unwrap();
        assert!(matches!(reader.graph(1), Err(Error::Changed { .. })));
        assert!(matches!(dump.graph(0), Err(Error::Changed { .. })));
    }
}

#[test]
fn opening_reports_progress_and_can_be_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let (path, bytes) = (folder.path().join("a.gz"), gzipped(&written(&phases(2, 3))));
    fs::write(&path, &bytes).unwrap();
    let progress = Progress::default();
    Dump::open_with(&path, &progress).unwrap();
    assert_eq!([progress.done(), progress.total()], [bytes.len() as u64; 2]);
    progress.cancel();
    assert!(matches!(Dump::open_with(&path, &progress), Err(Error::Cancelled)));
}
