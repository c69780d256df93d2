//! JSON that cannot steer a terminal.

use seaglass_engine::steers_terminal;
use serde_json::Value;

/// JSON only has to escape the first 32 characters. The others occur nowhere but in its strings.
pub(crate) fn to_string(value: &Value) -> String {
    let mut text = String::new();
    for character in value.to_string().chars() {
        match steers_terminal(character) {
            true => text += &format!("\\u{:04x}", u32::from(character)),
            false => text.push(character),
        }
    }
    text
}
