//! Where the app's source has a node.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// A layout's path, such as `res/layout/editor.xml`, or a Kotlin file's name.
    pub file: String,
    pub line: Option<u32>,
    pub composable: Option<String>,
    /// The `style` of its element in the layout.
    pub style: Option<String>,
}

impl Source {
    pub fn file_name(&self) -> &str {
        self.file.trim_start_matches("res/layout/").trim_start_matches("res/")
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.file_name())?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}
