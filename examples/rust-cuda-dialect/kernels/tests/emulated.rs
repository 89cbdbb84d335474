//! The same kernels with no GPU.

use cuda_std::emulator::{FaultKind, Launch, run};
use dialect_kernels::{TILE, block_sums, scale_and_add, transpose};

#[test]
fn slices_and_pointers_are_the_hosts() {
    let mut y = [1.0, 1.0];
    let to = y.as_mut_ptr();
    run("scale_and_add", &Launch::new(1, 32), || unsafe { scale_and_add(2.0, &[3.0, 4.0], to) })
        .unwrap();
    assert_eq!(y, [7.0, 9.0]);
}

#[test]
fn a_launch_has_two_dimensions() {
    let from = (0..20 * 37).collect::<Vec<u32>>();
    let mut turned = vec![0; 20 * 37];
    let to = turned.as_mut_ptr();
    let mut launch = Launch::new(3, TILE as u32);
    (launch.grid_yz, launch.block_yz) = ([2, 1], [TILE as u32, 1]);
    run("transpose", &launch, || unsafe { transpose(&from, to, 20, 37) }).unwrap();
    assert!((0..).zip(turned).all(|(at, value)| value == at % 20 * 37 + at / 20));
}

#[test]
fn shuffles_are_checked() {
    let mut sums = [0; 2];
    let to = sums.as_mut_ptr();
    let mut launch = Launch::new(2, 8);
    let fault = run("block_sums", &launch, || unsafe { block_sums(&[1; 100], to) }).unwrap_err();
    assert_eq!(fault.kind(), FaultKind::Divergence);
    launch.block_yz = [4, 2];
    run("block_sums", &launch, || unsafe { block_sums(&[1; 100], to) }).unwrap();
    assert_eq!(sums, [64, 36]);
}
