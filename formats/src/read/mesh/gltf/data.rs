//! The numbers of a glTF file: its buffers, and the accessors that read them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use gltf_json::accessor::ComponentType;
use gltf_json::buffer::View;
use gltf_json::validation::Checked;
use gltf_json::{Accessor, Index, Root};
use percent_encoding::percent_decode_str;

use crate::error::{FormatError, Result};
use crate::read::reading::Reading;

pub fn item<'a, T>(items: &'a [T], index: Index<T>, what: &str) -> Result<&'a T> {
    items
        .get(index.value())
        .ok_or_else(|| FormatError::new(format!("it names {what} {index}, which does not exist")))
}

/// Buffers are loaded when they are first read, so one that holds only textures need not be there.
pub struct Data<'a> {
    root: &'a Root,
    binary: Option<&'a [u8]>,
    reading: &'a Reading,
    /// By their addresses.
    buffers: HashMap<Option<&'a str>, Cow<'a, [u8]>>,
}

/// Where some numbers lie in a view, and their type.
struct Layout {
    view: Index<View>,
    offset: u64,
    count: usize,
    component: ComponentType,
}

impl<'a> Data<'a> {
    pub fn new(root: &'a Root, binary: Option<&'a [u8]>, reading: &'a Reading) -> Self {
        Self { root, binary, reading, buffers: HashMap::new() }
    }

    pub fn count(&self, accessor: Index<Accessor>) -> Result<usize> {
        Ok(usize::try_from(item(&self.root.accessors, accessor, "accessor")?.count.0).unwrap_or(usize::MAX))
    }

    /// The elements of an accessor. The caller has checked their count against the limits.
    pub fn read<const N: usize>(&mut self, index: Index<Accessor>) -> Result<Vec<[f64; N]>> {
        let (accessor, count) = (item(&self.root.accessors, index, "accessor")?, self.count(index)?);
        let refuse = |cause: &str| FormatError::new(format!("accessor {index} {cause}"));
        let component = match (accessor.component_type, accessor.type_) {
            (Checked::Valid(component), Checked::Valid(shape)) if shape.multiplicity() == N => component.0,
            _ => return Err(refuse("has the wrong type")),
        };
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let mut elements = match (accessor.buffer_view, &accessor.sparse) {
            (Some(view), _) => self.elements(Layout { view, offset, count, component })?,
            (None, Some(_)) => vec![[0.0; N]; count],
            (None, None) => return Err(refuse("has no data")),
        };
        if let Some(sparse) = &accessor.sparse {
            let (places, values) = (&sparse.indices, &sparse.values);
            let count = count.min(sparse.count.0 as usize);
            let Checked::Valid(place_type) = places.component_type else {
                return Err(refuse("has the wrong type"));
            };
            let places = Layout {
                view: places.buffer_view,
                offset: places.byte_offset.0,
                count,
                component: place_type.0,
            };
            let values = Layout { view: values.buffer_view, offset: values.byte_offset.0, count, component };
            for ([place], value) in self.elements(places)?.into_iter().zip(self.elements(values)?) {
                *elements
                    .get_mut(place as usize)
                    .ok_or_else(|| refuse("changes an element that it lacks"))? = value;
            }
        }
        if accessor.normalized {
            let largest = match component {
                ComponentType::I8 => 127.0,
                ComponentType::U8 => 255.0,
                ComponentType::I16 => 32_767.0,
                ComponentType::U16 => 65_535.0,
                ComponentType::U32 | ComponentType::F32 => return Ok(elements),
            };
            elements.iter_mut().flatten().for_each(|number| *number = (*number / largest).max(-1.0));
        }
        Ok(elements)
    }

    fn elements<const N: usize>(&mut self, layout: Layout) -> Result<Vec<[f64; N]>> {
        let view = item(&self.root.buffer_views, layout.view, "buffer view")?;
        let (size, buffer) = (layout.component.size(), self.buffer(view)?);
        let stride = view.byte_stride.map_or(0, |stride| stride.0).max(N * size);
        let start = view.byte_offset.map_or(0, |offset| offset.0) as usize;
        let bytes = buffer
            .get(start..)
            .and_then(|rest| rest.get(layout.offset as usize..view.byte_length.0 as usize));
        let element = |index: usize| {
            let element = bytes?.get(index.checked_mul(stride)?..)?.get(..N * size)?;
            Some(std::array::from_fn(|axis| number(&element[axis * size..], layout.component)))
        };
        (0..layout.count).map(element).collect::<Option<_>>().ok_or_else(|| {
            FormatError::new(format!(
                "its data runs past the end of buffer view {}; is the file cut short?",
                layout.view
            ))
        })
    }

    fn buffer(&mut self, view: &View) -> Result<&[u8]> {
        let address = item(&self.root.buffers, view.buffer, "buffer")?.uri.as_deref();
        let vacant = match self.buffers.entry(address) {
            Entry::Occupied(loaded) => return Ok(loaded.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let refuse = |cause: &str| FormatError::new(format!("buffer {} {cause}", view.buffer));
        let bytes = match address {
            None => self.binary.ok_or_else(|| refuse("has no data"))?.into(),
            Some(address) if address.starts_with("data:") => {
                let text = address.split_once(";base64,").map(|(_, text)| text.trim_end_matches('='));
                let bytes = text.and_then(|text| BASE64_STANDARD_NO_PAD.decode(text).ok());
                bytes.ok_or_else(|| refuse("is not valid base64"))?.into()
            }
            Some(address) => self.reading.companion(&percent_decode_str(address).decode_utf8_lossy())?.into(),
        };
        Ok(vacant.insert(bytes))
    }
}

/// The number at the start of some bytes, of which there are enough.
fn number(bytes: &[u8], component: ComponentType) -> f64 {
    match component {
        ComponentType::I8 => f64::from(bytes[0] as i8),
        ComponentType::U8 => f64::from(bytes[0]),
        ComponentType::I16 => f64::from(i16::from_le_bytes([bytes[0], bytes[1]])),
        ComponentType::U16 => f64::from(u16::from_le_bytes([bytes[0], bytes[1]])),
        ComponentType::U32 => f64::from(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
        ComponentType::F32 => f64::from(f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
    }
}
