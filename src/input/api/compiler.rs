//! Runs gcc or clang: without a shell, under a time limit, and in the C locale.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use tempfile::TempDir;

use super::flags::Flags;
use crate::error::{Error, Result};
use crate::limits;
use crate::read::header::{Language, diagnostics};

/// What the compiler's messages call the file that includes the headers.
pub const INCLUDES_FILE: &str = "symgate-includes";

const HELP: &str = "--api needs gcc or clang: install one, or name it with --cc";

/// What a run made, or else the compiler's messages.
pub type Outcome<T> = Result<T, String>;

pub struct Compiler {
    /// The program, and the arguments that `cc` gave it.
    command: Vec<String>,
    is_clang: bool,
    /// As in `x86_64-linux-gnu`. Empty if the compiler has none.
    pub multiarch: String,
}

/// A compiler with the flags for one library, and a folder to work in.
pub struct Job<'a> {
    compiler: &'a Compiler,
    pub flags: Flags,
    folder: TempDir,
}

impl Compiler {
    /// Takes `cc`, or else `$CC`, or else the system's compiler.
    pub fn find(cc: Option<&str>) -> Result<Self> {
        let from_environment = env::var("CC").ok().filter(|cc| !cc.trim().is_empty());
        let text = cc.or(from_environment.as_deref()).unwrap_or("cc");
        let Some(command) = shlex::split(text).filter(|words| !words.is_empty()) else {
            return Err(Error::settings(format!("`{text}` is not a command")).help(HELP));
        };
        let mut compiler = Self { command, is_clang: false, multiarch: String::new() };
        let job = Job::new(&compiler, Flags::default())?;
        let mut list_macros = job.command();
        list_macros.args(["-E", "-dM", "-x", "c"]).arg(job.write("source", "")?);
        let macros = job.finish(list_macros)?.map_err(|messages| {
            let cause = diagnostics::first_error(&messages);
            Error::tool(format!("the compiler `{text}` does not work: {cause}")).help(HELP)
        })?;
        if !macros.contains("#define __GNUC__ ") {
            return Err(Error::tool(format!("`{text}` is neither gcc nor clang")).help(HELP));
        }
        let multiarch = job.multiarch()?;
        compiler.is_clang = macros.contains("#define __clang__ ");
        compiler.multiarch = multiarch;
        Ok(compiler)
    }
}

impl<'a> Job<'a> {
    pub fn new(compiler: &'a Compiler, flags: Flags) -> Result<Self> {
        let folder = tempfile::tempdir()
            .map_err(|error| Error::io("write to it", &env::temp_dir(), error))?;
        Ok(Self { compiler, flags, folder })
    }

