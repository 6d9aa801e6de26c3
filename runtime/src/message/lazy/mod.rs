//! Message fields that stay encoded until they are asked for: [`Lazy`] in owned structs, and [`LazyRef`] in arena
//! structs.
//!
//! The pieces of a message merge by being joined. That is right only if each ends between two fields: otherwise the
//! next could complete it, and hide the fault. So the fields of a value that gets a second piece are stepped over once,
//! and one that is malformed takes no more pieces, and fails when it is asked for.

mod borrowed;
mod owned;

pub use borrowed::LazyRef;
#[cfg(feature = "reflect")]
pub(crate) use owned::Fetched;
pub use owned::Lazy;

use super::options::DecodeOptions;
use crate::field::Check;
use crate::wire::context::Context;
use crate::wire::error::DecodeError;
use crate::wire::reader::Reader;
use crate::wire::skip;

/// The codec of both types.
pub struct Lazies;

/// What is known about an encoded value, besides its bytes.
#[derive(Clone, Copy)]
struct Deferred {
    /// The memory that its call had left, or `usize::MAX` for the default limit.
    memory: usize,
    /// The levels that may nest inside it.
    depth: u32,
    /// Whether its bytes are whole fields, once they have been stepped over.
    is_whole: Option<bool>,
}

impl Deferred {
    /// That of a value which no call has decoded.
    const DEFAULT: Self =
        Self { memory: usize::MAX, depth: DecodeOptions::DEFAULT.limits.depth as u32, is_whole: None };

    /// Reads the length at `r`, and gives that many bytes and what follows them.
    #[inline]
    fn read<'de>(r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<(Self, &'de [u8], Reader<'de>)> {
        let (body, rest) = r.delimited(cx)?;
        cx.descend(body)?;
        let depth = u32::try_from(cx.depth()).unwrap_or(u32::MAX);
        cx.ascend();
        Some((Self { memory: cx.memory.left(), depth, is_whole: None }, body.bytes(), rest))
    }

    #[inline]
    fn options(self) -> DecodeOptions<'static> {
        let options = DecodeOptions::new().max_depth(self.depth as usize);
        if self.memory == usize::MAX { options } else { options.max_memory(self.memory) }
    }

    /// Whether `piece` is to be appended to `bytes`, which are this value's. If so, it gives what is known of the two.
    fn joined(&mut self, bytes: &[u8], next: Self, piece: &[u8]) -> Option<Self> {
        if bytes.is_empty() {
            return Some(next);
        }
        let both = Self { memory: self.memory.min(next.memory), depth: self.depth.min(next.depth), is_whole: None };
        let own = *self;
        self.is_whole
            .get_or_insert_with(|| own.step_over(bytes).is_some())
            .then(|| Self { is_whole: Some(both.step_over(piece).is_some()), ..both })
    }

    fn step_over(self, bytes: &[u8]) -> Option<()> {
        let options = self.options();
        let (mut r, cx) = (Reader::new(bytes), &mut options.context(bytes));
        while !r.is_empty() {
            let at = r.tag(0, cx);
            r = skip::value(at.tag(), at.rest(), cx)?;
        }
        Some(())
    }
}

/// Searches a value that is still encoded, if `check` looks into those. `search` decodes it and looks.
fn check_encoded(check: &mut Check, search: impl FnOnce(&mut Check) -> Result<bool, DecodeError>) -> bool {
    check.encoded && search(check).unwrap_or_else(|error| check.refuse(&error))
}
