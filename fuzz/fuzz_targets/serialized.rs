//! Any bytes give an error, or a matrix that can be used and that is the same once serialized and read back.

#![no_main]

use std::sync::LazyLock;

use warpblas::untyped::{AnyType, Calls, Matrix, Serialized};
use warpblas::{Backend, Engine};
use xxhash_rust::xxh3::xxh3_64;

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new(Backend::Cpu).unwrap());
static USERS_TYPE: LazyLock<AnyType> = LazyLock::new(|| AnyType::described(3).unwrap());

fn read(bytes: &[u8]) -> Option<Matrix> {
    let serialized = Serialized::new(bytes).ok()?;
    serialized.read(serialized.value_type().map_or(*USERS_TYPE, AnyType::from)).ok()
}

fn written(matrix: &Matrix) -> Vec<u8> {
    let calls = Calls(&ENGINE);
    let mut bytes = vec![0; calls.serialized_bytes(matrix).unwrap()];
    let len = calls.serialize(matrix, &mut bytes).unwrap();
    bytes[..len].to_vec()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // The second has the checksum that lets it reach the other rules.
    for bytes in [input, &[input, &xxh3_64(input).to_le_bytes()].concat()] {
        let Some(matrix) = read(bytes) else { continue };
        for view in [matrix.clone(), matrix.transposed()] {
            let once = written(&view);
            assert_eq!(written(&read(&once).unwrap()), once);
        }
    }
});
