//! Finds and reads the tests in the files and folders that `--goal` names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{GoalTest, SavedScript, shown};
use crate::text::{printable, read_small_file};

const EXTENSIONS: [&str; 2] = ["txt", "md"];
const MAX_DEPTH: usize = 5;
const MAX_GOAL_CHARS: usize = 2000;
const MAX_SLUG_CHARS: usize = 40;
const HELP: &str = "write a test in a .txt or .md file, as in \"Add a note called Tea, then delete it\"";

/// Whether a `--goal` names a file or a folder, or is one word that can only be meant to.
pub fn is_test_path(goal: &str) -> bool {
    let is_one_word = !goal.contains(char::is_whitespace);
    let has_folder = goal.contains(std::path::is_separator) && !goal.contains([':', '<']);
    Path::new(goal).exists() || (is_one_word && (has_folder || is_text_file(Path::new(goal))))
}

/// In the order of the paths, and by name within a folder. A file that is named twice counts once.
pub fn load(paths: &[PathBuf]) -> Result<Vec<GoalTest>, String> {
    let mut tests = Vec::new();
    let mut files_read = Vec::new();
    let mut names_by_script = BTreeMap::new();
    for path in paths {
        for file in text_files(path)? {
            let identity = dunce::canonicalize(&file).unwrap_or_else(|_| file.clone());
            if files_read.contains(&identity) {
                continue;
            }
            files_read.push(identity);
            for test in tests_in(&file)? {
                // Some file systems ignore case.
                let script = shown(&test.script_path);
                if let Some(other) = names_by_script.insert(script.to_lowercase(), test.name.clone()) {
                    return Err(format!("{other} and {} would both be saved as {script}; rename one", test.name));
                }
                tests.push(test);
            }
        }
    }
    Ok(tests)
}

fn is_text_file(path: &Path) -> bool {
    path.extension().is_some_and(|own| EXTENSIONS.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

fn text_files(path: &Path) -> Result<Vec<PathBuf>, String> {
    let name = path.display();
    if !path.exists() {
        return Err(format!("--goal {name} names no file or folder; check the path, or write a goal as a sentence"));
    }
    if !path.is_dir() {
        let wrong_kind =
            || format!("{name} is not a test in plain language; {HELP}. `droidagent replay` plays scripts");
        return is_text_file(path).then(|| vec![path.to_owned()]).ok_or_else(wrong_kind);
    }
    let walk = walkdir::WalkDir::new(path).max_depth(MAX_DEPTH).follow_links(true).sort_by_file_name();
    let is_visible = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| entry.depth() == 0 || is_visible(entry)) {
        let file =
            entry.map_err(|error| format!("{name} cannot be read ({error}); check its permissions"))?.into_path();
        let is_readme = file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme"));
        if file.is_file() && is_text_file(&file) && !is_readme {
            files.push(file);
        }
    }
    if files.is_empty() { Err(format!("the folder {name} holds no test; {HELP}")) } else { Ok(files) }
}

fn tests_in(file: &Path) -> Result<Vec<GoalTest>, String> {
    let text = read_small_file(file).map_err(|why| format!("{} cannot be used: {why}; {HELP}", file.display()))?;
    let mut tests = Vec::new();
    for (heading, goal) in sections(&text) {
        let (name, extension) = match heading {
            Some(heading) => (format!("{}: {heading}", shown(file)), format!("{}.yaml", slug(heading))),
            None => (shown(file), "yaml".to_owned()),
        };
        let name = printable(&name);
        if goal.chars().count() > MAX_GOAL_CHARS {
            return Err(format!("the test {name} is over {MAX_GOAL_CHARS} characters long; split it with headings"));
        }
        let script_path = file.with_extension(extension);
        let saved = script_path.exists().then(|| SavedScript::load(&script_path)).transpose()?;
        tests.push(GoalTest { name, goal, script_path, saved });
    }
    if tests.is_empty() { Err(format!("{} holds no test; {HELP}", file.display())) } else { Ok(tests) }
}

/// The text under each Markdown heading, and any before the first, without its empty lines.
fn sections(text: &str) -> Vec<(Option<&str>, String)> {
    let mut sections = vec![(None, Vec::new())];
    for line in text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()) {
        let rest = line.trim_start_matches('#');
        if rest.len() < line.len() && rest.starts_with(char::is_whitespace) {
            sections.push((Some(rest.trim()), Vec::new()));
        } else if let Some((_, lines)) = sections.last_mut() {
            lines.push(line);
        }
    }
    sections.retain(|(_, lines)| !lines.is_empty());
    sections.into_iter().map(|(heading, lines)| (heading, printable(&lines.join("\n")))).collect()
}

