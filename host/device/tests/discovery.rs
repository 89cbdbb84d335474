//! Choosing among GPUs.

use crate::Error;
use crate::device::discovery::choose;
use crate::device::{DeviceInfo, best};

/// From the compute capability, the gigabytes a second and the multiprocessors of each.
fn cards(figures: &[((u32, u32), u64, usize)]) -> Vec<DeviceInfo> {
    let card = |(index, &(compute_capability, gigabytes, sm_count))| DeviceInfo {
        index,
        name: "card".into(),
        memory_bytes: 1 << 30,
        sm_count,
        compute_capability,
        memory_bandwidth: gigabytes << 30,
        allows_compute: true,
    };
    figures.iter().enumerate().map(card).collect()
}

#[test]
fn the_best_card_is_the_usable_one_with_the_fastest_memory() {
    let display = ((8, 9), 272, 24);
    let a100 = ((8, 0), 1555, 108);
    let v100 = ((7, 0), 900, 80);
    assert_eq!(best(&cards(&[display, a100])), Some(1));
    assert_eq!(best(&cards(&[v100, display])), Some(1));
    assert_eq!(best(&cards(&[((8, 0), 1555, 56), a100, a100])), Some(1));
    let mut forbidden = cards(&[a100, display]);
    forbidden[0].allows_compute = false;
    assert_eq!(best(&forbidden), Some(1));
}

#[test]
fn each_reason_for_having_no_device_has_its_own_error() {
    let two = || cards(&[((7, 0), 80, 1), ((7, 5), 40, 1)]);
    assert_eq!(choose(two(), None).unwrap().index, 1);
    assert!(matches!(choose(two(), Some(0)), Err(Error::DeviceTooOld { .. })));
    assert!(matches!(choose(two(), Some(2)), Err(Error::NoSuchDevice { index: 2, count: 2 })));
    assert!(matches!(choose(Vec::new(), None), Err(Error::NoDevice)));
    assert!(matches!(choose(Vec::new(), Some(0)), Err(Error::NoDevice)));
}

#[cfg(not(feature = "cuda"))]
#[test]
fn a_build_without_cuda_says_so() {
    let outcome = crate::device::Device::cuda(None, &Default::default());
    assert!(matches!(outcome, Err(Error::BuiltWithoutCuda)));
    assert!(!crate::device::driver_has_started());
}
