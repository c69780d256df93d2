//! What a `java` command will load. An option for something that is not there stops the program,
//! so this is looked up rather than guessed.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use walkdir::WalkDir;
use zip::ZipArchive;

const CLASS_PATHS: [&str; 5] =
    ["-cp", "-classpath", "--class-path", "-Djava.class.path", "-Dtruffle.class.path.append"];
const MODULE_PATHS: [&str; 3] = ["-p", "--module-path", "--upgrade-module-path"];
/// The other options whose value is the next word.
const WITH_VALUE: [&str; 9] = [
    "--add-modules",
    "--add-opens",
    "--add-exports",
    "--add-reads",
    "--limit-modules",
    "--patch-module",
    "--enable-native-access",
    "--source",
    "-d",
];
/// A program with more classes than this is not read through.
const MAX_CLASSES: usize = 20_000;
const MAX_CLASS_BYTES: u64 = 1 << 20;
const WAYS_INTO_TRUFFLE: &str =
    r"org[./]graalvm[./](polyglot|launcher)|com[./]oracle[./]truffle|javax[./]script";

/// A part of GraalVM: a class that it has, and how its jar's name starts.
#[derive(Clone, Copy)]
pub(super) struct Part(&'static str, Option<&'static str>);

impl Part {
    pub(super) const TRUFFLE: Self =
        Self("com/oracle/truffle/api/Truffle.class", Some("truffle-api"));
    pub(super) const RUNTIME: Self =
        Self("com/oracle/truffle/runtime/OptimizedCallTarget.class", Some("truffle-runtime"));
    pub(super) const SAMPLER: Self =
        Self("com/oracle/truffle/tools/profiler/CPUSampler.class", Some("profiler-tool"));
    pub(super) const COMPILER: Self = Self("jdk/graal/compiler/core/GraalCompiler.class", None);
    pub(super) const OLD_COMPILER: Self =
        Self("org/graalvm/compiler/core/GraalCompiler.class", None);
}

enum Entry {
    /// A folder of classes, or a program's one source file.
    Files(PathBuf),
    Jar(ZipArchive<BufReader<File>>),
}

pub(super) struct ClassPath(Vec<Entry>);

impl ClassPath {
    pub(super) fn of(words: &[String]) -> Self {
        let (mut classes, mut others) = (None, Vec::new());
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (name, joined) = word.split_once('=').map_or((word, None), |it| (it.0, Some(it.1)));
            let mut value = || joined.or_else(|| words.next()).unwrap_or_default();
            if name == CLASS_PATHS[4] {
                others.extend(listed(value().as_ref()));
            } else if CLASS_PATHS.contains(&name) {
                classes = Some(listed(value().as_ref()));
            } else if MODULE_PATHS.contains(&name) {
                for path in std::env::split_paths(value()) {
                    others.extend(children(&path).chain([path]));
                }
            } else if WITH_VALUE.contains(&name) {
                value();
            } else if word == "-jar" {
                classes = Some(with_manifest(value().into()));
                break;
            } else if ["-m", "--module"].contains(&name) {
                classes.get_or_insert_default();
                break;
            } else if word.ends_with(".java") && !word.starts_with('-') {
                classes.get_or_insert_default().push(word.into());
                break;
            } else if !word.starts_with('-') {
                break;
            }
        }
        let by_default = || listed(&std::env::var_os("CLASSPATH").unwrap_or(".".into()));
        Self(
            classes.unwrap_or_else(by_default).into_iter().chain(others).filter_map(open).collect(),
        )
    }

    pub(super) fn has(&self, Part(class, jar): Part) -> bool {
        let is_nested = |name: &str| {
            let own = name.rsplit('/').next().unwrap_or(name);
            own.ends_with(".jar") && jar.is_some_and(|jar| own.starts_with(jar))
        };
        self.0.iter().any(|entry| match entry {
            Entry::Files(folder) => folder.join(class).is_file(),
            Entry::Jar(jar) => {
                jar.index_for_name(class).is_some()
                    || jar.file_names().flatten().any(|it| is_nested(&it))
            }
        })
    }

    /// Whether the program's classes were found, and none of them could start a guest language.
    pub(super) fn is_plain_java(&mut self) -> bool {
        let Ok(way_in) = regex::bytes::Regex::new(WAYS_INTO_TRUFFLE) else { return false };
        let mut count = 0;
        let mut is_plain = |class: &mut dyn Read| {
            let mut bytes = Vec::new();
            count += 1;
            count <= MAX_CLASSES
                && class.take(MAX_CLASS_BYTES).read_to_end(&mut bytes).is_ok()
                && !way_in.is_match(&bytes)
        };
        let are_plain = self.0.iter_mut().all(|entry| match entry {
            Entry::Files(path) => (WalkDir::new(path).into_iter().flatten().take(10 * MAX_CLASSES))
                .filter(|it| it.file_type().is_file())
                .filter(|it| it.depth() == 0 || it.path().extension() == Some("class".as_ref()))
                .all(|it| File::open(it.path()).is_ok_and(|mut file| is_plain(&mut file))),
            Entry::Jar(jar) => (0..jar.len()).all(|index| {
                jar.by_index(index).is_ok_and(|mut file| {
                    !file.name().is_ok_and(|name| name.ends_with(".class")) || is_plain(&mut file)
                })
            }),
        });
        are_plain && count > 0
    }
}

/// A class path's entries, where `folder/*` stands for the jars in it.
fn listed(paths: &OsStr) -> Vec<PathBuf> {
    let is_jar = |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jar"));
    let expand = |path: PathBuf| match path.ends_with("*") {
        true => children(&Path::new(".").join(path.with_file_name(""))).filter(is_jar).collect(),
        false => with_manifest(path),
    };
    std::env::split_paths(paths).flat_map(expand).collect()
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The path, and if it is a jar, those that its manifest adds.
fn with_manifest(path: PathBuf) -> Vec<PathBuf> {
    let mut manifest = String::new();
    if let Some(Entry::Jar(mut jar)) = open(path.clone())
        && let Ok(file) = jar.by_name("META-INF/MANIFEST.MF")
    {
        _ = file.take(MAX_CLASS_BYTES).read_to_string(&mut manifest);
    }
    let manifest = manifest.replace('\r', "").replace("\n ", "");
    let urls = manifest.lines().find_map(|line| line.strip_prefix("Class-Path:"));
    let added = urls.unwrap_or_default().split_whitespace().map(|url| {
        let url = percent_decode_str(url.trim_start_matches("file:")).decode_utf8_lossy();
        path.with_file_name("").join(&*url)
    });
    added.chain([path.clone()]).collect()
}

fn open(path: PathBuf) -> Option<Entry> {
    if path.is_dir() || path.is_file() && path.extension() == Some("java".as_ref()) {
        return Some(Entry::Files(path));
    }
    let file = path.is_file().then(|| File::open(&path))?.ok()?;
    ZipArchive::new(BufReader::new(file)).ok().map(Entry::Jar)
}
