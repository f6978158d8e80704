//! glTF 2.0, as JSON or as binary GLB: the meshes of the default scene, each where its nodes put it.

mod data;

use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked;
use gltf_json::{Index, Node, Root};
use ultraviolet::{DMat4, DRotor3, DVec3, DVec4};

use super::face::Element;
use super::scene::{Part, Scene};
use crate::error::{FormatError, Result, excerpt};
use crate::read::reading::Reading;
use crate::{json, text};
use data::{Data, item};

/// Extensions that pack the geometry in ways that are not read.
const COMPRESSIONS: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];
/// Nodes above a mesh whose names can choose it.
const NAMED_ANCESTORS: usize = 8;

pub fn scene(bytes: &[u8], reading: &Reading) -> Result<Scene> {
    let (document, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    let root: Root = json::parse(text::decode(document)?.trim_end_matches('\0'), "glTF 2.0")?;
    if let Some(name) = root.extensions_required.iter().find(|name| COMPRESSIONS.contains(&name.as_str())) {
        return Err(FormatError::new(format!(
            "its meshes are compressed with {name}; export it without compression"
        )));
    }
    let mut builder =
        Builder { root: &root, data: Data::new(&root, binary, reading), scene: Scene::default() };
    builder.add_nodes()?;
    if builder.scene.faces.is_empty() && builder.scene.polylines.is_empty() {
        return Err(FormatError::new("its scene has no faces and no lines"));
    }
    Ok(builder.scene)
}

/// The JSON of a GLB file, and its binary buffer.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let cut_short = || FormatError::new("the GLB file is cut short");
    let word = |offset: usize| Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize);
    let version = word(4).ok_or_else(cut_short)?;
    if version != 2 {
        return Err(FormatError::new(format!("it is GLB of version {version}; export it as glTF 2.0")));
    }
    let chunk = |offset: usize| bytes.get(offset + 8..)?.get(..word(offset)?);
    let document = chunk(12).ok_or_else(cut_short)?;
    let next = 20 + document.len();
    let has_binary = bytes.get(next + 4..next + 8) == Some(b"BIN\0");
    Ok((document, has_binary.then(|| chunk(next).ok_or_else(cut_short)).transpose()?))
}

/// From a node's own space to its parent's.
fn transform(node: &Node) -> DMat4 {
    if let Some(numbers) = node.matrix {
        let column = |index: usize| {
            DVec4::from(std::array::from_fn::<f64, 4, _>(|row| numbers[4 * index + row].into()))
        };
        return DMat4::new(column(0), column(1), column(2), column(3));
    }
    let vector =
        |given: Option<[f32; 3]>, usual: f32| DVec3::from(given.unwrap_or([usual; 3]).map(f64::from));
    let rotation = DRotor3::from_quaternion_array(node.rotation.unwrap_or_default().0.map(f64::from));
    DMat4::from_translation(vector(node.translation, 0.0))
        * rotation.normalized().into_matrix().into_homogeneous()
        * DMat4::from_nonuniform_scale(vector(node.scale, 1.0))
}

struct Builder<'a> {
    root: &'a Root,
    data: Data<'a>,
    scene: Scene,
}