    /// The source with its includes and macros expanded, and with each `#define`.
    pub fn preprocess(&self, language: Language, source: &str) -> Result<Outcome<String>> {
        let output = self.run(language, source, &["-E", "-dD"])?;
        Ok(output.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// Fails on flags that the compiler refuses, which would otherwise be blamed on each header.
    pub fn check_flags(&self, language: Language) -> Result<()> {
        self.check_syntax(language, "")?.map_err(|messages| {
            let error = diagnostics::first_error(&messages);
            Error::settings(format!("the compiler fails on an empty file: {error}"))
                .help("correct --cflags, or name a compiler for C and C++ with --cc")
        })
    }

    pub fn check_syntax(&self, language: Language, source: &str) -> Result<Outcome<()>> {
        Ok(self.run(language, source, &["-fsyntax-only"])?.map(drop))
    }

    /// An object whose debug info has every type, used or not.
    pub fn compile(&self, language: Language, source: &str) -> Result<Outcome<Vec<u8>>> {
        let mut arguments =
            vec!["-c", "-g2", "-gdwarf-5", "-fno-eliminate-unused-debug-types", "-fno-lto"];
        arguments.extend(["-fno-common", "-fvisibility=default", "-gno-split-dwarf"]);
        if self.compiler.is_clang {
            arguments.push("-fstandalone-debug");
        } else if language == Language::Cxx {
            arguments.push("-femit-class-debug-always");
        }
        self.run(language, source, &arguments)
    }

    fn run(&self, language: Language, source: &str, mode: &[&str]) -> Result<Outcome<Vec<u8>>> {
        let input = self.write("source", source)?;
        let output = self.write("output", "")?;
        let mut command = self.command();
        command.args(self.flags.for_language(language)).args(mode).arg("-w");
        // One run is to report every error, each at the line that uses a macro.
        if self.compiler.is_clang {
            command.args(["-ferror-limit=0", "-fno-caret-diagnostics", "-fno-spell-checking"]);
        } else {
            command.args(["-fmax-errors=0", "-ftrack-macro-expansion=0"]);
            command.arg("-fno-diagnostics-show-caret");
        }
        if language == Language::Cxx {
            // Some questions are about private members.
            command.arg("-fno-access-control");
        }
        command.args(["-fdiagnostics-color=never", "-x"]);
        command.arg(if language == Language::C { "c" } else { "c++" });
        command.arg(input).arg("-o").arg(&output);
        match self.finish(command)? {
            Ok(_) => Ok(Ok(read_output(&output)?)),
            Err(messages) => Ok(Err(messages)),
        }
    }

    fn multiarch(&self) -> Result<String> {
        let mut command = self.command();
        command.arg("-print-multiarch");
        Ok(self.finish(command)?.unwrap_or_default().trim().to_owned())
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.compiler.command[0]);
        command.args(&self.compiler.command[1..]);
        command.env("LC_ALL", "C").env("TMPDIR", self.folder.path()).stdin(Stdio::null());
        if let Some(folder) = &self.flags.folder {
            command.current_dir(folder);
        }
        command
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        fs::write(&path, text).map_err(|error| Error::io("write it", &path, error))?;
        Ok(path)
    }

    /// Runs the command to its end, and gives what it printed.
    fn finish(&self, mut command: Command) -> Result<Outcome<String>> {
        let program = &self.compiler.command[0];
        let log = self.folder.path().join("messages");
        let status = run_with_time_limit(&mut command, &log).map_err(|error| {
            Error::tool(format!("cannot run the compiler `{program}`: {error}")).help(HELP)
        })?;
        let Some(status) = status else {
            let seconds = format!("{} seconds", limits::COMPILER_SECONDS);
            return Err(limits::exceeded("the compiler's time for the headers", seconds));
        };
        let printed = String::from_utf8_lossy(&read_output(&log)?).into_owned();
        Ok(if status.success() { Ok(printed) } else { Err(printed) })
    }
}

fn read_output(path: &Path) -> Result<Vec<u8>> {
    if fs::metadata(path).is_ok_and(|file| file.len() > limits::TEXT_BYTES) {
        return Err(limits::exceeded_bytes("the compiler's output", limits::TEXT_BYTES));
    }
    fs::read(path).map_err(|error| Error::io("read it", path, error))
}

/// `None` if it had to be stopped. It prints to a file, which unlike a pipe never fills up.
fn run_with_time_limit(command: &mut Command, log: &Path) -> io::Result<Option<ExitStatus>> {
    let log = File::create(log)?;
    command.stdout(log.try_clone()?).stderr(log);
    let mut child = spawn(command)?;
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(limits::COMPILER_SECONDS) {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(Duration::from_millis(1).max(start.elapsed() / 100));
    }
    kill(&mut child)?;
    child.wait()?;
    Ok(None)
}

/// The driver leaves the work to a child of its own, so they get a process group to be stopped by.
#[cfg(unix)]
fn spawn(command: &mut Command) -> io::Result<Child> {
    std::os::unix::process::CommandExt::process_group(command, 0).spawn()
}

#[cfg(unix)]
fn kill(child: &mut Child) -> io::Result<()> {
    use rustix::process::{Pid, Signal, kill_process_group};
    Ok(kill_process_group(Pid::from_child(child), Signal::KILL)?)
}

#[cfg(not(unix))]
fn spawn(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

#[cfg(not(unix))]
fn kill(child: &mut Child) -> io::Result<()> {
    child.kill()
}
