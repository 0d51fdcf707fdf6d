//! Counts calls to the allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// What was asked of the allocator.
#[derive(Clone, Copy)]
pub struct Heap {
    pub allocations: usize,
    pub bytes: usize,
}

const NOTHING: Heap = Heap { allocations: 0, bytes: 0 };

thread_local! {
    static SO_FAR: Cell<Heap> = const { Cell::new(NOTHING) };
}

/// What this thread allocates during `work`.
pub fn allocated(work: impl FnOnce()) -> Heap {
    SO_FAR.set(NOTHING);
    work();
    SO_FAR.get()
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every request goes unchanged to the system allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Heap { allocations, bytes } = SO_FAR.get();
        SO_FAR.set(Heap { allocations: allocations + 1, bytes: bytes + layout.size() });
        // SAFETY: the caller's promise is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise is the same.
        unsafe { System.dealloc(block, layout) }
    }
}
