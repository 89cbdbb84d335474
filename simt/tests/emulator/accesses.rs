//! Bounds, alignment, lifetime and initialisation.

use warpblas_simt::emulator::FaultKind::{Misaligned, OutOfBounds, Unwritten, UseAfterFree};
use warpblas_simt::emulator::{Launch, Memory, launch};
use warpblas_simt::thread::{block_idx_x, index_1d, thread_idx_x};
use warpblas_simt::{Global, Quad};

use crate::harness::*;

#[test]
fn a_fault_names_the_kernel_block_lane_and_line() {
    let line = line!() + 3;
    let fault = run(3, 64, 0, |data| {
        if index_1d() == 2 * 64 + 37 {
            data.store(WORDS, 1);
        }
    });
    let expected = format!(
        "{}:{line}: kernel probe, block 2, thread 37 (lane 5): \
         out of bounds: 4 bytes at offset 1024 in 1024 bytes of global memory",
        file!()
    );
    assert_eq!(fault.unwrap_err().to_string(), expected);
}

#[test]
fn accesses_outside_an_allocation_fault() {
    faults(OutOfBounds, 1, 1, |data| _ = data.read(WORDS));
    faults(OutOfBounds, 1, 1, |data| _ = data.load(usize::MAX));
    faults(OutOfBounds, 1, 1, |data| _ = data.atomic_add(u32::MAX as usize, 1));
    faults(OutOfBounds, 1, 1, |data| _ = data.cast::<[u32; 3]>().read(WORDS / 3));
    faults(OutOfBounds, 1, 1, |_| _ = Data::NULL.read(0));
    faults(OutOfBounds, 1, 1, |_| shared().store(SHARED_WORDS, 1));
    faults(OutOfBounds, 1, 1, |_| shared().store(u32::MAX, 1));
}

#[test]
fn the_last_element_and_any_prefetch_are_in_bounds() {
    let words = passes(1, 1, |data| {
        data.prefetch(usize::MAX / 8);
        shared().store(SHARED_WORDS - 1, 7);
        data.store(WORDS - 1, shared().load(SHARED_WORDS - 1));
    });
    assert_eq!(words[WORDS - 1], 7);
}

#[test]
fn misaligned_accesses_fault() {
    faults(Misaligned, 1, 1, |data| _ = data.offset(2).read_quad(0));
    faults(Misaligned, 1, 1, |data| _ = data.offset(1).cast::<u64>().atomic_or(0, 1));
    faults(Misaligned, 1, 1, |data| data.cast::<u8>().offset(1).cast::<u16>().store(0, 1));
    faults(Misaligned, 1, 1, |_| shared().offset(2).cast().store(0, Quad([0; 4])));
}

#[test]
fn values_of_any_size_need_only_their_own_alignment() {
    let words = passes(1, 1, |data| {
        data.cast().store(1, [1u32, 2, 3]);
        data.cast().store(1, [4u8, 5, 6]);
        data.cast().store(2, Quad(data.offset(2).cast().load(0)));
    });
    assert_eq!(words[..12], [4 << 24, 6 << 8 | 5, 0, 1, 2, 3, 0, 0, 0, 1, 2, 3]);
}

#[test]
fn only_the_first_to_set_a_zero_word_succeeds() {
    let words = passes(1, 1, |data| {
        let old = [data.atomic_set_if_zero(0, 7), data.atomic_set_if_zero(0, 9)];
        data.offset(1).cast().store(0, old);
    });
    assert_eq!(words[..3], [7, 0, 7]);
}

#[test]
fn atomics_return_the_old_value_and_leave_the_new() {
    let words = passes(1, 1, |data| {
        let old = [
            data.atomic_add(0, 12),
            data.atomic_or(0, 6),
            data.atomic_and(0, 7),
            data.atomic_xor(0, 3),
            data.atomic_max(0, u32::MAX),
            data.atomic_add(0, 10),
            data.atomic_min(0, 4),
        ];
        data.offset(1).cast().store(0, old);
        data.cast::<u64>().atomic_add(4, u32::MAX.into());
        data.cast::<u64>().atomic_add(4, 3);
    });
    assert_eq!(words[..10], [4, 0, 12, 14, 6, 5, u32::MAX, 9, 2, 1]);
}

#[test]
fn unwritten_shared_memory_faults_even_if_an_earlier_block_wrote_it() {
    faults(Unwritten, 1, 1, |_| _ = shared().atomic_add(0, 1));
    faults(Unwritten, 1, 1, |_| {
        shared().cast::<u16>().store(0, 1);
        shared().load(0);
    });
    faults(Unwritten, 2, 1, |_| match block_idx_x() {
        0 => shared().store(0, 1),
        _ => _ = shared().load(0),
    });
}

#[test]
fn unwritten_global_memory_faults_in_kernels_and_transfers() {
    let memory = Memory::new();
    let address = memory.allocate(12).unwrap();
    memory.write(address, &[1; 11]).unwrap();
    let read = entry(|data| _ = data.read(thread_idx_x() as usize));
    let threads =
        |block| launch(&memory, read, &Launch::new(1, block), &Global::from_address(address));
    threads(2).unwrap();
    assert_eq!(threads(3).unwrap_err().kind(), Unwritten);
    assert_eq!(memory.read(address, &mut [0; 12]).unwrap_err().kind(), Unwritten);
    assert_eq!(memory.copy(address, address + 8, 4).unwrap_err().kind(), Unwritten);
}

#[test]
fn a_freed_address_faults_even_after_another_allocation() {
    let memory = Memory::new();
    let stale = zeroed(&memory);
    let store = |data| launch(&memory, entry(|data| data.store(0, 1)), &Launch::new(1, 1), &data);
    memory.free(stale.address());
    assert_eq!(store(stale).unwrap_err().kind(), UseAfterFree);
    let fresh = zeroed(&memory);
    memory.free(stale.address());
    assert_eq!(store(stale).unwrap_err().kind(), UseAfterFree);
    store(fresh).unwrap();
}

#[test]
fn transfers_move_bytes_and_check_bounds() {
    let memory = Memory::new();
    let [from, to] = [4, 6].map(|bytes| memory.allocate(bytes).unwrap());
    assert_eq!((from % 256, to % 256), (0, 0));
    memory.write(from, &[1, 2, 3, 4]).unwrap();
    memory.fill(to, 6, 9).unwrap();
    memory.copy(to + 2, from + 1, 3).unwrap();
    let mut bytes = [0; 6];
    memory.read(to, &mut bytes).unwrap();
    assert_eq!(bytes, [9, 9, 2, 3, 4, 9]);
    assert_eq!(memory.fill(from + 1, usize::MAX, 0).unwrap_err().kind(), OutOfBounds);
    assert_eq!(memory.copy(from, to, 5).unwrap_err().kind(), OutOfBounds);
    assert_eq!(memory.allocate(usize::MAX), None);
}
