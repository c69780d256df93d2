use std::cell::Cell;
use std::rc::Rc;

use crate::*;

fn with_heap(collect_always: bool, test: impl FnOnce(&Heap)) {
    let heap = Heap::new(HeapOptions { collect_always, ..HeapOptions::default() }, || {});
    heap.enter(|| test(&heap));
}

fn small(integer: i64) -> Value {
    Value::small(integer).unwrap()
}

#[test]
fn small_integers_have_63_bits() {
    assert_eq!(small(Value::MIN_SMALL).as_small(), Some(-(1 << 62)));
    assert_eq!(Value::small(Value::MAX_SMALL + 1), None);
    assert_eq!(small(-3).kind(), Kinds::SMALL);
    assert_eq!(Value::TRUE.kind(), Kinds::BOOLEAN);
}

#[test]
fn cycles_are_freed() {
    with_heap(false, |heap| {
        for _ in 0..200_000 {
            let a = heap.new_empty_object();
            let b = heap.new_empty_object();
            a.set_named(heap, "other", b.value()).unwrap();
            b.set_named(heap, "other", a.value()).unwrap();
        }
        assert!(heap.collections() > 5);
        heap.collect();
        assert!(heap.surviving_bytes() < 10_000, "{} bytes survive", heap.surviving_bytes());
    });
}

#[test]
fn properties_survive_in_all_three_places() {
    with_heap(true, |heap| {
        let object = heap.new_empty_object();
        let text = |index: i64| heap.new_decimal_text(index).unwrap();
        for index in 0..100 {
            object.set_named(heap, &format!("field{index}"), text(index)).unwrap();
            object.set(heap, Key::Integer(99 - index), text(99 - index)).unwrap();
            object.set(heap, Key::Integer(-1 - index), text(index)).unwrap();
        }
        for index in 0..100 {
            let name = format!("field{index}");
            for key in [Key::Name(&name), Key::Integer(index), Key::Integer(-1 - index)] {
                assert_eq!(heap.text(object.get(heap, key).unwrap()).unwrap(), index.to_string());
            }
        }
        assert_eq!(object.get(heap, Key::Integer(100)), None);
        assert_eq!(object.keys(heap).len(), 300);
        assert!(object.elements().length() >= 100, "keys written backwards end up dense");
    });
}

#[test]
fn keys_that_keep_doubling_do_not_grow_the_elements() {
    with_heap(false, |heap| {
        let object = heap.new_empty_object();
        for power in 0..60 {
            object.set(heap, Key::Integer(1 << power), small(power)).unwrap();
        }
        assert!(object.elements().length() < 10_000);
        assert_eq!(object.get(heap, Key::Integer(1 << 40)), Some(small(40)));
    });
}

#[test]
fn only_plain_decimal_text_is_an_integer_key() {
    assert_eq!(Key::from_text("-7"), Key::Integer(-7));
    for text in ["07", "+7", "-0", "", "9223372036854775807"] {
        assert_eq!(Key::from_text(text), Key::Name(text));
    }
}

#[test]
fn short_texts_join_at_every_length() {
    with_heap(false, |heap| {
        for digits in 0..19 {
            for integer in [10_i64.pow(digits) - 1, 10_i64.pow(digits), -10_i64.pow(digits)] {
                let number = heap.new_decimal_text(integer).unwrap();
                let joined = heap.join_texts(number, heap.new_text("é\0").unwrap()).unwrap();
                let twice = heap.join_texts(joined, joined).unwrap();
                assert_eq!(heap.text(twice).unwrap(), format!("{integer}é\0").repeat(2));
            }
        }
    });
}

#[test]
fn deep_ropes_are_traced_and_flattened_without_recursion() {
    with_heap(false, |heap| {
        let open = heap.new_text("(").unwrap();
        let close = heap.new_text("é)").unwrap();
        let mut text = heap.new_text("").unwrap();
        for _ in 0..200_000 {
            text = heap.join_texts(open, heap.join_texts(text, close).unwrap()).unwrap();
        }
        let doubled = heap.join_texts(text, text).unwrap();
        let expected = "(".repeat(200_000) + &"é)".repeat(200_000);
        assert!(heap.text(text).unwrap() == expected);
        assert!(heap.text(doubled).unwrap() == expected.repeat(2));
    });
}

