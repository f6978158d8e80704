//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use crate::error::{FormatError, Result};

/// Writes beside the file and then takes its place, so that a failure leaves what was there.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace(path, write)
        .map_err(|error| FormatError::new(format!("cannot write it: {error}")).in_file(path.display()))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::with_capacity(1 << 16, file);
        write(&mut buffered)?;
        buffered.flush()
    };
    let existing = fs::metadata(path).ok();
    // A device or a pipe cannot be replaced.
    if existing.as_ref().is_some_and(|about| !about.is_file()) {
        return fill(&File::options().write(true).open(path)?);
    }
    // A link stays, and its target is replaced.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // A file without a name leaves nothing behind if the process is killed during a long job.
    let mut contents = tempfile::tempfile_in(folder)?;
    fill(&contents)?;
    contents.rewind()?;
    let temporary =
        tempfile::Builder::new().prefix(".trackspace-").make_in(folder, |path| File::create_new(path))?;
    if let Some(about) = existing {
        temporary.as_file().set_permissions(about.permissions())?;
    }
    io::copy(&mut contents, &mut temporary.as_file())?;
    temporary.as_file().sync_all()?;
    temporary.persist(path).map(drop).map_err(|failure| failure.error)
}
