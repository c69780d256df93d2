//! Makes small random programs of nothing but integers, to try range analysis and value numbering.
//!
//! The same expressions come up again and again, under different conditions, so that what is known
//! of one in a branch would show if it leaked to its twin outside.

use fastrand::Rng;

use crate::boundaries::{literal, near_any};

const VARIABLES: [&str; 4] = ["t", "u", "a", "b"];
const CONSTANTS: [i128; 10] = [0, 1, 2, 3, 4, 8, 9, 20, -1, -7];
const DIVISORS: [i128; 7] = [1, 2, 3, 8, 9, -1, -4];

struct Generator {
    random: Rng,
    /// The expressions that recur.
    motifs: Vec<String>,
}

pub(crate) fn program(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), motifs: Vec::new() };
    for _ in 0..2 {
        let argument = generator.pick(&["t", "t", "u"]);
        let inner = if generator.random.bool() {
            format!("({argument} / {})", generator.divisor())
        } else {
            generator.applied_to(argument)
        };
        let motif = generator.applied_to(&inner);
        generator.motifs.push(motif);
    }
    let (bound, first) = (generator.bound(), generator.block(0));
    let body = format!("if ({bound}) {{\n{first}}}\n{}", generator.block(2));
    let second = match generator.random.u32(..3) {
        0 => format!("{} + (t - 20)", literal(near_any(&mut generator.random))),
        _ => generator.pick(&["t * 7 - 90", "40 - t", "t / 3", "t * t * t * t * t * t"]).to_owned(),
    };
    format!(
        "function least(x, y) {{ if (x < y) {{ return x; }} return y; }}
function f(t, u, log) {{ a = 1; b = u;\n{body}return a + b; }}
function main() {{ log = new(); log.sum = 0; i = 0;
  while (i < 90) {{ t = i * 17 - i * 17 / 41 * 41; println(f(t, {second}, log) + \" \" + log.sum); i = i + 1; }} }}\n"
    )
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    /// Mostly one of the `usual`.
    fn constant(&mut self, usual: &[i128]) -> i128 {
        match self.random.u32(..6) {
            0 => near_any(&mut self.random),
            _ => usual[self.random.usize(..usual.len())],
        }
    }

    fn operand(&mut self) -> String {
        literal(self.constant(&CONSTANTS))
    }

    fn divisor(&mut self) -> String {
        literal(Some(self.constant(&DIVISORS)).filter(|&divisor| divisor != 0).unwrap_or(5))
    }

    fn block(&mut self, depth: u32) -> String {
        (0..self.random.u32(1..=3)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        let variable = self.pick(&["a", "b"]);
        match self.random.u32(..if depth == 0 { 4 } else { 10 }) {
            0 => format!("{variable} = {};", self.expression()),
            1 => format!("{variable} = {variable} + {};", self.expression()),
            2..4 => format!("log.sum = log.sum + {};", self.expression()),
            4..7 => format!("if ({}) {{\n{}}}", self.condition(), self.block(depth - 1)),
            7..9 => {
                let condition = self.condition();
                let [then, otherwise] = [(); 2].map(|()| self.block(depth - 1));
                format!("if ({condition}) {{\n{then}}} else {{\n{otherwise}}}")
            }
            _ => {
                let (counter, rounds) = (format!("k{depth}"), self.pick(&["2", "3", "t / 14"]));
                let body = self.block(depth - 1);
                format!(
                    "{counter} = 0; while ({counter} < {rounds}) {{ {variable} = {variable} + {counter};
{body}{counter} = {counter} + 1; }}"
                )
            }
        }
    }

    /// It bounds an argument, or tests an expression, and mostly goes both ways.
    fn condition(&mut self) -> String {
        let relation = self.pick(&["<", "<=", ">", ">=", "<", ">", "==", "!="]);
        match self.random.u32(..8) {
            0..2 => self.bound(),
            2..6 => format!("{} {relation} {}", self.motif(), self.random.u32(..12)),
            6 => format!("{} {relation} {}", self.expression(), self.operand()),
            _ => format!("{} {relation} {}", self.expression(), self.pick(&VARIABLES)),
        }
    }

    fn bound(&mut self) -> String {
        let (argument, relation) = (self.pick(&["t", "t", "u"]), self.pick(&["<", "<", ">"]));
        format!("{argument} {relation} {}", self.random.u32(2..30))
    }

    fn expression(&mut self) -> String {
        match self.random.u32(..4) {
            0 => {
                let variable = self.pick(&VARIABLES);
                self.applied_to(variable)
            }
            1 => {
                let motif = self.motif();
                self.applied_to(&motif)
            }
            _ => self.motif(),
        }
    }

    fn motif(&mut self) -> String {
        self.motifs[self.random.usize(..self.motifs.len())].clone()
    }

    /// One more operation. No product has two variables that are assigned, so numbers stay short.
    fn applied_to(&mut self, operand: &str) -> String {
        let operator = self.pick(&["+", "-", "*"]);
        match self.random.u32(..10) {
            0..3 => format!("({operand} / {})", self.divisor()),
            3..7 => format!("({operand} {operator} {})", self.operand()),
            7 => format!("({operand} {operator} {})", self.pick(&["t", "u"])),
            8 => format!("({operand} - {operand} / {0} * {0})", self.divisor()),
            _ => format!("least({operand}, {})", self.operand()),
        }
    }
}
