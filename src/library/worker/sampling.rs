//! The signal handler behind `tinsel profile`. On each `SIGPROF`, it appends the interrupted
//! thread's call stack to a file.
//!
//! The file is a sequence of native-endian 64-bit words: the address of the C `main` function, and
//! then each stack's code addresses, innermost first, followed by a zero.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::Write;
use std::sync::OnceLock;

use crate::day::Result;

/// The same on Linux and macOS.
const SIGPROF: c_int = 27;
const SIG_ERR: usize = usize::MAX;
/// A deeper stack loses its outermost frames.
const MAX_FRAMES: usize = 128;
/// The handler itself, and the system's signal trampoline.
const HANDLER_FRAMES: usize = 2;
const CONTINUE_UNWINDING: c_int = 0;
const STOP_UNWINDING: c_int = 5;

type FrameCallback = extern "C" fn(context: *mut c_void, stack: &mut Stack) -> c_int;

// The standard library already links the C library and the unwinder.
unsafe extern "C" {
    fn signal(signal: c_int, handler: extern "C" fn(c_int)) -> usize;
    fn _Unwind_Backtrace(callback: FrameCallback, stack: &mut Stack) -> c_int;
    fn _Unwind_GetIP(context: *mut c_void) -> usize;
    #[link_name = "main"]
    fn c_main(argc: c_int, argv: *const *const u8) -> c_int;
}

static OUTPUT: OnceLock<File> = OnceLock::new();

#[repr(C)]
struct Stack {
    /// The last word stays zero.
    words: [[u8; 8]; MAX_FRAMES + 1],
    len: usize,
}

pub fn start(path: &str) -> Result<()> {
    let mut file = File::options().append(true).open(path)?;
    file.write_all(&(c_main as *const ()).addr().to_ne_bytes())?;
    // The unwinder initialises itself on first use, which must not happen in a signal handler.
    record_stack(SIGPROF);
    OUTPUT.set(file).map_err(|_| "sampling has already started")?;
    // SAFETY: the handler is safe to run at any point; see its comment.
    if unsafe { signal(SIGPROF, record_stack) } == SIG_ERR {
        return Err(std::io::Error::last_os_error().into());
    }
    #[cfg(target_os = "macos")]
    start_timer()?;
    Ok(())
}

/// Does not allocate, and makes one system call. The unwinder only reads tables, but it must not
/// interrupt itself, so a thread that is unwinding a panic is skipped.
#[inline(never)]
extern "C" fn record_stack(_signal: c_int) {
    if std::thread::panicking() {
        return;
    }
    let mut stack = Stack { words: [[0; 8]; MAX_FRAMES + 1], len: 0 };
    // SAFETY: the callback has the signature that the unwinder expects, and does not panic.
    unsafe { _Unwind_Backtrace(push_frame, &mut stack) };
    if let Some(mut file) = OUTPUT.get()
        && let Some(words) = stack.words.get(HANDLER_FRAMES..=stack.len)
    {
        // A single append is atomic, so the stacks of different threads do not mix.
        let _ = file.write(words.as_flattened());
    }
}

extern "C" fn push_frame(context: *mut c_void, stack: &mut Stack) -> c_int {
    // SAFETY: the unwinder passed this context, which is valid during the callback.
    let address = unsafe { _Unwind_GetIP(context) };
    if address == 0 || stack.len == MAX_FRAMES {
        return STOP_UNWINDING;
    }
    stack.words[stack.len] = address.to_ne_bytes();
    stack.len += 1;
    CONTINUE_UNWINDING
}

/// On Linux the launcher sends the signals. macOS has no way to signal another process's thread.
#[cfg(target_os = "macos")]
fn start_timer() -> std::io::Result<()> {
    #[repr(C)]
    #[derive(Clone, Copy)]
    struct Timeval {
        seconds: i64,
        microseconds: i32,
    }
    unsafe extern "C" {
        fn setitimer(which: c_int, new: &[Timeval; 2], old: *mut c_void) -> c_int;
    }
    const ITIMER_PROF: c_int = 2;
    let period = Timeval { seconds: 0, microseconds: 1000 };
    // SAFETY: `itimerval` is two `timeval`s, and the old value may be null.
    if unsafe { setitimer(ITIMER_PROF, &[period; 2], std::ptr::null_mut()) } != 0 {
        return Err(std::io::Error::last_os_error());
    }
    Ok(())
}
