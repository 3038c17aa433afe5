//! The repository to download from when there is no `mvn`: the user's mirror of Maven Central, or Central itself.

use serde::Deserialize;

use crate::device::DeviceError;
use crate::text::read_small_file;

const CENTRAL: &str = "central";

/// The part of Maven's `settings.xml` that names mirrors.
#[derive(Deserialize)]
struct Settings {
    #[serde(default)]
    mirrors: Mirrors,
}

#[derive(Default, Deserialize)]
struct Mirrors {
    #[serde(default)]
    mirror: Vec<Mirror>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Mirror {
    mirror_of: String,
    url: String,
}

pub fn default_repository() -> Result<String, DeviceError> {
    let central = || maven_toolbox::Resolver::default().repository.base_url;
    let settings = std::env::home_dir().map(|home| home.join(".m2").join("settings.xml"));
    let Some(path) = settings.filter(|path| path.is_file()) else { return Ok(central()) };
    let mirror = read_small_file(&path).and_then(|xml| mirror_of_central(&xml)).map_err(|why| {
        DeviceError::Unusable(format!(
            "{} cannot be read ({why}); fix it, or name a Maven repository with --jar-repository",
            path.display()
        ))
    })?;
    Ok(mirror.unwrap_or_else(central))
}

/// As Maven chooses: a mirror of Central alone comes before one whose pattern covers it.
fn mirror_of_central(xml: &str) -> Result<Option<String>, String> {
    let settings: Settings = quick_xml::de::from_str(xml).map_err(|error| error.to_string())?;
    let mirrors = settings.mirrors.mirror.into_iter().filter(Mirror::covers_central);
    Ok(mirrors.min_by_key(|mirror| mirror.mirror_of.trim() != CENTRAL).map(|mirror| mirror.url.trim().to_owned()))
}

impl Mirror {
    fn covers_central(&self) -> bool {
        let patterns = || self.mirror_of.split(',').map(str::trim);
        patterns().any(|pattern| [CENTRAL, "*", "external:*"].contains(&pattern))
            && !patterns().any(|pattern| pattern.strip_prefix('!') == Some(CENTRAL))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each mirror's URL is its pattern.
    fn chosen(patterns: &[&str]) -> Option<String> {
        let mirror =
            |pattern| format!("<mirror><id>a</id><url>\n {pattern}\n</url><mirrorOf>{pattern}</mirrorOf></mirror>");
        let mirrors: String = patterns.iter().map(mirror).collect();
        let xml = format!(
            "<?xml version=\"1.0\"?>\r\n<settings xmlns=\"urn:settings\"><offline/><mirrors><!-- ours -->{mirrors}</mirrors></settings>"
        );
        mirror_of_central(&xml).unwrap()
    }

    #[test]
    fn the_mirror_is_the_one_that_maven_would_choose() {
        assert_eq!(chosen(&["*", "central"]).as_deref(), Some("central"));
        assert_eq!(chosen(&["google", "external:*, !google", "*"]).as_deref(), Some("external:*, !google"));
        assert_eq!(chosen(&["*,!central", "external:http:*"]), None);
        assert_eq!(chosen(&[]), None);
        assert_eq!(mirror_of_central("<settings/>"), Ok(None));
        assert!(mirror_of_central("<settings><mirrors>").is_err());
    }
}
