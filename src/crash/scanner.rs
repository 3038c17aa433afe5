//! Turns a log's reports into entries, one line at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::gap::{Doubt, Gap};
use super::logcat::{self, Line};
use super::records::{Gatherer, Opening, Record};
use super::{Crash, LogEntry, java, signals, tidy};
use crate::text::stable_hash;

/// Every process's crashes, in order. `package` is the app of interest, which a report that names no
/// process is given to if its frames do. A report must not be split between two calls.
pub fn scan<'a>(lines: impl IntoIterator<Item = &'a str>, package: Option<&str>) -> Vec<LogEntry> {
    let mut scanner = Scanner::new(package);
    for line in logcat::parse(lines) {
        scanner.push(&line);
    }
    let owned = |entry| match entry {
        SharedEntry::Crash(crash) => LogEntry::Crash(Rc::unwrap_or_clone(crash)),
        SharedEntry::Gap(gap) => LogEntry::Gap(gap),
    };
    scanner.finish().into_iter().map(owned).collect()
}

pub struct Scanner<'a> {
    package: Option<&'a str>,
    gatherer: Gatherer,
    parsed: Vec<ParsedRecord>,
    interner: CrashInterner,
}

/// A `LogEntry` whose crash is shared with its identical repeats.
pub enum SharedEntry {
    Crash(Rc<Crash>),
    Gap(Gap),
}

/// Keeps one copy of identical crashes, so that a long log of a crash loop takes little memory.
#[derive(Default)]
pub struct CrashInterner(BTreeMap<u64, Rc<Crash>>);

struct ParsedRecord {
    number: usize,
    opening: Opening,
    pid: String,
    entry: SharedEntry,
}

impl CrashInterner {
    pub fn intern(&mut self, crash: Crash) -> Rc<Crash> {
        let key = stable_hash([&crash.id, &crash.package, &crash.trace]);
        self.0.entry(key).or_insert_with(|| Rc::new(crash)).clone()
    }
}

impl<'a> Scanner<'a> {
    pub fn new(package: Option<&'a str>) -> Self {
        Self { package, gatherer: Gatherer::default(), parsed: Vec::new(), interner: CrashInterner::default() }
    }

    pub fn push(&mut self, line: &Line) {
        if let Some(record) = self.gatherer.push(line) {
            self.parse(record);
        }
    }

    pub fn has_found_report(&self) -> bool {
        self.gatherer.has_opened_any()
    }

    /// The entries in the log's order, with one for each death that has several reports.
    pub fn finish(mut self) -> Vec<SharedEntry> {
        for record in std::mem::take(&mut self.gatherer).finish() {
            self.parse(record);
        }
        self.parsed.sort_by_key(|record| record.number);
        let all: BTreeSet<_> = self.parsed.iter().map(|record| (record.opening, record.pid.clone())).collect();
        let mut earlier = BTreeSet::new();
        let mut entries = Vec::new();
        let mut doubt = None;
        for ParsedRecord { opening, pid, entry, .. } in self.parsed {
            let has = |reports: &BTreeSet<_>, opening| reports.contains(&(opening, pid.clone()));
            let has_fuller_report = match opening {
                Opening::Reporter => has(&all, Opening::Fatal),
                Opening::Signal => has(&all, Opening::Tombstone),
                // A handler of uncaught exceptions often ends by exiting.
                Opening::Exit => has(&earlier, Opening::Fatal) || has(&earlier, Opening::Reporter),
                _ => false,
            };
            earlier.insert((opening, pid));
            match entry {
                _ if has_fuller_report => {}
                SharedEntry::Gap(gap) if opening == Opening::Suspicion => {
                    doubt = Some(Doubt { gap: gap.cause, link: gap.trace.as_deref().map(tidy) });
                }
                SharedEntry::Crash(mut crash) if doubt.is_some() => {
                    Rc::make_mut(&mut crash).doubt = doubt.take();
                    entries.push(SharedEntry::Crash(crash));
                }
                entry => entries.push(entry),
            }
        }
        entries
    }

    fn parse(&mut self, record: Record) {
        let owner = record.package(self.package);
        let lines = record.lines();
        let mut shared = |crash| SharedEntry::Crash(self.interner.intern(crash));
        let entry = match record.opening {
            Opening::Fatal | Opening::Reporter => shared(java::parse(owner, &record.without_heading())),
            Opening::Tombstone | Opening::Signal => shared(signals::native(owner, &lines)),
            Opening::Anr => shared(signals::anr(owner, &lines)),
            Opening::Exit => shared(signals::exit(owner, &lines)),
            Opening::Flutter => shared(signals::flutter(owner, &lines)),
            Opening::Gap | Opening::Suspicion => SharedEntry::Gap(Gap::parse(&lines)),
        };
        self.parsed.push(ParsedRecord { number: record.number, opening: record.opening, pid: record.pid, entry });
    }
}
