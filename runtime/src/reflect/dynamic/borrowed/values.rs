//! Decoding one value into a cell.

use crate::field::scalar::{Bits, Fixeds, Varint, Varints};
use crate::wire::context::Context;
use crate::wire::reader::Reader;

/// A codec of numbers, which reads one with no call. Here one copy of that code serves every field.
pub(super) trait ReadNumber<T> {
    fn read<'de>(r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<(T, Reader<'de>)>;
}

impl<E, T: Varint<E>> ReadNumber<T> for Varints<E> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<'de>(r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<(T, Reader<'de>)> {
        let (varint, rest) = if T::IS_SMALL { r.varint(cx) } else { r.varint_inline(cx) }?;
        Some((T::from_varint(varint), rest))
    }
}

impl<const N: usize, T: Bits<N>> ReadNumber<T> for Fixeds<N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<'de>(r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<(T, Reader<'de>)> {
        r.fixed(cx).map(|(bytes, rest)| (T::from_bytes(bytes), rest))
    }
}

/// Matches `$op`. The arm of a single value decodes it from `$r` into `$place`, and gives what follows; it stores a
/// zero only if that is to be `$kept`. The `$others` are arms of the same `match`, so that there is one table of jumps.
macro_rules! match_values {
    ($this:ident, $place:expr, $owner:expr, $entry:ident, $op:expr, $kept:expr, $r:ident, { $($others:tt)* }) => {{
        use $crate::reflect::dynamic::borrowed::{cell::Number, values::ReadNumber};
        macro_rules! store {
            ($variant:ident($value:expr), $is_zero:expr, $rest:expr) => {{
                if !$is_zero || $kept {
                    Place::store($place, Cell::$variant($entry.index, $value));
                }
                Some($rest)
            }};
        }
        macro_rules! read {
            ($variant:ident, $type:ty, $codec:ty) => {{
                let (value, rest) = <$codec as ReadNumber<$type>>::read($r, &mut $this.cx)?;
                store!($variant(value), value.is_zero(), rest)
            }};
        }
        $crate::reflect::dynamic::codec::match_numbers!(Op, $op, read, {
            Op::OpenEnum => {
                let (varint, rest) = $r.varint(&mut $this.cx)?;
                store!(Enum(varint as i32), (varint as i32).is_zero(), rest)
            }
            Op::ClosedEnum => {
                let (varint, rest) = $r.varint(&mut $this.cx)?;
                $entry.accepts_number(|| $owner, varint as i32).then_some(())?;
                store!(Enum(varint as i32), (varint as i32).is_zero(), rest)
            }
            Op::String => {
                let (text, rest) = $r.string(&mut $this.cx)?;
                store!(String(text), text.is_empty(), rest)
            }
            Op::Unchecked => {
                let (body, rest) = $r.delimited(&mut $this.cx)?;
                match $crate::wire::utf8::as_text(body, &mut $this.cx) {
                    Some(text) => store!(String(text), text.is_empty(), rest),
                    None => store!(Bytes(body.bytes()), false, rest),
                }
            }
            Op::Bytes => {
                let (body, rest) = $r.delimited(&mut $this.cx)?;
                store!(Bytes(body.bytes()), body.is_empty(), rest)
            }
            Op::Message => {
                let (body, rest) = $r.delimited(&mut $this.cx)?;
                let message = $this.message($this.types.within(|| $owner, $entry), body)?;
                store!(Message(message), false, rest)
            }
            Op::Group => {
                let (message, rest) = $this.group($owner, $entry, $r)?;
                store!(Message(message), false, rest)
            }
            $($others)*
        })
    }};
}

pub(super) use match_values;
