//! Makes one run's folder out of several, as if their devices had worked in one run.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::recorder::logcat_name;
use crate::events::{self, Appender, Entry, Event, RunState, Start};
use crate::text::one_line;

pub struct Part {
    pub folder: PathBuf,
    entries: Vec<Entry>,
    pub state: RunState,
}

impl Part {
    pub fn read(folder: PathBuf) -> Result<Self, String> {
        let entries = events::read_run(&folder)?;
        Ok(Self { folder, state: RunState::of(&entries), entries })
    }
}

/// The error names the next step.
pub fn check_alike(parts: &[Part]) -> Result<(), String> {
    let build = |part: &Part| {
        (part.state.start.package.clone(), part.state.start.version.clone(), part.state.start.counted.clone())
    };
    let kinds = Vec::from_iter(parts.iter().filter_map(|part| Some(part.state.device.as_ref()?.kind)));
    match parts.iter().find(|part| build(part) != build(&parts[0])) {
        Some(other) => Err(format!(
            "{} and {} tested different apps or builds; merge the runs of one, or use `droidagent compare`",
            parts[0].folder.display(),
            other.folder.display()
        )),
        None if kinds.iter().any(|kind| *kind != kinds[0]) => {
            Err("some of the runs used the JVM device and some a phone; merge each kind apart".to_owned())
        }
        None => Ok(()),
    }
}

/// `out` must hold an empty `events.jsonl`.
pub fn merge(parts: &[Part], out: &Path) -> io::Result<RunState> {
    let (mut entries, mut first_device) = (Vec::new(), 0);
    for (number, part) in parts.iter().enumerate() {
        for entry in part.entries.iter().filter(|entry| is_kept(&entry.event, number, parts)) {
            let mut entry = Entry { device: first_device + entry.device, ..entry.clone() };
            bring_files(&mut entry.event, (number, part), out)?;
            entries.push(entry);
        }
        let devices = part.entries.iter().map(|entry| entry.device).max().unwrap_or(0) + 1;
        for device in 0..devices {
            copy(&part.folder, &logcat_name(device), &out.join(logcat_name(first_device + device)))?;
        }
        first_device += devices;
    }
    // A replay is of a crash that any part may have met later, so replays go last.
    let is_about_replays =
        |entry: &Entry| matches!(entry.event, Event::CrashReplayed(_) | Event::CrashTriedOnBase { .. });
    entries.sort_by_key(|entry| (is_about_replays(entry), entry.elapsed_ms));
    let (exploring, replays) = entries.split_at(entries.partition_point(|entry| !is_about_replays(entry)));
    let unplaced = |event| Entry { seq: 0, device: 0, step: 0, elapsed_ms: 0, event };
    let all = std::iter::once(unplaced(Event::RunStarted(Box::new(start_of(parts)))))
        .chain(exploring.iter().cloned())
        .chain([unplaced(Event::ExploringEnded)])
        .chain(replays.iter().cloned())
        .chain([unplaced(ending_of(parts))]);
    let (mut file, mut state) = (Appender::open(&out.join(events::FILE))?.mended()?, RunState::default());
    for (mut entry, seq) in all.zip(1..) {
        let step = state.actions + u64::from(matches!(entry.event, Event::Action { .. }));
        (entry.seq, entry.step, entry.elapsed_ms) = (seq, step, entry.elapsed_ms.max(state.elapsed_ms));
        file.append_json(&entry)?;
        state.apply(&entry);
    }
    Ok(state)
}

fn is_kept(event: &Event, number: usize, parts: &[Part]) -> bool {
    match event {
        Event::RunStarted(_)
        | Event::RunResumed(_)
        | Event::ExploringEnded
        | Event::RunEnded { .. }
        | Event::Unknown => false,
        // The counts of two runs cannot be added up.
        Event::CodeCovered(_) => parts.len() == 1,
        Event::CrashReplayed(proof) => best_proof(&proof.id, parts) == Some(number),
        _ => true,
    }
}

