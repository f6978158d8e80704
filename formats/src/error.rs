//! Why a file could not be read or written.

use std::fmt;

/// A file that was refused, with the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct FormatError {
    file: String,
    line: Option<u64>,
    cause: String,
}

pub type Result<T> = std::result::Result<T, FormatError>;

impl FormatError {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { file: String::new(), line: None, cause: cause.to_string() }
    }

    pub(crate) fn at(line: u64, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    /// Names the file, unless a more exact name is there already.
    #[must_use]
    pub(crate) fn in_file(self, file: impl fmt::Display) -> Self {
        if self.file.is_empty() { Self { file: file.to_string(), ..self } } else { self }
    }

    /// The file's path or name.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line at fault, from 1, if it is a single one.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// What is wrong, without the place.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A file's name is anyone's text, and a terminal would obey its control characters.
        let file = self.file.replace(char::is_control, "\u{FFFD}");
        match self.line {
            Some(line) => write!(formatter, "{file}, line {line}: {}", self.cause),
            None if file.is_empty() => formatter.write_str(&self.cause),
            None => write!(formatter, "{file}: {}", self.cause),
        }
    }
}

/// Users' text for a message: short, quoted, and with control characters escaped.
pub fn excerpt(text: &str) -> String {
    let short: String = text.chars().take(60).collect();
    format!("{short:?}{}", if short.len() < text.len() { "..." } else { "" })
}

/// Checks an option of a reader.
pub fn check_positive(option: &str, value: Option<f64>) -> Result<()> {
    match value.filter(|value| !(value.is_finite() && *value > 0.0)) {
        Some(value) => Err(FormatError::new(format!("the {option} must be a positive number, not {value}"))),
        None => Ok(()),
    }
}
