//! The key presses that type ASCII on Android's virtual keyboard.

use crate::action::KeyCode;

const META_SHIFT_ON: u32 = 0x41;
const KEYCODE_0: u32 = 7;
const KEYCODE_A: u32 = 29;
const KEYCODE_SPACE: u32 = 62;
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";
/// Each key's code, its character, and its character with Shift.
const PUNCTUATION: [(u32, char, char); 11] = [
    (55, ',', '<'),
    (56, '.', '>'),
    (68, '`', '~'),
    (69, '-', '_'),
    (70, '=', '+'),
    (71, '[', '{'),
    (72, ']', '}'),
    (73, '\\', '|'),
    (74, ';', ':'),
    (75, '\'', '"'),
    (76, '/', '?'),
];

/// The key's code and the meta state. None if no key types the character.
pub fn press_for(character: char) -> Option<(u32, u32)> {
    let after = |first: char| u32::from(character) - u32::from(first);
    match character {
        '\n' => Some((KeyCode::ENTER.0.into(), 0)),
        ' ' => Some((KEYCODE_SPACE, 0)),
        '0'..='9' => Some((KEYCODE_0 + after('0'), 0)),
        'a'..='z' => Some((KEYCODE_A + after('a'), 0)),
        'A'..='Z' => Some((KEYCODE_A + after('A'), META_SHIFT_ON)),
        _ => {
            if let Some(digit) = SHIFTED_DIGITS.find(character) {
                return Some((KEYCODE_0 + digit as u32, META_SHIFT_ON));
            }
            let &(code, plain, _) = PUNCTUATION.iter().find(|key| key.1 == character || key.2 == character)?;
            Some((code, if character == plain { 0 } else { META_SHIFT_ON }))
        }
    }
}
