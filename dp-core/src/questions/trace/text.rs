//! The text of a user's value, whatever traits its type has.

use crate::arithmetic::{Last, Probe, Second};
use crate::number::Primitive;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Debug, Write};
use core::hash::{BuildHasher, Hash};

/// A formula or a value is cut at about this many bytes, as a wide reducer or a whole input would fill the screen.
const LONGEST_TEXT: usize = 240;
const CUT: &str = " ...";

/// A text that stops growing.
#[derive(Clone, Default)]
pub(super) struct Brief(pub String);

impl Brief {
    pub fn push(&mut self, text: &str) {
        if self.0.len() < LONGEST_TEXT {
            self.0.push_str(text);
        } else if !self.0.ends_with(CUT) {
            self.0.push_str(CUT);
        }
    }
}

impl Write for Brief {
    /// Fails once it is cut, so that the rest of a large value is never formatted.
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().for_each(|character| self.push(character.encode_utf8(&mut [0; 4])));
        if self.0.ends_with(CUT) { Err(fmt::Error) } else { Ok(()) }
    }
}

/// The start of a value's `debug` text. Printable bytes become letters if they `may_spell`.
pub fn shown<T: ?Sized>(_value: &T, debug: &dyn Debug, may_spell: bool) -> String {
    let mut text = Brief::default();
    let cut = if write!(text, "{debug:?}").is_err() { CUT } else { "" };
    let mut numbers: Vec<&str> = text.0.trim_matches(['[', ']']).split(", ").collect();
    numbers.truncate(numbers.len() - usize::from(!cut.is_empty()));
    let letter = |number: &&str| number.parse::<u8>().ok().filter(|byte| matches!(byte, b' '..=b'~')).map(char::from);
    let name = core::any::type_name::<T>().trim_start_matches('&');
    match numbers.iter().map(letter).collect::<Option<String>>().filter(|letters| may_spell && !letters.is_empty()) {
        Some(letter) if name == "u8" => format!("'{letter}'"),
        Some(letters) if name.starts_with("[u8") || name.ends_with("Vec<u8>") => format!("b{letters:?}{cut}"),
        _ => text.0,
    }
}

/// Keeps the text of a place on its way into an expression.
pub fn seen<'v, T: ?Sized>(kept: &mut Option<String>, place: &'v T, text: impl FnOnce(&&T) -> String) -> &'v T {
    *kept = Some(text(&place));
    place
}

impl<T: Debug> Probe<T> {
    pub fn text(&self, value: &T) -> String {
        let mut text = String::new();
        // A user's `Debug` may fail, and the rest of the trace is still worth having.
        let _ = write!(text, "{value:?}");
        text
    }
}

impl<T: Hash> Second<T> {
    /// A name that tells two keys apart.
    pub fn text(&self, value: &T) -> String {
        format!("#{:08x}", foldhash::quality::FixedState::default().hash_one(value) >> 32)
    }
}

impl<T: Primitive + Debug> Probe<T> {
    /// How `INF` and `-INF` print.
    pub fn infinities(&self) -> Vec<String> {
        let count = if T::IS_INTEGER { 1 + usize::from(T::SIGNED) } else { 0 };
        [T::GREATEST, T::LEAST].iter().take(count).map(|value| self.text(value)).collect()
    }
}

impl<T: Copy> Probe<T> {
    pub fn is_copy(&self) -> bool {
        true
    }

    pub fn assume_copy(&self) {}
}

impl<T> Last<T> {
    pub fn is_copy(&self) -> bool {
        false
    }

    pub fn assume_copy(&self) -> ! {
        unreachable!()
    }

    pub fn text(&self, _: &T) -> String {
        "..".into()
    }

    pub fn infinities(&self) -> Vec<String> {
        Vec::new()
    }
}
