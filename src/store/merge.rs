//! Makes one run's folder out of several, as if their devices had worked in one run.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::appender::Appender;
use super::recorder::logcat_name;
use super::{EVENTS_FILE, read_run};
use crate::agent::Shard;
use crate::events::{Ending, Event, LoggedEvent, RunInfo, RunState, StopReason};
use crate::oracle::FindingIds;
use crate::text::one_line;

pub struct Part {
    pub folder: PathBuf,
    entries: Vec<LoggedEvent>,
    pub state: RunState,
}

impl Part {
    pub fn read(folder: PathBuf) -> Result<Self, String> {
        let entries = read_run(&folder)?;
        Ok(Self { folder, state: RunState::of(&entries), entries })
    }
}

/// The error names the next step.
pub fn check_same_build(parts: &[Part]) -> Result<(), String> {
    let kinds = Vec::from_iter(parts.iter().filter_map(|part| Some(part.state.device.as_ref()?.kind)));
    let first = parts.iter().find(|part| part.state.info.apk_sha256.is_some()).unwrap_or(&parts[0]);
    match parts.iter().find(|part| !part.state.info.is_same_build(&first.state.info)) {
        Some(other) => Err(format!(
            "{} and {} tested different apps or builds; merge the runs of one, or use `droidagent compare`",
            first.folder.display(),
            other.folder.display()
        )),
        None if kinds.iter().any(|kind| *kind != kinds[0]) => {
            Err("some of the runs used the JVM device and some a phone; merge each kind separately".to_owned())
        }
        None => Ok(()),
    }
}

/// `out` must hold an empty `events.jsonl`.
pub fn merge(parts: &[Part], out: &Path) -> io::Result<RunState> {
    let mut entries = Vec::new();
    let mut first_device = 0;
    let mut ids = FindingIds::default();
    for (number, part) in parts.iter().enumerate() {
        for entry in part.entries.iter().filter(|entry| is_kept(&entry.event, number, parts)) {
            let mut entry = LoggedEvent { device: first_device + entry.device, ..entry.clone() };
            // Two parts may have given one id to different bugs of a method.
            if let Some(id) = entry.event.finding_id_mut()
                && let Some(record) = part.state.finding(id)
            {
                *id = ids.id_for(&record.finding);
            }
            copy_files(&mut entry.event, (number, part), out)?;
            entries.push(entry);
        }
        let devices = part.entries.iter().map(|entry| entry.device).max().unwrap_or(0) + 1;
        for device in 0..devices {
            copy(&part.folder, &logcat_name(device), &out.join(logcat_name(first_device + device)))?;
        }
        first_device += devices;
    }
    // A replay is of a crash that any part may have met later, so replays go last.
    let is_about_replays = |entry: &LoggedEvent| {
        matches!(
            entry.event,
            Event::CrashReplayed(_)
                | Event::CrashNeededGap { .. }
                | Event::CrashTriedOnBase(_)
                | Event::NotCheckedOnBase { .. }
                | Event::NotCompared { .. }
                | Event::FindingReplayed(_)
                | Event::FindingDisproved { .. }
                | Event::FindingTriedOnBase(_)
                | Event::TaskReplayed(_)
                | Event::ScreenDiffers { .. }
        )
    };
    entries.sort_by_key(|entry| (is_about_replays(entry), entry.elapsed_ms));
    let (exploring, replays) = entries.split_at(entries.partition_point(|entry| !is_about_replays(entry)));
    let without_time = |event| LoggedEvent { seq: 0, device: 0, step: 0, elapsed_ms: 0, event };
    let all = std::iter::once(without_time(Event::RunStarted(Box::new(info_of(parts)))))
        .chain(exploring.iter().cloned())
        .chain([without_time(Event::ExploringEnded)])
        .chain(replays.iter().cloned())
        .chain([without_time(ending_of(parts))]);
    let mut file = Appender::open(&out.join(EVENTS_FILE))?.repaired()?;
    let mut state = RunState::default();
    for (mut entry, seq) in all.zip(1..) {
        entry.seq = seq;
        entry.step = state.actions + u64::from(matches!(entry.event, Event::Action { .. }));
        entry.elapsed_ms = entry.elapsed_ms.max(state.elapsed_ms);
        file.append_json(&entry)?;
        state.apply(&entry);
    }
    Ok(state)
}

fn is_kept(event: &Event, number: usize, parts: &[Part]) -> bool {
    match event {
        Event::RunStarted(_) | Event::RunResumed(_) | Event::ExploringEnded | Event::RunEnded(_) | Event::Unknown => {
            false
        }
        // The counts of two runs cannot be added up.
        Event::CodeCovered(_) => parts.len() == 1,
        Event::CrashReplayed(reproduction) | Event::FindingReplayed(reproduction) => {
            let record = parts[number].state.finding(&reproduction.id);
            record.and_then(|record| best_reproduction(&record.finding.site(), parts)) == Some(number)
        }
        _ => true,
    }
}

