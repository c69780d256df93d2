//! Runs the listings of random pure functions, and compares their results with the interpreter's.

use std::collections::HashMap;
use std::fmt::Write;

use fastrand::Rng;

use super::rows;
use crate::common::seaglass;

const FUNCTIONS: usize = 12;
const INPUTS: [(i64, i64); 8] = [(0, 0), (1, 5), (7, 2), (3, 3), (9, 4), (2, 8), (5, 1), (4, 6)];

fn expression(random: &mut Rng) -> String {
    let [x, y] = [0; 2].map(|_| random.choice(["a", "b", "c", "d"]).unwrap());
    match random.u8(..4) {
        0 => x.to_owned(),
        1 => format!("({x} + {y}) / 2 + {}", random.u8(..5)),
        2 => format!("{x} - {y} / 3"),
        _ => format!("{x} / 2 * 2 - {}", random.u8(..3)),
    }
}

fn statements(random: &mut Rng, depth: usize, is_in_loop: bool) -> String {
    let mut text = String::new();
    for _ in 0..random.usize(1..4) {
        let [x, y] = [0; 2].map(|_| random.choice(["a", "b", "c", "d"]).unwrap());
        let mut test = format!("{x} < {}", expression(random));
        if random.u8(..3) == 0 {
            write!(test, " {} {y} != {}", random.choice(["&&", "||"]).unwrap(), random.u8(..6))
                .unwrap();
        }
        let inner = |random: &mut Rng, is_in_loop| statements(random, depth + 1, is_in_loop);
        text += &match random.u8(if depth < 3 { 0..9 } else { 4..9 }) {
            0 => format!("if ({test}) {{ {} }}", inner(random, is_in_loop)),
            1 => format!(
                "if ({test}) {{ {} }} else {{ {} }}",
                inner(random, is_in_loop),
                inner(random, is_in_loop)
            ),
            2 | 3 => format!(
                "i{depth} = 0; while (i{depth} < {x} && i{depth} < 6) {{ i{depth} = i{depth} + 1; {} }}",
                inner(random, true)
            ),
            4 if is_in_loop => format!(
                "if ({test}) {{ {}; }}",
                random.choice(["break", "continue", "return c"]).unwrap()
            ),
            5 => format!("t = {x}; {x} = {y}; {y} = t;"),
            _ => format!("{x} = {};", expression(random)),
        };
    }
    text
}

type Variables = HashMap<String, i64>;

/// Reads and works out an expression, by the usual precedence. A condition is 0 or 1.
struct Reader<'a> {
    words: Vec<&'a str>,
    variables: &'a Variables,
}

const LEVELS: [&[&str]; 6] = [
    &["or"],
    &["and"],
    &["==", "!=", "<", ">=", "|<|", "|>=|"],
    &["<<", ">>", ">>>", "&"],
    &["+", "-"],
    &["*", "/", "|/|", "*H"],
];

impl Reader<'_> {
    fn take(&mut self, wanted: &[&str]) -> Option<String> {
        self.words.pop_if(|word| wanted.contains(word)).map(str::to_owned)
    }

    fn choice(&mut self) -> i64 {
        let test = self.level(0);
        if self.take(&["?"]).is_none() {
            return test;
        }
        let (yes, _, no) = (self.level(0), self.take(&[":"]), self.level(0));
        if test != 0 { yes } else { no }
    }

    fn level(&mut self, level: usize) -> i64 {
        let Some(signs) = LEVELS.get(level) else { return self.atom() };
        let mut left = self.level(level + 1);
        if signs.contains(&"==") && self.take(&["is"]).is_some() {
            let is_negated = self.take(&["not"]).is_some();
            self.take(&["in"]).unwrap();
            let (low, _, high) = (self.atom(), self.take(&["-"]), self.atom());
            return ((low..=high).contains(&left) != is_negated).into();
        }
        while let Some(sign) = self.take(signs) {
            let right = self.level(level + 1);
            left = match &*sign {
                "or" => left | right,
                "and" | "&" => left & right,
                "==" => (left == right).into(),
                "!=" => (left != right).into(),
                "<" => (left < right).into(),
                ">=" => (left >= right).into(),
                "|<|" => ((left as u64) < right as u64).into(),
                "|>=|" => (left as u64 >= right as u64).into(),
                "<<" => left << right,
                ">>" => left >> right,
                ">>>" => (left as u64 >> right) as i64,
                "+" => left + right,
                "-" => left - right,
                "*" => left.wrapping_mul(right),
                "*H" => ((i128::from(left) * i128::from(right)) >> 64) as i64,
                _ => left / right,
            };
        }
        left
    }

    fn atom(&mut self) -> i64 {
        match self.words.pop().unwrap() {
            "(" => (self.choice(), self.take(&[")"]).unwrap()).0,
            "not" => 1 - self.level(2),
            "true" => 1,
            "false" => 0,
            word => word.parse().unwrap_or_else(|_| {
                *self.variables.get(word).unwrap_or_else(|| panic!("{word} has no value"))
            }),
        }
    }
}

