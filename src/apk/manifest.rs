//! The binary manifest, read leniently.

use std::path::Path;

use apk_info_axml::structs::{ResTableEntry, ResourceValueType};
use apk_info_axml::{ARSC, AXML};
use apk_info_xml::Element;

use super::Translations;
use super::app::{Activity, App, expand};
use super::archive::{self, ApkError, ApkErrorKind, Contents};
use super::components::{Component, ComponentKind};
use super::filters::Accepted;
use crate::text::one_line;

/// The parser recurses once for each level of nesting, which the file decides.
const PARSER_STACK: usize = 256 << 20;
const MAX_REFERENCES: usize = 20;
const WIDGET_PROVIDER: &str = "android.appwidget.provider";

impl App {
    pub fn open(path: &Path) -> Result<Self, ApkError> {
        read(path, archive::read(path)?)
    }
}

fn read(path: &Path, contents: Contents) -> Result<App, ApkError> {
    let parsed = std::thread::scope(|scope| {
        let parser = std::thread::Builder::new().stack_size(PARSER_STACK).spawn_scoped(scope, || parse(path, contents));
        parser.map_err(|error| error.to_string())?.join().unwrap_or_else(|_| Err("the parser failed".into()))
    });
    let error = |kind| ApkError { path: path.to_owned(), kind };
    let app = parsed.map_err(|why| error(ApkErrorKind::BadManifest(why)))?;
    if !app.package.contains('.') && app.package != "android" {
        return Err(error(ApkErrorKind::PackageWithoutDot(app.package)));
    }
    Ok(app)
}

fn parse(path: &Path, contents: Contents) -> Result<App, String> {
    // Without its resource table, an app only loses its label.
    let resources = contents.resource_table.and_then(|table| ARSC::new(&mut table.as_slice()).ok());
    // References stay ids, as in `@7f0c001b`, because an optimised APK can give many resources the same name.
    let root = AXML::new(&mut contents.manifest.as_slice(), None).map_err(|error| error.to_string())?.root;
    let package = root.attr("package").filter(|name| is_package_name(name)).ok_or("it names no valid package")?;
    let application = children(&root, "application").next().ok_or("it declares no application")?;
    let reader = ManifestReader { package, resources: resources.as_ref() };

    let sdk = |name| children(&root, "uses-sdk").find_map(|sdk| reader.value(sdk, name)?.parse().ok());
    let min_sdk = sdk("minSdkVersion").unwrap_or(1);
    let permissions = root.childrens().filter(|child| child.name().starts_with("uses-permission"));
    let says_true = |element: &Element, attribute| element.attr(attribute) == Some("true");
    let needs_splits = says_true(application, "isSplitRequired")
        || reader.value(&root, "requiredSplitTypes").is_some()
        || children(application, "meta-data")
            .any(|data| data.attr("name") == Some("com.android.vending.splits.required") && says_true(data, "value"));
    Ok(App {
        split: root.attr("split").filter(|name| is_package_name(name)).map(str::to_owned),
        splits: Vec::new(),
        mapped_classes: Vec::new(),
        needs_splits,
        path: path.to_owned(),
        package: package.to_owned(),
        label: reader.value(application, "label").unwrap_or_else(|| package.to_owned()),
        version: reader.value(&root, "versionName"),
        version_code: reader.value(&root, "versionCode").and_then(|code| code.parse().ok()).unwrap_or_default(),
        min_sdk,
        target_sdk: sdk("targetSdkVersion").unwrap_or(min_sdk),
        activities: reader.activities(application, "activity"),
        aliases: reader.activities(application, "activity-alias"),
        other_components: application.childrens().filter_map(|element| reader.component(element)).collect(),
        permissions: permissions.filter_map(|permission| reader.value(permission, "name")).collect(),
        native_libraries: contents.native_libraries,
        has_x86_64_libraries: contents.has_x86_64_libraries,
        engine: contents.engine,
        has_javascript_bundle: contents.has_javascript_bundle,
        translations: resources.as_ref().map(Translations::read).unwrap_or_default(),
    })
}

struct ManifestReader<'a> {
    package: &'a str,
    resources: Option<&'a ARSC>,
}

