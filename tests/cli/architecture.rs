//! The rules of `docs/architecture.md` that the compiler does not check.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

use crate::support::*;

/// Each product file's top-level module, its path, and its code without comments or tests.
fn product_code() -> Vec<(String, String, String)> {
    let test_file = Regex::new(r"(\btests|_tests|\btesting|\bbenchmark)(\.rs$|/)").unwrap();
    let not_product = Regex::new(r"(?m)^\s*//.*$|^#\[cfg\(test\)\]\n(mod \w+ \{(?s:.*)|.*;$)").unwrap();
    let mut files = Vec::new();
    for path in files_under(Path::new("src")) {
        let name = path.strip_prefix("src").unwrap().to_str().unwrap().to_owned();
        if name.ends_with(".rs") && !test_file.is_match(&name) {
            let module = name.split(['/', '.']).next().unwrap().to_owned();
            let code = not_product.replace_all(&std::fs::read_to_string(&path).unwrap(), "").into_owned();
            files.push((module, name, code));
        }
    }
    assert!(files.len() > 100);
    files
}

#[test]
fn no_top_level_module_imports_one_that_imports_it() {
    let import = Regex::new(r"\bcrate::(\w+|\{[^;]*)").unwrap();
    let name_in_group = Regex::new(r"\w+").unwrap();
    let mut imports = BTreeMap::<String, BTreeSet<String>>::new();
    for (module, _, code) in product_code() {
        let paths = import.captures_iter(&code).map(|found| found.get(1).unwrap().as_str());
        let names = paths.flat_map(|path| name_in_group.find_iter(path)).map(|name| name.as_str().to_owned());
        imports.entry(module.clone()).or_default().extend(names.filter(|name| *name != module));
    }
    assert!(imports["cli"].contains("run") && imports["run"].contains("explore"));
    // Modules that import none of the rest are taken away, until only cycles and their users could be left.
    while let Some(leaf) = imports.keys().find(|name| imports[*name].iter().all(|used| !imports.contains_key(used))) {
        imports.remove(&leaf.clone());
    }
    assert!(imports.is_empty(), "there is a cycle among {imports:#?}");
}

#[test]
fn nothing_below_the_command_line_imports_clap_or_prints() {
    let forbidden = Regex::new(r"\bclap(_\w+)?::|\b(e?print(ln)?|dbg)!|\bstd(out|err)\(\)|\bindicatif::").unwrap();
    let mut found_in_cli = false;
    for (module, path, code) in product_code() {
        match forbidden.find(&code) {
            Some(_) if module == "cli" => found_in_cli = true,
            Some(found) => panic!("{path} has {}", found.as_str()),
            None => {}
        }
    }
    assert!(found_in_cli);
}
