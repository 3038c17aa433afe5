//! How one build of an app differs from another.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;

use apk_info_axml::structs::{ResTableEntry, ResourceValueType};
use apk_info_axml::{ARSC, AXML};
use serde::{Deserialize, Serialize};
use zip::ZipArchive;

use super::App;

const MAX_ENTRY_BYTES: u64 = 64 << 20;
/// The XML parser recurses once for each level of nesting, which the file decides.
const PARSER_STACK: usize = 256 << 20;

/// Indexes into `Changes::methods`.
pub type ChangeIds = BTreeSet<usize>;

#[derive(Debug, Clone, Default)]
pub struct Changes {
    pub methods: Vec<ChangedMethod>,
    /// The methods that call changed ones or use a changed resource, named as the device names them.
    pub callers: BTreeMap<String, ChangeIds>,
    /// By outer class.
    pub classes: BTreeMap<String, ChangeIds>,
    pub resources: Vec<Resource>,
    /// The ids and strings that changed methods and their callers use.
    pub used: Vec<(ChangeIds, Resource)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ChangedMethod {
    /// As the device names it: `package/Class.name(descriptor)`.
    pub key: String,
    /// As a stack trace names it.
    pub method: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

#[derive(Debug, Clone)]
pub struct Resource {
    pub id: u32,
    /// Such as `layout/editor`.
    pub name: String,
    /// A string's text.
    pub text: Option<String>,
}

impl Changes {
    pub fn add(&mut self, method: ChangedMethod) {
        self.classes.entry(outer_class(&method.key).to_owned()).or_default().insert(self.methods.len());
        self.methods.push(method);
    }

    /// The changed methods that these call or share a class with. None if they are near no change, nor a resource's.
    pub fn near_to(&self, keys: &[String]) -> Option<ChangeIds> {
        let sets = keys.iter().flat_map(|key| [self.callers.get(key), self.classes.get(outer_class(key))]);
        sets.flatten().cloned().reduce(|all, more| &all | &more)
    }
}

fn outer_class(key: &str) -> &str {
    key.split(['$', '.']).next().unwrap_or_default()
}

impl ChangedMethod {
    pub fn new(key: &str, file: &str, line: Option<u32>) -> Self {
        Self {
            key: key.to_owned(),
            method: key.split('(').next().unwrap_or_default().replace('/', "."),
            file: Some(file.to_owned()).filter(|file| !file.is_empty()),
            line: line.filter(|&line| line > 0),
        }
    }
}

impl App {
    /// The layouts, menus and strings of the default configuration that are new or differ. Ids do not count.
    pub fn resources_changed_since(&self, base: &Self) -> Vec<Resource> {
        let earlier = base.resources();
        let has_changed = |name: &str, content: &str| earlier.get(name).is_none_or(|(_, old)| old != content);
        let resources = self.resources().into_iter();
        let changed = resources.filter(|(name, (_, content))| !name.starts_with("id/") && has_changed(name, content));
        changed.map(Resource::from_entry).collect()
    }

    pub fn resources_with_ids(&self, ids: &BTreeSet<u32>) -> Vec<Resource> {
        self.resources().into_iter().filter(|(_, (id, _))| ids.contains(id)).map(Resource::from_entry).collect()
    }

    fn resources(&self) -> BTreeMap<String, (u32, String)> {
        let parser = std::thread::Builder::new().stack_size(PARSER_STACK);
        std::thread::scope(|scope| parser.spawn_scoped(scope, || resources_of(self)).ok()?.join().ok()?)
            .unwrap_or_default()
    }
}

impl Resource {
    fn from_entry((name, (id, content)): (String, (u32, String))) -> Self {
        Self { id, text: name.starts_with("string/").then_some(content), name }
    }
}

/// Each one's id and content, by name. None for an app with no readable resource table.
fn resources_of(app: &App) -> Option<BTreeMap<String, (u32, String)>> {
    let mut archive = ZipArchive::new(File::open(&app.path).ok()?).ok()?;
    let mut read = |name: &str| {
        let mut bytes = Vec::new();
        archive.by_name(name).ok()?.take(MAX_ENTRY_BYTES).read_to_end(&mut bytes).ok().map(|_| bytes)
    };
    let table = ARSC::new(&mut read("resources.arsc")?.as_slice()).ok()?;
    let mut resources = BTreeMap::new();
    for package in table.packages() {
        for (type_id, kind) in (1..=u8::MAX).filter_map(|id| Some((id, package.type_strings.get(u32::from(id) - 1)?))) {
            let Some(entries) = package.resources.get(&Default::default()).and_then(|types| types.get(&type_id)) else {
                continue;
            };
            for (entry, index) in
                entries.entries.iter().zip(0..).filter(|_| ["id", "layout", "menu", "string"].contains(&&*kind))
            {
                let ResTableEntry::Default(entry) = entry else { continue };
                if kind != "id" && entry.value.data_type != ResourceValueType::String {
                    continue;
                }
                let mut content = table.value_to_string(&entry.value);
                if kind == "layout" || kind == "menu" {
                    let parsed = read(&content).and_then(|file| AXML::new(&mut file.as_slice(), Some(&table)).ok());
                    content = parsed.map(|xml| xml.root.to_string()).unwrap_or_default();
                }
                let id = package.header.id << 24 | u32::from(type_id) << 16 | index;
                resources.insert(format!("{kind}/{}", package.key_strings.get(entry.index)?), (id, content));
            }
        }
    }
    Some(resources)
}