/// The part whose steps reproduced the finding most often, and then are fewest.
fn best_reproduction(site: &str, parts: &[Part]) -> Option<usize> {
    let rank = |(number, part): (usize, &Part)| {
        let record = part.state.findings_with_disproved().iter().find(|record| record.finding.site() == site)?;
        let reproduction = record.reproduction.as_ref()?;
        Some((std::cmp::Reverse(reproduction.reproduced), reproduction.is_doubtful, reproduction.steps.len(), number))
    };
    parts.iter().enumerate().filter_map(rank).min().map(|(.., number)| number)
}

fn copy_files(event: &mut Event, (number, part): (usize, &Part), out: &Path) -> io::Result<()> {
    let copy_file = |name: &String| copy(&part.folder, name, &out.join(name));
    match event {
        Event::ScreenFound { screenshot, .. } | Event::Finding { picture: screenshot, .. } => {
            screenshot.iter().try_for_each(copy_file)
        }
        Event::TestEnded(result) => result.offer.iter().try_for_each(copy_file),
        Event::ScreenVariant { screenshot, .. } => copy_file(screenshot),
        Event::ScreenDiffers { screenshot, base_screenshot, .. } => {
            copy_file(screenshot).and(copy_file(base_screenshot))
        }
        Event::CrashReplayed(reproduction) | Event::FindingReplayed(reproduction) => {
            let steps = reproduction.steps.iter_mut().chain(&mut reproduction.test_steps);
            let of_steps = steps.filter_map(|step| step.screenshot.as_mut());
            of_steps.chain(&mut reproduction.last_screenshot).try_for_each(|name| {
                // The finding may have another id now, and its old folder another finding's pictures.
                let renamed = match name.split('/').collect::<Vec<_>>()[..] {
                    [kind @ "crashes", _, file] => format!("{kind}/{}/{file}", reproduction.id),
                    _ => name.clone(),
                };
                copy(&part.folder, &std::mem::replace(name, renamed.clone()), &out.join(renamed))
            })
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

fn info_of(parts: &[Part]) -> RunInfo {
    let mut info = parts[0].state.info.clone();
    let goals: BTreeSet<_> = parts.iter().flat_map(|part| part.state.info.goals.clone()).collect();
    info.goals = goals.into_iter().collect();
    let tests: BTreeSet<_> = parts.iter().flat_map(|part| part.state.info.tests.clone()).collect();
    info.tests = tests.into_iter().collect();
    info.is_shard = false;
    info.merged_from = parts.iter().map(|part| part.folder.to_string_lossy().into_owned()).collect();
    if let Some(settings) = info.settings.as_object_mut() {
        settings.remove("shard");
    }
    info
}

/// The whole counts as tested only if every part was, and no shard is missing.
fn ending_of(parts: &[Part]) -> Event {
    let mut faults = Vec::new();
    for part in parts.iter().filter(|part| !part.state.was_tested()) {
        let why = one_line(part.state.stopped_because(), 200);
        faults.push(format!("{} was not tested to its end: {why}", part.folder.display()));
    }
    for shard in missing_shards(parts) {
        faults.push(format!("shard {shard} is missing; name its folder too"));
    }
    let messages: BTreeSet<_> = parts.iter().map(|part| part.state.stopped_because()).collect();
    let is_shared = |reason: &StopReason| parts.iter().all(|part| part.state.stop_reason() == Some(*reason));
    let all_ended = |is_so: fn(&Ending) -> bool| parts.iter().all(|part| part.state.ending.as_ref().is_some_and(is_so));
    Event::RunEnded(Ending {
        reason: parts[0].state.stop_reason().filter(is_shared).unwrap_or(StopReason::Other),
        message: if faults.is_empty() { Vec::from_iter(messages).join("; ") } else { faults.join("; ") },
        could_not_test: !faults.is_empty(),
        overrides_crashes: all_ended(|ending| ending.overrides_crashes),
        is_blocked: all_ended(|ending| ending.is_blocked),
    })
}

fn missing_shards(parts: &[Part]) -> Vec<String> {
    let mut present: BTreeMap<u64, BTreeSet<u64>> = BTreeMap::new();
    for shard in parts.iter().filter_map(|part| part.state.info.settings["shard"].as_str()?.parse::<Shard>().ok()) {
        present.entry(shard.count).or_default().insert(shard.index);
    }
    let missing = |(count, seen): (u64, BTreeSet<u64>)| {
        (0..count).filter(move |index| !seen.contains(index)).map(move |index| format!("{}/{count}", index + 1))
    };
    present.into_iter().flat_map(missing).collect()
}
