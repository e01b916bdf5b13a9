//! CPU time, as the operating system counts it, and the heap.

use peak_alloc::PeakAlloc;

/// The system's own peak is no use here: it starts at that of the Cargo which ran this.
#[global_allocator]
pub static HEAP: PeakAlloc = PeakAlloc;

/// Each figure is the least of this many tries, which take turns with those it is compared to.
const ROUNDS: usize = 5;

/// Whose time is counted.
enum Process {
    Own,
    Children,
}

#[cfg(unix)]
fn seconds<T>(process: Process, work: impl FnOnce() -> T) -> (f64, T) {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let who = match process {
        Process::Own => UsageWho::RUSAGE_SELF,
        Process::Children => UsageWho::RUSAGE_CHILDREN,
    };
    let used = || {
        let usage = getrusage(who).unwrap();
        (usage.user_time() + usage.system_time()).num_microseconds()
    };
    let before = used();
    let outcome = work();
    ((used() - before) as f64 / 1e6, outcome)
}

/// Without `getrusage` it is the wall clock's time, so leave the computer idle.
#[cfg(not(unix))]
fn seconds<T>(_: Process, work: impl FnOnce() -> T) -> (f64, T) {
    let start = std::time::Instant::now();
    let outcome = work();
    (start.elapsed().as_secs_f64(), outcome)
}

pub fn own_seconds(work: impl FnOnce()) -> f64 {
    seconds(Process::Own, work).0
}

pub fn child_seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    seconds(Process::Children, work)
}

/// The least of each of the times that `round` gives.
pub fn best<const N: usize>(mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    (0..ROUNDS).fold([f64::INFINITY; N], |best, _| {
        let times = round();
        std::array::from_fn(|index| best[index].min(times[index]))
    })
}

/// The most that the heap has held.
pub fn peak_mebibytes() -> f64 {
    HEAP.peak_usage_as_mb().into()
}

/// What the process has in memory now, where the system is Linux. Compiled code is not on the heap.
pub fn resident_mebibytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|it| it.strip_prefix("VmRSS:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<f64>().ok()? / 1024.0)
}
