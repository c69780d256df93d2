//! The class, ports and properties of each operation.
//!
//! A node that means what one of Graal's means gets that node's class, so that the filters of
//! other tools work on it. The rest are in a package of our own.

use std::sync::{Arc, LazyLock};

use seaglass_compiler::{
    Arithmetic, CalleeAddress, Comparison, Division, FloatArithmetic, FloatComparison,
    FloatFunction, Graph, NodeId, Op, PointId, Range, Reason, Shortcut, Stamp,
};
use seaglass_engine::SlowPath;
use seaglass_engine::report::Compilation;
use seaglass_formats::{self as bgv, Class, EdgeKind, EnumValue, Field};
use seaglass_heap::{Kinds, Shape, ShapeId, Value};

use crate::positions::guest_method;
use crate::sketch::Sketch;

/// How much of a long string or number a constant shows.
const MOST_CHARACTERS: usize = 60;

pub(crate) fn id(node: NodeId) -> bgv::NodeId {
    node.as_u32() as bgv::NodeId
}

pub(crate) fn graal(name: &'static str, template: &'static str) -> Sketch {
    Sketch::new("jdk.graal.compiler.nodes.", name, template)
}

fn own(name: &'static str, template: &'static str) -> Sketch {
    Sketch::new("seaglass.nodes.", name, template)
}

/// A stamp in one word.
pub(crate) fn sort(stamp: Stamp) -> &'static str {
    match stamp {
        Stamp::Integer(_) => "i64",
        Stamp::Float => "f64",
        _ => "a",
    }
}

/// A node that is not part of the frame of its block.
pub(crate) fn sketch(graph: &Graph, node: NodeId, compilation: &Compilation) -> Sketch {
    let inputs: Vec<bgv::NodeId> = graph.inputs(node).into_iter().map(id).collect();
    let op = &graph[node].op;
    if let Some((sketch, ports)) = expression(op).or_else(|| float(op)).or_else(|| memory(op)) {
        let kind = |port| if port == "condition" { EdgeKind::Condition } else { EdgeKind::Value };
        let edges = ports.iter().zip(inputs);
        return edges.fold(sketch, |sketch, (&port, input)| sketch.edge(port, kind(port), input));
    }
    constant(graph, node, compilation)
        .or_else(|| with_state(graph, node, &inputs, compilation))
        .or_else(|| object(op, node, &inputs))
        .unwrap_or_else(|| {
            own("OperationNode", "{p#operation}")
                .edges("values", EdgeKind::Value, inputs.iter().copied())
                .with("operation", op.to_string())
        })
}

fn constant(graph: &Graph, node: NodeId, compilation: &Compilation) -> Option<Sketch> {
    let text = match &graph[node].op {
        Op::Truth(truth) => {
            return Some(graal("LogicConstantNode", "{p#value}").with("value", *truth));
        }
        Op::Parameter(index) => {
            return Some(graal("ParameterNode", "P({p#index})").with("index", *index as i32));
        }
        Op::Constant(value) => constant_text(*value, compilation),
        Op::Integer(integer) => integer.to_string(),
        Op::Float(bits) => format!("{:?}", f64::from_bits(*bits)),
        Op::Shape(shape) if shape.id().is_fixed() => format!("Shape({shape:?})"),
        Op::Shape(shape) => format!("Shape{shape:?}"),
        Op::Address(name, _) => format!("&{name}"),
        _ => return None,
    };
    let sketch = graal("ConstantNode", "C({p#rawvalue}) {p#stampKind}")
        .with("stampKind", sort(graph[node].stamp));
    Some(sketch.with("rawvalue", text.as_str()).with("toString", text))
}

fn constant_text(value: Value, compilation: &Compilation) -> String {
    let whole =
        compilation.constant_text(value).map_or_else(|| format!("{value:?}"), str::to_owned);
    let mut text: String = whole.chars().take(MOST_CHARACTERS).collect();
    if text.len() < whole.len() {
        text.push_str("...");
    }
    if value.is(Kinds::TEXT) { format!("{text:?}") } else { text }
}

type WithPorts = (Sketch, &'static [&'static str]);

