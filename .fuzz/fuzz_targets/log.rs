//! Whatever trace or profile some bytes hold can be reported on.

#![no_main]

use seaglass_analysis::findings::DeoptTrace;
use seaglass_analysis::report::Report;
use seaglass_analysis::run::Scope;
use seaglass_analysis::timeline::marks;
use seaglass_formats::Log;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    DeoptTrace::parse_all(&String::from_utf8_lossy(bytes));
    let Ok(log) = Log::from_bytes("fuzz", bytes.to_vec()) else { return };
    let mut scope = Scope::default();
    scope.add_log(log);
    let run = scope.run();
    assert_eq!(Report::new(run).rows().len(), run.functions().len());
    for function in run.functions() {
        assert!(function.time().is_none_or(|time| time.own <= time.total + 1e-9));
        assert!(marks(function, &(0.0..1.0), 10).len() <= function.events().len());
        for event in function.events() {
            assert!(!event.summary().is_empty() && event.text().is_ok());
        }
    }
});
