//! Lidar scans.

use trackspace::{Beams, Boxes, Scan, Tracker, Vectors};
use wasm_bindgen::prelude::*;

use crate::arrays::{Input, chunks, output};
use crate::options::with_options;
use crate::value::{FromJs, Outcome};

/// A 2D lidar, for the `scan` of a tracker, a race or a simulation.
#[wasm_bindgen]
pub struct Scanner {
    pub(crate) inner: trackspace::Scanner,
    inputs: [Input; 2],
    ranges: Vec<f32>,
}

struct GivenBoxes {
    centres: Vec<[f64; 3]>,
    rotations: Vec<[f32; 4]>,
    half_sizes: Vec<[f32; 3]>,
}

fn singles<const N: usize>(value: &JsValue, name: &str) -> Outcome<Vec<[f32; N]>> {
    Ok(chunks(Input::default().numbers(value, name)?, name)?
        .iter()
        .map(|row| row.map(|number| number as f32))
        .collect())
}

impl FromJs for GivenBoxes {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        with_options(value, name, |given| {
            Ok(Self {
                centres: chunks(Input::default().numbers(&given.get("centres")?, "centres")?, "centres")?
                    .to_vec(),
                rotations: singles(&given.get("rotations")?, "rotations")?,
                half_sizes: singles(&given.get("halfSizes")?, "halfSizes")?,
            })
        })
    }
}

impl GivenBoxes {
    fn borrow(&self) -> Outcome<Boxes<'_>> {
        Ok(Boxes::new(&self.centres, &self.rotations, &self.half_sizes)?)
    }
}

#[wasm_bindgen]
impl Scanner {
    /// By default it has 1,080 beams over 4.7 radians, and a range of 30 m.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_optional_param_type = "ScannerOptions")] options: JsValue,
    ) -> Outcome<Scanner> {
        with_options(&options, "options", |given| {
            let (mut beams, mut fov, mut max_range, mut mount, mut noise, mut seed) =
                (1080, 4.7, 30.0, [0.0; 2], 0.0, 0);
            given.set("beams", &mut beams)?;
            given.set("fov", &mut fov)?;
            given.set("maxRange", &mut max_range)?;
            given.set("mount", &mut mount)?;
            given.set("noise", &mut noise)?;
            given.set("seed", &mut seed)?;
            let angles: Option<Vec<f64>> = given.get("angles")?;
            let beams = angles.map_or_else(|| Beams::fan(beams, fov), |angles| Beams::at_angles(&angles))?;
            let inner = trackspace::Scanner::new(beams, max_range)?.with_engine(given.engine()?);
            let inner = inner.with_mount(mount[0], mount[1])?.with_noise(noise, seed)?;
            Ok(Self { inner, inputs: Default::default(), ranges: Vec::new() })
        })
    }

    /// Of each beam, in radians to the left of the heading.
    #[wasm_bindgen(getter)]
    pub fn angles(&self) -> Vec<f64> {
        self.inner.beams().angles().to_vec()
    }
}

impl Scanner {
    pub fn scan_given(
        &mut self,
        tracker: &Tracker,
        positions: &JsValue,
        headings: &JsValue,
        options: &JsValue,
    ) -> Outcome<JsValue> {
        let [mut first, mut second] = std::mem::take(&mut self.inputs);
        let ranges = self.scan(
            tracker,
            first.vectors(positions, "positions")?,
            second.vectors(headings, "headings")?,
            options,
        );
        self.inputs = [first, second];
        ranges
    }

    pub fn scan(
        &mut self,
        tracker: &Tracker,
        positions: Vectors<'_>,
        headings: Vectors<'_>,
        options: &JsValue,
    ) -> Outcome<JsValue> {
        type Given = (Option<Vec<usize>>, Option<GivenBoxes>, Option<GivenBoxes>, JsValue);
        let (rows, boxes, obstacles, out): Given = with_options(options, "options", |given| {
            Ok((given.get("rows")?, given.get("boxes")?, given.get("obstacles")?, given.get("out")?))
        })?;
        let mut scan = Scan::new(tracker, positions, headings);
        if let Some(rows) = &rows {
            scan = scan.rows(rows);
        }
        if let Some(boxes) = &boxes {
            scan = scan.boxes(boxes.borrow()?);
        }
        if let Some(obstacles) = &obstacles {
            scan = scan.obstacles(obstacles.borrow()?);
        }
        self.inner.scan(scan, &mut self.ranges)?;
        output(&self.ranges, &out)
    }
}
