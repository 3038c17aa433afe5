//! Makes up the intents and shares that an activity's intent filters accept.

use apk_info_xml::Element;

use super::intents::{Intent, PLAIN_TEXT, SEND, SEND_MULTIPLE, Share, VIEW};

const PROCESS_TEXT: &str = "android.intent.action.PROCESS_TEXT";
/// These stand for a file, which would have to exist.
const FILE_SCHEMES: [&str; 2] = ["file", "content"];
/// Those of which the JVM device has a file. A filter gets the first of each family that it takes.
const SAMPLE_TYPES: [&str; 10] = [
    "image/jpeg",
    "image/png",
    PLAIN_TEXT,
    "text/csv",
    "text/html",
    "text/xml",
    "audio/x-wav",
    "application/pdf",
    "application/json",
    "application/zip",
];
const MAX_TYPES: usize = 2;
/// What may follow a path that is open-ended: nothing, an id, and what is no id.
const PATH_ENDINGS: [&str; 3] = ["", "1", "tea%20time"];
const ODD_QUERY: &str = "?id=tea&q=#top";
const SHARED_TEXT: &str = "https://example.org/tea";

/// Reads an attribute, and follows a reference to a resource.
type ReadValue<'a> = &'a dyn Fn(&Element, &str) -> Option<String>;

/// What other apps can send to one activity.
#[derive(Debug, Clone, Default)]
pub struct Accepted {
    pub intents: Vec<Intent>,
    pub shares: Vec<Share>,
}

struct Filter<'a> {
    activity: &'a str,
    element: &'a Element,
    value: ReadValue<'a>,
}

impl Accepted {
    pub(super) fn by(name: &str, activity: &Element, value: ReadValue) -> Self {
        let elements = activity.childrens().filter(|child| child.name() == "intent-filter");
        let filters: Vec<_> = elements.map(|element| Filter { activity: name, element, value }).collect();
        let is_exported = value(activity, "exported").map_or(!filters.is_empty(), |exported| exported == "true");
        if !is_exported || value(activity, "permission").is_some() {
            return Self::default();
        }
        let mut intents: Vec<_> = filters.iter().flat_map(Filter::intents).collect();
        let without_data = filters.iter().find(|filter| filter.children("data").next().is_none());
        if without_data.is_some() || filters.is_empty() {
            let action = without_data.and_then(|filter| filter.first("action", "name"));
            intents.push(Intent { action, ..Intent::to_activity(name) });
        }
        Self { intents, shares: filters.iter().flat_map(Filter::shares).collect() }
    }
}

