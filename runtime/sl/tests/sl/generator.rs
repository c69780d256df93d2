//! Makes random SL programs that always end, and are built to upset a speculating compiler.
//!
//! Each variable keeps to one sort, so that most programs run long before any error: `a` to `c`
//! are numbers, `o` and `p` objects, `x` anything. `t` counts `main`'s rounds, and conditions on it
//! change a program's ways after it has been compiled: numbers overflow, shapes and types change,
//! functions are redefined, and loops are left early.

use fastrand::Rng;

use crate::boundaries::{literal, near_any};

const ROUNDS: u32 = 40;
/// About how many statements one call of a function may run.
const MOST_WORK: u32 = 250;
const NUMBERS: [&str; 3] = ["a", "b", "c"];
const OBJECTS: [&str; 2] = ["o", "p"];
const PRELUDE: &str = r#"
function nothing() {}
function plain(n) { o = new(); o.f = n; o.g = 1; o.any = n; o.next = o; return o; }
function swapped(n) { o = new(); o.g = n; o.next = o; o.f = 2; o.any = "s"; return o; }
function wide(n) { o = new(); o.u = 1; o.v = 2; o.w = 3; o.next = o; o.any = o; o.f = n; o.g = n; return o; }
function pair(n, next) { o = new(); o.f = n; o.g = 3; o.any = n; o.next = next; return o; }
function s0(n) { return n + 1; }
function s1(n) { return n - 7; }
function s2(n) { return n / 3; }
function s3(n) { if (n < 5) { return 0 - n; } return n; }
function s4(n) { return 9; }
function s5(n, m, k, l, j) { if (isNull(j)) { return n; } return n + j - k; }
function apply(s, n) { return s(n); }
function down(n, sum) { if (n <= 0) { return sum; } return down(n - 1, sum + n) - 1; }
function varied(n, k) {
  o = new(); k = k - k / 7 * 7;
  if (k > 0) { o.u = 1; } if (k > 1) { o.v = 2; } if (k > 2) { o.w = 3; }
  if (k > 3) { o.x = 4; } if (k > 4) { o.y = 5; } if (k > 5) { o["z" + k] = 6; o.z = 7; }
  o.f = n; o.g = 4; o.any = k; o.next = o; return o;
}
function chosen(k) {
  k = k - k / 7 * 7;
  if (k == 0) { return s0; } if (k == 1) { return s1; } if (k == 2) { return s2; }
  if (k == 3) { return s3; } if (k == 4) { return s4; } if (k == 5) { return s5; }
  return twice;
}
function twice(n) { return n + n; }
function keep(log, o) { log.kept = o; return o; }
"#;

struct Generator {
    random: Rng,
    /// The work of each function that has been made, and so may be called.
    work_of: Vec<u32>,
    work: u32,
    /// How often the statement that is being made can run in one call.
    repeats: u32,
    loops_open: usize,
}