impl<'a> Builder<'a> {
    /// Those of the default scene; in a file without scenes, all that have no parent.
    fn top_nodes(&self) -> Result<Vec<Index<Node>>> {
        let root = self.root;
        if !root.scenes.is_empty() {
            return Ok(item(&root.scenes, root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone());
        }
        let children: std::collections::HashSet<usize> =
            root.nodes.iter().flat_map(|node| node.children.iter().flatten()).map(Index::value).collect();
        Ok((0..root.nodes.len())
            .filter(|node| !children.contains(node))
            .map(|node| Index::new(node as u32))
            .collect())
    }

    fn add_nodes(&mut self) -> Result<()> {
        let root = self.root;
        let start = |node: Index<Node>| (node, DMat4::identity(), Vec::<&'a str>::new());
        let mut waiting: Vec<_> = self.top_nodes()?.into_iter().rev().map(start).collect();
        let mut is_done = vec![false; root.nodes.len()];
        while let Some((index, above, mut names)) = waiting.pop() {
            let node = item(&root.nodes, index, "node")?;
            if std::mem::replace(&mut is_done[index.value()], true) {
                return Err(FormatError::new(format!(
                    "node {index} has two parents, or is its own ancestor"
                )));
            }
            let placed = above * transform(node);
            names.splice(0..0, node.name.as_deref());
            names.truncate(NAMED_ANCESTORS);
            waiting.extend(node.children.iter().flatten().rev().map(|&child| (child, placed, names.clone())));
            let Some(mesh) = node.mesh else { continue };
            let mesh = item(&root.meshes, mesh, "mesh")?;
            names.splice(names.len().min(1)..names.len().min(1), mesh.name.as_deref());
            for primitive in &mesh.primitives {
                let material =
                    primitive.material.and_then(|index| root.materials.get(index.value())?.name.as_deref());
                self.scene.parts.push(Part::new(index.value(), material.unwrap_or_default(), &names));
                self.add_primitive(primitive, placed).map_err(|error| {
                    let name = names.first().map_or(index.to_string(), |name| excerpt(name));
                    FormatError::new(format!("node {name}: {}", error.cause()))
                })?;
            }
        }
        Ok(())
    }

    fn add_primitive(&mut self, primitive: &Primitive, placed: DMat4) -> Result<()> {
        self.scene.check_room(self.scene.parts.len(), 0)?;
        let Some(&positions) = primitive.attributes.get(&Checked::Valid(Semantic::Positions)) else {
            return Ok(());
        };
        let (first, count) = (self.scene.vertices.len(), self.data.count(positions)?);
        let corners = primitive.indices.map_or(Ok(count), |indices| self.data.count(indices))?;
        self.scene.check_room(count, corners / 3)?;
        for position in self.data.read::<3>(positions)? {
            let vertex = (placed * DVec3::from(position).into_homogeneous_point()).xyz();
            if !vertex.mag_sq().is_finite() {
                return Err(FormatError::new("a vertex is not finite"));
            }
            self.scene.vertices.push(vertex);
        }
        let indices: Vec<usize> = match primitive.indices {
            Some(indices) => {
                self.data.read::<1>(indices)?.into_iter().map(|[index]| index as usize).collect()
            }
            None => (0..count).collect(),
        };
        if let Some(index) = indices.iter().find(|&&index| index >= count) {
            return Err(FormatError::new(format!("it uses vertex {index}, but has only {count}")));
        }
        let part = self.scene.parts.len() - 1;
        let element = |corners: &[usize]| Element {
            corners: corners.iter().map(|index| first + index).collect(),
            part,
        };
        // Strips are stitched together with triangles that have no area.
        let face = |corners: &[usize]| {
            (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
                .then(|| element(corners))
        };
        let Scene { faces, polylines, .. } = &mut self.scene;
        match primitive.mode {
            Checked::Valid(Mode::Triangles) => faces.extend(indices.chunks_exact(3).filter_map(face)),
            Checked::Valid(Mode::TriangleStrip) => faces.extend(indices.windows(3).filter_map(face)),
            Checked::Valid(Mode::TriangleFan) => {
                faces.extend(
                    indices.windows(2).skip(1).filter_map(|pair| face(&[indices[0], pair[0], pair[1]])),
                );
            }
            Checked::Valid(Mode::Lines) => polylines.extend(indices.chunks_exact(2).map(element)),
            Checked::Valid(Mode::LineStrip) if indices.len() > 1 => polylines.push(element(&indices)),
            Checked::Valid(Mode::LineLoop) if indices.len() > 1 => {
                polylines.push(element(&[&indices, &indices[..1]].concat()))
            }
            Checked::Valid(_) => {}
            Checked::Invalid => return Err(FormatError::new("its mode is none of glTF's")),
        }
        Ok(())
    }
}
