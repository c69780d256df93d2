//! Random programs do the same in every mode. `SEEDS=100..5000` tries others.
//!
//! Each function's first parameter, `n`, is its fuel: a tail call passes one less, and any other
//! an eighth.

use crate::harness::{COMPILED, INTERPRETED, run};

const FUNCTIONS: usize = 4;

struct Generator {
    state: u64,
    variables: Vec<String>,
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 33) as usize % limit
    }

    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.below(choices.len())].to_owned()
    }

    fn leaf(&mut self) -> String {
        match self.below(8) {
            0 => self.pick(&["0", "1", "2", "-7", "4611686018427387900"]),
            1 => self.pick(&["0.5", "-2.25", "1e300", "0.0"]),
            2 => "n".to_owned(),
            _ => {
                let index = self.below(self.variables.len());
                self.variables[index].clone()
            }
        }
    }

    fn with_variable(&mut self, body: impl FnOnce(&mut Self) -> String) -> (String, String) {
        self.variables.push(format!("v{}", self.variables.len()));
        let body = body(self);
        (self.variables.pop().unwrap(), body)
    }

    fn body(&mut self, depth: usize) -> String {
        format!("(if (< n 1) {} {})", self.leaf(), self.expression(depth, true))
    }

    fn closure(&mut self, depth: usize) -> String {
        let (name, body) = self.with_variable(|this| this.body(depth));
        format!("(fn (n {name}) {body})")
    }

    fn call(&mut self, kind: &str, depth: usize) -> String {
        let callee = match self.below(5) {
            0 => self.leaf(),
            1 => self.closure(depth),
            _ => format!("f{}", self.below(FUNCTIONS)),
        };
        let fuel = if kind == "call" { "(>> n 0)" } else { "(- n 1)" };
        let mut argument = |usual: &str| {
            if self.below(3) == 0 { usual.to_owned() } else { self.expression(depth, false) }
        };
        format!("({kind} {callee} {fuel} {} {})", argument("a"), argument("b"))
    }

    fn expression(&mut self, depth: usize, is_last: bool) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf() };
        let inner = |this: &mut Self| this.expression(depth, false);
        let last = |this: &mut Self| this.expression(depth, is_last);
        if is_last && self.below(5) < 2 {
            let kind = self.pick(&["tail", "tail", "last"]);
            return self.call(&kind, depth);
        }
        match self.below(24) {
            0..3 => {
                let test = self.pick(&[
                    "(< (% n 0) 1)",
                    "(< n 3)",
                    "(< 11 n)",
                    "(< a b)",
                    "(same a b)",
                    "(is-closure a)",
                ]);
                format!("(if {test} {} {})", last(self), last(self))
            }
            3..6 => {
                let (value, (name, body)) = (inner(self), self.with_variable(last));
                format!("(let {name} {value} {body})")
            }
            6 => {
                let (body, (name, handler)) = (inner(self), self.with_variable(last));
                format!("(try {name} (if (< 1 (% n 0)) (throw {}) {body}) {handler})", self.leaf())
            }
            7 => {
                let (first, (name, next)) = (inner(self), self.with_variable(inner));
                format!(
                    "(loop {name} (pair 3 {first}) (if (< 0 (first {name})) (pair (- (first {name}) 1) {next}) (vector (rest {name}))))"
                )
            }
            8 => self.call("call", depth),
            9 => self.closure(depth),
            10 => format!("(put {} (% n 0) {})", self.leaf(), inner(self)),
            11 => format!("(at {} {})", inner(self), self.pick(&["0", "1", "(% n 0)"])),
            12 => format!("(print {})", inner(self)),
            13..16 => format!(
                "({} {})",
                self.pick(&["first", "rest", "get", "cell", "is-closure"]),
                inner(self)
            ),
            16 => format!("(swap {} {})", self.leaf(), inner(self)),
            17 => self.leaf(),
            _ => {
                let form = self
                    .pick(&["+", "+", "-", "^", "%", ">>", "pair", "pair", "vector", "do", "same"]);
                format!("({form} {} {})", inner(self), inner(self))
            }
        }
    }
}

fn program(seed: u64) -> String {
    let mut generator = Generator {
        state: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15),
        variables: vec!["a".into(), "b".into()],
    };
    let functions =
        (0..FUNCTIONS).map(|index| format!("(def f{index} (n a b) {})\n", generator.body(4)));
    let functions: String = functions.collect();
    let starts = [
        "i",
        "1.5",
        "(cell i)",
        "(pair i 0.5)",
        "(vector 1 (cell 2.0))",
        "f1",
        "(fn (n x) (+ x i))",
    ];
    let calls = (0..FUNCTIONS).map(|index| {
        let (early, late, other) =
            (generator.pick(&starts), generator.pick(&starts), generator.pick(&starts));
        format!(" (print (try e (call f{index} i (if (< i 15) {early} {late}) {other}) e))")
    });
    let calls: String = calls.collect();
    format!(
        "{functions}(def each (i) (if (< i 20) (do{calls} (tail each (+ i 1))) 0))\n(def main () (call each 0))"
    )
}

#[test]
fn compiled_code_does_what_the_interpreter_does() {
    let seeds = std::env::var("SEEDS").unwrap_or("0..12".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let program = program(seed);
        let expected = run(&program, INTERPRETED);
        for options in COMPILED {
            assert!(
                run(&program, options) == expected,
                "seed {seed} differs with {options}:\n{program}"
            );
        }
    }
}