#[test]
fn a_root_keeps_a_value_that_is_off_the_stack() {
    with_heap(true, |heap| {
        let big = |shift: usize| BigInteger::ONE << (200 + shift);
        let roots: Vec<Root> =
            (0..50).map(|i| heap.root(heap.new_integer(big(i)).unwrap())).collect();
        for (shift, root) in roots.iter().enumerate() {
            assert_eq!(*heap.integer(root.get()).unwrap(), big(shift));
        }
    });
}

#[test]
fn passing_the_limit_is_reported() {
    let reported = Rc::new(Cell::new(false));
    let report = Rc::clone(&reported);
    let options = HeapOptions { limit: 4 << 20, ..HeapOptions::default() };
    let heap = Heap::new(options, move || report.set(true));
    heap.enter(|| {
        assert_eq!(heap.new_text(&"x".repeat(5 << 20)), Err(Exhausted::Memory { limit: 4 << 20 }));
        let mut list = Value::NULL;
        for _ in 0..200_000 {
            let link = heap.new_empty_object();
            link.set_named(&heap, "next", list).unwrap();
            list = link.value();
        }
        assert!(reported.get() && heap.check_limit().is_err());
    });
}

#[test]
#[should_panic(expected = "reverse order")]
fn slots_cannot_be_dropped_from_under_later_ones() {
    with_heap(false, |heap| {
        let first = heap.slots(2).unwrap();
        std::mem::forget(heap.slots(1).unwrap());
        drop(first);
    });
}

#[test]
fn memory_that_was_given_back_can_be_taken_again() {
    with_heap(false, |heap| {
        for round in 0..3 {
            let mut list = Value::NULL;
            for _ in 0..500_000 {
                let link = heap.new_empty_object();
                link.set_named(heap, "next", list).unwrap();
                list = link.value();
            }
            let links = std::iter::successors(list.as_object(), |link| link.field(0).as_object());
            assert_eq!(links.count(), 500_000, "round {round}");
            heap.collect();
        }
    });
}

#[test]
fn arithmetic_is_exact_on_both_sides_of_every_form() {
    use IntegerOperation::{Add, Divide, Multiply, Remainder, Subtract};
    let powers = [0, 1, 31, 62, 63, 64, 127, 128, 129, 192, 255, 256, 300, 512, 1100, 1600, 1700]
        .map(|bits| BigInteger::ONE << bits);
    let near = powers.iter().flat_map(|power| [power - 1, power.clone(), power + 1, power * 5 / 7]);
    let integers: Vec<BigInteger> = near.flat_map(|integer| [-&integer, integer]).collect();
    with_heap(false, |heap| {
        for (x, y) in integers.iter().flat_map(|x| integers.iter().map(move |y| (x, y))) {
            let [left, right] = [x, y].map(|integer| heap.new_integer(integer.clone()).unwrap());
            assert_eq!(heap.compare_integers(left, right), Some(x.cmp(y)));
            let exact = [
                (Add, Some(x + y)),
                (Subtract, Some(x - y)),
                (Multiply, Some(x * y)),
                (Divide, (!y.is_zero()).then(|| x / y)),
                (Remainder, (!y.is_zero()).then(|| x % y)),
            ];
            for (operation, exact) in exact {
                let found = heap.calculate(operation, left, right).map(Result::unwrap);
                let is_small =
                    |exact: &BigInteger| i64::try_from(exact).ok().and_then(Value::small).is_some();
                assert_eq!(
                    found.map(Value::is_small),
                    exact.as_ref().map(is_small),
                    "{operation:?} of {x}, {y}"
                );
                assert_eq!(
                    found.map(|it| heap.integer(it).unwrap().into_owned()),
                    exact,
                    "{operation:?} of {x}, {y}"
                );
            }
        }
    });
}

