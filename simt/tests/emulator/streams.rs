//! Work on one stream must be known to be done before the other touches its buffers.

use warpblas_simt::emulator::{FaultKind, Launch, Memory, launch, on_second_stream};

use crate::harness::{entry, zeroed};

#[test]
fn a_buffer_is_not_read_or_freed_before_its_upload_is_done() {
    let memory = Memory::new();
    let data = on_second_stream(|| zeroed(&memory));
    let read = || launch(&memory, entry(|data| _ = data.read(0)), &Launch::new(1, 1), &data);
    memory.wait();
    let fault = read().unwrap_err();
    assert_eq!((fault.kind(), fault.place().unwrap().line), (FaultKind::StreamOrder, line!() - 3));
    assert_eq!(memory.touch(data.address()).unwrap_err().kind(), FaultKind::StreamOrder);
    on_second_stream(|| memory.wait());
    assert_eq!(read().and_then(|()| memory.touch(data.address())), Ok(()));
}

#[test]
fn a_buffer_is_not_reused_before_its_kernel_is_done() {
    let memory = Memory::new();
    let [used, other] = [(); 2].map(|()| zeroed(&memory));
    memory.wait();
    launch(&memory, entry(|data| _ = data.read(0)), &Launch::new(1, 1), &used).unwrap();
    let upload = |address| on_second_stream(|| memory.write(address, &[1])).map_err(|it| it.kind());
    assert_eq!(
        [upload(other.address()), upload(used.address())],
        [Ok(()), Err(FaultKind::StreamOrder)]
    );
    memory.wait();
    assert_eq!(upload(used.address()), Ok(()));
}
