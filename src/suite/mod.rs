//! Test suites, described by TOML manifests. `docs/testing.md` is the reference.
//!
//! A case names a machine, what to load and type, a budget and a verdict. No case can affect another, so
//! you can run them on as many threads as you like, as `beeb test` does.
//!
//! ```
//! use bbc_micro::Media;
//! use bbc_micro::suite::{Manifest, Outcome};
//!
//! let manifest = Manifest::parse(
//!     r#"[[case]]
//!        name = "doubles"
//!        code = "ORG &2000 : LDA #21 : ASL A : STA &70 : RTS"
//!        pass.returns = true
//!        pass.memory = { at = "&70", bytes = "2A" }"#,
//!     "tests.toml",
//! )?;
//! for case in manifest.cases() {
//!     assert!(matches!(case.run(&Media::find()?)?, Outcome::Passed { .. }));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bench;
mod error;
mod files_used;
mod inputs;
mod manifest;
mod outcome;
mod records;
mod run;
#[cfg(test)]
mod tests;
mod verdict;
mod watch;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use error::SuiteError;
pub use outcome::{Failure, Outcome};

use crate::files::{self, limits};
use crate::inspect::SourceCoverage;
use crate::machine::{BusKind, Machine};
use crate::media::Media;
use crate::workbench::{FileSystem, Host};
use error::Obstacle;
use files_used::FilesUsed;
use inputs::Inputs;
use manifest::Named;
use manifest::plan::Test;
use run::{Bases, Shared};

/// A manifest that has been read and checked. The files that it names are read as each case runs.
#[derive(Clone, Debug)]
pub struct Manifest {
    build: Vec<String>,
    shared: Arc<Shared>,
    cases: Vec<Case>,
}

impl Manifest {
    /// Reads a manifest of up to [`limits::MANIFEST`] bytes.
    ///
    /// # Errors
    ///
    /// It cannot be read, or has a mistake.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, SuiteError> {
        Self::parse(&files::read_text(&path, limits::MANIFEST)?, path)
    }

    /// Reads `text` as if it were the file at `path`, to which the paths in it are relative.
    ///
    /// # Errors
    ///
    /// The first mistake, with its line.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Self, SuiteError> {
        let path = path.as_ref();
        let parsed = manifest::parse(text, path).map_err(|mistake| mistake.in_file(path))?;
        let bases: Vec<_> = parsed.bases.into_iter().map(Arc::new).collect();
        let shared = Arc::new(Shared {
            files: FilesUsed::new(path, &bases, &parsed.cases),
            bases: Bases::new(bases),
        });
        let cases = parsed.cases.into_iter().map(|named| {
            let shared = Arc::clone(&shared);
            Case { named, shared }
        });
        Ok(Self {
            build: parsed.build,
            cases: cases.collect(),
            shared,
        })
    }

    /// The cases, in order. One with `each` appears once for every item.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The program and the arguments that its `build` names, to be run in its folder. The library
    /// never runs them.
    pub fn build_command(&self) -> Option<(&str, &[String])> {
        let (program, arguments) = self.build.split_first()?;
        Some((program, arguments))
    }

    /// Itself and every file that its cases use, for a caller that must not overwrite them.
    pub fn files(&self, options: &Options) -> BTreeSet<PathBuf> {
        let mut files = self.shared.files.get(options).clone();
        files.extend(self.shared.files.of_steps(options));
        files
    }
}

/// A function that looks at a machine.
pub type Inspector = Arc<dyn Fn(&Machine) + Send + Sync>;

/// How cases are run.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// Where their files are, and whether to stop.
    pub host: Arc<dyn Host>,
    /// The bus of a BBC Micro. A bare CPU has only one.
    pub bus: BusKind,
    /// Whether a case whose only fault is its `pass.picture` replaces that file, and passes.
    pub accept_pictures: bool,
    /// Where each case adds the source lines that it ran. With this, cases run more slowly.
    pub coverage: Option<Arc<Mutex<SourceCoverage>>>,
    /// Is shown the BBC Micro that each passing case leaves, to check more of it in Rust.
    pub on_pass: Option<Inspector>,
    /// The hash of each picture that has been matched or accepted.
    claimed: Arc<Mutex<BTreeMap<PathBuf, [u8; 32]>>>,
}

impl Options {
    /// The fast bus, with no picture accepted and no coverage.
    pub fn new(host: impl Host + 'static) -> Self {
        Self {
            host: Arc::new(host),
            bus: BusKind::default(),
            accept_pictures: false,
            coverage: None,
            on_pass: None,
            claimed: Arc::default(),
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("bus", &self.bus)
            .field("accept_pictures", &self.accept_pictures)
            .finish_non_exhaustive()
    }
}

/// One test.
#[derive(Clone, Debug)]
pub struct Case {
    named: Named,
    shared: Arc<Shared>,
}

impl Case {
    /// Its name, which no other case in the manifest has.
    pub fn name(&self) -> &str {
        &self.named.name
    }

    /// The line of the manifest on which it starts, counting from 1.
    pub fn line(&self) -> usize {
        self.named.plan.line
    }

    /// Whether the manifest marks it as slow to run.
    pub fn is_long(&self) -> bool {
        self.named.plan.long
    }

    /// What the manifest has to say about it.
    pub fn note(&self) -> Option<&str> {
        self.named.plan.note.as_deref()
    }

    /// Runs it, on the fast bus.
    ///
    /// # Errors
    ///
    /// It names a file that cannot be used, or a symbol that does not exist.
    pub fn run(&self, media: &Media) -> Result<Outcome, SuiteError> {
        self.run_on(BusKind::Fast, media)
    }

    /// [`run`](Self::run), on the bus of your choice. A bare 6502 has only one.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn run_on(&self, bus: BusKind, media: &Media) -> Result<Outcome, SuiteError> {
        let options = Options::new(FileSystem::new().with_media(media.clone()));
        self.run_with(&Options { bus, ..options })
    }

    /// [`run`](Self::run), with every choice.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn run_with(&self, options: &Options) -> Result<Outcome, SuiteError> {
        let Named { item, plan, .. } = &self.named;
        let mut inputs = Inputs::new(&plan.manifest, item.as_deref(), options);
        let outcome = match &plan.test {
            Test::Program(program) => run::case(program, &mut inputs, &self.shared),
            Test::Records(records) => records::run(records, &inputs),
        };
        outcome.or_else(|obstacle| match obstacle {
            Obstacle::Absent(reason) => Ok(Outcome::Skipped(reason)),
            Obstacle::Interrupted => Ok(Outcome::Interrupted),
            Obstacle::Mistake(mistake) => Err(mistake.in_file(&plan.manifest)),
        })
    }
}
