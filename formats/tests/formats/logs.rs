//! Traces and profiles, as people really keep them.

use std::fs;
use std::io::Write;

use flate2::write::GzEncoder;
use seaglass_formats::{Change, Follower, Happening, Log, Progress, WarningKind, open_logs};

const TRACE: &str = "\
[engine] opt queued id=7  <bytecode f at 1f>  |Tier 1|Count/Thres 25/ 25|Queue: Size 0 Time 0us |Timestamp 2000|Src a.py:9
[engine] opt done   id=7  <bytecode f at 1f>  |Tier 1|Time  12( 8+4 )ms|AST 39|IR 125/ 204|CodeSize 745|Timestamp 5000|Src a.py:9
[engine] opt inval. engine=1 id=8 a|b  |UTC 2026-01-31T12:00:00.250|Src my file.rb:2 0xa09d|Reason x|y
Uncommon trap   bci=2 pc=0x0007f, relative_pc=0x7, method=a.B.c()V, debug_id=49
Uncommon trap occurred in a.T::root compile_id=66 (JVMCI: installed code name=<f (x)>#2)  (@0x7f) thread=2 reason=r action=none debug_id=49
";
const EVENTS: [&str; 4] = [
    "Queued <bytecode f at 1f> a.py:9 - None",
    "Done <bytecode f at 1f> a.py:9 - Some(745)",
    "Invalidated a|b my file.rb:2 x|y None",
    "Trap <f (x)> - r None",
];
const PROFILE: &str = r#"{"contexts":[{"period":10,"profile":[{"samples":[{"self_tier_count":[1],"children":[
{"root_name":"g","self_tier_count":[2,0,5],"children":[]}],"root_name":"f","source_section":{"path":"/a.py","start_line":3,"end_line":5}}]}]}],"tool":"cpusampler"}"#;

fn read(bytes: impl Into<Vec<u8>>) -> Log {
    Log::from_bytes("log", bytes.into()).unwrap()
}

fn events(log: &Log) -> Vec<String> {
    let show = |event: &seaglass_formats::TraceEvent| {
        let topic = &log.trace().topics()[event.topic()];
        let [name, source, reason] =
            [&topic.name, &topic.source, &topic.reason].map(|it| it.as_deref().unwrap_or("-"));
        format!("{:?} {name} {source} {reason} {:?}", topic.happening, event.code_size())
    };
    log.trace().events().map(show).collect()
}

