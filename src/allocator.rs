//! The system's allocator, but asking Linux for huge pages under large blocks.
//!
//! Filling hundreds of megabytes four kilobytes at a time takes a fifth of a plain run, and many
//! distributions give huge pages only to programs that ask.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

const HUGE_PAGE: usize = 2 << 20;
const PAGE: usize = 4 << 10;

struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

/// Makes glibc give a large block back when it is freed. Left alone, it starts to keep them, which
/// adds a tenth to the peak.
pub fn return_large_blocks() {
    // SAFETY: this only sets thresholds, and is called before there are other threads.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 4 << 20);
    }
}

fn advise(block: *mut u8, size: usize) -> *mut u8 {
    if size >= HUGE_PAGE && !block.is_null() {
        let offset = block.addr() % PAGE;
        // SAFETY: this advice changes neither the contents of the pages nor the right to use
        // them. If the kernel refuses it, the block is as good as before.
        unsafe {
            libc::madvise(block.wrapping_sub(offset).cast(), size + offset, libc::MADV_HUGEPAGE)
        };
    }
    block
}

// SAFETY: every call goes to the system's allocator unchanged, and so does every result.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advise(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advise(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advise(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
