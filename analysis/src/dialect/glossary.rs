//! Questions about what a compiler's words mean.

use seaglass_formats::{NodeClass, Value};

pub(crate) trait GlossaryWords {
    /// What nodes of a class do.
    fn explain_class(&self, class: &NodeClass) -> Option<&'static str>;

    /// What a property of a node or of a graph means.
    fn explain_property(&self, key: &str) -> Option<&'static str>;

    /// What one value of a property means.
    fn explain_value(&self, key: &str, value: &Value) -> Option<String>;

    /// What the compiler's way of writing a value's type and range means.
    fn explain_stamp(&self, stamp: &str) -> Option<String>;
}