fn value(text: &str, variables: &Variables) -> i64 {
    let spaced = text.replace('(', " ( ").replace(')', " ) ").replace(['[', ']'], "");
    let mut reader = Reader { words: spaced.split_whitespace().rev().collect(), variables };
    let value = reader.choice();
    assert!(reader.words.is_empty(), "{text}");
    value
}

#[derive(PartialEq)]
enum Ending {
    On,
    Break(usize),
    Continue(usize),
    Return(i64),
}

fn simple(text: &str, variables: &mut Variables) -> Ending {
    let count = |rest: &str| rest.parse().unwrap_or(1);
    match text.split_once(' ').unwrap_or((text, "")) {
        ("break", rest) => return Ending::Break(count(rest)),
        ("continue", rest) => return Ending::Continue(count(rest)),
        ("return", rest) => return Ending::Return(value(rest, variables)),
        // These inputs are those that it was compiled for, so no guard fails.
        ("guard" | "Safepoint" | "pass", _) => {}
        _ => {
            for assignment in text.split("; ") {
                let (names, values) =
                    assignment.split_once(" = ").unwrap_or_else(|| panic!("{text}"));
                let values: Vec<_> = values.split(", ").map(|it| value(it, variables)).collect();
                variables.extend(names.split(", ").map(str::to_owned).zip(values));
            }
        }
    }
    Ending::On
}

fn run(mut lines: &[(u64, String)], variables: &mut Variables) -> Ending {
    let mut was_taken = false;
    while let [(depth, text), rest @ ..] = lines {
        let (body, later) =
            rest.split_at(rest.iter().take_while(|(inner, _)| inner > depth).count());
        lines = later;
        let ending = match text.strip_prefix("else ").unwrap_or(text) {
            _ if text.starts_with("else") && was_taken => continue,
            "else" => run(body, variables),
            "block" => match run(body, variables) {
                Ending::Break(1) => Ending::On,
                Ending::Break(count) => Ending::Break(count - 1),
                other => other,
            },
            "loop" => loop {
                match run(body, variables) {
                    Ending::On | Ending::Continue(1) => {}
                    Ending::Break(1) => break Ending::On,
                    Ending::Break(count) => break Ending::Break(count - 1),
                    Ending::Continue(count) => break Ending::Continue(count - 1),
                    returned => break returned,
                }
            },
            text if text.starts_with("if ") => {
                let joined = text.rsplit_once(": ").filter(|(test, _)| !test.ends_with(' '));
                was_taken = value(&joined.map_or(text, |(test, _)| test)[3..], variables) != 0;
                match joined {
                    _ if !was_taken => Ending::On,
                    Some((_, statement)) => simple(statement, variables),
                    None => run(body, variables),
                }
            }
            text => simple(text, variables),
        };
        if ending != Ending::On {
            return ending;
        }
    }
    Ending::On
}

#[test]
fn a_listing_computes_what_its_function_does() {
    let seed = std::env::var("SEAGLASS_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut random, folder) = (Rng::with_seed(seed), tempfile::tempdir().unwrap());
    let (mut program, mut calls) = (String::new(), String::new());
    for number in 0..FUNCTIONS {
        let body = [0; 3].map(|_| statements(&mut random, 0, false)).concat();
        writeln!(program, "function f{number}(a, b) {{ c = 1; d = 2; t = 0; {body} return a + b * 3 + c * 7 + d * 11; }}").unwrap();
        INPUTS.iter().for_each(|(a, b)| write!(calls, "println(f{number}({a}, {b}));").unwrap());
    }
    let (file, dumps) = (folder.path().join("pure.sl"), folder.path().join("dumps"));
    std::fs::write(
        &file,
        format!("{program}function main() {{ n = 0; while (n < 30) {{ {calls} n = n + 1; }} }}"),
    )
    .unwrap();
    let options =
        ["BackgroundCompilation=false", "CompilationThreshold=100", "OSR=false", "CompileOnly=f"]
            .map(|it| format!("--engine.{it}"));
    let output = seaglass(&[
        &"run",
        &"--dump-path",
        &dumps,
        &options[0],
        &options[1],
        &options[2],
        &options[3],
        &file,
    ])
    .exits(0)
    .stdout;
    // The first round is interpreted.
    let results: Vec<i64> = output.lines().map(|line| line.parse().unwrap()).collect();

    let latest = rows(&[&"compilations", &dumps]).into_iter().filter(|it| it["latest"] == true);
    let mut checked = 0;
    for compilation in latest {
        let number: usize = compilation["function"].as_str().unwrap()[1..].parse().unwrap();
        let lines = rows(&[&"code", &compilation["file"].as_str().unwrap()]);
        let lines: Vec<_> = lines
            .iter()
            .map(|it| (it["depth"].as_u64().unwrap(), it["text"].as_str().unwrap().to_owned()))
            .collect();
        for (&(a, b), &result) in INPUTS.iter().zip(&results[number * INPUTS.len()..]) {
            let mut variables = [("a", a), ("p0", a), ("b", b), ("p1", b)]
                .map(|(name, it)| (name.to_owned(), it))
                .into();
            assert!(
                run(&lines, &mut variables) == Ending::Return(result),
                "f{number}({a}, {b}) = {result}: {lines:#?}"
            );
            checked += 1;
        }
    }
    assert_eq!(checked, FUNCTIONS * INPUTS.len());
}
