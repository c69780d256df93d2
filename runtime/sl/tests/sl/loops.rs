//! Makes random nests of short loops, to try range analysis and the phases that copy loops.
//!
//! `a` to `c` are carried from loop to loop. A loop ends on a bound, on `!=` or on data, and its
//! counter `i<depth>` is an operand inside it and after it. `u` and `v` step over boundaries from
//! call to call, and jump to others once `f` has been compiled. `w` and `z` may be one object.

use fastrand::Rng;

use crate::boundaries::{literal, near_any};

const CARRIED: [&str; 3] = ["a", "b", "c"];
/// Which of these are the same word changes from call to call.
const PLACES: [&str; 7] =
    ["w.n", "z.n", "o.n", "w.last.n", "w[4]", "z[4]", "z[4 + (t - t / 2 * 2)]"];
const MOST_DEPTH: usize = 3;
const CALLS: u32 = 36;

struct Generator {
    random: Rng,
    /// One operand in so many lies near a boundary. The rest are tiny.
    tameness: u32,
    /// For each open loop, whether its step comes first, so that `continue` does not skip it.
    open: Vec<bool>,
}

pub(crate) fn program(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let tameness = [2, 4, 12][random.usize(..3)];
    let mut generator = Generator { random, tameness, open: Vec::new() };
    let [a, b, c] = [(); 3].map(|()| generator.start());
    // Most other statements hide a sum from range analysis, so some nests have none.
    let nest = match generator.random.u32(..4) {
        0 => generator.repetition(|this| this.carry("b", "a")),
        _ => generator.repetition(Generator::block),
    };
    let (tail, divisor) = (generator.statement(), generator.divisor());
    let [u, v, late_u, late_v] = [(); 4].map(|()| literal(near_any(&mut generator.random)));
    let [first, second, third] = [(); 3].map(|()| literal(generator.constant()));
    let [early_u, early_v] =
        [u, v].map(|wild| if generator.random.bool() { wild } else { "3".into() });
    format!(
        "function link(n, next) {{ o = new(); o.n = n; o.next = next; return o; }}
function f(t, u, v, w, z) {{ a = {a}; b = {b}; c = {c}; i0 = 0; i1 = 0; i2 = 0; o = link(a, 0);
{nest}\n{tail}
z.b = b; z.c = c + o.n; return a / {divisor}; }}
function main() {{ w = link(0, link({first}, link({second}, link({third}, 0)))); other = link(0, 0);
  w[0] = {third}; w[1] = {first}; w[2] = {second}; w[3] = 0; w.b = 0; w.c = 0; other.b = 0; other.c = 0;
  w.last = link(5, 0); other.last = link(6, 0);
  t = 0; u = {early_u}; v = {early_v};
  while (t < {CALLS}) {{
    if (t == 20) {{ u = {late_u}; }}
    if (t == 28) {{ v = {late_v}; }}
    z = w; if (t / 3 * 3 == t) {{ z = other; }}
    w.n = t; other.n = 1; w.last.n = 2; w[4] = 3; w[5] = 4; other[4] = 5; other[5] = 6;
    println(f(t, u + (t - t / 5 * 5 - 2), v + (t / 2 * 2 - t), w, z) + \" \" + z.b + \" \" + z.c + \" \" + w.n);
    t = t + 1; }} }}\n"
    )
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn constant(&mut self) -> i128 {
        match self.random.u32(..self.tameness) {
            0 => near_any(&mut self.random),
            _ => self.random.i128(-2..9),
        }
    }

    fn divisor(&mut self) -> String {
        literal(Some(self.constant()).filter(|&divisor| divisor != 0).unwrap_or(7))
    }

    /// A value that no loop changes.
    fn start(&mut self) -> String {
        match self.random.u32(..3) {
            0 => self.pick(&["t", "u", "v"]).to_owned(),
            _ => literal(self.constant()),
        }
    }

    /// Mostly that of the innermost open loop, else that of any, even one that has ended.
    fn counter(&mut self) -> String {
        let innermost = self.open.len().checked_sub(1).filter(|_| self.random.u32(..3) > 0);
        format!("i{}", innermost.unwrap_or_else(|| self.random.usize(..MOST_DEPTH)))
    }

    /// A term of a sum. Only one operand of a product is carried, so numbers stay short.
    fn term(&mut self) -> String {
        match self.random.u32(..16) {
            0..6 => self.counter(),
            6..10 => self.start(),
            10 => self.pick(&CARRIED).to_owned(),
            11 => self.pick(&PLACES).to_owned(),
            12 => format!("{} * {}", self.counter(), self.start()),
            13 => format!("{} / {}", self.operand(), self.divisor()),
            14 => format!("({0} - {0} / {1} * {1})", self.operand(), self.divisor()),
            _ => format!("({} - {})", self.counter(), self.start()),
        }
    }

    fn operand(&mut self) -> String {
        if self.random.bool() { self.counter() } else { self.pick(&["a", "b", "c", "u"]).into() }
    }

    fn condition(&mut self) -> String {
        let relation = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        match self.random.u32(..6) {
            0 => format!("{0} / 2 * 2 == {0}", self.operand()),
            1 => format!("t {relation} {}", self.random.u32(..CALLS)),
            2 => format!("{} {relation} {}", self.operand(), self.term()),
            _ => format!("{} {relation} {}", self.operand(), self.start()),
        }
    }

    fn sum(&mut self, to: &str, from: &str) -> String {
        format!("{to} = {from} {} {};", self.pick(&["+", "+", "-"]), self.term())
    }

    fn block(&mut self) -> String {
        (0..self.random.u32(1..=2)).map(|_| self.statement() + "\n").collect()
    }

    fn statement(&mut self) -> String {
        let [to, from] = [(); 2].map(|()| self.pick(&CARRIED));
        match self.random.u32(..if self.open.len() < MOST_DEPTH { 24 } else { 14 }) {
            0..4 => self.sum(to, to),
            4 => self.sum(to, from),
            5 => format!("{to} = {};", self.term()),
            6 => {
                let [first, second, third] = [(); 3].map(|()| self.pick(&PLACES));
                format!("{to} = {first}; {} {from} = {first};", self.sum(second, third))
            }
            7 if self.random.u32(..3) == 0 => {
                format!("o = link({from}, 0); w.last = o; z.last.x = 1; o.y = 2; {to} = z.last.x;")
            }
            7 => format!("o = link({} + {from}, 0);", self.pick(&["o.n", "1"])),
            8 if self.random.u32(..3) == 0 => self.cases(to),
            8..10 => format!("if ({}) {{ {} }}", self.condition(), self.sum(to, to)),
            10..12 => {
                let [then, otherwise] = [to, from].map(|from| self.sum(to, from));
                format!("if ({}) {{ {then} }} else {{ {otherwise} }}", self.condition())
            }
            12..14 => {
                let jump = match self.open.last() {
                    Some(true) if self.random.bool() => "continue",
                    Some(_) if self.random.u32(..4) > 0 => "break",
                    _ => "return b",
                };
                format!("if ({}) {{ {jump}; }}", self.condition())
            }
            14..19 => self.repetition(Self::block),
            19 => format!("if ({}) {{ {} }}", self.condition(), self.repetition(Self::block)),
            _ => self.carry(to, from),
        }
    }

    /// A chain of tests on one value, of which each holds in some calls.
    fn cases(&mut self, to: &str) -> String {
        let (first, counter) = (self.constant(), self.counter());
        let stride = self.random.i128(1..3);
        let chain = (0..self.random.i128(5..9)).fold(self.sum(to, "t"), |otherwise, index| {
            let key = literal(first + index * stride);
            format!("if (s == {key}) {{ {} }} else {{ {otherwise} }}", self.sum(to, to))
        });
        let more = if self.random.bool() { &counter } else { "0" };
        format!("s = t - t / 13 * 13 + {more} + {}; {chain}", literal(first - 1))
    }

    /// `from` goes into a loop, and comes back out of it by way of `by`.
    fn carry(&mut self, by: &str, from: &str) -> String {
        let first = if self.random.bool() { from.to_owned() } else { self.start() };
        let inner = self.repetition(|this| {
            let more = if this.random.u32(..3) == 0 { this.statement() } else { String::new() };
            let term = if this.random.bool() { this.counter() } else { this.term() };
            format!("{by} = {from} {} {term}; {more}", this.pick(&["+", "-"]))
        });
        let back = if self.random.bool() { format!("{from} = {by};") } else { self.sum(from, by) };
        format!("{by} = {first}; {inner} {back}")
    }

    fn repetition(&mut self, body: impl FnOnce(&mut Self) -> String) -> String {
        let [start, test, step] = self.rounds(self.open.len());
        let step_is_first = self.random.u32(..3) == 0;
        self.open.push(step_is_first);
        let body = body(self);
        self.open.pop();
        let round = if step_is_first { format!("{step}\n{body}") } else { format!("{body}{step}") };
        match self.random.u32(..8) {
            0 => {
                format!("{start} while (1 == 1) {{ if ({test}) {{}} else {{ break; }}\n{round} }}")
            }
            _ => format!("{start} while ({test}) {{\n{round} }}"),
        }
    }

    /// The start, the test and the step of a loop of a few rounds.
    fn rounds(&mut self, depth: usize) -> [String; 3] {
        let [i, k] = ["i", "k"].map(|name| format!("{name}{depth}"));
        match self.random.u32(..16) {
            0..7 => self.counting(&i),
            // It stands still in every other round.
            7 => {
                let step =
                    format!("if ({k} == 0) {{ {k} = 1; }} else {{ {k} = 0; {i} = {i} + 1; }}");
                [format!("{i} = 0; {k} = 0;"), format!("{i} < 2"), step]
            }
            8 => {
                let (start, rounds) = (self.start(), self.pick(&["2", "t / 9"]));
                let test = format!("{i} {} {start} + {rounds}", self.pick(&["<", "!="]));
                [format!("{i} = {start};"), test, format!("{i} = {i} + 1;")]
            }
            // Three states, of which the second may be anything.
            9..12 => {
                let (first, other) = (self.constant(), self.start());
                let [first, last] = [first, first + self.random.i128(1..3) * 2 - 3].map(literal);
                let step = format!(
                    "if ({i} == {first}) {{ {i} = {other}; if ({i} == {first}) {{ {i} = {last}; }} }} else {{ {i} = {last}; }}"
                );
                [format!("{i} = {first};"), format!("{i} != {last}"), step]
            }
            12..14 => {
                let divisor = self.pick(&["65536", "1000003", "(0 - 2147483648)"]);
                let start = format!("{i} = {};", self.start());
                [start, format!("{i} != 0"), format!("{i} = {i} / {divisor};")]
            }
            14 => {
                let test = format!("({i} = w[{k}]) != 0");
                [format!("{k} = 0;"), test, format!("{k} = {k} + 1;")]
            }
            _ => {
                let step = format!("{i} = {k}.n; {k} = {k}.next;");
                [format!("{k} = w.next;"), format!("{k} != 0"), step]
            }
        }
    }

    /// From a constant to a constant, up or down. Either may be the one at a boundary.
    fn counting(&mut self, i: &str) -> [String; 3] {
        let stride = if self.random.u32(..4) == 0 { self.constant().abs().max(1) } else { 1 };
        let (stride, relation) = match self.random.u32(..3) {
            0 => (-stride, self.pick(&[">", ">", ">=", "!="])),
            _ => (stride, self.pick(&["<", "<", "<=", "!="])),
        };
        let span = stride * self.random.i128(1..5);
        let first = self.constant() - if self.random.bool() { span } else { 0 };
        let step = format!("{i} = {i} {} {};", if stride < 0 { "-" } else { "+" }, stride.abs());
        let test = format!("{i} {relation} {}", literal(first + span));
        [format!("{i} = {};", literal(first)), test, step]
    }
}