#[test]
fn a_trace_reads_the_same_however_it_was_kept() {
    let each_line =
        |change: fn(&str) -> String| TRACE.lines().map(change).collect::<String>().into_bytes();
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(TRACE.as_bytes()).unwrap();
    let escaped = TRACE.replace('<', "&lt;").replace('>', "&gt;");
    let variants = [
        TRACE.into(),
        format!("\u{feff}{}", TRACE.replace('\n', "\r\n")).into(),
        each_line(|line| format!("\x1b[33m{line}\x1b[0m\n")),
        each_line(|line| format!("12:00:01 INFO [main] {line}\n")),
        [b"opt out {\"a\": 1}\n\xff\xfe\xfd no line end...".as_slice(), TRACE.as_bytes(), b"done"]
            .concat(),
        format!("\u{feff}{TRACE}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        gzip.finish().unwrap(),
        format!("<?xml version='1.0'?>\n<hotspot_log version='160 1'>\n<tty>\n{escaped}</tty>")
            .into(),
    ];
    for (position, bytes) in variants.into_iter().enumerate() {
        let log = read(bytes);
        assert_eq!(events(&log), EVENTS, "variant {position}");
        assert_eq!(log.warnings(), [], "variant {position}");
    }
}

#[test]
fn times_sizes_and_numbers_are_read() {
    let log = read(TRACE);
    let [done, invalidated, trap] = [1, 2, 3].map(|position| *log.trace().get(position).unwrap());
    assert_eq!(
        (done.microseconds(), done.compile_seconds(), done.final_nodes()),
        (Some(5), Some(0.012), Some(204))
    );
    assert_eq!(invalidated.microseconds(), Some(1_769_860_800_250_000));
    assert_eq!((trap.compilation(), trap.line()), (Some(66), 4));
    assert_eq!(log.text_at(4).unwrap().lines().count(), 2);
}

#[test]
fn a_cut_anywhere_gives_the_events_before_it_and_nothing_false() {
    let whole = format!("{TRACE}{PROFILE}\n");
    for length in 8..whole.len() {
        let log = read(&whole.as_bytes()[..length]);
        let sizes: Vec<_> = log.trace().events().filter_map(|event| event.code_size()).collect();
        assert!(sizes.is_empty() || sizes == [745], "{length}: {sizes:?}");
        assert!(
            log.trace().len() >= whole[..length].matches("[engine] opt").count().saturating_sub(1)
        );
        assert_eq!(log.profiles().len(), usize::from(length >= whole.len() - 1), "{length}");
    }
    let cut = read(&whole.as_bytes()[..whole.len() - 30]).warnings();
    assert!(
        matches!(&cut[..], [(WarningKind::CutShort, message)] if message.contains("profile")),
        "{cut:?}"
    );
}

#[test]
fn a_profile_is_found_among_output_and_may_be_very_deep() {
    let log = read(format!("rounds 12\nresult: {PROFILE}\nbye\n"));
    let profile = &log.profiles()[0];
    let calls = profile
        .calls
        .iter()
        .map(|it| (&*profile.functions[it.function].name, it.caller, it.own_samples));
    assert_eq!(calls.collect::<Vec<_>>(), [("f", None, [1, 0, 0]), ("g", Some(0), [2, 0, 5])]);

    let call = r#"{"root_name":"f","self_tier_count":[1],"children":["#;
    let deep = format!(
        r#"{{"profile":[{{"samples":[{}{}]}}]}}"#,
        call.repeat(50_000),
        "]}".repeat(50_000)
    );
    assert_eq!(read(deep).profiles()[0].calls.len(), 50_000);
    assert!(read(r#"{"version": "1.0", "tool": "make"}"#).is_empty());
}

#[test]
fn logs_are_found_by_content_but_not_among_the_sources() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("sources")).unwrap();
    for (name, text) in
        [("out", TRACE), ("p.txt", PROFILE), ("notes.log", "opt done"), ("sources/a.py", TRACE)]
    {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let logs = open_logs(folder.path(), &Progress::default());
    let names: Vec<_> = logs.iter().map(|log| log.path().file_name().unwrap()).collect();
    assert_eq!(names, ["out", "p.txt"]);
}

#[test]
fn a_growing_trace_is_followed_through_lines_that_are_half_written() {
    let folder = tempfile::tempdir().unwrap();
    let mut file = fs::File::create(folder.path().join("trace")).unwrap();
    let (mut follower, mut latest) = (Follower::new([folder.path()]), None);
    for piece in TRACE.repeat(3).as_bytes().chunks(37) {
        file.write_all(piece).unwrap();
        follower.poll(&Progress::default(), |change| {
            let Change::Logged(log) = change else { panic!("{change:?}") };
            latest = Some(log);
        });
    }
    let log = latest.unwrap();
    assert_eq!(events(&log), EVENTS.repeat(3));
    assert_eq!(log.trace().topics().iter().filter(|it| it.happening == Happening::Trap).count(), 1);
}

#[test]
fn a_profile_past_a_limit_is_left_out_with_a_warning_that_names_it() {
    let call = r#"{"self_tier_count":[1],"children":["#;
    let long = format!(r#"{call}{{"root_name":"{}"#, "f".repeat(200_000));
    for (calls, limit) in [(call.repeat(1_000_001), "1000000 deep"), (long, "64 KiB")] {
        let log = read(format!(r#"{{"profile":[{{"samples":[{calls}"#));
        assert!(log.profiles().is_empty() && log.warnings()[0].1.ends_with(limit), "{limit}");
    }
}
