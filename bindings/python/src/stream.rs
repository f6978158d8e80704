//! Copies that bypass the cache. A large batch's arrays are far from the processor, and an ordinary store
//! would first fetch each line that it overwrites.

use bytemuck::Pod;

/// Fills `to` from the start of `from`.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "there is no safe streaming store")]
pub fn stream<T: Pod>(from: &[T], to: &mut [T]) {
    use std::arch::x86_64::{__m128i, _mm_sfence, _mm_stream_si128};

    let from: &[u8] = bytemuck::cast_slice(&from[..to.len()]);
    let (head, blocks, tail) = bytemuck::pod_align_to_mut::<T, __m128i>(to);
    let (from_head, rest) = from.split_at(size_of_val(head));
    let (from_blocks, from_tail) = rest.as_chunks::<16>();
    bytemuck::cast_slice_mut(head).copy_from_slice(from_head);
    bytemuck::cast_slice_mut(tail).copy_from_slice(from_tail);
    // SAFETY: every x86-64 processor has these, each block is an aligned reference, and the fence comes before
    // any other access to them.
    unsafe {
        blocks
            .iter_mut()
            .zip(from_blocks)
            .for_each(|(block, &bytes)| _mm_stream_si128(block, bytemuck::cast(bytes)));
        _mm_sfence();
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn stream<T: Pod>(from: &[T], to: &mut [T]) {
    to.copy_from_slice(&from[..to.len()]);
}
