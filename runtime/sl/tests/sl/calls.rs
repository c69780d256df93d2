//! Makes random layers of tiny functions, whose effects show the order in which they ran.
//!
//! `main` first calls each layer with flags that vary, so that its branches have all kinds of
//! frequencies. `f` passes constants, which fold those branches one round of inlining after another.

use fastrand::Rng;

/// About how many calls one call of a function may make.
const MOST_WORK: u32 = 40;
const PRELUDE: &str = "function same(v) { return v; }
function not(v) { return v == (1 < 0); }
function wrap(v) { w = new(); w.v = v; return w; }
function unwrap(w) { return w.v; }
function apply(g, o, x, p, q) { return g(o, x, p, q); }
function either(p, g, h) { if (p) { return g; } return h; }
function log() { o = new(); o.n = 0; o.m = 0; return o; }
";
const SURPRISES: [&str; 4] = [
    "x = 4611686018427387900;",
    "defineFunction(\"function g0(o, x, p, q) { o.m = o.m - 1; return 2; }\");",
    "defineFunction(\"function not(v) { return v; }\");",
    "start = 4611686018427387000;",
];

struct Generator {
    random: Rng,
    /// The work of each function that has been made, and so may be called.
    work_of: Vec<u32>,
    work: u32,
}

pub(crate) fn program(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), work_of: Vec::new(), work: 0 };
    let count = generator.random.usize(7..16);
    let functions: String = (0..count).map(|number| generator.function(number)).collect();
    let warm_up: String = (0..count)
        .map(|number| {
            let [p, q] = [(); 2].map(|()| generator.random.u32(1..10));
            format!("g{number}(o, t, t < {p}, t >= {q}); ")
        })
        .collect();
    let calls: String = (count - 2..count)
        .map(|number| {
            let [p, q] = [(); 2].map(|()| generator.pick(&["0 < 1", "0 < 1", "1 < 0", "x < 9"]));
            format!("x = g{number}(o, x, {p}, {q}); ")
        })
        .collect();
    let (late, surprise) = (generator.random.u32(16..24), generator.pick(&SURPRISES));
    format!(
        r#"{PRELUDE}{functions}function f(start, x) {{ o = log(); o.n = start; {calls}
  return x + " " + o.n + " " + o.m; }}
function main() {{ t = 0; start = 0;
  while (t < 10) {{ o = log(); {warm_up}println(o.m); t = t + 1; }}
  t = 0;
  while (t < 40) {{ x = t; if (t == {late}) {{ {surprise} }} println(f(start, x)); t = t + 1; }} }}
"#
    )
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn function(&mut self, number: usize) -> String {
        self.work = 1;
        let body = match self.random.u32(..3) {
            _ if number < 3 => self.effect(),
            0 => self.call(),
            _ => (0..self.random.u32(2..6)).map(|_| self.statement()).collect(),
        };
        self.work_of.push(self.work);
        format!("function g{number}(o, x, p, q) {{ {body}return x; }}\n")
    }

    fn statement(&mut self) -> String {
        let (flag, call) = (self.flag(), self.call());
        match self.random.u32(..16) {
            0..6 => call,
            6..12 => format!("if ({flag}) {{ {call}}} "),
            12 => format!("if ({flag}) {{ {call}}} else {{ {}}} ", self.call()),
            13 => format!("if ({flag}) {{ {call}return o.n; }} "),
            14 => format!("i = 0; while (i < same(2) && {flag}) {{ {call}i = i + 1; }} "),
            _ => self.effect(),
        }
    }

    /// No two of these can change places unnoticed.
    fn effect(&mut self) -> String {
        let mark = self.random.u32(1..1000);
        let rest = self.pick(&["", "o.m = o.m + o.n; ", "x = o.n - x; ", "o.m = x - o.m; "]);
        format!("o.n = {mark} - o.n; {rest}")
    }

    fn flag(&mut self) -> &'static str {
        self.pick(&[
            "same(p)",
            "same(q)",
            "same(p)",
            "same(q)",
            "not(p)",
            "unwrap(wrap(q))",
            "p",
            "same(x) < 5",
        ])
    }

    fn call(&mut self) -> String {
        let callee = self.callee();
        let [p, q] = [(); 2].map(|()| self.pick(&["p", "q", "p", "q", "0 < 1", "not(q)"]));
        let arguments = format!("o, {}, {p}, {q}", self.pick(&["x", "x", "x + 1", "7"]));
        let call = match self.random.u32(..12) {
            0 => format!("apply({callee}, {arguments})"),
            1 => format!("either({}, {callee}, {})({arguments})", self.flag(), self.callee()),
            _ => format!("{callee}({arguments})"),
        };
        format!("{}{call}; ", self.pick(&["", "x = "]))
    }

    /// The later of two, so that the layers grow deep.
    fn callee(&mut self) -> String {
        let [first, second] = [(); 2].map(|()| self.random.usize(..self.work_of.len()));
        let fits = |&number: &usize| self.work + self.work_of[number] <= MOST_WORK;
        let number = [first, second].into_iter().filter(fits).max().unwrap_or(0);
        self.work += self.work_of[number];
        format!("g{number}")
    }
}
