//! What random programs are made of.

pub(crate) const PRELUDE: &str = "\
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
pub(crate) enum Type {
    Number,
    Boolean,
    Text,
    Vector,
    Shape,
    Function,
}

pub(crate) const TYPES: [Type; 6] =
    [Type::Number, Type::Boolean, Type::Text, Type::Vector, Type::Shape, Type::Function];

/// Each form of an expression of the type. A capital after `$` is a part of that type, and a small
/// letter the same in the scope of a new number, which is `#`.
pub(crate) fn forms(wanted: Type) -> &'static [&'static str] {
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
            "Shape.size $S",
            "Integer.+ $N $N",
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
            "(unless $B $N ...) $N",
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

pub(crate) fn literals(wanted: Type) -> &'static [&'static str] {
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