pub(crate) fn program(seed: u64) -> String {
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        work_of: Vec::new(),
        work: 0,
        repeats: 1,
        loops_open: 0,
    };
    let mut text = PRELUDE.to_owned();
    for index in 0..generator.random.usize(1..=4) {
        generator.work = 0;
        let first = generator.new_object("1");
        let body = generator.block(3);
        let result = generator.number(2);
        text += &format!(
            "function f{index}(t, log, a, o) {{\nb = 3; c = t; x = a; p = {first}; hello = 0;\n{body}return {result};\n}}\n"
        );
        generator.work_of.push(generator.work);
    }
    let last = generator.work_of.len() - 1;
    text + &format!(
        "function main() {{
  log = new(); log.count = 0; log.items = new(); t = 0; a = 1; o = plain(5); log.kept = o;
  while (t < 8) {{ log.items[t] = t; t = t + 1; }}
  t = 0;
  while (t < {ROUNDS}) {{
    a = f{last}(t, log, a - a / 100003 * 100003, o);
    println(a + \" \" + log.count + \" \" + o.f + \" \" + log.kept.g + \" \" + log.kept.next.f + \" \" + log.items[t - t / 8 * 8]);
    t = t + 1;
  }}
}}\n"
    )
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn block(&mut self, depth: u32) -> String {
        (0..self.random.u32(1..=depth + 2)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        self.work += self.repeats;
        let number = self.pick(&NUMBERS);
        let object = self.pick(&OBJECTS);
        match self.random.u32(..if depth == 0 { 20 } else { 32 }) {
            0..4 => self.bounded(number),
            4 => format!("{number} = {number} + {};", self.random.u32(..4)),
            5..8 => format!("{object} = {};", self.object(2)),
            8..10 => {
                let field = self.pick(&["f", "g"]);
                self.bounded(&format!("{object}.{field}"))
            }
            10 => format!("{object}.next = {};", self.object(1)),
            11 => {
                format!("{object}.{} = {};", self.pick(&["any", "extra", "more"]), self.anything())
            }
            12 => format!("x = {};", self.anything()),
            13 => "log.count = log.count + 1;".to_owned(),
            14 => format!(
                "log.items[{}] = {number};",
                self.pick(&["t", "t / 6", "a", "\"3\"", "\"k\" + t", "0 - t"])
            ),
            15 => format!("{}.any = x;", self.object(1)),
            16..18 => format!("if ({}) {{ {} }}", self.late(), self.surprise()),
            18 if self.loops_open > 0 => {
                format!("if ({}) {{ {}; }}", self.condition(1), self.pick(&["break", "continue"]))
            }
            18..20 => format!(
                "if ({} && {}) {{ return {}; }}",
                self.condition(1),
                self.condition(0),
                self.number(1)
            ),
            20 => self.cases(),
            21..23 => format!("if ({}) {{\n{}}}", self.condition(2), self.block(depth - 1)),
            23..26 => format!(
                "if ({}) {{\n{}}} else {{\n{}}}",
                self.condition(2),
                self.block(depth - 1),
                self.block(depth - 1)
            ),
            _ if self.repeats > 12 => self.bounded(number),
            26..28 => {
                // Small enough to be unrolled, or to lose its branch.
                let step = match self.random.u32(..4) {
                    0 => format!(
                        "if (k / 2 * 2 == k) {{ {number} = {number} * 3 + 1; }} else {{ b = b - k; }}"
                    ),
                    1 => format!("{object}.f = k;"),
                    2 => format!("{number} = {number} + {};", self.number(0)),
                    _ => format!(
                        "{number} = {number} {} k * {};",
                        self.pick(&["+", "-"]),
                        self.pick(&["3", "288230376151711744"])
                    ),
                };
                format!("k = 0; while (k < {}) {{ {step} k = k + 1; }}", self.pick(&["t / 4", "7"]))
            }
            _ => self.repetition(depth),
        }
    }

    /// A chain of tests on one value, which is mostly among their keys.
    fn cases(&mut self) -> String {
        let first = if self.random.bool() { 0 } else { near_any(&mut self.random) };
        let mut keys: Vec<i128> = (0..self.random.i128(5..10)).collect();
        self.random.shuffle(&mut keys);
        keys.push(self.random.i128(-2..20));
        let value = match self.random.u32(..4) {
            0 => "log.items[t - t / 8 * 8]".to_owned(),
            _ => format!("{0} - {0} / 11 * 11", self.pick(&["t", "t", "a"])),
        };
        let chain = keys.into_iter().rfold("c = c + 1;".to_owned(), |otherwise, key| {
            let then = self.statement(0);
            format!("if (k == {}) {{ {then} }} else {{\n{otherwise} }}", literal(first + key))
        });
        let (late, other) = (self.late(), self.anything());
        format!("k = {value} + {}; if ({late}) {{ k = {other}; }}\n{chain}", literal(first))
    }

    fn repetition(&mut self, depth: u32) -> String {
        let counter = format!("i{}", self.loops_open);
        let rounds = self.random.u32(2..6);
        self.repeats *= rounds;
        self.loops_open += 1;
        let body = self.block(depth - 1);
        self.repeats /= rounds;
        self.loops_open -= 1;
        let (head, step) = match self.random.u32(..4) {
            0 => (
                format!("{counter} = {rounds}; while ({counter} > 0)"),
                format!("{counter} = {counter} - 1;"),
            ),
            1 => (
                format!("{counter} = 0; while (1 == 1)"),
                format!("if (({counter} = {counter} + 1) > {rounds}) {{ break; }}"),
            ),
            2 => (
                format!("{counter} = 0; while ({counter} < t / 8)"),
                format!("{counter} = {counter} + 1;"),
            ),
            _ => (
                format!("{counter} = 0; while ({counter} != {rounds})"),
                format!("{counter} = {counter} + 1;"),
            ),
        };
        format!("{head} {{ {step}\n{body}}}")
    }

    /// An assignment, then a remainder that keeps products from growing without end.
    fn bounded(&mut self, place: &str) -> String {
        let edge = Some(near_any(&mut self.random)).filter(|&edge| edge != 0 && self.random.bool());
        let modulus = edge.map_or_else(|| self.pick(&["8", "100", "65536"]).to_owned(), literal);
        format!(
            "{place} = {}; {place} = {place} - {place} / {modulus} * {modulus};",
            self.number(3)
        )
    }

    /// Holds in few rounds, or only in late ones.
    fn late(&mut self) -> String {
        format!("t {} {}", self.pick(&["==", "==", ">"]), self.random.u32(5..ROUNDS))
    }

    fn surprise(&mut self) -> String {
        match self.random.u32(..16) {
            0..4 => format!("{} = {};", self.pick(&NUMBERS), literal(near_any(&mut self.random))),
            4..6 => "println(stacktrace());".to_owned(),
            6 => "helloEqualsWorld(); println(hello);".to_owned(),
            7..10 => format!(
                "defineFunction(\"function s{}(n) {{ return n + \" + t + \"; }}\");",
                self.random.u32(..3)
            ),
            10 => format!(
                "a = eval(\"sl\", \"function main() {{ return s0({}); }}\");",
                self.random.u32(..9)
            ),
            11 => format!(
                "if (t > 30) {{ {} }}",
                self.pick(&[
                    "a = a - x;",
                    "a = o.missing;",
                    "a = b / (t - t);",
                    "x(a);",
                    "exit(3);"
                ])
            ),
            12..14 => format!("log.kept = {};", self.object(1)),
            _ => "println(x + \":\" + p.any + p.next.g);".to_owned(),
        }
    }

    fn number(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 10 } else { 26 }) {
            0..4 => self.pick(&NUMBERS).to_owned(),
            4 => "t".to_owned(),
            5 if self.loops_open > 0 => format!("i{}", self.random.usize(..self.loops_open)),
            5..7 => self.random.u32(..10).to_string(),
            7 if self.random.u32(..3) == 0 => literal(near_any(&mut self.random)),
            7..10 => {
                format!("{}.{}", self.pick(&["o", "p", "o.next", "p.next"]), self.pick(&["f", "g"]))
            }
            10..17 => format!(
                "({} {} {})",
                self.number(depth - 1),
                self.pick(&["+", "+", "-", "*"]),
                self.number(depth - 1)
            ),
            17 => format!(
                "({} / {})",
                self.number(depth - 1),
                self.pick(&["1", "2", "7", "64", "(0 - 1)", "(0 - 6)", "4294967296"])
            ),
            18 => format!("({} / ({} * 2 + 1))", self.number(depth - 1), self.number(0)),
            19 if self.random.bool() => format!("chosen(t)({})", self.number(depth - 1)),
            19 => format!("{}({})", self.small_function(), self.number(depth - 1)),
            20 => format!("apply({}, {})", self.small_function(), self.number(depth - 1)),
            21 => format!("log.items[{}]", self.pick(&["3", "t / 6", "\"5\""])),
            22 => format!("down(t / 9, s5(a, b, c, t, {}))", self.number(0)),
            _ => self.call(depth),
        }
    }

    fn small_function(&mut self) -> String {
        format!("s{}", self.random.u32(..6))
    }

    fn call(&mut self, depth: u32) -> String {
        let callee = self.random.usize(..self.work_of.len().max(1));
        match self.work_of.get(callee).map(|work| work * self.repeats) {
            Some(work) if self.work + work < MOST_WORK => {
                self.work += work;
                format!("s2(f{callee}(t, log, {}, {}))", self.number(0), self.object(depth - 1))
            }
            _ => format!("{}.f", self.object(depth - 1)),
        }
    }

    fn new_object(&mut self, number: &str) -> String {
        format!("{}({number})", self.pick(&["plain", "plain", "plain", "plain", "swapped", "wide"]))
    }

    fn object(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 4 } else { 12 }) {
            0..3 => self.pick(&OBJECTS).to_owned(),
            3 => format!("{}.next", self.pick(&OBJECTS)),
            4..8 => {
                let number = self.number(0);
                self.new_object(&number)
            }
            8 => format!("varied({}, t)", self.number(0)),
            9..11 => format!("pair({}, {})", self.number(0), self.object(depth - 1)),
            _ => format!("keep(log, {})", self.object(depth - 1)),
        }
    }

    fn anything(&mut self) -> String {
        match self.random.u32(..8) {
            0..2 => self.number(1),
            2 => self.object(1),
            3 => format!("({})", self.condition(1)),
            4 => format!("\"the text of \" + {}", self.number(0)),
            5 => format!("{}.any", self.object(0)),
            6 => self.small_function(),
            _ => self.pick(&["nothing()", "typeOf(a)", "x", "new()"]).to_owned(),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let relation = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        match self.random.u32(..if depth == 0 { 9 } else { 12 }) {
            0..4 => format!("{} {relation} {}", self.number(depth.min(1)), self.number(0)),
            4 => self.late(),
            5 => format!("{0} / 2 * 2 == {0}", self.pick(&["t", "a", "b"])),
            6 => format!(
                "{} {} {}",
                self.object(0),
                self.pick(&["==", "!="]),
                self.object(depth.min(1))
            ),
            7 => format!("x == ({})", self.anything()),
            8 => {
                self.pick(&["isNull(x)", "isExecutable(x)", "isInstance(typeOf(1), x)"]).to_owned()
            }
            _ => format!(
                "(({}) {} ({}))",
                self.condition(depth - 1),
                self.pick(&["&&", "||", "=="]),
                self.condition(depth - 1)
            ),
        }
    }
}
