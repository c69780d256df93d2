//! Random programs that end, and mostly keep to their types.
//!
//! A function only calls those before it, and a loop counts down. Late rounds pass other kinds of
//! value than early ones, so that what the compiler has speculated on stops being true.

use fastrand::Rng;

const PRELUDE: &str = "\
type Shape
    Dot
    Line (length : Number)
    Box width height=width
    Later ~inside

    size self = case self of
        Shape.Dot -> 0
        Shape.Line length -> length
        Shape.Box width height -> width + height
        Shape.Later inside -> inside

    + self that = Shape.Box self.size that.size

twice ~action = action + action

unless condition ~action otherwise=0 = if condition then otherwise else action

tick counter value = counter.modify (+ 1) . if_not_error value

ping n total step = if n <= 0 then total else @Tail_Call pong n-1 (step total) step

pong n total step = (n <= 0).if_then_else total (@Tail_Call ping n-1 total+1 step)

tame value = if value.is_error then value else
    case value of
        _ : Number -> value % 1000003
        _ -> value
";

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Number,
    Boolean,
    Text,
    Vector,
    Shape,
    Function,
}

const TYPES: [Type; 6] =
    [Type::Number, Type::Boolean, Type::Text, Type::Vector, Type::Shape, Type::Function];

/// Each form of an expression of the type. A capital after `$` is a part of that type, and a small
/// letter the same in the scope of a new number, which is `#`.
fn forms(wanted: Type) -> &'static [&'static str] {
    match wanted {
        Type::Number => &[
            "$N + $N",
            "$N + $N",
            "$N - $N",
            "$N - $N",
            "$N * $N",
            "$N / $N",
            "$N % $N",
            "$N % 7",
            "$N.floor.div 3",
            "$N.floor.div $N.ceil",
            "$N.abs",
            "$N.negate",
            "$N.min $N",
            "$N.round",
            "$N.abs.sqrt",
            "$N.floor.bit_xor $N.floor",
            "$N.floor.bit_shift ($N.floor % 70)",
            "$N ^ 2",
            "$N : Float",
            "$S.size",
            "$F $N",
            "$F <| $N",
            "$N |> $F",
            "$T.length",
            "$V.length",
            "$V.get $N.floor 0",
            "$V.at 0",
            "$V.fold $N (+)",
            "0.up_to 4 . fold $N (total-> #-> total + $n)",
            "twice $N",
            "unless $B $N",
            "unless otherwise=$N action=$N condition=$B",
            "tick counter $N",
            "counter.get",
            "ping 5 $N $F",
            "$N.catch Any _->3",
            "Panic.catch Any $N _->4",
            "(if $B then Panic.throw $N else $N) + 1",
            "Panic.catch Number (if $B then Panic.throw $N else $N) .payload",
            "if $B then Error.throw 1 else $N",
        ],
        Type::Boolean => &[
            "$N < $N",
            "$N <= $N",
            "$N > $N",
            "$N == $N",
            "$N != $N",
            "$B && $B",
            "$B || $B",
            "$B.not",
            "$S == $S",
            "$T < $T",
            "$V.any (#-> $b)",
            "$V == $V",
            "$N.is_error",
            "$N.is_a Integer",
        ],
        Type::Text => &["$N.to_text", "$S.to_text", "$T + $T", "$T.take 3", "$V.to_text"],
        Type::Vector => &[
            "[$N, $N]",
            "[$N, $N, $N]",
            "$V.map $F",
            "$V.filter (#-> $b)",
            "$V + $V",
            "$V.reverse",
            "$V.sort",
            "Vector.new 3 (#-> $n)",
            "$V.to_list.map $F . to_vector",
        ],
        Type::Shape => &[
            "Shape.Line $N",
            "Shape.Box $N",
            "Shape.Box $N $N",
            "Shape.Later $N",
            "$S + $S",
            "..Line $N : Shape",
        ],
        Type::Function => {
            &["#-> $n", "#-> $n", "+ $N", "_ * $N", "$F >> $F", "(a-> #-> a - $n) $N", "unless $B"]
        }
    }
}

fn literals(wanted: Type) -> &'static [&'static str] {
    match wanted {
        Type::Number => &[
            "0",
            "1",
            "2",
            "3",
            "7",
            "10",
            "(-1)",
            "(-5)",
            "100",
            "0.5",
            "2.25",
            "4611686018427387903",
        ],
        Type::Boolean => &["True", "False"],
        Type::Text => &["''", "'a'", "'seaglass'"],
        Type::Vector => &["[]", "[1, 2, 3]"],
        Type::Shape => &["Shape.Dot", "(Shape.Line 2)"],
        Type::Function => &["identity", "(.abs)", "(+ 1)"],
    }
}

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
