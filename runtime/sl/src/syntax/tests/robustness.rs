//! Deep, large and damaged programs.

use crate::syntax::{MAX_DEPTH, parse, parse_expression};

/// Half of what the runtime gives the parser.
const STACK_BYTES: usize = 128 << 20;

/// Checks the limit on a body of the form `open`... `core` `close`... `end`, in which each
/// repetition adds `levels` levels to the two of the function's block and the core.
fn check_depth_limit([open, core, close, end]: [&str; 4], levels: usize) {
    let parse_repeated = |count: usize| {
        parse(&format!("function f() {{{}{core}{}{end}}}", open.repeat(count), close.repeat(count)))
    };
    let most = (MAX_DEPTH - 2) / levels;
    assert_eq!(parse_repeated(most).err(), None, "{open}{core}{close}");
    for count in [most + 1, most * 20] {
        let error = parse_repeated(count).err().unwrap();
        assert!(error.message.starts_with("nested too deeply"), "{open}{core}{close}: {error:?}");
    }
}

#[test]
fn every_kind_of_depth_has_the_same_limit() {
    let checks = || {
        check_depth_limit(["(", "1", ")", ";"], 1);
        check_depth_limit(["f(", "1", ")", ";"], 1);
        check_depth_limit(["a[", "1", "]", ";"], 1);
        check_depth_limit(["a = ", "1", "", ";"], 1);
        check_depth_limit(["a.b = ", "1", "", ";"], 1);
        check_depth_limit(["", "1", " + 1", ";"], 1);
        check_depth_limit(["", "a", ".b()", ";"], 2);
        check_depth_limit(["(", "1", ") + 1", ";"], 2);
        check_depth_limit(["1 || 1 && 1 < 1 + 1 * (", "1", ")", ";"], 6);
        check_depth_limit(["if (1) {", "1;", "}", ""], 1);
        check_depth_limit(["while (1) {", "1;", "}", ""], 1);
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(checks).unwrap().join().unwrap();
}

#[test]
fn length_is_not_depth() {
    const LOCALS: usize = 20_000;
    let body: String = (0..LOCALS).map(|index| format!("if (v{index} = 1) {{}}\n")).collect();
    let functions = parse(&format!("function f() {{{body}}}")).unwrap();
    assert_eq!(functions[0].variables.len(), LOCALS);
}

/// A xorshift generator, whose sequence is the same everywhere.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % bound as u64) as usize
    }

    /// Deletes, inserts or replaces a few of the words of `text`.
    fn mutate(&mut self, text: &str) -> String {
        let pool: Vec<&str> = PROGRAM.split(' ').chain(ODDITIES).collect();
        let mut words: Vec<&str> = text.split(' ').collect();
        for _ in 0..=self.below(3) {
            let place = self.below(words.len());
            let removed = place..place + self.below(2);
            let added = (self.below(3) > 0).then(|| pool[self.below(pool.len())]);
            words.splice(removed, added);
        }
        words.join([" ", ""][self.below(2)])
    }
}

const PROGRAM: &str = "function f ( a , b ) { while ( a < 10 && b != \"é\" ) { if ( o . k || c ) \
                       { break ; } else { continue ; } x = o [ 0 ] = g ( 1 , ( 2 ) ) * 3 ; } \
                       debugger ; return a - 1 ; } function g ( ) { /* c */ return ; }";
const EXPRESSION: &str = "a = o . k [ 1 ] = f ( a , \"é\" ) + ( 2 * a ) ;";
const ODDITIES: [&str; 10] = ["\"", "/*", "//", "!", "&", "😀", "\0", "\r", "\n", "\u{feff}"];

#[test]
fn a_mutated_program_parses_or_gets_an_error_within_its_text() {
    let mut random = Random(0x5EA6_1A55);
    let (mut accepted, mut refused) = (0, 0);
    for _ in 0..3_000 {
        let program = random.mutate(PROGRAM);
        let expression = random.mutate(EXPRESSION);
        let outcomes = [
            (&program, parse(&program).err()),
            (&expression, parse_expression(&expression, &[("a", 0)]).err()),
        ];
        for (text, error) in outcomes {
            let Some(error) = error else {
                accepted += 1;
                continue;
            };
            refused += 1;
            assert!(text.get(error.span.clone()).is_some(), "{error:?} in {text:?}");
            assert!(!error.message.contains(char::is_control), "{error:?} in {text:?}");
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} accepted, {refused} refused");
}
