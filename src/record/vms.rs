//! Gives each VM that a script starts a folder of its own, since each numbers its compilations from 1.
//!
//! A VM reads a file of options as it starts, and then makes its log. As soon as that is seen, the
//! file is changed to name the next folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use seaglass_analysis::recording::{EachVm, names};

use super::contents::Contents;
use super::files::{files_in, logs_in, process_of};
use super::folder::Folder;

pub(super) struct Vms<'a> {
    folder: &'a Folder,
    each: Option<&'a EachVm>,
    /// The number of the folder that the next VM will get.
    next: usize,
}

impl<'a> Vms<'a> {
    pub(super) fn prepare(folder: &'a Folder, each: Option<&'a EachVm>) -> io::Result<Self> {
        let mut vms = Self { folder, each, next: 0 };
        vms.advance().map(|()| vms)
    }

    fn path(&self, number: usize) -> PathBuf {
        self.folder.path().join(format!("vm-{number}"))
    }

    fn advance(&mut self) -> io::Result<()> {
        let Some(each) = self.each else { return Ok(()) };
        fs::create_dir_all(self.path(self.next + 1))?;
        self.write_options(&each.text(&format!(
            "{}/vm-{}",
            self.folder.plain_name(),
            self.next + 1
        )))?;
        self.next += 1;
        Ok(())
    }

    /// A VM that starts meanwhile reads either the old file or the new one.
    fn write_options(&self, text: &str) -> io::Result<()> {
        let file = self.folder.path().join(names::VM_OPTIONS);
        let draft = file.with_extension("new");
        fs::write(&draft, text).and_then(|()| fs::rename(&draft, &file))
    }

    /// Moves on if a VM has taken the present folder. If that fails, the next one shares it.
    pub(super) fn keep_apart(&mut self) {
        if self.each.is_some() && files_in(&self.path(self.next)).next().is_some() {
            _ = self.advance();
        }
    }

    /// The folders that each hold a run. VMs that recorded nothing, such as a build tool's own, lose
    /// theirs, and if one is left its files move up.
    pub(super) fn finish(self, missing: &mut Vec<String>) -> Vec<PathBuf> {
        let top = self.folder.path();
        if self.each.is_none() {
            return vec![top.to_owned()];
        }
        // The file stays, since a daemon may yet start a VM, which would fail without it.
        _ = self.write_options("");
        _ = fs::remove_dir(self.path(self.next));
        let all: Vec<_> =
            (1..=self.next).map(|number| self.path(number)).filter(|it| it.is_dir()).collect();
        all.iter().for_each(|vm| unite_with_profile(top, vm));
        let (idle, mut runs): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|vm| Contents::of(vm).is_empty());
        let is_top_used = !Contents::of(top).is_empty();
        if is_top_used || !runs.is_empty() {
            idle.iter().for_each(|vm| drop(fs::remove_dir_all(vm)));
        }
        for shared in runs.iter().filter(|vm| logs_in(vm).count() > 1) {
            missing.push(format!(
                "several VMs started at the same moment, so their records are mixed in {}",
                shared.display()
            ));
        }
        if let [only] = &runs[..]
            && !is_top_used
            && files_in(only).all(|file| move_to(&file, top).is_ok())
        {
            _ = fs::remove_dir(only);
            runs.clear();
        }
        if is_top_used || runs.is_empty() {
            runs.insert(0, top.to_owned());
        }
        // If no VM recorded anything, their logs may say why.
        runs.extend(idle.into_iter().filter(|vm| vm.is_dir()));
        runs
    }
}

/// A launcher that took options from a variable of its own wrote its profile at the top, and
/// perhaps its trace too. The process's number tells whose it is.
fn unite_with_profile(top: &Path, vm: &Path) {
    for log in logs_in(vm) {
        let process = process_of(&log, names::VM_LOG);
        for profile in files_in(top).filter(|file| process_of(file, names::PROFILE) == process) {
            _ = if vm.join(names::TRACE).exists() {
                move_to(&profile, vm)
            } else {
                move_to(&log, top)
            };
        }
    }
}

fn move_to(file: &Path, folder: &Path) -> io::Result<()> {
    fs::rename(file, folder.join(file.file_name().unwrap_or_default()))
}
