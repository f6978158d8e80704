//! Messages, tables and rows of CSV.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Outcome};
use crate::input::is_standard;
pub use crate::terminal::printable;

/// Bytes that are gathered before they are written.
const CHUNK: usize = 1 << 16;

/// Prints a labelled line on standard error. A failure to do so has nowhere to be reported.
pub fn tell(label: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{label}: {}", printable(&message.to_string()));
}

/// Refuses to write two results to one file, or a result over an input.
pub fn check_apart<'a>(
    outputs: impl IntoIterator<Item = &'a PathBuf>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Outcome {
    let identity =
        |path: &Path| std::fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_default();
    let mut taken: Vec<PathBuf> = inputs.into_iter().map(|path| identity(path)).collect();
    // Nothing is lost on a device such as /dev/null.
    for path in outputs.into_iter().filter(|path| !is_standard(path) && (path.is_file() || !path.exists())) {
        if taken.contains(&identity(path)) {
            return Err(Failure::Usage(format!(
                "{}: cannot write it: this command reads or writes the same file already",
                path.display()
            )));
        }
        taken.push(identity(path));
    }
    Ok(())
}

pub fn print_json(value: &impl serde::Serialize) -> io::Result<()> {
    writeln!(io::stdout(), "{}", serde_json::to_string_pretty(value)?)
}

/// Seconds as `s.mmm`, `m:ss.mmm` or `h:mm:ss.mmm`.
pub fn clock(seconds: f64) -> String {
    let all = (seconds * 1e3).round() as u64;
    match (all / 3_600_000, all / 60_000 % 60, all / 1000 % 60, all % 1000) {
        (0, 0, seconds, thousandths) => format!("{seconds}.{thousandths:03}"),
        (0, minutes, seconds, thousandths) => format!("{minutes}:{seconds:02}.{thousandths:03}"),
        (hours, minutes, seconds, thousandths) => {
            format!("{hours}:{minutes:02}:{seconds:02}.{thousandths:03}")
        }
    }
}

/// A file's name without its folders, for a title.
pub fn last_part(path: &str) -> &str {
    Path::new(path).file_name().and_then(|last| last.to_str()).unwrap_or(path)
}

/// Prints aligned columns. A heading that begins with `>` aligns its column to the right.
pub fn print_table(
    out: &mut impl Write,
    headings: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
) -> io::Result<()> {
    let header = headings.iter().map(|heading| heading.trim_start_matches('>').to_owned()).collect();
    let rows: Vec<Vec<String>> = [header].into_iter().chain(rows).collect();
    let widest =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60);
    let widths: Vec<usize> = (0..headings.len()).map(widest).collect();
    for row in &rows {
        let cell = |((text, width), heading): ((&String, &usize), &&str)| {
            if heading.starts_with('>') { format!("{text:>width$}  ") } else { format!("{text:<width$}  ") }
        };
        writeln!(out, "{}", row.iter().zip(&widths).zip(headings).map(cell).collect::<String>().trim_end())?;
    }
    Ok(())
}

/// Writes CSV. Its own number formatting is several times faster than the standard library's.
pub struct Rows<W = io::Stdout>(Vec<u8>, W);

impl Rows {
    pub fn new(header: &str) -> Self {
        Self::to(io::stdout(), header)
    }
}

impl<W: Write> Rows<W> {
    pub fn to(out: W, header: &str) -> Self {
        Self(format!("{header}\n").into_bytes(), out)
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self.0.push(b',');
        self
    }

    pub fn whole(&mut self, value: usize) -> &mut Self {
        self.text(itoa::Buffer::new().format(value))
    }

    /// With this many decimals, up to 15, and never a negative zero.
    pub fn number(&mut self, value: f64, decimals: u32) -> &mut Self {
        if !(0.0..1e15).contains(&value.abs()) {
            return self.text(&format!("{value:e}"));
        }
        let unit = 10_u64.pow(decimals);
        let mut whole = value.abs() as u64;
        let mut fraction = ((value.abs() - whole as f64) * unit as f64 + 0.5) as u64;
        if fraction == unit {
            (whole, fraction) = (whole + 1, 0);
        }
        if value < 0.0 && whole + fraction > 0 {
            self.0.push(b'-');
        }
        let mut digits = itoa::Buffer::new();
        self.0.extend_from_slice(digits.format(whole).as_bytes());
        // The leading 1 keeps the fraction's zeros, and then gives way to the point.
        let point = self.0.len();
        self.text(digits.format(unit + fraction));
        self.0[point] = b'.';
        self
    }

    pub fn end_row(&mut self) -> io::Result<()> {
        self.0.pop();
        self.0.push(b'\n');
        if self.0.len() >= CHUNK { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.1.write_all(&self.0)?;
        self.0.clear();
        self.1.flush()
    }
}

/// The greatest number with this many decimals that is clearly under a limit.
pub fn just_under(limit: f64, decimals: u32) -> f64 {
    let unit = 10_u64.pow(decimals) as f64;
    ((limit * unit - 0.01).ceil() - 1.0) / unit
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_match_the_standard_formatting() {
        for value in [0.0, 1.0, -1.5, 0.000_000_6, 0.999_999_6, -12.000_034, 1_692_117_187.462_345, 99_999.25]
        {
            let mut rows = Rows(Vec::new(), io::sink());
            rows.number(value, 6);
            assert_eq!(String::from_utf8(rows.0).unwrap(), format!("{value:.6},"));
        }
    }

    #[test]
    fn a_tiny_negative_number_is_plain_zero() {
        assert_eq!(Rows(Vec::new(), io::sink()).number(-1e-9, 6).0, b"0.000000,");
    }

    #[test]
    fn just_under_stays_under() {
        assert_eq!(just_under(1000.0, 6), 999.999_999);
        assert_eq!(just_under(1_000.000_000_000_1, 6), 999.999_999);
        assert_eq!(just_under(5_790.202_123_4, 6), 5_790.202_123);
    }
}
