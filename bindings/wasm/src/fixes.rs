//! Track coordinates, as an object of typed arrays.

use js_sys::{Object, Reflect};
use trackspace::Fixes;
use wasm_bindgen::prelude::*;

use crate::arrays::Element;
use crate::options::with_options;
use crate::value::Outcome;

/// Fills the arrays that `out` has, or if that is left out gives new ones for all columns.
pub fn fixes_to_js(fixes: &Fixes, out: &JsValue) -> Outcome<JsValue> {
    let wants_all = out.is_null_or_undefined();
    let result = if wants_all { Object::new().into() } else { out.clone() };
    with_options(out, "out", |given| {
        macro_rules! columns {
            ($($name:literal: $values:expr),* $(,)?) => {$(
                let array: JsValue = given.get($name)?;
                if wants_all {
                    Reflect::set(&result, &$name.into(), &Element::output($values, &array, $name)?).unwrap_throw();
                } else if !array.is_undefined() {
                    Element::output($values, &array, concat!("out.", $name))?;
                }
            )*};
        }
        columns!(
            "s": fixes.s(),
            "progress": fixes.progress(),
            "step": fixes.step(),
            "v": fixes.v(),
            "offset": fixes.offset(),
            "height": fixes.height(),
            "left": fixes.left(),
            "right": fixes.right(),
            "route": fixes.route(),
            "status": &fixes.status().iter().map(|&status| status as u8).collect::<Vec<_>>(),
            "relocated": &fixes.transition().iter().map(|step| u8::from(step.is_relocation())).collect::<Vec<_>>(),
        );
        Ok(())
    })?;
    Ok(result)
}

/// Whether a position is on the road.
#[wasm_bindgen]
#[allow(dead_code, reason = "the constants of the package")]
pub enum Status {
    On = 0,
    /// The coordinates still refer to the car's own stretch of road.
    Off = 1,
    /// The position is not finite, so the car keeps its last coordinates; or the row is vacant.
    Invalid = 2,
}
