//! Scripts and checks of earlier formats.
