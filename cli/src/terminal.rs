//! Text that is safe to show.

/// Users' text for a terminal, which must not obey it.
pub fn printable(text: &str) -> String {
    text.chars().map(|letter| if letter.is_control() { '\u{FFFD}' } else { letter }).collect()
}
