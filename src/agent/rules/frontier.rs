//! How promising an untried control is.

use crate::map::{Control, Kind, Map};
use crate::text::stable_hash;

/// Tries among look-alikes with no new screen, however many new names they bring: a feed never runs out.
const MAX_SINCE_NEW_SCREEN: u32 = 80;
/// A control that was tried on two of its activity's screens for nothing is not tried on a third.
const MAX_BARREN_KIN: u32 = 2;

const TRIED_ELSEWHERE: u32 = 12;
const DESTRUCTIVE: u32 = 30;
const MAX_BARREN_PRICE: u32 = 16;
/// For all that is not named like an activity yet to be seen.
pub const UNPROMISING: u32 = 10;

/// How many actions' walk it is worth putting off, or None if it is not worth trying.
pub fn price(control: &Control, map: &Map, seed: u64, is_promising: bool) -> Option<u32> {
    let (own, kin, family) = (map.record_of(control.key), map.record_of(control.kin), map.record_of(control.family));
    if own.withdrawn || control.is_hearsay {
        return None;
    }
    if is_promising && kin.tries == 0 && !control.is_destructive {
        return Some(0);
    }
    // The price, and how many look-alikes may show nothing new before the rest are left.
    let (base, patience) = match control.kind {
        Kind::Scroll(direction) => {
            let list = map.list(control);
            let is_open = own.tries == 0 || (list.still_moving && direction.is_forward());
            return (is_open && !list.is_capped()).then_some(UNPROMISING + if direction.is_forward() { 3 } else { 14 });
        }
        Kind::Touch if control.is_field => (12, 3),
        Kind::Touch => (0, 24),
        Kind::Type => (4, 24),
        Kind::Back => (6, 24),
        Kind::LongTouch => (8, 3),
        Kind::Submit => (10, 3),
        Kind::Rotate => (16, 3),
        Kind::Background => (18, 2),
    };
    let is_spent =
        kin.barren >= MAX_BARREN_KIN || family.barren >= patience || family.since_new_screen >= MAX_SINCE_NEW_SCREEN;
    if own.tries > 0 || kin.withdrawn || is_spent {
        return None;
    }
    let extras = [(kin.tries > 0, TRIED_ELSEWHERE), (control.is_destructive, DESTRUCTIVE)];
    let extra: u32 = extras.into_iter().filter_map(|(applies, price)| applies.then_some(price)).sum();
    // The seed breaks ties, so that runs with different seeds go different ways.
    let whim = (stable_hash([seed.to_be_bytes(), control.kin.to_be_bytes()]) % 2) as u32;
    Some(UNPROMISING + base + extra + family.barren.min(MAX_BARREN_PRICE) + whim)
}
