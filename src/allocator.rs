//! The system's allocator, but asking Linux for huge pages under the heap and under tables.
//!
//! Look-ups all over a table are slow on small pages, and so is filling memory four kilobytes at a
//! time. Many distributions give huge pages only to programs that ask.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

const PAGE: usize = 4 << 10;
/// A block this large gets a mapping of its own, and the heap grows by as much at a time.
const LARGE: usize = 4 << 20;
/// Smaller blocks are too many to spend a system call on.
const WORTH_ADVICE: usize = 256 << 10;

struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

/// Makes glibc give a large block back when it is freed: left alone, it starts to keep them, which
/// adds a tenth to the peak. Also makes its heap grow in steps that can hold a huge page.
pub fn configure() {
    for setting in [libc::M_MMAP_THRESHOLD, libc::M_TRIM_THRESHOLD, libc::M_TOP_PAD] {
        // SAFETY: this only sets thresholds, and is called before there are other threads.
        unsafe { libc::mallopt(setting, LARGE as libc::c_int) };
    }
}

fn advise(block: *mut u8, size: usize) -> *mut u8 {
    if size >= WORTH_ADVICE && !block.is_null() {
        let offset = block.addr() % PAGE;
        // A block on the heap speaks for the blocks that will follow it.
        let length = offset + size + if size < LARGE { LARGE } else { 0 };
        // SAFETY: this advice changes neither the contents of the pages nor the right to use
        // them. If the kernel refuses it, the block is as good as before.
        unsafe { libc::madvise(block.wrapping_sub(offset).cast(), length, libc::MADV_HUGEPAGE) };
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
