//! The caller's pointers, checked as far as they can be.

use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::thread::LocalKey;

use trackspace::CallError;

use crate::support::outcome::{Failure, Outcome, TrackspaceResult};

pub fn required<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| Failure(TrackspaceResult::NullPointer, format!("{name} is NULL")))
}

pub fn put<T>(out: Option<&mut MaybeUninit<T>>, name: &str, value: T) -> Outcome {
    required(out, name)?.write(value);
    Ok(())
}

fn check<T>(data: *const T, count: usize, name: &str) -> Outcome {
    required((!data.is_null()).then_some(()), name)?;
    if !data.is_aligned() {
        return Err(Failure::argument(format!("{name} is not aligned to {} bytes", align_of::<T>())));
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure(TrackspaceResult::WrongLength, format!("{name} is longer than any memory")));
    }
    Ok(())
}

/// # Safety
/// Unless it is null, `data` points to `count` items that stay unchanged during the call.
pub unsafe fn input<'a, T>(data: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(data, count, name)?;
    // SAFETY: it is aligned, not null and not too long, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(data, count) })
}

/// The first `needed` items of an output array.
///
/// # Safety
/// Unless it is null, `data` points to room for `capacity` items that nothing else uses during the call.
pub unsafe fn output<'a, T>(
    data: *mut T,
    capacity: usize,
    needed: usize,
    name: &str,
) -> Outcome<&'a mut [MaybeUninit<T>]> {
    if capacity < needed {
        let message = format!("{name} has room for {capacity}, but {needed} are needed");
        return Err(Failure(TrackspaceResult::WrongLength, message));
    }
    if needed == 0 {
        return Ok(&mut []);
    }
    check(data, capacity, name)?;
    // SAFETY: as in `input`; the items may be uninitialised.
    Ok(unsafe { std::slice::from_raw_parts_mut(data.cast(), needed) })
}

pub fn fill<T>(slots: &mut [MaybeUninit<T>], items: impl IntoIterator<Item = T>) {
    for (slot, item) in slots.iter_mut().zip(items) {
        slot.write(item);
    }
}

/// For a call that takes numbers and overwrites them.
pub fn zeroed<T: Copy + Default>(slots: &mut [MaybeUninit<T>]) -> &mut [T] {
    slots.fill(MaybeUninit::new(T::default()));
    // SAFETY: all have just been initialised.
    unsafe { &mut *(std::ptr::from_mut(slots) as *mut [T]) }
}

/// Writes a list whose length the caller cannot know: always its length, and its items if `data` is not null.
///
/// # Safety
/// As for [`output`].
pub unsafe fn list<T>(
    items: impl Iterator<Item = T>,
    length: usize,
    (data, capacity, count): (*mut T, usize, Option<&mut MaybeUninit<usize>>),
    name: &str,
) -> Outcome {
    required(count, "count")?.write(length);
    if !data.is_null() || capacity > 0 {
        // SAFETY: passed on from the caller.
        fill(unsafe { output(data, capacity, length, name) }?, items);
    }
    Ok(())
}

/// # Safety
/// Unless it is null, `text` points to bytes that end with a zero.
pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Outcome<&'a str> {
    check(text, 1, name)?;
    // SAFETY: it is not null, and the caller vouches for its end.
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| Failure::argument(format!("{name} is not UTF-8")))
}

/// Hands a new object to the caller, whose handle is null after a failure.
pub fn create<T>(
    handle: Option<&mut MaybeUninit<Option<Box<T>>>>,
    name: &str,
    make: impl FnOnce() -> Outcome<T>,
) -> Outcome {
    let handle = required(handle, name)?.write(None);
    *handle = Some(Box::new(make()?));
    Ok(())
}

/// The choice that a constant of the header stands for. They come as plain numbers, since C lets any through.
pub fn choose<T: Copy>(code: u32, choices: &[T], name: &str) -> Outcome<T> {
    let unknown =
        || Failure::argument(format!("{name} must be from 0 to {}, but is {code}", choices.len() - 1));
    choices.get(code as usize).copied().ok_or_else(unknown)
}

/// # Safety
/// As for [`output`].
pub unsafe fn write_all<T>(
    items: impl ExactSizeIterator<Item = T>,
    data: *mut T,
    capacity: usize,
    name: &str,
) -> Outcome {
    // SAFETY: passed on from the caller.
    fill(unsafe { output(data, capacity, items.len(), name) }?, items);
    Ok(())
}

/// As [`write_all`], for an array that the caller may leave out.
///
/// # Safety
/// As for [`output`].
pub unsafe fn optional_output<T>(
    items: impl ExactSizeIterator<Item = T>,
    data: *mut T,
    capacity: usize,
) -> Outcome {
    // SAFETY: passed on from the caller.
    if data.is_null() { Ok(()) } else { unsafe { write_all(items, data, capacity, "a column") } }
}

/// Writes text and its final zero, as a [`list`].
///
/// # Safety
/// As for [`output`].
pub unsafe fn give_text(
    given: impl Display,
    text: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Outcome {
    let ended = format!("{given}\0");
    // SAFETY: passed on from the caller.
    unsafe { list(ended.bytes(), ended.len(), (text.cast(), capacity, count), "text") }
}

/// # Safety
/// As for [`input`].
pub unsafe fn copies<T: Clone>(handles: *const Option<&T>, count: usize, name: &str) -> Outcome<Vec<T>> {
    // SAFETY: passed on from the caller.
    unsafe { input(handles, count, name) }?.iter().map(|&handle| required(handle, name).cloned()).collect()
}

/// This thread's list for one call's results. It is kept, so that a steady tick allocates nothing.
macro_rules! scratch {
    ($item:ty) => {{
        thread_local!(static LIST: std::cell::RefCell<Vec<$item>> = const { std::cell::RefCell::new(Vec::new()) });
        &LIST
    }};
}
pub(crate) use scratch;

/// Runs a batch whose results come in a `Vec`, and hands them on.
pub fn through<T: Copy, U: From<T>>(
    scratch: &'static LocalKey<RefCell<Vec<T>>>,
    slots: &mut [MaybeUninit<U>],
    batch: impl FnOnce(&mut Vec<T>) -> Result<(), CallError>,
) -> Outcome {
    scratch.with_borrow_mut(|results| {
        batch(results)?;
        fill(slots, results.iter().map(|&result| result.into()));
        Ok(())
    })
}
