//! The choice of instructions and threads.

use pyo3::prelude::*;
use trackspace::Simd;

use crate::failure::Outcome;

/// The threads and the SIMD level for batches. Neither changes any result.
///
/// By default large batches share one thread per core, or stay on the calling thread in a forked child, and
/// the level is the processor's widest. With a count of `threads`, the engine has a pool of its own.
#[pyclass(frozen, from_py_object, module = "trackspace")]
#[derive(Clone, Default)]
pub struct Engine {
    pub inner: trackspace::Engine,
    /// What was asked for. A pickle keeps this, and so suits any machine that the defaults would.
    choices: (Option<usize>, Option<String>),
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (threads=None, simd=None))]
    fn new(threads: Option<usize>, simd: Option<String>) -> Outcome<Self> {
        let mut inner =
            threads.into_iter().try_fold(trackspace::Engine::new(), trackspace::Engine::with_threads)?;
        if let Some(level) = &simd {
            inner = inner.with_simd(level.parse()?)?;
        }
        Ok(Self { inner, choices: (threads, simd) })
    }

    /// The SIMD levels of this processor, widest first.
    #[staticmethod]
    fn available() -> Vec<&'static str> {
        Simd::available().map(Simd::name).collect()
    }

    /// How many threads a large batch runs on.
    #[getter]
    fn threads(&self) -> usize {
        self.inner.threads()
    }

    /// The level in use.
    #[getter]
    fn simd(&self) -> &'static str {
        self.inner.simd().name()
    }

    fn __getnewargs__(&self) -> (Option<usize>, Option<String>) {
        self.choices.clone()
    }
}