impl ManifestReader<'_> {
    /// An attribute, with a reference to a resource followed.
    fn value(&self, element: &Element, attribute: &str) -> Option<String> {
        let raw = element.attr(attribute)?;
        let value = match raw.strip_prefix('@') {
            Some(reference) => resolve(self.resources?, reference)?,
            None => raw.to_owned(),
        };
        Some(one_line(&value, 1000)).filter(|value| !value.is_empty())
    }

    fn activities(&self, application: &Element, tag: &str) -> Vec<Activity> {
        let mut seen = std::collections::BTreeSet::new();
        let declared = children(application, tag).filter_map(|element| self.activity(element));
        declared.filter(|activity| seen.insert(activity.name.clone())).collect()
    }

    fn activity(&self, element: &Element) -> Option<Activity> {
        let class = |attribute| self.value(element, attribute).map(|name| expand(self.package, &name));
        Some(Activity {
            accepts: Accepted::by(&class("name")?, element, &|element, name| self.value(element, name)),
            name: class("name")?,
            label: self.value(element, "label"),
            alias_of: class("targetActivity"),
            enabled: self.value(element, "enabled").is_none_or(|enabled| enabled != "false"),
            is_launcher: is_main_in(element, "LAUNCHER"),
            is_entry: ["LEANBACK_LAUNCHER", "HOME", "INFO"].iter().any(|category| is_main_in(element, category)),
            actions: self.actions(element),
        })
    }

    fn component(&self, element: &Element) -> Option<Component> {
        let has_widget = children(element, "meta-data").any(|data| data.attr("name") == Some(WIDGET_PROVIDER));
        let kind = match element.name() {
            "service" => ComponentKind::Service,
            "receiver" if has_widget => ComponentKind::Widget,
            "receiver" => ComponentKind::Receiver,
            "provider" => ComponentKind::Provider,
            _ => return None,
        };
        Some(Component {
            kind,
            name: expand(self.package, &self.value(element, "name")?),
            actions: self.actions(element),
        })
    }

    /// Those of its intent filters, except MAIN.
    fn actions(&self, element: &Element) -> Vec<String> {
        let actions = children(element, "intent-filter").flat_map(|filter| children(filter, "action"));
        let actions = actions.filter_map(|action| self.value(action, "name")).filter(|name| !name.ends_with(".MAIN"));
        actions.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }
}

/// The library's own look-up follows a cycle of references until the stack overflows.
fn resolve(resources: &ARSC, reference: &str) -> Option<String> {
    let mut id = u32::from_str_radix(reference, 16).ok()?;
    for _ in 0..MAX_REFERENCES {
        let [_, kind, high, low] = id.to_be_bytes();
        let index = u16::from_be_bytes([high, low]);
        let mut entries =
            resources.packages().filter_map(|package| package.find_entry(&Default::default(), kind, index));
        let ResTableEntry::Default(entry) = &entries.next()? else { return None };
        if entry.value.data_type != ResourceValueType::Reference {
            return Some(resources.value_to_string(&entry.value));
        }
        id = entry.value.data;
    }
    None
}

fn is_main_in(activity: &Element, category: &str) -> bool {
    let category = format!("android.intent.category.{category}");
    children(activity, "intent-filter").any(|filter| {
        let has = |tag, name: &str| children(filter, tag).any(|child| child.attr("name") == Some(name));
        has("action", "android.intent.action.MAIN") && has("category", &category)
    })
}

fn children<'a>(parent: &'a Element, tag: &'a str) -> impl Iterator<Item = &'a Element> {
    parent.childrens().filter(move |child| child.name() == tag)
}

fn is_package_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '.' || c == '_')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;

    fn contents() -> Contents {
        crate::apk::archive::read(Path::new("resources/sample-app/notes.apk")).unwrap()
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn a_damaged_manifest_or_table_is_read_or_refused(damage: Vec<(Index, u8, bool)>) {
            let mut contents = contents();
            for (at, byte, in_table) in damage.into_iter().take(6) {
                let file = if in_table { contents.resource_table.as_mut().unwrap() } else { &mut contents.manifest };
                let at = at.index(file.len());
                file[at] = byte;
            }
            match parse(Path::new("a.apk"), contents) {
                Ok(app) => prop_assert!(is_package_name(&app.package)),
                Err(why) => prop_assert!(!why.is_empty()),
            }
        }
    }

    #[test]
    fn a_package_with_no_dot_is_refused_as_android_refuses_it() {
        let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        let (name, mut contents) = (utf16("droidagent.notes\0"), contents());
        let at = contents.manifest.windows(name.len()).position(|bytes| bytes == name).unwrap();
        contents.manifest[at..at + name.len()].copy_from_slice(&utf16("droidagent_notes\0"));
        let error = read(Path::new("a.apk"), contents).unwrap_err().to_string();
        assert!(error.contains("droidagent_notes, which Android refuses to install"), "{error}");
    }

    #[test]
    fn a_broken_resource_table_costs_only_the_label() {
        let contents = Contents { resource_table: Some(vec![7; 40]), ..contents() };
        let app = parse(Path::new("a.apk"), contents).unwrap();
        assert_eq!((app.label.as_str(), app.activities.len()), ("droidagent.notes", 7));
    }
}
