//! The picture of a map: PNG, or PGM in binary or as text.

use std::io::Cursor;

use png::{Decoder, Transformations};

use super::description::Description;
use super::grid::Grid;
use crate::limits::MAX_MAP_CELLS;

const PNG: &[u8] = b"\x89PNG";

/// An error completes the sentence "its picture ...".
type Outcome<T> = Result<T, String>;

pub fn is_picture(bytes: &[u8]) -> bool {
    bytes.starts_with(PNG)
        || matches!(bytes, [b'P', b'2' | b'5', b'\n' | b'\r' | b' ', b'#' | b'\n' | b'0'..=b'9', ..])
}

pub fn read(bytes: &[u8], map: &Description) -> Outcome<Grid> {
    match bytes {
        _ if bytes.starts_with(PNG) => png(bytes, map),
        [b'P', kind @ (b'2' | b'5'), rest @ ..] => pgm(rest, *kind == b'2', map),
        _ => Err("is neither PNG nor PGM; save it as one of them".into()),
    }
}

fn check_size(width: usize, height: usize) -> Outcome<usize> {
    let sides = 1..=usize::from(u16::MAX) - 2;
    let cells = width.checked_mul(height).filter(|&cells| cells <= MAX_MAP_CELLS);
    cells.filter(|_| sides.contains(&width) && sides.contains(&height)).ok_or_else(|| {
        format!(
            "has {width} by {height} cells; a map has 1 to {MAX_MAP_CELLS}, and at most {} on a side",
            sides.end()
        )
    })
}

fn png(bytes: &[u8], map: &Description) -> Outcome<Grid> {
    let damaged = |error: png::DecodingError| format!("is a damaged PNG: {error}");
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    let size = [width as usize, height as usize];
    let cells = check_size(size[0], size[1])?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let channels = reader.output_color_type().0.samples();
    let mut pixels = vec![0; cells * channels];
    reader.next_frame(&mut pixels).map_err(damaged)?;
    let is_free = |pixel: &[u8]| {
        let (colours, alpha) = pixel.split_at(if channels < 3 { 1 } else { 3 });
        let grey = colours.iter().map(|&colour| f64::from(colour)).sum::<f64>() / colours.len() as f64;
        map.is_free(grey) && alpha.iter().all(|&alpha| alpha >= 128)
    };
    Ok(Grid::new(size, pixels.chunks_exact(channels).map(is_free)))
}

/// Takes the next number of a PGM file, past blanks and comments.
fn next_number(rest: &mut &[u8]) -> Option<usize> {
    *rest = rest.trim_ascii_start();
    while rest.starts_with(b"#") {
        *rest = rest[rest.iter().position(|byte| b"\r\n".contains(byte))?..].trim_ascii_start();
    }
    let (digits, after) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    *rest = after;
    std::str::from_utf8(digits).ok()?.parse().ok()
}

fn pgm(mut rest: &[u8], is_text: bool, map: &Description) -> Outcome<Grid> {
    let [Some(width), Some(height), Some(white @ 1..=65_535)] = [(); 3].map(|()| next_number(&mut rest))
    else {
        return Err("has a damaged PGM header".into());
    };
    let cells = check_size(width, height)?;
    let is_free = |value: usize| map.is_free((value as f64 * 255.0 / white as f64).round());
    let free: Vec<bool> = if is_text {
        std::iter::from_fn(|| next_number(&mut rest)).take(cells).map(is_free).collect()
    } else {
        let value = |bytes: &[u8]| bytes.iter().fold(0, |value, &byte| 256 * value + usize::from(byte));
        let values = rest.get(1..).unwrap_or_default().chunks_exact(if white < 256 { 1 } else { 2 });
        values.take(cells).map(value).map(is_free).collect()
    };
    if free.len() < cells {
        return Err(format!("is cut short: it has {} of its {width} by {height} cells", free.len()));
    }
    Ok(Grid::new([width, height], free.into_iter()))
}