/// The heading as a part of a file's name.
fn slug(heading: &str) -> String {
    let words = heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = Vec::from_iter(words).join("-").to_lowercase().chars().take(MAX_SLUG_CHARS).collect();
    if slug.is_empty() { "test".to_owned() } else { slug.trim_end_matches('-').to_owned() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    type Files<'a> = [(&'a str, &'a [u8])];

    fn folder_with(files: &Files) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in files {
            crate::files::write_atomically(&folder.path().join(name), bytes).unwrap();
        }
        folder
    }

    #[test]
    fn a_file_is_one_test_or_one_for_each_heading() {
        let utf16 = Vec::from_iter("\u{feff}Add Tea.\r\n\r\n  Pin it.\r\n".encode_utf16().flat_map(u16::to_le_bytes));
        let folder = folder_with(&[
            ("b/notes.md", b"# Notes\n## Tag it!\nTag a note\n#work\n## Sort\nSort by name"),
            ("a.txt", &utf16),
            ("README.md", b"Our tests"),
            (".drafts/c.txt", b"Later"),
        ]);
        let tests = load(&[folder.path().into(), folder.path().join("a.txt")]).unwrap();
        let script = |test: &GoalTest| shown(test.script_path.strip_prefix(folder.path()).unwrap());
        assert_eq!(
            Vec::from_iter(tests.iter().map(|test| format!("{}={}", script(test), test.goal))),
            ["a.yaml=Add Tea.\nPin it.", "b/notes.tag-it.yaml=Tag a note\n#work", "b/notes.sort.yaml=Sort by name"]
        );
        assert!(tests[1].name.ends_with("b/notes.md: Tag it!"));
    }

    #[test]
    fn a_mistake_is_named() {
        let long = "a ".repeat(MAX_GOAL_CHARS);
        let cases: [(&Files, &str); 6] = [
            (&[("a.yaml", b"steps: [back]")], "holds no test"),
            (&[("a.md", b"# Only a title")], "a.md holds no test"),
            (&[("a.md", b"One"), ("a.txt", b"Two")], "would both be saved as"),
            (&[("a.md", b"# Add\nOne\n# add!\nTwo")], "would both be saved as"),
            (&[("a.txt", long.as_bytes())], "over 2000 characters"),
            (&[("a.txt", b"One"), ("a.yaml", b"steps: [back]")], "no step can fail"),
        ];
        for (files, expected) in cases {
            let error = load(&[folder_with(files).path().into()]).err().unwrap();
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn a_mistyped_path_is_not_taken_for_a_goal() {
        assert!(["tests/gaols", "ad-note.txt", "src"].into_iter().all(is_test_path));
        assert!(!["Add a note", "Look", "Turn it on/off", "Open notes.txt", ""].into_iter().any(is_test_path));
    }

    proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn no_line_of_a_test_is_lost(lines in prop::collection::vec("(#{1,2} )?[a-zé/.]{1,9}", 0..8)) {
            let text = lines.join("\r\n");
            let goals = Vec::from_iter(sections(&text).into_iter().map(|(_, goal)| goal)).join("\n");
            let wanted = Vec::from_iter(lines.iter().filter(|line| !line.starts_with('#')).cloned()).join("\n");
            prop_assert_eq!(goals, wanted);
        }
    }
}
