//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::error::{FormatError, Result};

/// Writes beside the file and then takes its place, so that a failure leaves what was there.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace(path, write)
        .map_err(|error| FormatError::new(format!("cannot write it: {error}")).in_file(path.display()))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |out: &mut dyn Write| {
        let mut buffered = BufWriter::with_capacity(1 << 16, out);
        write(&mut buffered)?;
        buffered.flush()
    };
    // The shell has opened these, and has decided whether they keep what they held.
    match descriptor_of(path).as_deref() {
        Some("1") => return fill(&mut io::stdout()),
        Some("2") => return fill(&mut io::stderr()),
        Some(_) => return fill(&mut File::options().append(true).open(path)?),
        None => {}
    }
    if let Ok(about) = fs::metadata(path) {
        // Replacing a file needs only the right to change its folder, so the right to the file is tried first.
        let mut existing = File::options().write(true).open(path)?;
        // A device or a pipe cannot be replaced.
        if !about.is_file() {
            return fill(&mut existing);
        } else if about.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
    }
    // A link stays, and its target is replaced.
    replace_file(fs::canonicalize(path).as_deref().unwrap_or(path), fill)
}

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
fn replace_file(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
    fill(&mut file)?;
    file.commit()
}

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
fn replace_file(_: &Path, _: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The number of the open file that a path such as `/dev/stdout` or `/dev/fd/3` stands for, through any links.
fn descriptor_of(path: &Path) -> Option<String> {
    const MOST_LINKS: usize = 40;
    let descriptors = fs::canonicalize("/dev/fd").ok()?;
    let target = |link: &std::path::PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let mut links = std::iter::successors(std::path::absolute(path).ok(), target).take(MOST_LINKS);
    let is_descriptors = |folder: &Path| fs::canonicalize(folder).is_ok_and(|folder| folder == descriptors);
    Some(links.find(|link| link.parent().is_some_and(is_descriptors))?.file_name()?.to_str()?.to_owned())
}
