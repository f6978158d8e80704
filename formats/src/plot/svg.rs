//! The few SVG elements that plots and charts are made of.
#![allow(missing_docs, reason = "each writes the element that it names")]

use std::fmt::Write;

use super::style::INK;

/// A point on the page, in pixels from its top left corner.
pub type Pixel = [f64; 2];

/// Pixels under which a detail of a line is dropped, which keeps the file small for any track.
const DETAIL: f64 = 0.4;
/// Points far off the page are drawn at this distance.
const FAR: f64 = 1e5;

#[derive(Default)]
pub struct Svg(pub String);

impl Svg {
    /// The whole document, on a white page of this size.
    pub fn into_page(self, [width, height]: Pixel, title: &str) -> String {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" fill="{INK}" stroke-linejoin="round" role="img">
<title>{}</title>
<rect width="100%" height="100%" fill="white"/>
{}</svg>
"#,
            escape(title),
            self.0
        )
    }

    pub fn raw(&mut self, markup: impl std::fmt::Display) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.0, "{markup}");
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Pixel>, style: &str) {
        self.raw(format_args!(r#"<path d="{}" fill="none" {style}/>"#, path(points)));
    }

    pub fn area(&mut self, points: impl IntoIterator<Item = Pixel>, style: &str) {
        self.raw(format_args!(r#"<path d="{}Z" {style}/>"#, path(points)));
    }

    pub fn circle(&mut self, [x, y]: Pixel, radius: f64, style: &str) {
        self.raw(format_args!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {style}/>"#));
    }

    /// The point is the middle of the text's height.
    pub fn text(&mut self, [x, y]: Pixel, size: f64, text: &str, style: &str) {
        self.raw(format_args!(
            r#"<text x="{x:.1}" y="{:.1}" font-size="{size}" {style}>{}</text>"#,
            y + 0.35 * size,
            escape(text)
        ));
    }
}

pub fn stroke(colour: &str, width: f64) -> String {
    format!(r#"stroke="{colour}" stroke-width="{width}""#)
}

fn path(points: impl IntoIterator<Item = Pixel>) -> String {
    let mut points = points.into_iter().map(|point| point.map(|value| value.clamp(-FAR, FAR))).peekable();
    let (mut data, mut last) = (String::new(), None::<Pixel>);
    while let Some([x, y]) = points.next() {
        if points.peek().is_none()
            || last.is_none_or(|last| (x - last[0]).abs().max((y - last[1]).abs()) >= DETAIL)
        {
            let _ = write!(data, "{}{x:.2} {y:.2}", if last.is_none() { 'M' } else { ' ' });
            last = Some([x, y]);
        }
    }
    data
}

/// Users' text stays text. Characters that XML forbids are replaced.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '"' => escaped.push_str("&quot;"),
            '\u{FFFE}' | '\u{FFFF}' | '\0'..='\u{1F}' => escaped.push('\u{FFFD}'),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// The least of 1, 2 and 5 times a power of ten that is at least this large.
pub fn round_step(least: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(least).floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= least).unwrap_or(10.0 * power)
}

/// A multiple of `step` in metres, or in kilometres if the step suits them.
pub fn distance_label(metres: f64, step: f64) -> String {
    let (value, unit) = if step >= 500.0 { (metres / 1000.0, "km") } else { (metres, "m") };
    format!("{} {unit}", (value * 1e6).round() / 1e6 + 0.0)
}

pub fn shortened(text: &str, most: usize) -> String {
    let short: String = text.chars().take(most).collect();
    if short.len() < text.len() { short + "…" } else { short }
}
