//! Makes small random programs of nothing but integers, to try range analysis and value numbering.
//!
//! The same expressions come up again and again, under different conditions, so that what is known
//! of one in a branch would show if it leaked to its twin outside.

use fastrand::Rng;

const VARIABLES: [&str; 4] = ["t", "u", "a", "b"];
const CONSTANTS: [&str; 12] = [
    "0",
    "1",
    "2",
    "3",
    "4",
    "8",
    "9",
    "20",
    "(0 - 1)",
    "(0 - 7)",
    "2147483647",
    "2305843009213693952",
];
const DIVISORS: [&str; 6] = ["1", "2", "3", "8", "9", "(0 - 4)"];

struct Generator {
    random: Rng,
    used: Vec<String>,
}

pub(crate) fn program(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), used: Vec::new() };
    let body = generator.block(2) + &generator.block(2);
    let second = generator.pick(&["t * 7 - 90", "40 - t", "t / 3", "t * t * t * t * t * t"]);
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

    fn block(&mut self, depth: u32) -> String {
        (0..self.random.u32(1..=3)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        let variable = self.pick(&["a", "b"]);
        match self.random.u32(..if depth == 0 { 4 } else { 10 }) {
            0 => format!("{variable} = {};", self.expression(2)),
            1 => format!("{variable} = {variable} + {};", self.expression(1)),
            2..4 => format!("log.sum = log.sum + {};", self.expression(2)),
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

    fn condition(&mut self) -> String {
        let relation = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        let right = if self.random.u32(..4) == 0 { &VARIABLES[..] } else { &CONSTANTS };
        format!("{} {relation} {}", self.expression(2), self.pick(right))
    }

    /// No product has two variables that are assigned, so that numbers stay short.
    fn expression(&mut self, depth: u32) -> String {
        let expression = match self.random.u32(..if depth == 0 { 3 } else { 15 }) {
            0..3 => return self.pick(&VARIABLES).to_owned(),
            3..8 if !self.used.is_empty() => {
                return self.used[self.random.usize(..self.used.len())].clone();
            }
            3..10 => format!("({} / {})", self.expression(depth - 1), self.pick(&DIVISORS)),
            10..12 => {
                let operator = self.pick(&["+", "-", "*"]);
                format!("({} {operator} {})", self.expression(depth - 1), self.pick(&CONSTANTS))
            }
            12 => {
                let operator = self.pick(&["+", "-", "*"]);
                format!("({} {operator} {})", self.expression(depth - 1), self.pick(&["t", "u"]))
            }
            13 => {
                let dividend = self.expression(depth - 1);
                format!("({dividend} - {dividend} / {0} * {0})", self.pick(&DIVISORS))
            }
            _ => format!("least({}, {})", self.expression(depth - 1), self.pick(&CONSTANTS)),
        };
        self.used.push(expression.clone());
        expression
    }
}
