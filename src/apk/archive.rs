//! The APK as a zip file: refuses what is not one, and never inflates more than it should.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::needs::Engine;

const MIB: u64 = 1 << 20;
/// Google Play's limit for all that a device downloads.
pub const MAX_APK: u64 = 4096 * MIB;
const MAX_MANIFEST: u64 = 16 * MIB;
const MAX_RESOURCE_TABLE: u64 = 256 * MIB;
const MAX_DEX: u64 = 128 * MIB;
const MAX_LIBRARY: u64 = 1024 * MIB;
const MAX_ALL_DEX: u64 = 1024 * MIB;
/// Real APKs unpack to less than five times their size. Small ones get a flat allowance on top.
const MAX_EXPANSION: u64 = 20;
const FLAT_ALLOWANCE: u64 = 64 * MIB;

const MANIFEST: &str = "AndroidManifest.xml";
const RESOURCE_TABLE: &str = "resources.arsc";

#[derive(Debug, thiserror::Error)]
#[error("{} {kind}", path.display())]
pub struct ApkError {
    pub path: PathBuf,
    pub kind: ApkErrorKind,
}

#[derive(Debug, thiserror::Error)]
pub enum ApkErrorKind {
    #[error("does not exist; check the path")]
    Missing,
    #[error("is not a file; name the .apk itself")]
    NotAFile,
    #[error("is a folder with no APK; build the app with `./gradlew assembleDebug`, and name app/build/outputs/apk")]
    NoBuild,
    #[error("holds more than one build; name one of these:\n  {}", .0.join("\n  "))]
    SeveralBuilds(Vec<String>),
    #[error("is not the output-metadata.json of an APK ({0}); build the app again, or name the .apk itself")]
    BadMetadata(String),
    #[error("cannot be read ({0}); check its permissions")]
    Unreadable(io::Error),
    #[error("is empty; build or download the APK again")]
    Empty,
    #[error("is not an APK (it is not a zip file); name the .apk that your build produces")]
    NotZip,
    #[error("is cut short or damaged; build or download the APK again")]
    Damaged,
    #[error(
        "is an app bundle (.aab), which cannot be installed; make a set of APKs with \
         `bundletool build-apks --mode=universal --bundle=app.aab --output=app.apks` and name app.apks"
    )]
    Bundle,
    #[error("is a set of APKs; name it alone, and not within another set")]
    ArchiveOfApks,
    #[error("cannot be unpacked into the cache ({0}); free some space, or name another with --cache-dir")]
    NotUnpacked(io::Error),
    #[error("is a split without its base; name the base APK too, with another --apk")]
    LoneSplit,
    #[error("is not one more split of {}; name one base APK, and each of its splits once", .0.display())]
    NotASplitOf(PathBuf),
    #[error("is larger than 4 GiB, which no store accepts; name a build with fewer assets")]
    TooLarge,
    #[error("is a zip file with no AndroidManifest.xml, so not an APK; name the .apk that your build produces")]
    NoManifest,
    #[error("unpacks to far more than any real app does (a zip bomb?); check where it came from")]
    ZipBomb,
    #[error("has a manifest that cannot be read ({0}); build the APK again without manifest obfuscation")]
    BadManifest(String),
    #[error(
        "has the package name {0}, which Android refuses to install; build it with an applicationId that has a dot"
    )]
    PackageWithoutDot(String),
}

pub struct Contents {
    pub manifest: Vec<u8>,
    pub resource_table: Option<Vec<u8>>,
    pub native_libraries: Vec<String>,
    pub has_x86_64_libraries: bool,
    pub engine: Option<Engine>,
    pub has_javascript_bundle: bool,
}

type Archive = ZipArchive<BufReader<File>>;

pub fn read(path: &Path) -> Result<Contents, ApkError> {
    read_contents(path).map_err(|kind| ApkError { path: path.to_owned(), kind })
}