fn expression(op: &Op) -> Option<WithPorts> {
    let binary = |name, template| (graal(name, template), &["x", "y"][..]);
    Some(match op {
        Op::Tag => (own("TagNode", "Tag"), &["value"]),
        Op::Untag => (own("UntagNode", "Untag"), &["value"]),
        Op::TagObject => (own("TagObjectNode", "TagObject"), &["address"]),
        Op::StackPointer => (own("StackPointerNode", "StackPointer"), &[]),
        Op::CallerRecord => (own("CallerRecordNode", "CallerRecord"), &[]),
        Op::Conditional => {
            (graal("calc.ConditionalNode", ""), &["condition", "trueValue", "falseValue"])
        }
        Op::Arithmetic(Arithmetic::Add) => binary("calc.AddNode", "+"),
        Op::Arithmetic(Arithmetic::Subtract) => binary("calc.SubNode", "-"),
        Op::Arithmetic(Arithmetic::Multiply | Arithmetic::MultiplyExact) => {
            binary("calc.MulNode", "*")
        }
        Op::Arithmetic(Arithmetic::MultiplyHigh) => binary("calc.IntegerMulHighNode", "*H"),
        Op::Arithmetic(Arithmetic::And) => binary("calc.AndNode", "&"),
        Op::Arithmetic(Arithmetic::Or) => binary("calc.OrNode", "|"),
        Op::Arithmetic(Arithmetic::Xor) => binary("calc.XorNode", "^"),
        Op::Arithmetic(Arithmetic::ShiftLeft) => binary("calc.LeftShiftNode", "<<"),
        Op::Arithmetic(Arithmetic::ShiftRight) => binary("calc.RightShiftNode", ">>"),
        Op::Arithmetic(Arithmetic::ShiftRightUnsigned) => {
            binary("calc.UnsignedRightShiftNode", ">>>")
        }
        Op::Divide(Division::Signed) => binary("calc.SignedDivNode", "/"),
        Op::Divide(known) => {
            let bits = if *known == Division::Narrow { 32 } else { 64 };
            (graal("calc.UnsignedDivNode", "|/|").with("bits", bits), &["x", "y"])
        }
        Op::Compare(Comparison::Equal) => binary("calc.IntegerEqualsNode", "=="),
        Op::Compare(Comparison::Less) => binary("calc.IntegerLessThanNode", "<"),
        Op::Compare(Comparison::Below) => binary("calc.IntegerBelowNode", "|<|"),
        Op::Identical => binary("calc.ObjectEqualsNode", "=="),
        Op::IsKind(Kinds::NULL) => (graal("calc.IsNullNode", ""), &["value"]),
        Op::IsKind(kinds) => {
            let kinds =
                if *kinds == Kinds::PRESENT { "assigned".to_owned() } else { kinds.to_string() };
            (own("IsKindNode", "Is {p#kinds}").with("kinds", kinds), &["value"])
        }
        Op::HasShape { name, .. } | Op::HasShapeAmong { name, .. } | Op::IsFamily { name, .. } => {
            (instance_of(name), &["value"])
        }
        Op::BothSmall => (own("BothSmallNode", "BothSmall"), &["x", "y"]),
        Op::InRange(Range::SMALL) => (own("FitsSmallNode", "FitsSmall"), &["value"]),
        Op::InRange(range) => {
            (own("InRangeNode", "In {p#range}").with("range", range.to_string()), &["value"])
        }
        Op::ProductFits => (own("ProductFitsNode", "ProductFits"), &["x", "y"]),
        Op::Unwinding => (own("UnwindingNode", "Unwinding"), &["value"]),
        _ => return None,
    })
}

fn instance_of(checked: &str) -> Sketch {
    graal("java.InstanceOfNode", "InstanceOf {p#checkedStamp}").with("checkedStamp", checked)
}

fn float(op: &Op) -> Option<WithPorts> {
    let binary = |name, template| (graal(name, template), &["x", "y"][..]);
    let unary = |sketch| (sketch, &["value"][..]);
    let round = |mode: &str| graal("calc.RoundNode", "Round {p#mode}").with("mode", mode);
    let convert = |how: &str| graal("calc.FloatConvertNode", "FloatConvert {p#op}").with("op", how);
    Some(match op {
        Op::FloatArithmetic(FloatArithmetic::Add) => binary("calc.AddNode", "+"),
        Op::FloatArithmetic(FloatArithmetic::Subtract) => binary("calc.SubNode", "-"),
        Op::FloatArithmetic(FloatArithmetic::Multiply) => binary("calc.MulNode", "*"),
        Op::FloatArithmetic(FloatArithmetic::Divide) => binary("calc.FloatDivNode", "/"),
        Op::FloatCompare(FloatComparison::Equal) => binary("calc.FloatEqualsNode", "=="),
        Op::FloatCompare(FloatComparison::Less) => binary("calc.FloatLessThanNode", "<"),
        Op::FloatCompare(FloatComparison::LessOrEqual) => {
            (own("FloatLessOrEqualNode", "<="), &["x", "y"])
        }
        Op::FloatFunction(FloatFunction::Negate) => unary(graal("calc.NegateNode", "")),
        Op::FloatFunction(FloatFunction::Abs) => unary(graal("calc.AbsNode", "")),
        Op::FloatFunction(FloatFunction::Sqrt) => unary(graal("calc.SqrtNode", "")),
        Op::FloatFunction(FloatFunction::Floor) => unary(round("DOWN")),
        Op::FloatFunction(FloatFunction::Ceil) => unary(round("UP")),
        Op::FloatFunction(FloatFunction::Truncate) => unary(round("TRUNCATE")),
        Op::ToFloat => unary(convert("L2D")),
        Op::ToInteger => unary(convert("D2L")),
        Op::UnboxFloat => unary(graal("extended.UnboxNode", "").with("boxingKind", "double")),
        Op::NewInstance(shape) if shape.id() == ShapeId::FLOAT => {
            unary(graal("extended.BoxNode$AllocatingBoxNode", "Box").with("boxingKind", "double"))
        }
        _ => return None,
    })
}

