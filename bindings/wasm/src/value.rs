//! Single values, to and from JavaScript.

use std::str::FromStr;

use js_sys::Array;
use trackspace::UnknownName;
use wasm_bindgen::prelude::*;

pub type Outcome<T = ()> = Result<T, JsError>;

/// More would not fit in the module's 4 GB, and running out of memory ends it.
const MOST_CARS: usize = 10_000_000;

pub fn wrong(name: &str, expected: &str, found: &JsValue) -> JsError {
    let found = match (found.as_f64(), found.as_string(), found.dyn_ref::<js_sys::Object>()) {
        (Some(number), ..) => number.to_string(),
        (_, Some(text), _) => format!("{text:?}"),
        (.., Some(_)) => "an object of another kind".into(),
        _ if found.is_null() => "null".into(),
        _ => found.js_typeof().as_string().unwrap_or_default(),
    };
    JsError::new(&format!("{name} must be {expected}, but is {found}"))
}

/// What an argument or an option can be.
pub trait FromJs: Sized {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self>;
}

pub fn read<T: FromJs>(value: &JsValue, name: &str) -> Outcome<T> {
    T::from_js(value, name)
}

impl FromJs for JsValue {
    fn from_js(value: &JsValue, _: &str) -> Outcome<Self> {
        Ok(value.clone())
    }
}

impl FromJs for f64 {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        value.as_f64().ok_or_else(|| wrong(name, "a number", value))
    }
}

impl FromJs for bool {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        value.as_bool().ok_or_else(|| wrong(name, "true or false", value))
    }
}

impl FromJs for String {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        value.as_string().ok_or_else(|| wrong(name, "a string", value))
    }
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl FromJs for $type {
            fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
                let most = (Self::MAX as f64).min(js_sys::Number::MAX_SAFE_INTEGER);
                let whole = value.as_f64().filter(|number| number.fract() == 0.0 && (0.0..=most).contains(number));
                whole.map(|number| number as Self).ok_or_else(|| wrong(name, &format!("a whole number from 0 to {most}"), value))
            }
        }
    )*};
}
whole_numbers!(u32, u64, usize);

impl<T: FromJs> FromJs for Option<T> {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        if value.is_null_or_undefined() { Ok(None) } else { read(value, name).map(Some) }
    }
}

impl<T: FromJs> FromJs for Vec<T> {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        if !value.is_array() && !js_sys::ArrayBuffer::is_view(value) {
            return Err(wrong(name, "an array", value));
        }
        Array::from(value)
            .iter()
            .enumerate()
            .map(|(index, item)| read(&item, &format!("{name}[{index}]")))
            .collect()
    }
}

impl<const N: usize> FromJs for [f64; N] {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        let wrong_length =
            |found: Vec<f64>| JsError::new(&format!("{name} must have {N} numbers, but has {}", found.len()));
        read::<Vec<f64>>(value, name)?.try_into().map_err(wrong_length)
    }
}

/// One of the engine's choices, by its name.
pub struct Named<T>(pub T);

impl<T: FromStr<Err = UnknownName>> FromJs for Named<T> {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        read::<String>(value, name)?
            .parse()
            .map(Self)
            .map_err(|error| JsError::new(&format!("{name}: {error}")))
    }
}

pub fn car_count(value: &JsValue) -> Outcome<usize> {
    let cars = read(value, "cars")?;
    if cars > MOST_CARS { Err(wrong("cars", &format!("at most {MOST_CARS}"), value)) } else { Ok(cars) }
}

/// Plain objects and arrays. A number that is not finite becomes `null`.
pub fn to_js(value: serde_json::Value) -> JsValue {
    js_sys::JSON::parse(&value.to_string()).unwrap_throw()
}

pub fn digest_text(digest: u64) -> String {
    format!("{digest:016x}")
}
