//! Random programs that end, and mostly keep to their types.
//!
//! A function only calls those before it, and a loop counts down. Late rounds pass other kinds of
//! value than early ones, so that what the compiler has speculated on stops being true.

use fastrand::Rng;

use crate::grammar::{PRELUDE, TYPES, Type, forms, literals};

struct Generator {
    random: Rng,
    text: String,
    /// How many functions there are to call.
    functions: usize,
    variables: Vec<(String, Type)>,
    names: usize,
}

pub(crate) fn program(seed: u64) -> String {
    let random = Rng::with_seed(seed);
    let mut this = Generator {
        random,
        text: PRELUDE.to_owned(),
        functions: 0,
        variables: Vec::new(),
        names: 0,
    };
    (0..this.random.usize(2..5)).for_each(|_| this.function());
    let late = this.pick(&[
        "round / 4",
        "round * 4611686018427387",
        "Error.throw round",
        "'text'",
        "0 - round",
    ]);
    this.text += &format!(
        "\nmain =\n    counter = Ref.new 0\n    0.up_to 30 . each round->\n        x = if round < 20 then round else {late}\n"
    );
    for function in 0..this.functions {
        this.text +=
            &format!("        IO.println (Panic.recover Any (f{function} counter x round%4))\n");
    }
    this.text + "    counter.get\n"
}

impl Generator {
    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.random.usize(..all.len())]
    }

    fn new_name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn line(&mut self, level: usize, text: &str) {
        self.text += &format!("{}{text}\n", "    ".repeat(level));
    }

    fn function(&mut self) {
        let x = self.pick(&["x", "x", "~x", "(x : Number)"]);
        self.line(0, &format!("\nf{} counter {x} y=2 =", self.functions));
        self.with(&["x", "y"], |this| this.block(1, 2));
        self.functions += 1;
    }

    /// Runs `work` with these numbers in scope.
    fn with<T>(&mut self, numbers: &[&str], work: impl FnOnce(&mut Self) -> T) -> T {
        let earlier = self.variables.len();
        self.variables.extend(numbers.iter().map(|&name| (name.to_owned(), Type::Number)));
        let result = work(self);
        self.variables.truncate(earlier);
        result
    }

    /// Its value is a number.
    fn block(&mut self, level: usize, depth: usize) {
        self.with(&[], |this| {
            (0..this.random.usize(..4)).for_each(|_| this.definition(level, depth));
            if depth > 0 && this.random.bool() {
                return this.case(level, depth, "");
            }
            let result = this.expression(Type::Number, 3);
            this.line(level, &format!("tame {result}"));
        });
    }

    fn definition(&mut self, level: usize, depth: usize) {
        let name = self.new_name();
        let mut kind = Type::Number;
        match self.random.usize(..if depth > 0 { 9 } else { 5 }) {
            5 => self.case(level, depth, &format!("{name} = ")),
            6 => {
                self.line(level, &format!("{name} ="));
                self.block(level + 1, 0);
            }
            7 => {
                let parameter = self.new_name();
                self.line(level, &format!("{name} {parameter} ="));
                self.with(&[&parameter], |this| this.block(level + 1, 0));
                kind = Type::Function;
            }
            8 => {
                let [go, count, total] = [(); 3].map(|()| self.new_name());
                let next = self.with(&[&count, &total], |this| this.expression(Type::Number, 2));
                let start = self.expression(Type::Number, 1);
                self.line(
                    level,
                    &format!("{go} {count} {total} = if {count} == 0 then {total} else"),
                );
                self.line(level + 1, &format!("@Tail_Call {go} {count}-1 (tame {total}+{next})"));
                self.line(level, &format!("{name} = {go} 6 {start}"));
            }
            _ => {
                kind = self.pick(&TYPES);
                let value = self.expression(kind, 2);
                self.line(level, &format!("{name} = {value}"));
            }
        }
        self.variables.push((name, kind));
    }

    fn case(&mut self, level: usize, depth: usize, before: &str) {
        let (kind, patterns) = self.pick(&[
            (
                Type::Shape,
                ["Shape.Box # 2", "Shape.Box _ #", "Shape.Later #", "Shape.Line (# : Integer)"],
            ),
            (Type::Number, ["0", "2.25", "# : Float", "# : Integer"]),
        ]);
        let subject = self.expression(kind, 2);
        self.line(level, &format!("{before}case {subject} of"));
        let kept: Vec<_> =
            patterns.into_iter().filter(|_| self.random.bool()).chain(["_"]).collect();
        for pattern in kept {
            let name = self.new_name();
            self.line(level + 1, &format!("{} ->", pattern.replace('#', &name)));
            let bound: &[&str] = if pattern.contains('#') { &[&name] } else { &[] };
            self.with(bound, |this| this.block(level + 2, depth - 1));
        }
    }

    /// In brackets, unless it is one word.
    fn expression(&mut self, wanted: Type, depth: usize) -> String {
        let wanted = if self.random.usize(..300) == 0 { self.pick(&TYPES) } else { wanted };
        if depth == 0 || self.random.usize(..5) == 0 {
            return self.leaf(wanted);
        }
        let form = match self.random.usize(..12) {
            0 => {
                let [condition, then, otherwise] =
                    [Type::Boolean, wanted, wanted].map(|kind| self.expression(kind, depth - 1));
                return format!("(if {condition} then {then} else {otherwise})");
            }
            1 if wanted == Type::Number && self.functions > 0 && depth > 1 => {
                format!(
                    "f{} counter $N {}",
                    self.random.usize(..self.functions),
                    self.pick(&["", "$N", "y=$N"])
                )
            }
            _ => self.pick(forms(wanted)).to_owned(),
        };
        let name = self.new_name();
        let form = form.replace('#', &name);
        let mut parts = form.split('$');
        let mut text = format!("({}", parts.next().unwrap_or_default());
        for part in parts {
            let (letter, rest) = part.split_at(1);
            let kind = TYPES["NBTVSF".find(&letter.to_uppercase()).unwrap()];
            let bound: &[&str] = if letter == letter.to_uppercase() { &[] } else { &[&name] };
            text += &self.with(bound, |this| this.expression(kind, depth - 1));
            text += rest;
        }
        text + ")"
    }

    fn leaf(&mut self, wanted: Type) -> String {
        let mut known = self.variables.clone();
        known.retain(|(_, kind)| *kind == wanted);
        if known.is_empty() || self.random.usize(..3) == 0 {
            return self.pick(literals(wanted)).to_owned();
        }
        known.swap_remove(self.random.usize(..known.len())).0
    }
}
