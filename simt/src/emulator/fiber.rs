//! The link between a running GPU thread and its scheduler: the launch's state, and a way to pause.

use std::cell::Cell;
use std::panic::{self, Location};
use std::ptr;
use std::rc::Rc;
use std::sync::Once;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, Yielder};

use super::collective::Call;
use super::memory::State;
use super::region::Region;
use super::{Fault, Launch, Place, fault::Site};

/// One thread's work.
pub(super) type Body = Rc<dyn Fn()>;

/// A GPU thread. It is resumed with the result of the collective that it paused at.
pub(super) type Fiber = Coroutine<u64, Pause, (), DefaultStack>;

/// Why a thread paused.
pub(super) enum Pause {
    Barrier(Site),
    Collective(Call),
    Fault(Fault, Site),
}

/// What the primitives see of the launch.
pub(super) struct Running<'a> {
    pub kernel: &'static str,
    pub launch: &'a Launch,
    pub state: &'a mut State,
    pub shared: Region,
    pub block: u32,
}

impl Running<'_> {
    pub(super) fn place(&self, thread: u32, site: &Location<'_>) -> Place {
        Place::new(self.kernel, self.block, thread, site)
    }
}

thread_local! {
    static CONTEXT: Cell<*mut Running<'static>> = const { Cell::new(ptr::null_mut()) };
    static YIELDER: Cell<*const Yielder<u64, Pause>> = const { Cell::new(ptr::null()) };
    static PANIC_SITE: Cell<Option<(String, u32)>> = const { Cell::new(None) };
}

const OUTSIDE: &str = "a GPU primitive was called outside a launch";

pub(super) fn is_in_launch() -> bool {
    !CONTEXT.get().is_null()
}

/// Runs `scheduler` with `context` available through [`with`].
pub(super) fn enter<R>(mut context: Running<'_>, scheduler: impl FnOnce() -> R) -> R {
    struct Leave;
    impl Drop for Leave {
        fn drop(&mut self) {
            CONTEXT.set(ptr::null_mut());
            YIELDER.set(ptr::null());
        }
    }
    watch_panics();
    CONTEXT.set((&raw mut context).cast());
    let _leave = Leave;
    scheduler()
}

/// Lends the launch's state to `action`, which must not pause, call `with`, or run a kernel's code.
#[inline(always)]
#[track_caller]
pub(super) fn with<R>(action: impl FnOnce(&mut Running<'_>) -> R) -> R {
    // SAFETY: the pointer is set only while `enter` holds the context, on this thread. No action
    // pauses or nests, so this is the only reference.
    action(unsafe { CONTEXT.get().as_mut() }.expect(OUTSIDE))
}

pub(super) fn spawn(stack: DefaultStack, body: Body) -> Fiber {
    Coroutine::with_stack(stack, move |yielder, _| {
        YIELDER.set(yielder);
        body();
        YIELDER.set(ptr::null());
    })
}

/// Hands control to the scheduler until it resumes this thread.
#[inline(always)]
#[track_caller]
pub(super) fn pause(why: Pause) -> u64 {
    let yielder = YIELDER.replace(ptr::null());
    // SAFETY: a fiber sets the pointer to its own yielder when it starts or resumes, and clears it
    // when it pauses or ends. After a panic `after_panic` clears it, before any other fiber runs.
    let result = unsafe { yielder.as_ref() }.expect(OUTSIDE).suspend(why);
    YIELDER.set(yielder);
    result
}

/// Call after a fiber has panicked. Gives the panic's file and line, if the hook saw it.
pub(super) fn after_panic() -> Option<(String, u32)> {
    YIELDER.set(ptr::null());
    PANIC_SITE.take()
}

/// Only a hook is told where a panic happened.
fn watch_panics() {
    static INSTALL: Once = Once::new();
    if std::thread::panicking() {
        return;
    }
    INSTALL.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if is_in_launch() {
                PANIC_SITE.set(info.location().map(|at| (at.file().to_owned(), at.line())));
            }
            earlier(info);
        }));
    });
}
