//! `seaglass code`.

use super::rows;
use crate::common::{address, fixture, real_dump, seaglass};

#[test]
fn code_stands_beside_its_source_with_its_problems_marked() {
    let text = seaglass(&[&"code", &fixture("orders/7011.bgv.gz")]).exits(0).stdout;
    assert!(
        text.lines().any(|line| line.contains(" ! ") && line.contains("= new PList{")),
        "{text}"
    );
    assert!(text.lines().last().unwrap().starts_with("! allocates"));

    let text = seaglass(&[&"code", &real_dump()]).succeeds().stdout;
    assert!(
        text.lines()
            .any(|line| line.contains("loop") && line.ends_with("sieve.sl:40  while (1 == 1) {"))
    );
    assert!(text.contains("▸ cold: 5 lines, 2 guards, 1 call") && !text.contains("goto"), "{text}");
    assert!(!seaglass(&[&"code", &real_dump(), &"--unfold"]).stdout.contains('▸'));
    let lines = rows(&[&"code", &real_dump()]);
    assert_eq!(
        (&lines[1]["text"], &lines[2]["depth"], &lines[2]["guest_line"]),
        (&"loop".into(), &1.into(), &41.into())
    );
    seaglass(&[&"code", &address(&real_dump(), "after inline")]).fails_with("no control flow");
}

#[test]
fn two_compilations_differ_only_in_what_changed() {
    let [old, new] = ["7373", "7394"].map(|it| fixture(&format!("orders/{it}.bgv.gz")));
    let text = seaglass(&[&"code", &new, &"--against", &old]).exits(1).stdout;
    let changed: Vec<_> = text.lines().filter(|line| line.starts_with(['-', '+'])).collect();
    assert!(
        !changed.is_empty()
            && changed.iter().all(|it| it.contains(if it.starts_with('-') {
                "7500"
            } else {
                "9000"
            })),
        "{text}"
    );
    assert_eq!(seaglass(&[&"code", &new, &"--against", &new]).exits(0).stdout, "");
}
