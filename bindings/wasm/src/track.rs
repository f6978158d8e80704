//! Making and asking tracks.

use serde_json::json;
use trackspace::formats::{TrackFormat, TrackReader, TrackWriter};
use trackspace::{CentrePoint, Coordinates, Generator, Locator, Placer, TrackBuilder, outline};
use wasm_bindgen::prelude::*;

use crate::arrays::{Input, bytes, output};
use crate::fixes::fixes_to_js;
use crate::options::with_options;
use crate::value::{Named, Outcome, read, to_js, wrong};

/// A road with its branches. It never changes, and may be freed while other objects still use it.
#[wasm_bindgen]
pub struct Track {
    pub(crate) inner: trackspace::Track,
    notes: Vec<String>,
}

impl From<trackspace::Track> for Track {
    fn from(inner: trackspace::Track) -> Self {
        Self { inner, notes: Vec::new() }
    }
}

#[wasm_bindgen]
impl Track {
    /// Reads the contents of a track file of any format.
    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(
        #[wasm_bindgen(unchecked_param_type = "Uint8Array | ArrayBuffer")] data: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "ReadOptions")] options: JsValue,
    ) -> Outcome<Track> {
        let mut name = String::from("bytes");
        let mut reader = with_options(&options, "options", |given| {
            given.set("name", &mut name)?;
            let reader = given.apply("axes", TrackReader::new(), |reader, Named(axes)| reader.axes(axes))?;
            let reader = given.apply("closed", reader, TrackReader::closed)?;
            let reader = given.apply("width", reader, TrackReader::width)?;
            let reader = given.apply("scale", reader, TrackReader::scale)?;
            let reader = given.apply("spline", reader, TrackReader::spline)?;
            let reader = given.apply("strict", reader, TrackReader::strict)?;
            let reader = given.apply("reverse", reader, TrackReader::reverse)?;
            let reader = given.apply("fromLaps", reader, TrackReader::from_laps)?;
            given.apply("object", reader, |reader, name: String| reader.object(name))
        })?;
        Ok(Self { inner: reader.read_bytes(&name, &bytes(data)?)?, notes: reader.notes().to_vec() })
    }

    /// Builds a road of some width along points, in driving order from the start line.
    #[wasm_bindgen(js_name = fromCentreline)]
    pub fn from_centreline(
        #[wasm_bindgen(unchecked_param_type = "Numbers")] points: &JsValue,
        width: f64,
        #[wasm_bindgen(unchecked_optional_param_type = "BuildOptions")] options: JsValue,
    ) -> Outcome<Track> {
        let mut input = Input::default();
        let points = crate::arrays::chunks(input.numbers(points, "points")?, "points")?;
        let builder =
            TrackBuilder::from_centreline(points.iter().map(|&point| CentrePoint::new(point, width)));
        let builder = with_options(&options, "options", |given| {
            let builder = given.apply("axes", builder, |builder, Named(axes)| builder.axes(axes))?;
            let builder = given.apply("closed", builder, TrackBuilder::closed)?;
            let builder = given.apply("spline", builder, TrackBuilder::spline)?;
            given.apply("strict", builder, TrackBuilder::strict)
        })?;
        Ok(builder.build()?.into())
    }

    /// Generates a circuit. One seed gives one track, in every language.
    pub fn generate(
        #[wasm_bindgen(unchecked_param_type = "TrackKind")] kind: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "GeneratorOptions")] options: JsValue,
    ) -> Outcome<Track> {
        let Named(kind) = read(kind, "kind")?;
        let generator = with_options(&options, "options", |given| {
            let generator = given.apply("length", Generator::new(kind), Generator::length)?;
            let generator = given.apply("width", generator, Generator::width)?;
            let generator = given.apply("seed", generator, Generator::seed)?;
            given.apply("axes", generator, |generator, Named(axes)| generator.axes(axes))
        })?;
        Ok(generator.build()?.into())
    }

    /// The contents of a `.track` file, which every language and later release can read.
    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self) -> Outcome<Vec<u8>> {
        let mut baked = Vec::new();
        TrackWriter::new(TrackFormat::Baked).write(&self.inner, &mut baked)?;
        Ok(baked)
    }

    /// Metres along the main road: one lap of a circuit.
    #[wasm_bindgen(getter)]
    pub fn length(&self) -> f64 {
        self.inner.length()
    }

    /// Whether it is a circuit.
    #[wasm_bindgen(getter)]
    pub fn closed(&self) -> bool {
        self.inner.is_closed()
    }

    /// The number of routes: the main road and its branches.
    #[wasm_bindgen(getter)]
    pub fn routes(&self) -> usize {
        self.inner.routes().len()
    }

    /// What was repaired, or looks wrong.
    #[wasm_bindgen(getter)]
    pub fn warnings(&self) -> Vec<String> {
        self.inner.warnings().iter().map(ToString::to_string).collect()
    }

    /// What the reader had to assume or leave out.
    #[wasm_bindgen(getter)]
    pub fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    /// The road at `s` on a route, by default the main road.
    #[wasm_bindgen(unchecked_return_type = "Section")]
    pub fn section(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number")] s: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "number")] route: JsValue,
    ) -> Outcome<JsValue> {
        let at = self.inner.section_on(read::<Option<_>>(&route, "route")?.unwrap_or(0), read(s, "s")?);
        let at = at.ok_or_else(|| wrong("route", "one of the track's", &route))?;
        Ok(to_js(json!({
            "centre": at.centre, "leftEdge": at.left_edge, "rightEdge": at.right_edge,
            "forward": at.forward, "right": at.right, "up": at.up, "curvature": at.curvature, "gap": at.gap,
        })))
    }

    /// The world position of each `s` on the main road, with one `v` and one height for each. Those are 0 by default.
    #[wasm_bindgen(unchecked_return_type = "Float64Array")]
    pub fn place(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Numbers")] s: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Numbers")] v: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Numbers")] height: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Float64Array")] out: JsValue,
    ) -> Outcome<JsValue> {
        let ([first, second, third], mut positions) = (&mut <[Input; 3]>::default(), Vec::new());
        let mut at = Coordinates::new(first.numbers(s, "s")?);
        if !v.is_null_or_undefined() {
            at = at.v(second.numbers(&v, "v")?);
        }
        if !height.is_null_or_undefined() {
            at = at.height(third.numbers(&height, "height")?);
        }
        Placer::new(&self.inner).place(at, &mut positions)?;
        output(positions.as_flattened(), &out)
    }

    /// The track coordinates of positions that have no history. To follow cars, use a `Tracker`.
    #[wasm_bindgen(unchecked_return_type = "Fixes")]
    pub fn locate(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Numbers")] positions: &JsValue,
    ) -> Outcome<JsValue> {
        let mut locator = Locator::new(&self.inner);
        fixes_to_js(locator.locate(Input::default().vectors(positions, "positions")?), &JsValue::UNDEFINED)
    }

    /// The points of each line that bounds the road, where the walls stand.
    pub fn outline(&self) -> Vec<js_sys::Float64Array> {
        outline(&self.inner).iter().map(|wall| wall.points.as_flattened().into()).collect()
    }
}
