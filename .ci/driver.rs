//! Stands in for `libcuda.so.1`, as far as listing the cards. Variables say how it answers.

/// Compute capability, memory clock in kHz and bus width of a display card, an A100 and a V100.
const CARDS: [[i32; 4]; 3] =
    [[8, 9, 8_500_000, 128], [8, 0, 1_215_000, 5120], [7, 0, 1_877_000, 4096]];

fn setting(name: &str, default: i32) -> i32 {
    std::env::var(name).map_or(default, |text| text.parse().expect("a number"))
}

fn answer<T>(to: &mut T, value: T) -> i32 {
    *to = value;
    0
}

#[unsafe(no_mangle)]
extern "C" fn cuInit(_flags: u32) -> i32 {
    setting("INIT_CODE", 0)
}

#[unsafe(no_mangle)]
extern "C" fn cuDriverGetVersion(version: &mut i32) -> i32 {
    answer(version, setting("CUDA_VERSION", 13000))
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceGetCount(count: &mut i32) -> i32 {
    answer(count, CARDS.len() as i32)
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceGet(device: &mut i32, index: i32) -> i32 {
    answer(device, index)
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceGetName(name: &mut [u8; 5], _room: i32, _device: i32) -> i32 {
    answer(name, *b"card\0")
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceTotalMem_v2(bytes: &mut usize, _device: i32) -> i32 {
    answer(bytes, 1 << 30)
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceGetAttribute(value: &mut i32, attribute: i32, device: i32) -> i32 {
    let known = [75, 76, 36, 37].iter().position(|&known| known == attribute);
    answer(value, known.map_or(0, |place| CARDS[device as usize][place]))
}
