//! Processes share the disk cache of compiled kernels, and survive damage to it.

use std::fs;

use warpblas::algebra::{Plus, PlusTimes};
use warpblas::{Backend, Engine};

use crate::inputs::skewed;
use crate::process;

fn total(backend: Backend) -> u64 {
    let engine = Engine::new(backend).unwrap();
    let u = skewed(8, |random| random.u64(1..100));
    engine.reduce(&engine.mxm(u.structure(), &u, u.transposed(), PlusTimes).unwrap(), Plus).unwrap()
}

#[test]
#[ignore = "needs a GPU"]
fn gpu_processes_fill_one_empty_cache_and_mend_it() {
    if process::serves_as_child(|| total(Backend::Gpu)) {
        return;
    }
    let _card = crate::CARD.read();
    let cache = tempfile::tempdir().unwrap();
    let start = |()| {
        let variables = [("WARPBLAS_CACHE", cache.path().to_str().unwrap())];
        process::start("jit_cache::gpu_processes_fill_one_empty_cache_and_mend_it", &variables)
    };
    let expected = total(Backend::Cpu);
    assert_eq!([(); 8].map(start).map(process::answer), [expected; 8]);

    let folder = fs::read_dir(cache.path()).unwrap().next().unwrap().unwrap().path();
    let mut damaged = Vec::new();
    for (place, entry) in fs::read_dir(folder).unwrap().map(Result::unwrap).enumerate() {
        assert!(!entry.file_name().to_str().unwrap().starts_with('.'), "{entry:?} was left behind");
        let mut bytes = fs::read(entry.path()).unwrap();
        let middle = bytes.len() / 2;
        match place % 3 {
            0 => bytes[middle] ^= 1,
            1 => bytes.truncate(middle),
            _ => bytes.clear(),
        }
        fs::write(entry.path(), &bytes).unwrap();
        damaged.push((entry.path(), bytes));
    }
    assert!(damaged.len() >= 3);
    assert_eq!(process::answer(start(())), expected);
    assert!(damaged.iter().all(|(path, bytes)| fs::read(path).unwrap() != *bytes));
}
