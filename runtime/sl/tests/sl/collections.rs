//! Makes random SL programs that work on tables, maps, strings and small objects in loops.
//!
//! `f` gets two grids, two rows, two points and a map. In late rounds `main` passes one thing twice, or
//! something shorter, or of another shape, so what was true of a loop when it was compiled is no longer.

use fastrand::Rng;

const ROUNDS: u32 = 60;
const PRELUDE: &str = r#"
function nothing() {}
function row(n, first) { r = new(); i = 0; while (i < n) { r[i] = first + i; i = i + 1; } return r; }
function grid(n) { g = new(); i = 0; while (i < n) { g[i] = row(n, 10 * i); i = i + 1; } return g; }
function point(x) { p = new(); p.x = x; p.y = 2; return p; }
function turned(x) { p = new(); p.y = 3; p.z = 4; p.x = x; return p; }
function grown(p, n) { p.u = "u" + n; p.v = point(n); if (n > 2) { p.w = n; p.s = row(2, n); } return p; }
function words() {
  w = new(); w[0] = "x"; w[1] = "y"; w[2] = "key"; w[3] = "k" + "ey"; w[4] = "a name of more than sixteen bytes";
  w[5] = "a name of more " + "than sixteen bytes"; w[6] = "w" + 6; w[7] = "7"; return w;
}
function map(w, from) { m = new(); i = 0; while (i < 8) { k = i + from; m[w[k - k / 8 * 8]] = i; i = i + 1; } return m; }
function total(r) { return r[0] + 3 * r[1] + 5 * r[2] + 7 * r[3]; }
"#;

const SURPRISES: [&str; 14] = [
    "b = a;",
    "h = g;",
    "a = g[1];",
    "g[2] = g[1];",
    "q = p;",
    "q = turned(t);",
    "p = grown(p, t);",
    "m = map(w, t);",
    "m = p; m.key = 1; m[w[4]] = 2; m.w6 = 3; m[7] = 4;",
    "a[1] = 4611686018427387904;",
    "k = 3;",
    "k = 9;",
    "b = row(2, 0);",
    "q = nothing();",
];

struct Generator(Rng);

pub(crate) fn program(seed: u64) -> String {
    let mut generator = Generator(Rng::with_seed(seed));
    let body = generator.repetition(&["i", "j"]) + &generator.repetition(&["i"]);
    let surprises: String = (0..4)
        .map(|index| {
            // The last ones can end the program.
            let (first, known) =
                if index < 3 { (20, SURPRISES.len() - 3) } else { (50, SURPRISES.len()) };
            let (round, what) =
                (generator.0.u32(first..ROUNDS), generator.pick(&SURPRISES[..known]));
            format!("if (t {} {round}) {{ {what} }}\n", generator.pick(&["==", ">"]))
        })
        .collect();
    format!(
        r#"{PRELUDE}
function f(t, k, g, h, a, b, p, q, m, w) {{ s = 0; i = 0; j = 0; text = ""; kept = p;
{body}w.kept = kept; return s + " " + text; }}
function main() {{ w = words(); t = 0;
  while (t < {ROUNDS}) {{
    k = t - t / 3 * 3; g = grid(4); h = grid(4); a = row(4, t); b = row(4, 5); p = point(t); q = point(1); m = map(w, 0);
    {surprises}
    println(f(t, k, g, h, a, b, p, q, m, w));
    println(total(a) + " " + total(g[1]) + " " + total(h[2]) + " " + p.x + " " + w.kept.y + " " + m.key + " " + m[w[5]]);
    t = t + 1; }} }}
"#
    )
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.0.usize(..choices.len())]
    }

    fn repetition(&mut self, counters: &[&str]) -> String {
        let [counter, inner @ ..] = counters else { return String::new() };
        let statements = |this: &mut Self| -> String {
            (0..this.0.u32(..4)).map(|_| this.statement() + "\n").collect()
        };
        let (before, nested, after) = (statements(self), self.repetition(inner), statements(self));
        let limit = self.pick(&["4", "4", "k + 2 - k / 3 * 2"]);
        format!(
            "{counter} = 0; while ({counter} < {limit}) {{\n{before}{nested}{after}{counter} = {counter} + 1; }} {counter} = 1;\n"
        )
    }

    fn statement(&mut self) -> String {
        match self.0.u32(..20) {
            0..5 => format!("{} = {} - {};", self.place(), self.place(), self.place()),
            5..8 => format!("s = s + {};", self.place()),
            8..13 => format!("if ({}) {{ {} }}", self.condition(), self.statement()),
            13 => format!(
                "if ({}) {{ {} }} else {{ {} }}",
                self.condition(),
                self.statement(),
                self.statement()
            ),
            14 => format!("g[{}] = {};", self.index(), self.pick(&["a", "b", "h[k]"])),
            15 => format!(
                "text = {};",
                self.pick(&["text + s", "s + (\"\" + text)", "text + w[i]", "w[j + 4] + text"])
            ),
            16 => format!("kept = {}({});", self.pick(&["point", "turned"]), self.place()),
            17 => format!("if (t > {}) {{ s = s + grown(kept, i).v.x; }}", self.0.u32(20..ROUNDS)),
            18 => "n = new(); n[w[i]] = s; n[w[j]] = t; s = n[w[i]] + n[w[j]];".to_owned(),
            _ => "if (i + j + t == 55) { println(stacktrace() == \"\"); }".to_owned(),
        }
    }

    fn index(&mut self) -> &'static str {
        self.pick(&["i", "j", "k", "k", "1", "3 - i"])
    }

    fn place(&mut self) -> String {
        match self.0.u32(..10) {
            0..4 => format!("{}[{}][{}]", self.pick(&["g", "h"]), self.index(), self.index()),
            4..7 => format!("{}[{}]", self.pick(&["a", "b"]), self.index()),
            7..9 => self.pick(&["p.x", "q.x", "q.y", "kept.x", "p[w[0]]"]).to_owned(),
            _ => format!("m[{}]", self.pick(&["w[i]", "w[j + 4]", "w[2]", "\"k\" + \"ey\""])),
        }
    }

    fn condition(&mut self) -> String {
        match self.0.u32(..6) {
            0..3 => self
                .pick(&["i > 0", "j != 1", "i != j", "k > 0", "isNull(q) == (1 == 0)"])
                .to_owned(),
            3 => format!("{} < {}", self.place(), self.place()),
            _ => format!(
                "w[{} + 2] == {}",
                self.index(),
                self.pick(&["w[j + 2]", "\"key\"", "w[5]", "text", "s"])
            ),
        }
    }
}
