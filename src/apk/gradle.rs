//! Finds the APK in the output of the Android Gradle plugin, which lists its APKs in `output-metadata.json`.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::archive::{self, ApkError, ApkErrorKind};
use crate::text::{printable, read_small_file};

const METADATA: &str = "output-metadata.json";
/// Where the APKs are, from a module's folder or from one on the way.
const OUTPUT_FOLDERS: [&str; 3] = ["build/outputs/apk", "outputs/apk", "apk"];
/// Under those, there is a folder for the flavour and one for the build type.
const VARIANT_DEPTH: usize = 2;
/// Holds the APKs of instrumented tests.
const TEST_FOLDER: &str = "androidTest";

#[derive(Deserialize)]
struct Metadata {
    elements: Vec<Element>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Element {
    #[serde(default)]
    filters: Vec<Filter>,
    output_file: String,
}

/// Limits an APK to one ABI or one screen density.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Filter {
    filter_type: String,
    value: String,
}

/// The APK that a folder or a metadata file stands for. Any other path stands for itself.
pub fn find_apk(path: &Path) -> Result<PathBuf, ApkError> {
    let file = if path.is_dir() { only_build_in(path)? } else { path.to_owned() };
    if !file.is_file() || file.extension().is_none_or(|extension| extension != "json") {
        return Ok(file);
    }
    match read_small_file(&file).and_then(|json| best_apk(&json, host_abi())) {
        Ok(apk) => Ok(file.with_file_name(apk)),
        Err(why) => Err(ApkError { path: file, kind: ApkErrorKind::BadMetadata(printable(&why)) }),
    }
}

fn only_build_in(folder: &Path) -> Result<PathBuf, ApkError> {
    let output = OUTPUT_FOLDERS.iter().map(|inner| folder.join(inner)).find(|output| output.is_dir());
    let output = output.unwrap_or_else(|| folder.to_owned());
    let fail = |kind| ApkError { path: folder.to_owned(), kind };
    let mut builds = builds_in(&output, VARIANT_DEPTH).map_err(|error| fail(ApkErrorKind::Unreadable(error)))?;
    match builds.len() {
        0 => Err(fail(ApkErrorKind::NoBuild)),
        1 => Ok(builds.remove(0)),
        _ => Err(fail(ApkErrorKind::SeveralBuilds(builds.iter().map(|build| as_users_name_it(build)).collect()))),
    }
}

/// Each variant's metadata file. A folder that has none, such as a CI artifact, gives its APKs.
fn builds_in(folder: &Path, depth: usize) -> std::io::Result<Vec<PathBuf>> {
    if folder.join(METADATA).is_file() {
        return Ok(vec![folder.join(METADATA)]);
    }
    let mut builds = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        if !entry.path().is_dir() {
            builds.extend(archive::is_apk(&entry.file_name().to_string_lossy()).then(|| entry.path()));
        } else if depth > 0 && entry.file_name() != TEST_FOLDER {
            builds.extend(builds_in(&entry.path(), depth - 1)?);
        }
    }
    builds.sort();
    Ok(builds)
}

fn as_users_name_it(build: &Path) -> String {
    let shown = build.parent().filter(|_| build.ends_with(METADATA)).unwrap_or(build);
    printable(&shown.to_string_lossy())
}

/// The universal APK, or else the one for this machine's emulators, or else the one for most phones.
fn best_apk(json: &str, host_abi: &str) -> Result<String, String> {
    let metadata: Metadata = serde_json::from_str(json).map_err(|error| error.to_string())?;
    let rank = |element: &Element| {
        let abi = element.filters.iter().find(|filter| filter.filter_type == "ABI").map(|filter| &*filter.value);
        let preferred = [None, Some(host_abi), Some("arm64-v8a")];
        (preferred.iter().position(|wanted| *wanted == abi).unwrap_or(preferred.len()), element.filters.len())
    };
    let best = metadata.elements.into_iter().min_by_key(rank).map(|element| element.output_file);
    best.filter(|file| archive::is_apk(file)).ok_or_else(|| "it lists no APK".to_owned())
}

fn host_abi() -> &'static str {
    if cfg!(target_arch = "aarch64") { "arm64-v8a" } else { "x86_64" }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// An APK for each list of filters, named after them.
    fn metadata(apks: &[&[&str]]) -> String {
        let filter = |value: &&str| json!({"filterType": if value.ends_with("dpi") { "DENSITY" } else { "ABI" }, "value": value});
        let element = |filters: &&[&str]| json!({"filters": Vec::from_iter(filters.iter().map(filter)), "outputFile": filters.join("+") + ".apk"});
        json!({"version": 3, "elements": Vec::from_iter(apks.iter().map(element))}).to_string()
    }

    #[test]
    fn the_apk_that_fits_the_most_devices_is_chosen_in_any_order() {
        let best_first: [&[&str]; 6] = [&[], &["hdpi"], &["x86_64"], &["x86_64", "hdpi"], &["arm64-v8a"], &["x86"]];
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..60 {
            let mut apks = best_first[round % best_first.len()..].to_vec();
            let expected = apks[0].join("+") + ".apk";
            random.shuffle(&mut apks);
            assert_eq!(best_apk(&metadata(&apks), "x86_64"), Ok(expected));
        }
    }

    #[test]
    fn metadata_that_is_cut_short_or_lists_nothing_is_refused() {
        let whole = metadata(&[&["x86"]]);
        assert!((0..whole.len()).all(|length| best_apk(&whole[..length], "x86").is_err()));
        assert_eq!(best_apk(&metadata(&[]), "x86"), Err("it lists no APK".to_owned()));
    }
}
