//! What an installed JDK or language offers, told from its files without running it.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::dialect::Release;

/// A launcher lies at most this far below the top of its installation.
const MAX_DEPTH: usize = 5;
/// GraalVM's launchers, both the small programs and the scripts, read this variable.
const LAUNCHER_MARK: &[u8] = b"VERBOSE_GRAALVM_LAUNCHERS";
const MAX_LAUNCHER_BYTES: u64 = 4 << 20;
/// Only GraalVM has programs of these names, so a version manager's stand-in counts too.
const OWN_NAMES: [&str; 3] = ["graalpy", "graalpython", "truffleruby"];
/// These are launchers if they are part of a GraalVM.
const SHARED_NAMES: [&str; 9] =
    ["js", "node", "python", "python3", "ruby", "lli", "wasm", "R", "Rscript"];

/// A folder with a `release` file.
pub(super) struct Home {
    path: PathBuf,
    /// As it is written. A JDK that is no GraalVM has none.
    pub(super) version: Option<String>,
}

impl Home {
    /// The installation that a program belongs to.
    pub(super) fn around(program: &Path) -> Option<Self> {
        let program = program.canonicalize().ok()?;
        // A language inside a JDK has a `release` file too, so the outermost is the JDK's.
        let mut homes = program.ancestors().skip(1).take(MAX_DEPTH).filter_map(Self::at);
        let nearest = homes.next()?;
        let is_inside_jdk = nearest.path.parent().is_some_and(|it| it.ends_with("languages"));
        Some(homes.next().filter(|_| is_inside_jdk).unwrap_or(nearest))
    }

    pub(super) fn at(path: &Path) -> Option<Self> {
        let file = Some(path.join("release")).filter(|file| file.is_file())?;
        let text = fs::read_to_string(file).ok()?;
        let value = |key: &str| {
            let value = text.lines().find_map(|line| line.strip_prefix(key))?;
            Some(value.trim().trim_matches('"').to_owned())
        };
        let version = value("GRAALVM_VERSION=");
        (version.is_some() || value("JAVA_VERSION=").is_some())
            .then(|| Self { path: path.to_owned(), version })
    }

    pub(super) fn release(&self) -> Option<Release> {
        let mut numbers = self.version.as_ref()?.split(|c: char| !c.is_ascii_digit());
        let major = numbers.next()?.parse().ok()?;
        Some((major, numbers.next().and_then(|minor| minor.parse().ok()).unwrap_or(0)))
    }

    /// Some JDKs that are no GraalVM ship its compiler.
    pub(super) fn has_compiler(&self) -> bool {
        self.version.is_some()
            || ["lib", "bin"].iter().any(|it| has_file(&self.path.join(it), "jvmcicompiler"))
    }

    /// Up to 23.0, Truffle is a part of the JDK.
    pub(super) fn has_truffle(&self) -> bool {
        self.path.join("lib/truffle/truffle-api.jar").is_file()
    }

    pub(super) fn has_sampler(&self) -> bool {
        self.path.join("tools/profiler").is_dir()
            || has_file(&self.path.join("modules"), "profiler")
    }

    pub(super) fn has_jvm(&self) -> bool {
        let places = ["lib/server", "bin/server", "jvm/lib/server", "jvm/bin/server"];
        places.iter().any(|place| has_file(&self.path.join(place), "jvm."))
    }
}

fn has_file(folder: &Path, part: &str) -> bool {
    names_in(folder).any(|name| name.contains(part))
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned())
}

/// A program that runs a guest language, and takes `--vm.` and `--engine.` options.
pub(super) struct Launcher {
    pub(super) home: Option<Home>,
    /// Whether it runs as a native image rather than on a JVM, if its files tell.
    pub(super) is_native: Option<bool>,
}

impl Launcher {
    pub(super) fn at(program: &Path, asks_for_jvm: bool) -> Option<Self> {
        let home = Home::around(program).filter(|home| home.version.is_some());
        let file = program.canonicalize().ok()?;
        let has_name = |names: &[&str]| {
            [program, &file].iter().any(|path| names.iter().any(|name| is_named(path, name)))
        };
        let mut start = Vec::new();
        File::open(&file).ok()?.take(MAX_LAUNCHER_BYTES).read_to_end(&mut start).ok()?;
        let is_thin = start.windows(LAUNCHER_MARK.len()).any(|part| part == LAUNCHER_MARK);
        if !(is_thin || has_name(&OWN_NAMES) || home.is_some() && has_name(&SHARED_NAMES)) {
            return None;
        }
        // A thin launcher loads its language from a library such as libpythonvm.so, if there is one.
        let is_language = |name: String| {
            let stem = name.split('.').next().unwrap_or_default().trim_start_matches("lib");
            stem.ends_with("vm") && stem != "jvm" || stem == "graal-nodejs"
        };
        let has_library = names_in(&file.parent()?.with_file_name("lib"))
            .filter(|name| [".so", ".dylib", ".dll"].iter().any(|end| name.ends_with(end)))
            .any(is_language);
        let is_native = match &home {
            _ if asks_for_jvm => Some(false),
            _ if has_library => Some(true),
            Some(home) if is_thin && home.has_jvm() => Some(false),
            Some(home) if !home.has_jvm() && !start.starts_with(b"#!") => Some(true),
            _ => None,
        };
        Some(Self { home, is_native })
    }

    /// Native launchers, and those of a GraalVM that cannot be found, have the tools built in.
    pub(super) fn has_sampler(&self) -> bool {
        match &self.home {
            Some(home) if self.is_native == Some(false) || home.has_truffle() => home.has_sampler(),
            _ => true,
        }
    }
}

pub(super) fn is_named(program: &Path, name: &str) -> bool {
    let own = program.file_name().unwrap_or_default().to_string_lossy();
    own.strip_prefix(name).is_some_and(|end| ["", ".exe", ".cmd"].contains(&end))
}
