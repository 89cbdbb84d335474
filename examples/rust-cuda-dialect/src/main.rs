//! Launches each kernel with cust, and checks its result. Linking it needs the driver's library.

use cust::error::CudaResult;
use cust::prelude::*;

const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx"));

fn main() -> CudaResult<()> {
    let _context = cust::quick_init()?;
    let module = Module::from_ptx(PTX, &[])?;
    let stream = Stream::new(StreamFlags::DEFAULT, None)?;

    let (x, y) = ([3.0_f32, 4.0].as_dbuf()?, [1.0_f32, 1.0].as_dbuf()?);
    // SAFETY: here and below, the arguments are the kernel's, with a pointer and a length for a slice.
    unsafe {
        launch!(module.scale_and_add<<<1, 32, 0, stream>>>(2.0_f32, x.as_device_ptr(), x.len(), y.as_device_ptr()))?
    };
    assert_eq!(y.as_host_vec()?, [7.0, 9.0]);

    let numbers = (0..20 * 37).collect::<Vec<u32>>();
    let from = numbers.as_slice().as_dbuf()?;
    let to = DeviceBuffer::<u32>::zeroed(numbers.len())?;
    let start = from.as_device_ptr();
    let len = from.len();
    unsafe {
        launch!(module.transpose<<<(3, 2), (16, 16), 0, stream>>>(start, len, to.as_device_ptr(), 20_usize, 37_usize))?
    };
    assert!((0..).zip(to.as_host_vec()?).all(|(at, value)| value == at % 20 * 37 + at / 20));

    unsafe {
        launch!(module.block_sums<<<12, (8, 4, 2), 0, stream>>>(start, len, to.as_device_ptr()))?
    };
    assert!(numbers.chunks(64).zip(to.as_host_vec()?).all(|(part, sum)| sum == part.iter().sum()));

    let values: Vec<f32> = (1..=4096).map(|at| at as f32 / 200.0).collect();
    let x = values.as_slice().as_dbuf()?;
    let narrow = DeviceBuffer::<f32>::zeroed(6 * x.len())?;
    let wide = DeviceBuffer::<f64>::zeroed(6 * x.len())?;
    unsafe {
        launch!(module.functions<<<32, 128, 0, stream>>>(x.as_device_ptr(), x.len(), narrow.as_device_ptr(), wide.as_device_ptr()))?
    };
    let right = values
        .iter()
        .map(|&x| f64::from(x))
        .flat_map(|x| [x.exp(), x.ln(), x.sqrt(), x.powf(x), x.tanh(), x.sin()]);
    for ((right, narrow), wide) in right.zip(narrow.as_host_vec()?).zip(wide.as_host_vec()?) {
        assert!((f64::from(narrow) - right).abs() <= 4.0 * f64::from(f32::EPSILON) * right.abs());
        assert!((wide - right).abs() <= 4.0 * f64::EPSILON * right.abs());
    }

    let values: Vec<f64> = (-70..30).map(f64::from).collect();
    let x = values.as_slice().as_dbuf()?;
    let found = [0.0, f64::INFINITY, f64::NEG_INFINITY].as_dbuf()?;
    unsafe {
        launch!(module.extremes<<<4, 32, 0, stream>>>(x.as_device_ptr(), x.len(), found.as_device_ptr()))?
    };
    assert_eq!(found.as_host_vec()?, [values.iter().sum(), -70.0, 29.0]);

    println!("all five kernels are right");
    Ok(())
}
