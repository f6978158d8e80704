//! Typed arrays. They are always copied, since a view of the module's memory would die when that grows.

use js_sys::{Array, Float32Array, Float64Array, Uint8Array, Uint16Array, Uint32Array};
use trackspace::Vectors;
use wasm_bindgen::prelude::*;

use crate::value::{Outcome, read, wrong};

/// The module's copy of one of the caller's arrays. It is kept, so that a steady tick allocates nothing.
#[derive(Default)]
pub struct Input {
    doubles: Vec<f64>,
    singles: Vec<f32>,
}

fn resize<T: Clone + Default>(list: &mut Vec<T>, length: u32) -> Outcome<&mut [T]> {
    list.try_reserve((length as usize).saturating_sub(list.len()))?;
    list.resize(length as usize, T::default());
    Ok(list)
}

impl Input {
    pub fn numbers(&mut self, value: &JsValue, name: &str) -> Outcome<&[f64]> {
        if let Some(array) = value.dyn_ref::<Float64Array>() {
            array.copy_to(resize(&mut self.doubles, array.length())?);
        } else if value.is_instance_of::<Array>() || value.is_instance_of::<Float32Array>() {
            self.doubles = read(value, name)?;
        } else {
            return Err(wrong(name, "a Float64Array, a Float32Array or an array of numbers", value));
        }
        Ok(&self.doubles)
    }

    /// Three numbers for each vector.
    pub fn vectors(&mut self, value: &JsValue, name: &str) -> Outcome<Vectors<'_>> {
        if let Some(array) = value.dyn_ref::<Float32Array>() {
            array.copy_to(resize(&mut self.singles, array.length())?);
            return Ok(chunks::<_, 3>(&self.singles, name)?.into());
        }
        Ok(chunks::<_, 3>(self.numbers(value, name)?, name)?.into())
    }
}

pub fn chunks<'a, T, const N: usize>(numbers: &'a [T], name: &str) -> Outcome<&'a [[T; N]]> {
    match numbers.as_chunks() {
        (whole, []) => Ok(whole),
        _ => Err(JsError::new(&format!(
            "the length of {name} must be a multiple of {N}, but is {}",
            numbers.len()
        ))),
    }
}

pub fn bytes(value: &JsValue) -> Outcome<Vec<u8>> {
    if value.is_instance_of::<js_sys::ArrayBuffer>() {
        return Ok(Uint8Array::new(value).to_vec());
    }
    let array = value
        .dyn_ref::<Uint8Array>()
        .ok_or_else(|| wrong("bytes", "a Uint8Array or an ArrayBuffer", value))?;
    Ok(array.to_vec())
}

/// A number that has a typed array.
pub trait Element: Copy {
    /// Copies into `out`, or into a new array if that is left out, and gives the array.
    fn output(values: &[Self], out: &JsValue, name: &str) -> Outcome<JsValue>;
}

macro_rules! elements {
    ($($number:ty => $array:ident),*) => {$(
        impl Element for $number {
            fn output(values: &[Self], out: &JsValue, name: &str) -> Outcome<JsValue> {
                if out.is_null_or_undefined() {
                    return Ok($array::from(values).into());
                }
                let array = out.dyn_ref::<$array>().ok_or_else(|| wrong(name, concat!("a ", stringify!($array)), out))?;
                let (found, needed) = (array.length() as usize, values.len());
                if found != needed {
                    return Err(JsError::new(&format!("{name} must have {needed} numbers, but has {found}")));
                }
                array.copy_from(values);
                Ok(out.clone())
            }
        }
    )*};
}
elements!(f64 => Float64Array, f32 => Float32Array, u32 => Uint32Array, u16 => Uint16Array, u8 => Uint8Array);

pub fn output<T: Element>(values: &[T], out: &JsValue) -> Outcome<JsValue> {
    T::output(values, out, "out")
}

pub fn interleaved<T: Element>([x, y, z]: [&[T]; 3], out: &JsValue) -> Outcome<JsValue> {
    let vectors: Vec<[T; 3]> = x.iter().zip(y).zip(z).map(|((&x, &y), &z)| [x, y, z]).collect();
    output(vectors.as_flattened(), out)
}

/// An object with one new array for each name.
pub fn columns(all: impl IntoIterator<Item = (&'static str, Vec<f64>)>) -> JsValue {
    let entries =
        all.into_iter().map(|(name, values)| Array::of2(&name.into(), &Float64Array::from(&values[..])));
    js_sys::Object::from_entries(&entries.collect::<Array>()).unwrap_throw().into()
}
