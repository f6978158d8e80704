//! XML documents. Document type declarations are refused, so no entity is ever expanded or fetched.

use std::borrow::Cow;

use roxmltree::{Document, Node};

use crate::error::{FormatError, Result, excerpt};
use crate::limits::MAX_NESTING;

/// Moves blank lines from before the declaration, where XML forbids them, to after it. Line numbers stay right.
pub fn with_declaration_first(text: &str) -> Cow<'_, str> {
    let (blank, rest) = text.split_at(text.len() - text.trim_start().len());
    match rest.split_once("?>").filter(|_| !blank.is_empty() && rest.starts_with("<?")) {
        Some((declaration, after)) => format!("{declaration}?>{blank}{after}").into(),
        None => text.into(),
    }
}

pub fn parse(text: &str) -> Result<Document<'_>> {
    check_nesting(text)?;
    Document::parse(text).map_err(|error| match error {
        roxmltree::Error::DtdDetected => {
            FormatError::new("it has a DOCTYPE, which is never read; remove that")
        }
        roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
            FormatError::at(text.lines().count() as u64, "the XML ends early; the file is cut short")
        }
        _ => FormatError::at(error.pos().row.into(), format!("it is not well-formed XML: {error}")),
    })
}

/// The parser recurses, so depth must be checked before it runs.
fn check_nesting(text: &str) -> Result<()> {
    let (mut rest, mut depth) = (text, 0_usize);
    while let Some((_, markup)) = rest.split_once('<') {
        let closers = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>"), ("!", ">")];
        if let Some((opener, closer)) = closers.into_iter().find(|(opener, _)| markup.starts_with(opener)) {
            rest = markup[opener.len()..].split_once(closer).map_or("", |(_, after)| after);
            continue;
        }
        let mut quote = None;
        let ends_tag = |byte: u8| {
            match quote {
                Some(open) if open == byte => quote = None,
                None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
                _ => {}
            }
            quote.is_none() && byte == b'>'
        };
        let (tag, after) = markup.split_at(markup.bytes().position(ends_tag).unwrap_or(markup.len()));
        depth = if tag.starts_with('/') {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(!tag.ends_with('/'))
        };
        if depth > MAX_NESTING {
            let line = line_at(text, text.len() - markup.len());
            return Err(FormatError::at(
                line,
                format!("elements are nested deeper than the limit of {MAX_NESTING}"),
            ));
        }
        rest = after;
    }
    Ok(())
}

/// The line of a byte offset.
pub fn line_at(text: &str, offset: usize) -> u64 {
    1 + text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count() as u64
}

/// Counts lines for elements that are visited in document order.
#[derive(Default)]
pub struct LineCounter {
    offset: usize,
    breaks: u64,
}

impl LineCounter {
    pub fn line_of(&mut self, node: Node<'_, '_>) -> u64 {
        let offset = node.range().start.max(self.offset);
        self.breaks += line_at(&node.document().input_text()[self.offset..], offset - self.offset) - 1;
        self.offset = offset;
        self.breaks + 1
    }
}

pub fn error_at(node: Node<'_, '_>, cause: impl std::fmt::Display) -> FormatError {
    FormatError::at(line_at(node.document().input_text(), node.range().start), cause)
}

/// The child elements with a name, in any namespace.
pub fn children<'a, 'b>(node: Node<'a, 'b>, name: &'static str) -> impl Iterator<Item = Node<'a, 'b>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

pub fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Result<&'a str> {
    node.attribute(name)
        .ok_or_else(|| error_at(node, format!("<{}> needs the attribute {name}", node.tag_name().name())))
}

pub fn number<T: std::str::FromStr>(node: Node<'_, '_>, name: &str, text: &str) -> Result<T> {
    text.trim()
        .parse()
        .map_err(|_| error_at(node, format!("{name} is {}, which is not a valid number", excerpt(text))))
}
