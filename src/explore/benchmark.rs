//! A benchmark of the host's own work for an action: parsing the screen, deciding and logging.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::agent_builder::AgentBuilder;
use super::coordinator::Coordinator;
use super::explorer::{WorkerContext, explore};
use super::{Limits, Settings};
use crate::action::DenyRules;
use crate::action::KeyCode;
use crate::agent::{Method, Shard, Strategy};
use crate::apk::App;
use crate::device::jvm::JvmOptions;
use crate::device::{Capabilities, Device, DeviceError, DeviceInfo, DeviceKind, Gesture};
use crate::interrupt::Interrupt;
use crate::persona::{Persona, Secrets};
use crate::screen::{Tree, read_saved};

const ACTIONS: u64 = 2000;

/// Shows the next saved screen after each action, and takes no time itself.
struct SavedScreens {
    screens: Vec<Vec<u8>>,
    package: String,
    acted_at: Vec<Instant>,
}

impl Device for SavedScreens {
    fn info(&self) -> DeviceInfo {
        DeviceInfo { kind: DeviceKind::Adb, api: 35 }
    }
    fn capabilities(&self) -> Capabilities {
        let is_simulated = self.info().kind == DeviceKind::Jvm;
        Capabilities {
            is_simulated,
            has_virtual_clock: is_simulated,
            has_network: true,
            may_clear_data: true,
            has_checkpoints: false,
            draws_toasts: !is_simulated,
            app_can_outlive_crash: !is_simulated,
        }
    }
    fn launch(&mut self) -> Result<(), DeviceError> {
        Ok(())
    }
    fn stop(&mut self) -> Result<(), DeviceError> {
        self.perform(&Gesture::Key(KeyCode::BACK))
    }
    fn kill(&mut self) -> Result<(), DeviceError> {
        self.stop()
    }

    fn configure(&mut self, _: &crate::configuration::Configuration) -> Result<(), DeviceError> {
        Ok(())
    }

    fn clear_data(&mut self) -> Result<(), DeviceError> {
        Ok(())
    }
    fn snapshot(&mut self) -> Result<Tree, DeviceError> {
        let mut tree = read_saved(&self.screens[self.acted_at.len() % self.screens.len()]).unwrap();
        tree.windows.iter_mut().for_each(|window| window.package.clone_from(&self.package));
        Ok(tree)
    }
    fn perform(&mut self, _: &Gesture) -> Result<(), DeviceError> {
        self.acted_at.push(Instant::now());
        Ok(())
    }
    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, DeviceError> {
        Ok(None)
    }
    fn drain_log(&mut self) -> Vec<String> {
        Vec::new()
    }
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else { return vec![path.to_owned()] };
    entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect()
}

#[test]
#[ignore = "a benchmark, which scripts/bench-adb runs"]
fn host_work_for_an_action() {
    let mut files = files_under(Path::new(&std::env::var("SCREENS").expect("SCREENS names a folder of saved screens")));
    files.sort();
    let saved = files.iter().map(|file| std::fs::read(file).unwrap());
    let screens = saved.filter(|bytes| read_saved(bytes).is_ok_and(|tree| tree.front_package().is_some())).collect();
    let settings = Settings {
        app: App::open(Path::new("resources/sample-app/notes.apk")).unwrap(),
        apk_sha256: String::new(),
        launcher: String::new(),
        persona: Persona::load("jade").unwrap(),
        deny: DenyRules { user: Vec::new(), built_in: true, has_network: true },
        strategy: Strategy::Rules,
        tests: Vec::new(),
        seed: 1,
        limits: Limits {
            max_time: Duration::from_secs(600),
            max_actions: ACTIONS,
            until_covered: false,
            goals_only: false,
            repro_time: None,
        },
        mapping: None,
        base: None,
        tests_update: false,
        secrets: Secrets::default(),
        method: Method::default(),
        model: None,
        embeddings: None,
        memory: None,
        inherited_memory: Vec::new(),
        needs_fresh_app: false,
        inherited_map: Vec::new(),
        setup: None,
        configuration: Default::default(),
        checks: Vec::new(),
        finds_problems: false,
        data_share: 0.0,
        network_faults: Vec::new(),
        changes: None,
        aims_at_changes: false,
        shard: Shard::default(),
        targets: vec![Box::new(JvmOptions::default())],
    };
    let mut device = SavedScreens { screens, package: settings.app.package.clone(), acted_at: Vec::new() };
    let (_folder, recorder) = crate::store::testing::recorder();
    let coordinator = Coordinator::new(1, ACTIONS);
    let interrupt = Interrupt::default();
    let builder = AgentBuilder::new(&settings, 0, &recorder, &interrupt).unwrap();
    let worker = WorkerContext { settings: &settings, coordinator: &coordinator, index: 0, interrupt: &interrupt };
    explore(worker, builder, &mut device, &mut Default::default(), &recorder, settings.limits.max_time).unwrap();
    let mut times: Vec<_> = device.acted_at.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(times.len() > device.screens.len(), "the run stopped before it had seen every screen");
    times.sort();
    let (actions, screens) = (times.len(), device.screens.len());
    println!(
        "{actions} actions on {screens} screens: median {:.2?}, 99th percentile {:.2?}",
        times[actions / 2],
        times[actions * 99 / 100]
    );
}
