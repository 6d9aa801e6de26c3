//! The little that binary decoding knows of a message's schema: which numbers it declares, and names for errors.
//! Descriptors are apart from this, so that they cost nothing in a program that does not use them.

use crate::wire::error::{DecodeError, ErrorPath};

/// What a message does with a number that it does not declare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Undeclared {
    /// Steps over it.
    Skip,
    /// Steps over it, and names it as the cause if the enum turns out to have no member.
    SkipBesideMember,
    /// Stores it in the unknown fields.
    Keep,
    /// Fails.
    Deny,
}

/// The outline of a message or a oneof. A pointer would cost a relocation in every program, so most outlines have none.
pub struct Outline<Bytes: ?Sized = [u8]> {
    /// One bit for each declared number below 64.
    pub low_numbers: u64,
    /// What few messages have.
    pub extras: Option<&'static Extras>,
    /// How many numbers it declares, members of oneofs included.
    pub count: u32,
    /// What happens to other numbers.
    pub undeclared: Undeclared,
    /// Whether a field is marked `required`.
    pub has_required: bool,
    /// The numbers, ascending, as little-endian `u32`s. Then the name within the package and that for each number, each
    /// followed by a space. The name of a member of a oneof is left out.
    pub bytes: Bytes,
}

/// The rest of an [`Outline`].
pub struct Extras {
    /// The package, if the message can be extended.
    pub extendee_package: Option<&'static str>,
    /// The numbers of its own fields that are `redact`.
    pub redacted: &'static [u32],
    /// The outlines of the oneofs.
    pub oneofs: &'static [&'static Outline],
}

impl Outline<[u8; 192]> {
    /// The outline of a message whose numbers count from 1. `names` are its own and its fields', each followed by a
    /// space.
    pub(crate) const fn counting(count: u32, names: &str, undeclared: Undeclared) -> Self {
        let (mut bytes, mut index) = ([0; 192], 0);
        while index < count as usize {
            bytes[4 * index] = index as u8 + 1;
            index += 1;
        }
        bytes.split_at_mut(4 * index).1.split_at_mut(names.len()).0.copy_from_slice(names.as_bytes());
        Self { low_numbers: (2 << count) - 2, extras: None, count, undeclared, has_required: false, bytes }
    }
}

impl Outline {
    /// The outline of a oneof whose derive reported an error.
    pub const BROKEN: &Self = &Outline {
        low_numbers: 0,
        extras: None,
        count: 0,
        undeclared: Undeclared::Deny,
        has_required: false,
        bytes: [],
    };

    #[inline]
    const fn numbers(&self) -> &[[u8; 4]] {
        self.bytes.split_at(4 * self.count as usize).0.as_chunks().0
    }

    /// The declared number at `index`, in ascending order.
    #[inline]
    pub(crate) const fn number(&self, index: usize) -> Option<u32> {
        if index < self.count as usize { Some(u32::from_le_bytes(self.numbers()[index])) } else { None }
    }

    #[inline(never)]
    fn index_of(&self, number: u32) -> Option<usize> {
        self.numbers().binary_search_by_key(&number, |&bytes| u32::from_le_bytes(bytes)).ok()
    }

    /// The name within the package.
    #[inline(never)]
    pub(crate) fn name(&self) -> &str {
        self.word(0).unwrap_or_default()
    }

    fn word(&self, index: usize) -> Option<&str> {
        str::from_utf8(self.bytes.get(4 * self.count as usize..)?.split(|&byte| byte == b' ').nth(index)?).ok()
    }

    /// The package, if the message can be extended.
    #[inline]
    pub(crate) const fn extendee_package(&self) -> Option<&'static str> {
        if let Some(extras) = self.extras { extras.extendee_package } else { None }
    }

    /// Whether all its tags fit in a byte.
    #[inline]
    pub(crate) const fn has_one_byte_tags(&self) -> bool {
        self.low_numbers < 1 << 16 && self.low_numbers.count_ones() == self.count
    }

    /// How many of the declared numbers are below `number`.
    pub(crate) const fn count_below(&self, number: u32) -> usize {
        let mut count = 0;
        while let Some(declared) = self.number(count)
            && declared < number
        {
            count += 1;
        }
        count
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn declares(&self, number: u32) -> bool {
        match self.low_numbers.checked_shr(number) {
            Some(bits) => bits & 1 == 1,
            None => self.index_of(number).is_some(),
        }
    }

    pub(crate) fn name_of(&self, number: u32) -> Option<&str> {
        let name = self.word(1 + self.index_of(number)?)?;
        if name.is_empty() { self.extras?.oneofs.iter().find_map(|oneof| oneof.name_of(number)) } else { Some(name) }
    }

    /// `error`, as one about this whole message.
    #[cold]
    #[inline(never)]
    pub(crate) fn with_path(&self, error: DecodeError) -> DecodeError {
        error.with_path(self.name().into())
    }

    fn is_redacted(&self, number: u32) -> bool {
        self.extras.is_some_and(|extras| {
            extras.redacted.contains(&number) || extras.oneofs.iter().any(|oneof| oneof.is_redacted(number))
        })
    }

    /// Adds field `number` to a path, if it is declared.
    #[cold]
    #[inline(never)]
    pub(crate) fn trace(&self, number: u32, path: &mut ErrorPath) {
        if let Some(name) = self.name_of(number) {
            if self.is_redacted(number) {
                path.redact();
            }
            path.field(&name);
        }
    }

    /// Whether the declared numbers are exactly `numbers`, which are ascending. A broken oneof fits any.
    pub const fn fits(&self, numbers: &[u32]) -> bool {
        let mut same = 0;
        while same < numbers.len() && matches!(self.number(same), Some(number) if number == numbers[same]) {
            same += 1;
        }
        self.bytes.is_empty() || same == numbers.len() && same == self.count as usize
    }
}
