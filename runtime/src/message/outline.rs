//! The little that binary decoding knows of a message's schema: which numbers it declares, and names for errors.
//! Descriptors are apart from this, so that they cost nothing in a program that does not use them.

use crate::wire::error::{DecodeError, Trail};

/// What a message does with a number that it does not declare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Undeclared {
    /// Steps over it.
    Skip,
    /// Stores it in the unknown fields.
    Keep,
    /// Fails.
    Deny,
}

/// The outline of a message or a oneof. Each pointer in it costs a relocation in every program, so there are few.
pub struct Outline {
    /// The name within the package and then that for each number, each followed by a space. The name of a member of a
    /// oneof is left out.
    pub names: &'static str,
    /// The declared numbers, ascending, members of oneofs included.
    pub numbers: &'static [u32],
    /// One bit for each of those below 64.
    pub low_numbers: u64,
    /// What few messages have.
    pub extras: Option<&'static Extras>,
    /// What happens to other numbers.
    pub undeclared: Undeclared,
    /// Whether a field is marked `required`.
    pub has_required: bool,
}

/// The rest of an [`Outline`].
pub struct Extras {
    /// The package, if the message can be extended.
    pub extendee_package: Option<&'static str>,
    /// The outlines of the oneofs.
    pub oneofs: &'static [&'static Outline],
}

impl Outline {
    /// The outline of a oneof whose derive reported an error.
    pub const BROKEN: &Self = &Self::new("", &[], 0, Undeclared::Deny);

    /// The outline of a message with no oneofs, extensions or `required` fields.
    pub const fn new(names: &'static str, numbers: &'static [u32], low_numbers: u64, undeclared: Undeclared) -> Self {
        Self { names, numbers, low_numbers, extras: None, undeclared, has_required: false }
    }

    /// The name within the package.
    #[inline(never)]
    pub(crate) fn name(&self) -> &'static str {
        self.word(0).unwrap_or_default()
    }

    fn word(&self, index: usize) -> Option<&'static str> {
        str::from_utf8(self.names.as_bytes().split(|&byte| byte == b' ').nth(index)?).ok()
    }

    /// The package, if the message can be extended.
    #[inline]
    pub(crate) const fn extendee_package(&self) -> Option<&'static str> {
        if let Some(extras) = self.extras { extras.extendee_package } else { None }
    }

    /// Whether all its tags fit in a byte.
    pub(crate) const fn is_brief(&self) -> bool {
        matches!(self.numbers, [] | [.., ..16])
    }

    /// How many of the declared numbers are below `number`.
    pub(crate) const fn count_below(&self, number: u32) -> usize {
        let mut count = 0;
        while count < self.numbers.len() && self.numbers[count] < number {
            count += 1;
        }
        count
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn declares(&self, number: u32) -> bool {
        match self.low_numbers.checked_shr(number) {
            Some(bits) => bits & 1 == 1,
            None => self.numbers.binary_search(&number).is_ok(),
        }
    }

    pub(crate) fn name_of(&self, number: u32) -> Option<&'static str> {
        let name = self.word(1 + self.numbers.binary_search(&number).ok()?)?;
        if name.is_empty() { self.extras?.oneofs.iter().find_map(|oneof| oneof.name_of(number)) } else { Some(name) }
    }

    /// `error`, as one about this whole message.
    #[cold]
    #[inline(never)]
    pub(crate) fn blame(&self, error: DecodeError) -> DecodeError {
        error.with_path(self.name().into())
    }

    /// Adds field `number` to a path, if it is declared.
    #[cold]
    #[inline(never)]
    pub(crate) fn trace(&self, number: u32, trail: &mut Trail) {
        if let Some(name) = self.name_of(number) {
            trail.field(&name);
        }
    }

    /// Whether the declared numbers are exactly `numbers`, which are ascending. A broken oneof fits any.
    pub const fn fits(&self, numbers: &[u32]) -> bool {
        let mut same = 0;
        while same < numbers.len() && same < self.numbers.len() && numbers[same] == self.numbers[same] {
            same += 1;
        }
        self.names.is_empty() || same == numbers.len() && same == self.numbers.len()
    }
}