fn memory(op: &Op) -> Option<WithPorts> {
    let field = |holder: &str, name: &str| Field::new(Class::new(holder), name, "Value");
    let load = |holder, name| {
        graal("java.LoadFieldNode", "LoadField#{p#field/s}").with("field", field(holder, name))
    };
    let store = |holder, name| {
        graal("java.StoreFieldNode", "StoreField#{p#field/s}").with("field", field(holder, name))
    };
    Some(match op {
        Op::LoadShape => (load("DynamicObject", "shape"), &["object"]),
        Op::LoadElements => (load("DynamicObject", "elements"), &["object"]),
        Op::LoadField(field) => {
            (load("Object", &field.name).with("slot", field.slot as i32), &["object"])
        }
        Op::StoreField(field) => {
            (store("Object", &field.name).with("slot", field.slot as i32), &["object", "value"])
        }
        Op::LoadFieldAt(name) => (load("Object", name), &["object", "slot"]),
        Op::StoreFieldAt(name) => (store("Object", name), &["object", "slot", "value"]),
        Op::LoadMember(member) => {
            (load(member.holder(), member.name()).with("slot", member.slot() as i32), &["object"])
        }
        Op::StoreMember(member) => {
            let store = store(member.holder(), member.name());
            (store.with("slot", member.slot() as i32), &["object", "value"])
        }
        Op::AddField(shape) => {
            let (_, field) = shape.last_step()?;
            (
                store("Object", &field.name)
                    .with("slot", field.slot as i32)
                    .with("newShape", format!("{shape:?}")),
                &["object", "value"],
            )
        }
        Op::ArrayLength => (graal("java.ArrayLengthNode", ""), &["array"]),
        Op::LoadIndexed => (graal("java.LoadIndexedNode", ""), &["array", "index"]),
        Op::StoreIndexed => (graal("java.StoreIndexedNode", ""), &["array", "index", "value"]),
        Op::LoadVariable(word) => {
            (own("LoadVariableNode", "LoadVariable({p#word})").with("word", *word as i32), &[])
        }
        Op::StoreVariable(word) => {
            let store = own("StoreVariableNode", "StoreVariable({p#word})");
            (store.with("word", *word as i32), &["value"])
        }
        Op::Count => (own("CountNode", "Count"), &["address"]),
        Op::EnsureVirtualized => (graal("virtual.EnsureVirtualizedNode", ""), &["object"]),
        Op::Read(access) => {
            let read =
                graal("memory.ReadNode", "Read#{p#location/s}").with("location", &*access.location);
            (read.with("offset", access.offset), &["address"])
        }
        Op::Write(access) => {
            let write = graal("memory.WriteNode", "Write#{p#location/s}")
                .with("location", &*access.location);
            (write.with("offset", access.offset), &["address", "value"])
        }
        Op::Return => (graal("ReturnNode", ""), &["result"]),
        Op::Unwind => (graal("UnwindNode", ""), &[]),
        _ => return None,
    })
}

