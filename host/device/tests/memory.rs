//! Buffers, transfers and accounts, on the emulator and on a GPU.

use rayon::prelude::*;

use super::limited_to;
use crate::device::{Buffer, Device, Settings};
use crate::{Error, Result};

/// Starts devices of one kind.
struct Kind {
    start: fn(&Settings) -> Device,
    /// Enough 12-byte elements for a transfer of several chunks, the last of them partial.
    many: usize,
}

impl Kind {
    fn device(&self) -> Device {
        (self.start)(&Settings::default())
    }
}

fn write<T: bytemuck::Pod + Sync>(
    device: &Device,
    to: &Buffer<T>,
    at: usize,
    from: &[T],
) -> Result<()> {
    device
        .write_with(to, at, from.len(), |first, to| to.copy_from_slice(&from[first..][..to.len()]))
}

macro_rules! on_both {
    ($($test:ident),* $(,)?) => {
        mod emulator {
            use super::*;
            $(#[test]
            fn $test() {
                super::$test(&Kind { start: Device::emulator, many: 10_007 });
            })*
        }
        #[cfg(feature = "cuda")]
        mod gpu {
            use super::*;
            $(#[test]
            #[ignore = "needs a GPU"]
            fn $test() {
                let start = |settings: &_| Device::cuda(None, settings).unwrap();
                super::$test(&Kind { start, many: 2_500_007 });
            })*
        }
    };
}

on_both!(
    transfers_of_any_size_come_back_unchanged,
    parts_are_filled_copied_and_read,
    ranges_outside_a_buffer_and_foreign_buffers_are_refused,
    the_limit_holds_to_sixteen_bytes,
    memory_that_comes_back_is_held_until_a_later_allocation,
    more_than_the_card_has_is_refused,
    managed_and_uploaded_buffers_serve_like_any_other,
    rayon_tasks_transfer_at_once,
    buffers_outlive_their_device_on_any_thread,
);

fn numbered(len: usize, tag: u32) -> Vec<[u32; 3]> {
    (0..len as u32).map(|place| [place, !place, tag]).collect()
}

fn transfers_of_any_size_come_back_unchanged(kind: &Kind) {
    let device = kind.device();
    for len in [0, 1, 1000, kind.many / 10, kind.many] {
        let values = numbered(len, 7);
        let buffer = device.upload(&values).unwrap();
        assert_eq!(buffer.pointer().address() % 16, 0);
        assert!(buffer.download().unwrap() == values, "{len} elements differ");
    }
}

fn parts_are_filled_copied_and_read(kind: &Kind) {
    let device = kind.device();
    let buffer = device.zeroed::<u16>(8).unwrap();
    write(&device, &buffer, 1, &[1, 2]).unwrap();
    device.fill(&buffer, 3..4, 0xff).unwrap();
    device.copy(&buffer, 4, &buffer, 1..4).unwrap();
    assert_eq!(buffer.download().unwrap(), [0, 1, 2, 0xffff, 1, 2, 0xffff, 0]);
    let mut part = [0_u32; 1];
    buffer.into_cast().read(2, &mut part).unwrap();
    assert_eq!(part, [0x0002_0001]);
}

fn ranges_outside_a_buffer_and_foreign_buffers_are_refused(kind: &Kind) {
    let device = kind.device();
    let other = kind.device();
    let buffer = device.zeroed::<u32>(4).unwrap();
    for outcome in [
        write(&device, &buffer, 3, &[1, 2]),
        write(&device, &buffer, usize::MAX, &[1]),
        buffer.read(5, &mut []),
        device.fill(&buffer, 0..5, 0),
        device.copy(&buffer, 1, &buffer, 0..2),
        other.fill(&buffer, 0..1, 0),
    ] {
        assert!(matches!(outcome, Err(Error::Invalid { .. })), "{outcome:?}");
    }
    assert_eq!((device.used_bytes(), other.used_bytes()), (16, 0));
}

fn the_limit_holds_to_sixteen_bytes(kind: &Kind) {
    let device = (kind.start)(&limited_to(128));
    let held = (device.allocate::<u8>(97).unwrap(), device.mailbox::<[u64; 32]>().unwrap());
    let refusal = device.allocate::<u8>(17).unwrap_err();
    assert!(matches!(refusal, Error::OutOfDeviceMemory { needed: 32, available: 16 }));
    assert!(device.has_room_for(16) && !device.has_room_for(17));
    drop(device.allocate::<u8>(16).unwrap());
    drop(held);
    assert_eq!((device.used_bytes(), device.peak_bytes(), device.available_bytes()), (0, 128, 128));
    device.reset_peak();
    assert_eq!(device.peak_bytes(), 0);
}

fn memory_that_comes_back_is_held_until_a_later_allocation(kind: &Kind) {
    let device = (kind.start)(&limited_to(128));
    for _ in 0..3 {
        // There is room for this only if the last one has been freed.
        device.take_back(device.allocate::<u8>(128).unwrap().into());
        assert_eq!(device.used_bytes(), 128);
    }
    device.release_memory().unwrap();
    assert_eq!(device.used_bytes(), 0);
}

fn more_than_the_card_has_is_refused(kind: &Kind) {
    let device = kind.device();
    let too_many = device.properties().memory_bytes as usize + 1;
    for outcome in [device.allocate::<u8>(too_many), device.managed().allocate(too_many)] {
        assert!(matches!(outcome, Err(Error::OutOfDeviceMemory { .. })));
    }
    assert!(matches!(device.allocate::<u64>(usize::MAX), Err(Error::OutOfDeviceMemory { .. })));
    assert_eq!((device.used_bytes(), device.peak_bytes()), (0, 0));
}

fn managed_and_uploaded_buffers_serve_like_any_other(kind: &Kind) {
    let device = kind.device();
    let values = numbered(kind.many, 1);
    let uploaded = device.uploader().upload(&values).unwrap();
    let managed = device.managed().allocate(values.len()).unwrap();
    device.copy(&managed, 0, &uploaded, 0..values.len()).unwrap();
    drop(uploaded);
    write(&device, &managed, 0, &values[..1]).unwrap();
    assert!(managed.download().unwrap() == values);
}

fn rayon_tasks_transfer_at_once(kind: &Kind) {
    let device = kind.device();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
    let round_trip = |tag| {
        let values = numbered(kind.many / 3, tag);
        let sender = if tag % 2 == 0 { device.clone() } else { device.uploader() };
        sender.upload(&values).unwrap().download().unwrap() == values
    };
    assert!(pool.install(|| (0..24).into_par_iter().all(round_trip)));
    assert_eq!(device.used_bytes(), 0);
}

fn buffers_outlive_their_device_on_any_thread(kind: &Kind) {
    let device = kind.device();
    let buffer = device.upload(&[5_u8]).unwrap();
    let mailbox = device.mailbox::<u8>().unwrap();
    let shared = std::sync::Arc::downgrade(&device.shared);
    drop(device);
    assert_eq!(shared.strong_count(), 2);
    std::thread::spawn(move || drop((buffer, mailbox))).join().unwrap();
    assert_eq!(shared.strong_count(), 0);
}
