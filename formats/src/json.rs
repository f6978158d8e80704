//! JSON documents, within the limit on nesting.

use serde::de::DeserializeOwned;

use crate::error::{FormatError, Result};
use crate::limits::MAX_NESTING;
use crate::xml::line_at;

/// `format` is its name for a message.
pub fn parse<T: DeserializeOwned>(text: &str, format: &str) -> Result<T> {
    check_nesting(text)?;
    serde_json::from_str(text).map_err(|error| {
        FormatError::at(error.line().max(1) as u64, format!("it is not valid {format}: {error}"))
    })
}

fn check_nesting(text: &str) -> Result<()> {
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(FormatError::at(
                line_at(text, offset),
                format!("values are nested deeper than the limit of {MAX_NESTING}"),
            ));
        }
    }
    Ok(())
}
