//! The program elements that BGV can name. They are Java's, but any compiler can map its own
//! modules and functions onto classes and methods.

use std::sync::Arc;

/// A class, or an enum with the names of its constants.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    /// The full name, such as `a.b.Outer$Inner`.
    pub name: Arc<str>,
    /// The names of the constants by ordinal, if this is an enum.
    pub constants: Option<Box<[Arc<str>]>>,
}

impl Class {
    /// A class that is not an enum.
    pub fn new(name: impl Into<Arc<str>>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), constants: None })
    }

    /// An enum with the given constants.
    pub fn enumeration(
        name: impl Into<Arc<str>>,
        constants: impl IntoIterator<Item = impl Into<Arc<str>>>,
    ) -> Arc<Self> {
        let constants = constants.into_iter().map(Into::into).collect();
        Arc::new(Self { name: name.into(), constants: Some(constants) })
    }

    /// The name without its package: `Outer$Inner`.
    pub fn simple_name(&self) -> &str {
        self.name.rsplit_once('.').map_or(&self.name, |(_, simple)| simple)
    }

    /// The constant of this enum that has the given name.
    pub fn constant(self: &Arc<Self>, name: &str) -> Option<EnumValue> {
        let ordinal = self.constants.as_ref()?.iter().position(|constant| &**constant == name)?;
        Some(EnumValue { class: Arc::clone(self), ordinal: ordinal.try_into().ok()? })
    }
}

/// One constant of an enum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EnumValue {
    /// The enum.
    pub class: Arc<Class>,
    /// The position among the enum's constants.
    pub ordinal: i32,
}

impl EnumValue {
    /// The constant's name, or `?` if the enum has no such ordinal.
    pub fn name(&self) -> &str {
        let constant = || self.class.constants.as_ref()?.get(usize::try_from(self.ordinal).ok()?);
        constant().map_or("?", |name| name)
    }
}

/// A method, or any other function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Method {
    /// The class that declares it.
    pub class: Arc<Class>,
    /// Its name alone.
    pub name: Arc<str>,
    /// Its parameter and result types.
    pub signature: Arc<Signature>,
    /// The JVM's modifier bits.
    pub modifiers: i32,
    /// Its JVM bytecode, if the dump has it.
    pub bytecode: Option<Box<[u8]>>,
}

impl Method {
    /// A method with no parameters, result, modifiers or bytecode.
    pub fn new(class: Arc<Class>, name: impl Into<Arc<str>>) -> Arc<Self> {
        let signature = Arc::new(Signature::default());
        Arc::new(Self { class, name: name.into(), signature, modifiers: 0, bytecode: None })
    }
}

/// The types that a method takes and gives, as JVM descriptors such as `I`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// The parameter types, in order.
    pub parameters: Box<[Arc<str>]>,
    /// The result type.
    pub result: Arc<str>,
}

impl Default for Signature {
    /// No parameters and no result.
    fn default() -> Self {
        Self { parameters: Box::default(), result: "V".into() }
    }
}

/// A field of a class.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// The class that declares it.
    pub class: Arc<Class>,
    /// Its name alone.
    pub name: Arc<str>,
    /// The name of its type.
    pub type_name: Arc<str>,
    /// The JVM's modifier bits.
    pub modifiers: i32,
}

impl Field {
    /// A field with no modifiers.
    pub fn new(
        class: Arc<Class>,
        name: impl Into<Arc<str>>,
        type_name: impl Into<Arc<str>>,
    ) -> Arc<Self> {
        Arc::new(Self { class, name: name.into(), type_name: type_name.into(), modifiers: 0 })
    }
}
