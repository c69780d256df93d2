//! Finding, opening, following and creating folders of dumps.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use seaglass_formats::{Change, Dump, DumpFolder, Follower, Progress, dump_files, open_all};

use crate::support::{all_graphs, gzipped, open, phases, written};

fn name(path: &Path) -> String {
    path.file_name().unwrap().to_string_lossy().into_owned()
}

fn poll(follower: &mut Follower) -> Vec<String> {
    let mut changes = Vec::new();
    let describe =
        |verb, dump: &Dump| format!("{verb} {} {}", name(dump.path()), dump.graphs().len());
    follower.poll(&Progress::default(), |change| {
        changes.push(match change {
            Change::Opened(dump) => describe("opened", &dump),
            Change::Grew(dump) => describe("grew", &dump),
            Change::Replaced(dump) => describe("replaced", &dump),
            Change::Removed(path) => format!("removed {}", name(&path)),
            Change::Failed(path, _) => format!("failed {}", name(&path)),
            other => format!("{other:?}"),
        });
    });
    changes
}

#[test]
fn dumps_are_found_by_content_and_opened_in_parallel() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = written(&phases(2, 2));
    fs::create_dir(folder.path().join("run")).unwrap();
    let contents: [(_, &[u8]); 6] = [
        ("run/c-10.bgv", &bytes),
        ("run/c-9", &gzipped(&bytes)),
        ("broken.bgv", b"junk"),
        ("notes.txt", b"junk"),
        ("log.gz", &gzipped(b"junk")),
        (".hidden.bgv", &bytes),
    ];
    contents.iter().for_each(|(file, bytes)| fs::write(folder.path().join(file), bytes).unwrap());
    let files = dump_files(folder.path());
    assert_eq!(
        files.iter().map(|path| name(path)).collect::<Vec<_>>(),
        ["broken.bgv", "c-9", "c-10.bgv"]
    );

    let (progress, mut graphs) = (Progress::default(), [Some(9); 3]);
    open_all(&files, &progress, |position, dump| {
        graphs[position] = dump.ok().map(|dump| dump.graphs().len())
    });
    assert_eq!((graphs, progress.fraction()), ([None, Some(2), Some(2)], 1.0));

    let mut calls = 0;
    open_all(&files, &progress, |_, _| {
        calls += 1;
        progress.cancel();
    });
    assert_eq!(calls, 1);
}

#[test]
fn a_file_that_grows_byte_by_byte_always_reads_as_if_freshly_opened() {
    let folder = tempfile::tempdir().unwrap();
    let (path, bytes) = (folder.path().join("a.bgv"), written(&phases(2, 3)).repeat(2));
    let mut file = File::create(&path).unwrap();
    file.write_all(&bytes[..6]).unwrap();
    let mut follower = Follower::new([&path]);
    assert_eq!(poll(&mut follower), ["opened a.bgv 0"]);
    for length in 7..=bytes.len() {
        file.write_all(&bytes[length - 1..length]).unwrap();
        let mut changes = Vec::new();
        follower.poll(&Progress::default(), |change| changes.push(change));
        let [Change::Grew(dump)] = &changes[..] else { panic!("at {length}: {changes:?}") };
        let summary = |dump: &Dump| (all_graphs(dump), dump.groups().len(), dump.warnings().len());
        assert_eq!(summary(dump), summary(&open(&bytes[..length])), "at {length}");
    }
    assert!(poll(&mut follower).is_empty());
}

#[test]
fn a_follower_reports_each_change_once() {
    let folder = tempfile::tempdir().unwrap();
    let (path, bytes) = (folder.path().join("a.bgv"), written(&phases(3, 3)));
    let mut follower = Follower::new([folder.path()]);
    let mut after_writing = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        [poll(&mut follower), poll(&mut follower)].concat()
    };
    assert_eq!(after_writing(&[]), [""; 0]);
    assert_eq!(after_writing(&bytes[..bytes.len() - 9]), ["opened a.bgv 2"]);
    assert_eq!(after_writing(&bytes), ["grew a.bgv 3"]);
    assert_eq!(after_writing(b"junk"), ["failed a.bgv"]);
    assert_eq!(after_writing(&bytes), ["opened a.bgv 3"]);
    assert_eq!(after_writing(&written(&phases(1, 90))), ["replaced a.bgv 1"]);
    fs::remove_file(&path).unwrap();
    assert_eq!(poll(&mut follower), ["removed a.bgv"]);
}

#[test]
fn a_followed_path_may_come_and_go() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.bgv");
    let mut follower = Follower::new([&path, &path]);
    let mut poll_twice = || [poll(&mut follower), poll(&mut follower)].concat();
    assert_eq!(poll_twice(), ["failed a.bgv"]);
    fs::write(&path, written(&phases(1, 1))).unwrap();
    assert_eq!(poll_twice(), ["opened a.bgv 1"]);
    fs::remove_file(&path).unwrap();
    assert_eq!(poll_twice(), ["removed a.bgv"]);
}

#[test]
fn new_folders_and_files_never_take_an_old_one_s_place() {
    let base = tempfile::tempdir().unwrap();
    let [first, second] = [(); 2].map(|()| DumpFolder::timestamped(base.path()).unwrap());
    assert_ne!(first.path(), second.path());
    assert_eq!(first.path().parent(), Some(&*base.path().join("graal_dumps")));
    assert_eq!(
        name(first.path()).split('.').map(str::len).collect::<Vec<_>>(),
        [4, 2, 2, 2, 2, 2, 3]
    );
    let names = [(); 2].map(|()| name(&first.create_file("C-1[root a/b]").unwrap().0));
    assert_eq!(names, ["C-1[root_a_b].bgv", "C-1[root_a_b]_1.bgv"]);
}