fn read_contents(path: &Path) -> Result<Contents, ApkErrorKind> {
    let (mut archive, size) = open(path)?;
    let names = names(&mut archive)?;
    let mut unpacked = 0u64;
    let mut unpacked_dex = 0u64;
    for (index, name) in names.iter().enumerate() {
        let size = archive.by_index_raw(index).map_err(|_| ApkErrorKind::Damaged)?.size();
        unpacked = unpacked.saturating_add(size);
        unpacked_dex = unpacked_dex.saturating_add(if is_dex(name) { size } else { 0 });
    }
    if unpacked > size.saturating_mul(MAX_EXPANSION) + FLAT_ALLOWANCE || unpacked_dex > MAX_ALL_DEX {
        return Err(ApkErrorKind::ZipBomb);
    }
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    if !has(MANIFEST) {
        return Err(if has("BundleConfig.pb") || has("base/manifest/AndroidManifest.xml") {
            ApkErrorKind::Bundle
        } else if names.iter().any(|name| is_apk(name)) {
            ApkErrorKind::ArchiveOfApks
        } else {
            ApkErrorKind::NoManifest
        });
    }
    for dex in names.iter().filter(|name| is_dex(name)) {
        inflate(&mut archive, dex, MAX_DEX, io::sink())?;
    }
    Ok(Contents {
        manifest: inflate(&mut archive, MANIFEST, MAX_MANIFEST, Vec::new())?,
        resource_table: has(RESOURCE_TABLE)
            .then(|| inflate(&mut archive, RESOURCE_TABLE, MAX_RESOURCE_TABLE, Vec::new()))
            .transpose()?,
        native_libraries: native_libraries(&names),
        has_x86_64_libraries: names.iter().any(|name| x86_64_library(name).is_some()),
        engine: Engine::among(&names),
        has_javascript_bundle: names.iter().any(|name| name.starts_with("assets/") && name.ends_with("bundle")),
    })
}

pub fn names(archive: &mut Archive) -> Result<Vec<String>, ApkErrorKind> {
    let indexes = 0..archive.len();
    let name = |index| Ok(String::from_utf8_lossy(archive.by_index_raw(index)?.name_raw()).into_owned());
    indexes.map(name).collect::<zip::result::ZipResult<_>>().map_err(|_| ApkErrorKind::Damaged)
}

pub fn open(path: &Path) -> Result<(Archive, u64), ApkErrorKind> {
    // Checked before it is opened, since opening a named pipe would wait for ever.
    let metadata = std::fs::metadata(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => ApkErrorKind::Missing,
        _ => ApkErrorKind::Unreadable(error),
    })?;
    if !metadata.is_file() {
        return Err(ApkErrorKind::NotAFile);
    }
    match metadata.len() {
        0 => return Err(ApkErrorKind::Empty),
        1..=MAX_APK => {}
        _ => return Err(ApkErrorKind::TooLarge),
    }
    let mut file = BufReader::new(File::open(path).map_err(ApkErrorKind::Unreadable)?);
    let mut magic = [0; 2];
    let starts_as_zip = file.read_exact(&mut magic).is_ok() && &magic == b"PK";
    let archive =
        ZipArchive::new(file).map_err(|_| if starts_as_zip { ApkErrorKind::Damaged } else { ApkErrorKind::NotZip })?;
    Ok((archive, metadata.len()))
}

/// The zip library fails on an entry that gives more than its header declared.
pub fn inflate<W: Write>(archive: &mut Archive, name: &str, limit: u64, mut out: W) -> Result<W, ApkErrorKind> {
    let entry = archive.by_name(name).map_err(|_| ApkErrorKind::Damaged)?;
    if entry.size() > limit {
        return Err(ApkErrorKind::ZipBomb);
    }
    io::copy(&mut entry.take(limit), &mut out).map_err(|error| match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => ApkErrorKind::NotUnpacked(error),
        _ => ApkErrorKind::Damaged,
    })?;
    Ok(out)
}

/// macOS adds `__MACOSX/._base.apk` for each file that it zips, which holds only metadata.
pub fn is_apk(name: &str) -> bool {
    name.ends_with(".apk") && !name.split('/').any(|part| part == "__MACOSX" || part.starts_with("._"))
}

fn is_dex(name: &str) -> bool {
    name.starts_with("classes") && name.ends_with(".dex") && !name.contains('/')
}

/// None if the file is not a native library.
pub fn library_name(path: &str) -> Option<&str> {
    path.strip_prefix("lib/")?.rsplit('/').next().filter(|name| name.ends_with(".so"))
}

fn x86_64_library(path: &str) -> Option<&str> {
    library_name(path).filter(|name| path.strip_prefix("lib/x86_64/") == Some(name) && !name.contains(['\\', ':']))
}

pub fn unpack_libraries(apk: &Path, folder: &Path) -> Result<(), ApkErrorKind> {
    let (mut archive, _) = open(apk)?;
    for path in names(&mut archive)? {
        if let Some(name) = x86_64_library(&path) {
            let file = std::fs::create_dir_all(folder).and_then(|()| File::create(folder.join(name)));
            inflate(&mut archive, &path, MAX_LIBRARY, file.map_err(ApkErrorKind::NotUnpacked)?)?;
        }
    }
    Ok(())
}

fn native_libraries(names: &[String]) -> Vec<String> {
    let distinct: std::collections::BTreeSet<_> = names.iter().filter_map(|name| library_name(name)).collect();
    distinct.into_iter().map(str::to_owned).collect()
}
