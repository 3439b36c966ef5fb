//! Measures how long a program has waited for a core. That time does not count towards its time limits, so that a busy
//! machine changes no mark.

use std::time::{Duration, Instant};

/// The largest error in a program's CPU time. The system counts user time and system time in steps of 10 ms each.
const COUNTING_STEP: Duration = Duration::from_millis(20);

/// What the system says of a program and its children.
#[derive(Debug, Clone, Copy)]
pub struct Activity {
    pub is_busy: bool,
    pub cpu: Duration,
}

#[derive(Debug)]
pub struct LoadMeter {
    last_look: Instant,
    last: Activity,
    /// The total length of the intervals between measurements that began and ended with the program busy.
    busy: Duration,
    cpu_while_busy: Duration,
    starved: Duration,
}

impl LoadMeter {
    pub fn new(start: Instant) -> Self {
        let (last, zero) = (Activity { is_busy: true, cpu: Duration::ZERO }, Duration::ZERO);
        Self { last_look: start, last, busy: zero, cpu_while_busy: zero, starved: zero }
    }

    pub fn note(&mut self, now: Instant, activity: Activity) {
        if self.last.is_busy && activity.is_busy {
            let stretch = now - self.last_look;
            self.busy += stretch;
            self.cpu_while_busy +=
                activity.cpu.saturating_sub(self.last.cpu).min(stretch + COUNTING_STEP);
            // Several threads can use more CPU time than has passed. That surplus must not hide
            // later waiting.
            self.cpu_while_busy = self.cpu_while_busy.min(self.busy - self.starved + COUNTING_STEP);
            self.starved = self.starved.max(self.busy.saturating_sub(self.cpu_while_busy));
        }
        (self.last_look, self.last) = (now, activity);
    }

    /// Returns the total time spent waiting for a core, which never decreases.
    pub fn starved(&self) -> Duration {
        self.starved
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each look comes 100 ms after the last, with the CPU time used since then.
    fn starved_ms(looks: &[(bool, u64)]) -> u128 {
        let (mut now, mut cpu) = (Instant::now(), Duration::ZERO);
        let mut meter = LoadMeter::new(now);
        for &(is_busy, used) in looks {
            now += Duration::from_millis(100);
            cpu += Duration::from_millis(used);
            meter.note(now, Activity { is_busy, cpu });
        }
        meter.starved().as_millis()
    }

    #[test]
    fn only_waiting_for_a_core_counts() {
        assert_eq!(starved_ms(&[(true, 100), (true, 100)]), 0);
        assert_eq!(starved_ms(&[(false, 10), (false, 0)]), 0);
        assert_eq!(starved_ms(&[(true, 30), (true, 20)]), 150);
        assert_eq!(starved_ms(&[(true, 400), (true, 400), (true, 0)]), 80);
    }
}
