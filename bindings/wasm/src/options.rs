//! Objects of options, in which a misspelt name is an error.

use js_sys::{Object, Reflect};
use trackspace::Engine;
use wasm_bindgen::prelude::*;

use crate::value::{FromJs, Named, Outcome, read, wrong};

pub struct Options<'a> {
    object: Object,
    name: &'a str,
    known: Vec<&'static str>,
}

/// Lets a function take what it knows from an object, which may be left out, and refuses the rest.
pub fn with_options<T>(
    value: &JsValue,
    name: &str,
    take: impl FnOnce(&mut Options<'_>) -> Outcome<T>,
) -> Outcome<T> {
    let object = match value.dyn_ref::<Object>().filter(|_| !value.is_array()) {
        Some(object) => object.clone(),
        None if value.is_null_or_undefined() => Object::new(),
        None => return Err(wrong(name, "an object", value)),
    };
    let mut options = Options { object, name, known: Vec::new() };
    let result = take(&mut options)?;
    let mut keys = Object::keys(&options.object).into_iter().filter_map(|key| key.as_string());
    match keys.find(|key| !options.known.contains(&key.as_str())) {
        Some(key) => {
            Err(JsError::new(&format!("{name} has no {key:?}; it has {}", options.known.join(", "))))
        }
        None => Ok(result),
    }
}

impl Options<'_> {
    /// Ask for an `Option` if it may be left out.
    pub fn get<T: FromJs>(&mut self, key: &'static str) -> Outcome<T> {
        self.known.push(key);
        read(&Reflect::get(&self.object, &key.into()).unwrap_or_default(), &format!("{}.{key}", self.name))
    }

    /// Overwrites a default, if the option is given.
    pub fn set<T: FromJs>(&mut self, key: &'static str, field: &mut T) -> Outcome {
        if let Some(value) = self.get(key)? {
            *field = value;
        }
        Ok(())
    }

    /// Calls a builder's method, if the option is given.
    pub fn apply<B, T: FromJs>(
        &mut self,
        key: &'static str,
        builder: B,
        set: impl FnOnce(B, T) -> B,
    ) -> Outcome<B> {
        Ok(match self.get(key)? {
            Some(value) => set(builder, value),
            None => builder,
        })
    }

    pub fn choice<T>(&mut self, key: &'static str) -> Outcome<Option<T>>
    where
        Named<T>: FromJs,
    {
        Ok(self.get::<Option<Named<T>>>(key)?.map(|choice| choice.0))
    }

    pub fn engine(&mut self) -> Outcome<Engine> {
        Ok(self.choice("simd")?.map(|level| Engine::new().with_simd(level)).transpose()?.unwrap_or_default())
    }
}
