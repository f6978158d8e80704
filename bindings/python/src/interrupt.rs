//! Long calls that Ctrl-C can stop.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::prelude::*;
use trackspace_core::internal::stoppable;

use crate::failure::Outcome;

/// Between two looks for a signal.
const INTERVAL: Duration = Duration::from_millis(50);
/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Does some work on a thread of its own, while this one looks for signals. After a signal it returns at once, and
/// leaves the work to end at its next `stop_if_asked`.
pub fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> T + Send + 'static,
) -> Outcome<T> {
    let ((sender, receiver), stop) = (channel(), Arc::new(AtomicBool::new(false)));
    let flag = Arc::clone(&stop);
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        // Nobody may be waiting any more.
        _ = stoppable(flag, work).map(|result| sender.send(result));
    })?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(INTERVAL) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Disconnected) => {
                    resume_unwind(worker.join().expect_err("it sent no result"))
                }
                Err(RecvTimeoutError::Timeout) => {
                    Python::attach(|py| py.check_signals())
                        .inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
                }
            }
        }
    })
}