#[test]
fn an_object_holds_what_a_map_holds_however_its_keys_are_made() {
    for collect_always in [false, true] {
        with_heap(collect_always, |heap| {
            let (object, mut map) = (heap.new_empty_object(), std::collections::HashMap::new());
            for step in 0..3000_i64 {
                let number = step * step * 7 % 1801 - 40;
                let prefix =
                    ["", "k", "a key that is longer than sixteen bytes ", ""][step as usize % 4];
                let text = format!("{prefix}{number}");
                let joined = heap
                    .join_texts(
                        heap.new_text(prefix).unwrap(),
                        heap.new_decimal_text(number).unwrap(),
                    )
                    .unwrap();
                let expected = map.insert(text.clone(), step.to_string());
                for found in
                    [object.get_by(heap, joined).unwrap(), object.get(heap, Key::from_text(&text))]
                {
                    assert_eq!(
                        found.map(|it| heap.text(it).unwrap()),
                        expected.as_deref(),
                        "{text}"
                    );
                }
                let value = heap.new_decimal_text(step).unwrap();
                match Key::from_text(&text) {
                    Key::Name(name) if step % 7 == 0 => object.set_named(heap, name, value),
                    key if step % 3 == 0 => object.set(heap, key, value),
                    _ => object.set_by(heap, joined, value),
                }
                .unwrap();
            }
            assert_eq!(object.keys(heap).len(), map.len());
        });
    }
}

#[test]
fn a_row_that_is_filled_from_its_middle_gets_elements() {
    with_heap(false, |heap| {
        let row = heap.new_empty_object();
        (700..730).for_each(|index| row.set(heap, Key::Integer(index), small(index)).unwrap());
        assert!((700..730).all(|index| row.elements().get(index as usize) == small(index)));
    });
}

#[test]
fn a_few_keys_that_lie_far_apart_get_no_elements() {
    with_heap(false, |heap| {
        let object = heap.new_empty_object();
        (1..=6).for_each(|key| object.set(heap, Key::Integer(key * 160), small(key)).unwrap());
        assert_eq!(object.elements().length(), 0);
    });
}

#[test]
fn collections_are_rarer_where_young_cells_survive() {
    let collections = |keeps: bool, adaptive_nursery: bool| {
        let heap = &Heap::new(HeapOptions { adaptive_nursery, ..HeapOptions::default() }, || {});
        heap.enter(|| {
            let mut list = Value::NULL;
            for _ in 0..500_000 {
                let link = heap.new_empty_object();
                link.set_named(heap, "next", if keeps { list } else { Value::NULL }).unwrap();
                list = link.value();
            }
            heap.collections()
        })
    };
    assert!(collections(true, true) * 2 < collections(false, true));
    assert!(collections(true, true) * 2 < collections(true, false));
}

#[test]
fn pieces_of_a_text_share_their_cells() {
    let [apart, shared] = [false, true].map(|text_pieces| {
        let heap = Heap::new(HeapOptions { text_pieces, ..HeapOptions::default() }, || {});
        heap.enter(|| {
            let append = |text, digit: i64| heap.append_decimal(text, digit % 10).unwrap();
            let text = (0..10_000).fold(heap.new_text("").unwrap(), append);
            heap.collect();
            let bytes = heap.surviving_bytes();
            assert_eq!(heap.text(text).unwrap(), "0123456789".repeat(1000));
            bytes
        })
    });
    assert!(shared * 4 < apart, "{shared} bytes, and {apart} without");
}

#[test]
fn wide_integers_come_out_the_same_in_registers_and_in_memory() {
    use IntegerOperation::{Add, Divide, Multiply, Remainder, Subtract};
    let edges = [0, 1, 62, 63, 64, 127, 128, 129, 255, 256].map(|bits| BigInteger::ONE << bits);
    let numbers: Vec<BigInteger> =
        edges.iter().flat_map(|it| [it.clone(), it + 1, -it, -it - 1]).collect();
    for wide_integers in [false, true] {
        let heap = Heap::new(HeapOptions { wide_integers, ..HeapOptions::default() }, || {});
        heap.enter(|| {
            for (x, y) in numbers.iter().flat_map(|x| numbers.iter().map(move |y| (x, y))) {
                for (operation, exact) in [
                    (Add, x + y),
                    (Subtract, x - y),
                    (Multiply, x * y),
                    (Divide, x / y),
                    (Remainder, x % y),
                ] {
                    let [x, y, exact] =
                        [x, y, &exact].map(|it| heap.new_integer(it.clone()).unwrap());
                    let result = heap.calculate(operation, x, y).unwrap().unwrap();
                    assert_eq!(
                        (result.kind(), heap.integer(result)),
                        (exact.kind(), heap.integer(exact))
                    );
                }
            }
        });
    }
}