impl Filter<'_> {
    fn intents(&self) -> Vec<Intent> {
        let intent = |action: &str| Intent { action: Some(action.to_owned()), ..Intent::to_activity(self.activity) };
        let mut intents = Vec::new();
        if self.has_action(VIEW) {
            intents.extend(self.links().into_iter().map(|uri| Intent { uri: Some(uri), ..intent(VIEW) }));
            let schemes = self.all("data", "scheme");
            let takes_any_content = (schemes.is_empty() || schemes.iter().any(|scheme| scheme == "content"))
                && ["path", "pathPattern", "pathSuffix"].iter().all(|path| self.first("data", path).is_none());
            let types = self.sample_types().into_iter().filter(|_| takes_any_content);
            intents.extend(types.map(|sample| Intent { mime_type: Some(sample), with_file: true, ..intent(VIEW) }));
        }
        if self.has_action(PROCESS_TEXT) {
            let extras =
                [("android.intent.extra.PROCESS_TEXT".to_owned(), super::Extra::Text("Tea".to_owned()))].into();
            intents.push(Intent { mime_type: Some(PLAIN_TEXT.to_owned()), extras, ..intent(PROCESS_TEXT) });
        }
        intents
    }

    /// With each of the endings that the filter allows, and once with parameters that the app will not expect.
    fn links(&self) -> Vec<String> {
        let data = |attribute| self.first("data", attribute);
        let scheme = data("scheme").filter(|scheme| !FILE_SCHEMES.contains(&scheme.as_str()));
        let Some(scheme) = scheme.filter(|_| data("mimeType").is_none()) else { return Vec::new() };
        let host = data("host").map_or("example.com".to_owned(), |host| host.replace('*', "www"));
        let port = data("port").map(|port| format!(":{port}")).unwrap_or_default();
        let after = |start: &str| {
            let separator = |ending: &str| if ending.is_empty() || start.ends_with('/') { "" } else { "/" };
            PATH_ENDINGS.map(|ending| format!("{start}{}{ending}", separator(ending))).to_vec()
        };
        let paths = match (data("path"), data("pathPrefix"), data("pathPattern"), data("pathSuffix")) {
            (Some(path), ..) => vec![path],
            (_, Some(prefix), ..) => after(&prefix),
            (_, _, Some(pattern), _) => PATH_ENDINGS.map(|ending| matching(&pattern, ending)).to_vec(),
            (.., Some(suffix)) => vec![format!("/tea{suffix}")],
            _ => after(""),
        };
        let mut links: Vec<_> = paths.iter().map(|path| format!("{scheme}://{host}{port}{path}")).collect();
        links.dedup();
        links.push(format!("{}{ODD_QUERY}", links[0]));
        links
    }

    /// Text with and without its subject, and files with no text at all.
    fn shares(&self) -> Vec<Share> {
        let empty = Share { activity: Some(self.activity.to_owned()), ..Share::default() };
        let mut shares = Vec::new();
        if self.has_action(SEND) && self.takes(PLAIN_TEXT) {
            let text = Share { text: Some(SHARED_TEXT.to_owned()), ..empty.clone() };
            shares.extend([Share { subject: Some("Tea".to_owned()), ..text.clone() }, text]);
        }
        for (action, multiple) in [(SEND, false), (SEND_MULTIPLE, true)] {
            let types = self.sample_types().into_iter().filter(|_| self.has_action(action));
            shares.extend(types.map(|sample| Share { file: Some(sample), multiple, ..empty.clone() }));
        }
        shares
    }

    fn sample_types(&self) -> Vec<String> {
        let mut types = Vec::from_iter(SAMPLE_TYPES.into_iter().filter(|sample| self.takes(sample)));
        types.dedup_by_key(|sample| sample.split('/').next());
        types.into_iter().take(MAX_TYPES).map(str::to_owned).collect()
    }

    fn takes(&self, mime_type: &str) -> bool {
        let fits = |own: &String| own == "*/*" || mime_type.starts_with(own.trim_end_matches('*'));
        self.all("data", "mimeType").iter().any(fits)
    }

    fn has_action(&self, action: &str) -> bool {
        self.all("action", "name").iter().any(|own| own == action)
    }

    fn children(&self, tag: &str) -> impl Iterator<Item = &Element> {
        self.element.childrens().filter(move |child| child.name() == tag)
    }

    fn all(&self, tag: &str, attribute: &str) -> Vec<String> {
        self.children(tag).filter_map(|child| (self.value)(child, attribute)).collect()
    }

    fn first(&self, tag: &str, attribute: &str) -> Option<String> {
        self.all(tag, attribute).into_iter().next()
    }
}

/// A path that fits one of Android's simple patterns, with this text wherever any is allowed.
fn matching(pattern: &str, text: &str) -> String {
    let at_least_one = if text.is_empty() { "0" } else { text };
    pattern.replace("..*", at_least_one).replace(".*", text).replace(['\\', '*'], "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_gets_the_text_in_each_open_place() {
        assert_eq!(matching("/user/.*/post/..*", "1"), "/user/1/post/1");
        assert_eq!(matching("/note/..*", ""), "/note/0");
        assert_eq!(matching("/.*\\.gpx", "tea"), "/tea.gpx");
    }
}
