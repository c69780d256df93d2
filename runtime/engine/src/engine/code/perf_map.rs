//! `--engine.PerfMap`: names machine code for Linux's `perf`, in the file where that looks.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, Write};
use std::rc::Rc;
use std::sync::LazyLock;

use super::Compiled;
use crate::printable;

/// One for all the engines of a process. What is there already is an earlier process's, or a link
/// that somebody else has laid, so it is never written to.
static FILE: LazyLock<Result<File, String>> = LazyLock::new(|| {
    let path = format!("/tmp/perf-{}.map", std::process::id());
    let _ = fs::remove_file(&path);
    File::create_new(&path).map_err(|error| format!("cannot write {path}: {error}"))
});

#[derive(Default)]
pub(super) struct PerfMap {
    /// The map cannot say that an address has changed hands, so what it names is never freed.
    named: RefCell<Vec<Rc<Compiled>>>,
}

impl PerfMap {
    /// Only the first failure is returned.
    pub(super) fn add(&self, code: &Rc<Compiled>) -> io::Result<()> {
        let mut named = self.named.borrow_mut();
        named.push(Rc::clone(code));
        let mut file = match &*FILE {
            Ok(file) => file,
            Err(why) if named.len() == 1 => return Err(io::Error::other(why.as_str())),
            Err(_) => return Ok(()),
        };
        let (start, size) = (code.machine_code.address(), code.machine_code.bytes().len());
        let (name, number) = (printable(code.report.name()), code.report.number());
        file.write_all(format!("{start:x} {size:x} {name} [compilation {number}]\n").as_bytes())
    }
}