/// The nodes that have a frame state: calls, and the ways out of compiled code.
fn with_state(
    graph: &Graph,
    node: NodeId,
    inputs: &[bgv::NodeId],
    compilation: &Compilation,
) -> Option<Sketch> {
    let state = graph.state(node).map(id);
    Some(match &graph[node].op {
        Op::Guard { expected, reason } => {
            with_reason(graal("FixedGuardNode", "FixedGuard(!={p#negated}) {p#reason/s}"), *reason)
                .edge("stateBefore", EdgeKind::State, state)
                .edge("condition", EdgeKind::Condition, inputs[0])
                .with("negated", !expected)
        }
        Op::Deoptimize { reason, guard } => {
            with_reason(graal("DeoptimizeNode", "Deopt {p#reason/s}"), *reason)
                .edge("stateBefore", EdgeKind::State, state)
                .with("debugId", id(guard.unwrap_or(node)))
        }
        Op::Safepoint => graal("SafepointNode", "").edge("stateBefore", EdgeKind::State, state),
        op if let Some(callee) = op.callee() => match callee.address {
            // It mostly makes no call, so tools must not take it for one.
            _ if matches!(op, Op::ShortcutCall { .. }) => {
                own("ShortcutNode", "Shortcut#{p#descriptorName/s}")
                    .with("descriptorName", &*callee.name)
            }
            CalleeAddress::Runtime(_) => {
                graal("extended.ForeignCallNode", "ForeignCall#{p#descriptorName/s}")
                    .with("descriptorName", &*callee.name)
            }
            _ => graal("InvokeNode", "Invoke#{p#targetMethod/s}")
                .with("targetMethod", guest_method(compilation, &callee.name)),
        }
        .edge("stateDuring", EdgeKind::State, state)
        .edges("arguments", EdgeKind::Value, inputs.iter().copied())
        .with("effects", format!("{:?}", callee.effects))
        .with_any("slowPath", compilation.slow_path(callee).map(SlowPath::words))
        .with_any("directEntry", compilation.is_direct(callee).then_some(true))
        .with_any("lookUp", table_of(op))
        .with_any("keepsRegisters", matches!(op, Op::RareCall(_)).then_some(true)),
        Op::FrameState { point, values } => {
            frame_state(*point, state, inputs.split_at(*values as usize), compilation)
        }
        _ => return None,
    })
}

/// What makes a call quick, or mostly spares it.
fn table_of(call: &Op) -> Option<&'static str> {
    match call {
        Op::CachedCall(_) => Some("shape cache"),
        Op::IndirectCall(_) => Some("entry table"),
        Op::ShortcutCall { shortcut: Shortcut::EqualTexts, .. } => Some("short strings"),
        Op::ShortcutCall { .. } => Some("key cache"),
        _ => None,
    }
}

/// A guest function has no bytecode, so its line stands in for the `bci`.
fn frame_state(
    point: PointId,
    outer: Option<bgv::NodeId>,
    (values, objects): (&[bgv::NodeId], &[bgv::NodeId]),
    compilation: &Compilation,
) -> Sketch {
    let frame = compilation.state(point);
    let variables: Vec<&str> =
        frame.variables.iter().map(|&slot| &*frame.function.variables[slot].name).collect();
    graal("FrameState", "@{p#code/s}:{p#bci}")
        .edge("outerFrameState", EdgeKind::State, outer)
        .edges("values", EdgeKind::Value, values.iter().copied())
        .edges("virtualObjectMappings", EdgeKind::State, objects.iter().copied())
        .with("code", guest_method(compilation, &frame.function.name))
        .with("bci", frame.section.as_ref().map_or(0, |section| section.line() as i32))
        .with("localsSize", variables.len() as i32)
        .with("stackSize", (values.len() - variables.len()) as i32)
        .with("locals", variables.join(", "))
}

/// Objects, allocated or removed.
fn object(op: &Op, node: NodeId, inputs: &[bgv::NodeId]) -> Option<Sketch> {
    // An object may skip slots.
    let values = |shape: &Shape, slots: &[bgv::NodeId]| match shape.id().is_fixed() {
        true => slots.to_vec(),
        false => shape.fields().iter().map(|field| slots[field.slot]).collect(),
    };
    Some(match op {
        Op::NewInstance(shape) => graal("java.NewInstanceNode", "New {p#instanceClass/s}")
            .edges("values", EdgeKind::Value, values(shape, inputs))
            .with("instanceClass", object_type(shape)),
        Op::VirtualInstance => {
            graal("virtual.VirtualInstanceNode", "VirtualInstance({p#objectId}) {p#type/s}")
                .with("objectId", id(node))
                .with("type", "Object")
        }
        Op::VirtualState(shape) => graal("virtual.VirtualObjectState", "")
            .edge("object", EdgeKind::Value, inputs[0])
            .edges("values", EdgeKind::Value, values(shape, &inputs[1..]))
            .with("type", object_type(shape)),
        _ => return None,
    })
}

fn object_type(shape: &Shape) -> String {
    if shape.id().is_fixed() { shape.name().to_owned() } else { format!("Object{shape:?}") }
}

fn with_reason(sketch: Sketch, reason: Reason) -> Sketch {
    static REASONS: LazyLock<Arc<Class>> = LazyLock::new(|| {
        Class::enumeration(
            "seaglass.DeoptimizationReason",
            Reason::ALL.iter().map(|reason| format!("{reason:?}")),
        )
    });
    static ACTIONS: LazyLock<Arc<Class>> = LazyLock::new(|| {
        Class::enumeration("jdk.vm.ci.meta.DeoptimizationAction", ["None", "InvalidateReprofile"])
    });
    let action = EnumValue { class: Arc::clone(&ACTIONS), ordinal: reason.invalidates().into() };
    sketch.with("reason", REASONS.constant(&format!("{reason:?}"))).with("action", action)
}