#[test]
fn a_text_is_the_same_however_it_was_joined() {
    for collect_always in [false, true] {
        with_heap(collect_always, |heap| {
            let pieces = [
                "",
                "a",
                "é",
                "abc",
                "four",
                "\0seven\0",
                "eight ch",
                "nine char",
                "a piece of twenty by",
            ];
            let (mut text, mut expected) = (heap.new_text("").unwrap(), String::new());
            for step in 0..6000_usize {
                let choice = step * step / 7 + step / 3;
                let piece = pieces[choice % pieces.len()];
                let number = (step as i64 - 500).pow(choice as u32 % 4);
                (text, expected) = match choice / 9 % 4 {
                    0 => (
                        heap.join_texts(text, heap.new_text(piece).unwrap()).unwrap(),
                        expected + piece,
                    ),
                    1 => (
                        heap.join_texts(heap.new_text(piece).unwrap(), text).unwrap(),
                        format!("{piece}{expected}"),
                    ),
                    2 => {
                        (heap.append_decimal(text, number).unwrap(), format!("{expected}{number}"))
                    }
                    _ => {
                        (heap.prepend_decimal(number, text).unwrap(), format!("{number}{expected}"))
                    }
                };
                if step % 13 == 0 {
                    let (twice, copy) =
                        (heap.join_texts(text, text).unwrap(), heap.new_text(&expected).unwrap());
                    assert_eq!(heap.text(twice).unwrap(), expected.repeat(2));
                    assert_eq!(heap.texts_equal(text, copy), Ok(true));
                }
                if step % 39 == 0 {
                    (text, expected) = (heap.new_text("").unwrap(), String::new());
                }
            }
        });
    }
}

#[test]
fn a_small_difference_of_large_integers_keeps_no_large_cell() {
    with_heap(false, |heap| {
        let (large, small) = (BigInteger::ONE << 100_000, BigInteger::ONE << 400);
        let [x, y] = [&large + &small, large].map(|integer| heap.new_integer(integer).unwrap());
        let subtract = |_| heap.calculate(IntegerOperation::Subtract, x, y).unwrap().unwrap();
        let kept: Vec<Root> = (0..200).map(subtract).map(|it| heap.root(it)).collect();
        heap.collect();
        assert!(heap.surviving_bytes() < 200_000, "{} bytes survive", heap.surviving_bytes());
        assert_eq!(*heap.integer(kept[0].get()).unwrap(), small);
    });
}

#[test]
fn only_a_few_declared_names_become_fields_as_computed_keys() {
    with_heap(false, |heap| {
        let (object, names) = (heap.new_empty_object(), (0..40).map(|index| format!("n{index}")));
        names.clone().step_by(2).for_each(|name| heap.declare_name(&name));
        for (name, index) in names.clone().zip(0..) {
            object.set_by(heap, heap.new_text(&name).unwrap(), small(index)).unwrap();
        }
        for (name, index) in names.zip(0..) {
            assert_eq!(object.get(heap, Key::Name(&name)), Some(small(index)));
            assert_eq!(object.slot_of(heap, &name).is_some(), index % 2 == 0 && index < 16);
        }
        let record = heap.new_empty_object();
        record.set_named(heap, "count", Value::NULL).unwrap();
        let shape = record.shape();
        record.set_by(heap, heap.new_text("n0").unwrap(), Value::NULL).unwrap();
        assert_eq!(record.shape(), shape, "an object with named fields keeps its shape");
    });
}

#[test]
fn a_shape_that_grows_from_one_with_small_cells_skips_what_those_lack() {
    with_heap(true, |heap| {
        let slots = |first: &str, claims_first: bool| {
            let object = heap.new_empty_object();
            object.set_named(heap, first, Value::NULL).unwrap();
            object.set_named(heap, "second", Value::NULL).unwrap();
            let shape = heap.shape(object.shape());
            assert!(!claims_first || shape.claim_small_cells());
            let names = ["b", "c", "d", "e"];
            names.iter().for_each(|name| {
                object.set_named(heap, name, heap.new_text(name).unwrap()).unwrap()
            });
            assert_eq!(shape.claim_small_cells(), claims_first);
            assert_eq!(
                names.map(|name| heap.text(object.get(heap, Key::Name(name)).unwrap()).unwrap()),
                names
            );
            names.map(|name| object.slot_of(heap, name).unwrap())
        };
        assert_eq!(slots("small", true), [2, 5, 6, 7]);
        assert_eq!(slots("whole", false), [2, 3, 4, 5]);
    });
}
