//! IGV's XML, and the pane of bytecode.

use crate::driver::Driver;
use crate::{fixture, opening};

#[test]
fn bytecode_and_nodes_lead_to_each_other() {
    let mut window = Driver::open(opening(fixture("c2/cut-off.xml")));
    window.click("Bytecode");
    window.click("Bytecode 4 invokestatic");
    window.get("Java frame Tiny.inner:9");
    assert!(window.get("Bytecode 4 invokestatic").is_selected);

    window.select("id=12");
    window.select("id=10");
    assert!(window.get("Bytecode 1 ireturn").is_selected);
}