/// The part whose steps reproduced the crash most often, and then are fewest.
fn best_proof(id: &str, parts: &[Part]) -> Option<usize> {
    let merit = |(number, part): (usize, &Part)| {
        let proof = part.state.crashes.iter().find(|record| record.crash.id == id)?.proof.as_ref()?;
        Some((std::cmp::Reverse(proof.reproduced), proof.is_doubtful, proof.steps.len(), number))
    };
    parts.iter().enumerate().filter_map(merit).min().map(|(.., number)| number)
}

fn bring_files(event: &mut Event, (number, part): (usize, &Part), out: &Path) -> io::Result<()> {
    let bring = |name: &String| copy(&part.folder, name, &out.join(name));
    match event {
        Event::ScreenFound { screenshot, .. } => screenshot.iter().try_for_each(bring),
        Event::CrashReplayed(proof) => {
            proof.steps.iter().filter_map(|step| step.screenshot.as_ref()).try_for_each(bring)
        }
        Event::ModelCall(call) => {
            let name = Path::new(&call.transcript).file_name().unwrap_or_default().to_string_lossy();
            let renamed = format!("prompts/{}-{name}", number + 1);
            copy(&part.folder, &std::mem::replace(&mut call.transcript, renamed.clone()), &out.join(renamed))
        }
        _ => Ok(()),
    }
}

/// A file that is missing, or not within the run's folder, is passed over.
fn copy(folder: &Path, name: &str, to: &Path) -> io::Result<()> {
    let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    if is_inside && folder.join(name).symlink_metadata().is_ok_and(|file| file.is_file()) {
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::copy(folder.join(name), to)?;
    }
    Ok(())
}

fn start_of(parts: &[Part]) -> Start {
    let mut start = parts[0].state.start.clone();
    let goals: BTreeSet<_> = parts.iter().flat_map(|part| part.state.start.goals.clone()).collect();
    (start.goals, start.is_shard) = (goals.into_iter().collect(), false);
    start.merged_from = parts.iter().map(|part| part.folder.to_string_lossy().into_owned()).collect();
    start.settings.as_object_mut().map(|settings| settings.remove("shard"));
    start
}

/// The whole counts as tested only if every part was, and no shard is missing.
fn ending_of(parts: &[Part]) -> Event {
    let untested = parts.iter().filter(|part| !part.state.was_tested());
    let mut faults: Vec<_> = untested
        .map(|part| {
            format!(
                "{} was not tested to its end: {}",
                part.folder.display(),
                one_line(part.state.stopped_because(), 200)
            )
        })
        .collect();
    faults.extend(
        missing_shards(parts).into_iter().map(|shard| format!("shard {shard} is missing; name its folder too")),
    );
    let reasons: BTreeSet<_> = parts.iter().map(|part| part.state.stopped_because()).collect();
    let stopped_because = if faults.is_empty() { Vec::from_iter(reasons).join("; ") } else { faults.join("; ") };
    let is_void = parts.iter().all(|part| part.state.ending.as_ref().is_some_and(|ending| ending.is_void));
    let is_blocked = parts.iter().all(|part| part.state.is_blocked());
    Event::RunEnded { stopped_because, could_not_test: !faults.is_empty(), is_void, is_blocked }
}

fn missing_shards(parts: &[Part]) -> Vec<String> {
    let mut present: BTreeMap<u64, BTreeSet<u64>> = BTreeMap::new();
    for shard in
        parts.iter().filter_map(|part| part.state.start.settings["shard"].as_str()?.parse::<crate::agent::Shard>().ok())
    {
        present.entry(shard.count).or_default().insert(shard.index);
    }
    let missing = |(count, seen): (u64, BTreeSet<u64>)| {
        (0..count).filter(move |index| !seen.contains(index)).map(move |index| format!("{}/{count}", index + 1))
    };
    present.into_iter().flat_map(missing).collect()
}
