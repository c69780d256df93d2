//! Makes random interpreters: a loop that picks an instruction by a chain of tests, whose cases share
//! arithmetic and copy values between arrays. Late rounds bring overflows, strings and unknown instructions.

use fastrand::Rng;

const SURPRISES: [&str; 6] = [
    "seed = 4611686018427387900;",
    "code[5] = 99;",
    "code[7] = 4294967297;",
    "code[3] = \"one\";",
    "kept[1] = \"text\" + t;",
    "kept[2] = pair(t);",
];

struct Generator(Rng);

pub(crate) fn program(seed: u64) -> String {
    let mut generator = Generator(Rng::with_seed(seed));
    let (first, count) = (generator.0.i32(-2..3), generator.0.i32(8..13));
    let instructions = generator.chain("op", first..first + count, true);
    let surprises: String = (0..3)
        .map(|_| {
            format!("if (t > {}) {{ {} }}\n", generator.0.u32(12..30), generator.pick(&SURPRISES))
        })
        .collect();
    format!(
        r#"function pair(x) {{ p = new(); p.x = x; return p; }}
function row(n, first) {{ r = new(); i = 0; while (i < n) {{ r[i] = first + i; i = i + 1; }} return r; }}
function f(code, cells, kept, a) {{ pc = 0; b = 1; sum = 0;
  while (pc < 48) {{ op = code[pc]; at = pc / 8 + 1; low = pc - pc / 8 * 8; p = pair(a + 1); pc = pc + 1;
{instructions}    sum = sum + b; }}
  return a + " " + b + " " + sum; }}
function main() {{ t = 0; seed = 3; kept = row(9, 0);
  while (t < 30) {{ code = new(); cells = row(9, t); i = 0;
    while (i < 48) {{ n = i * 13 + t; code[i] = n - n / {count} * {count} + {first_text}; i = i + 1; }}
    {surprises}
    println(f(code, cells, kept, seed)); i = 0;
    while (i < 9) {{ println(cells[i] + " " + kept[i]); i = i + 1; }}
    t = t + 1; }} }}
"#,
        first_text = literal(first)
    )
}

fn literal(number: i32) -> String {
    if number < 0 { format!("(0 - {})", -number) } else { number.to_string() }
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.0.usize(..choices.len())]
    }

    fn chain(&mut self, word: &str, keys: std::ops::Range<i32>, may_nest: bool) -> String {
        let (mut text, mut closing) = (String::new(), String::new());
        for key in keys {
            let body: String = match self.0.u32(..12) {
                0 if may_nest => self.chain("low", 0..8, false),
                _ => (0..self.0.u32(1..3)).map(|_| self.statement()).collect(),
            };
            let ending = self.pick(&["", "", "continue;"]);
            text += &format!("if ({word} == {}) {{ {body} {ending} }} else {{\n", literal(key));
            closing += "}";
        }
        text + &closing + "\n"
    }

    fn statement(&mut self) -> String {
        let (value, index) = (self.value(), self.pick(&["at", "at + 1", "at - 1", "low"]));
        match self.0.u32(..12) {
            0..2 => format!("a = {value};"),
            2 => format!("b = {value} - a;"),
            3..5 => format!("cells[{index}] = {value};"),
            5 => format!("kept[{index}] = cells[at];"),
            6 => format!("kept[{index}] = kept[low];"),
            7 => format!("if ({value} < a + b) {{ sum = sum + {}; }}", self.value()),
            8 => format!("k = 0; while (k < at - 1) {{ sum = sum + {value}; k = k + 1; }}"),
            9 => format!("if (low == 3) {{ kept[{index}] = p; }}"),
            10 => format!("q = pair(0); kept[0] = q; q.x = kept[{index}]; q.y = cells[at];"),
            _ => format!("if (pc == 40) {{ sum = sum + {value}; break; }}"),
        }
    }

    fn value(&mut self) -> &'static str {
        self.pick(&["a + 1", "a - 1", "a + b", "at * 3", "a + at", "cells[at + 1]", "p.x", "b / 2"])
    }
}
