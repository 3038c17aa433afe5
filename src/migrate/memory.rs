//! Memory of earlier formats.
