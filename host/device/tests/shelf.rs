use std::collections::HashMap;

use crate::device::shelf::Shelf;

#[test]
fn a_shelf_gives_each_block_once_and_only_if_it_is_large_enough() {
    const CAPACITY: usize = 1 << 20;
    let mut random = fastrand::Rng::with_seed(1);
    let mut shelf = Shelf::new(CAPACITY);
    let mut live = Vec::new();
    // The size of each block that has been allocated and not freed.
    let mut sizes = HashMap::new();
    let mut reused = 0;
    for fresh in 0..10_000 {
        let scale = random.u32(1..22);
        let bytes = random.usize(1..1 << scale);
        let address = shelf.take(bytes).inspect(|_| reused += 1).unwrap_or(fresh);
        let size = *sizes.entry(address).or_insert(shelf.block_size(bytes));
        assert!((bytes..=bytes + (bytes / 8).max(512)).contains(&size));
        assert!(live.iter().all(|&(other, _)| other != address));
        live.push((address, bytes));
        if live.len() > 8 {
            let (address, bytes) = live.swap_remove(random.usize(..live.len()));
            for freed in shelf.put(address, bytes) {
                assert!(sizes.remove(&freed).is_some());
            }
        }
        let in_use: usize = live.iter().map(|(address, _)| sizes[address]).sum();
        assert_eq!(shelf.bytes(), sizes.values().sum::<usize>() - in_use);
        assert!(shelf.bytes() <= CAPACITY);
    }
    assert!(reused > 1000);
    assert_eq!(shelf.clear().len(), sizes.len() - live.len());
}

#[test]
fn a_shelf_with_no_room_rounds_and_keeps_nothing() {
    let mut shelf = Shelf::new(0);
    assert_eq!(shelf.block_size(20), 20);
    assert_eq!(shelf.put(64, 20), [64]);
    assert_eq!(shelf.take(20), None);
}
