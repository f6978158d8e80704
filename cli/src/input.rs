//! Files that are streamed, with a progress bar.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::failure::{Failure, Outcome};
use crate::terminal::printable;

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// The name of a file in messages.
pub fn name_of(path: &Path) -> String {
    if is_standard(path) { "standard input".into() } else { printable(&path.display().to_string()) }
}

/// A bar on standard error if that is a terminal, which clears itself when it is dropped.
pub fn progress_bar(length: Option<u64>, template: &str) -> ProgressBar {
    let bar =
        length.map_or_else(ProgressBar::no_length, ProgressBar::new).with_finish(ProgressFinish::AndClear);
    bar.with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// Opens a file or standard input. If the command prints as it reads, and does so to the terminal, a bar
/// would tear its rows.
pub fn open(path: &Path, prints_rows: bool) -> Outcome<Box<dyn Read>> {
    let (source, bytes): (Box<dyn Read>, Option<u64>) = if is_standard(path) {
        (Box::new(io::stdin().lock()), None)
    } else {
        let file = File::open(path)
            .map_err(|error| Failure::Input(format!("{}: cannot read it: {error}", path.display())))?;
        let bytes = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
        (Box::new(file), bytes)
    };
    if prints_rows && io::stdout().is_terminal() {
        return Ok(source);
    }
    let template = if bytes.is_some() {
        "{wide_bar} {bytes} of {total_bytes}, {eta} left"
    } else {
        "{spinner} {bytes} read"
    };
    Ok(Box::new(progress_bar(bytes, template).wrap_read(source)))
}
