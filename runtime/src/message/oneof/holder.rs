//! Where a oneof lives while it is decoded: in a field, in an earlier message's field, or as a whole message.

use crate::field::DecodeValue;
use crate::field::singular::decode_in_place;
use crate::raw::place::Place;
use crate::wire::context::Context;
use crate::wire::lookahead::Lookahead;

/// Where a oneof lives.
pub trait Holder<O>: Place<O> {
    /// Whether it has [`decode_in_place`](Self::decode_in_place).
    const REUSES: bool = false;

    /// The member that is set.
    fn current(&mut self) -> Option<&mut O>;

    /// If the member that `within` finds is an earlier message's, takes the record at `at` over it and says so.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_in_place<'de, T, C: DecodeValue<'de, T>>(
        &mut self,
        _within: fn(&mut O) -> Option<&mut T>,
        _number: u32,
        _at: &mut Lookahead<'de>,
        _cx: &mut Context<'de, '_>,
    ) -> bool {
        false
    }
}

impl<O> Holder<O> for Option<O> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn current(&mut self) -> Option<&mut O> {
        self.as_mut()
    }
}

/// A oneof that holds a member of an earlier message, if any, for as long as `used` is zero.
pub(super) struct Earlier<'s, O> {
    pub(super) field: &'s mut Option<O>,
    pub(super) used: &'s mut usize,
}

impl<O> Place<O> for Earlier<'_, O> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self, value: O) -> &mut O {
        self.store_with(|| value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_with(&mut self, make: impl FnOnce() -> O) -> &mut O {
        *self.used = 1;
        self.field.store_with(make)
    }
}

impl<O> Holder<O> for Earlier<'_, O> {
    const REUSES: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn current(&mut self) -> Option<&mut O> {
        self.field.as_mut().filter(|_| *self.used != 0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_in_place<'de, T, C: DecodeValue<'de, T>>(
        &mut self,
        within: fn(&mut O) -> Option<&mut T>,
        number: u32,
        at: &mut Lookahead<'de>,
        cx: &mut Context<'de, '_>,
    ) -> bool {
        let earlier = self.field.as_mut().filter(|_| C::REUSES && *self.used == 0).and_then(within);
        earlier.map(|value| decode_in_place::<T, C>(value, self.used, number, at, cx)).is_some()
    }
}

/// An enum that is a whole message. While it is `vacant`, its variant is only a placeholder.
pub(crate) struct Sole<'s, O> {
    /// The message.
    pub(crate) value: &'s mut O,
    /// Whether no member has been put in it.
    pub(crate) vacant: bool,
}

impl<O> Place<O> for Sole<'_, O> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self, value: O) -> &mut O {
        (*self.value, self.vacant) = (value, false);
        self.value
    }
}

impl<O> Holder<O> for Sole<'_, O> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn current(&mut self) -> Option<&mut O> {
        (!self.vacant).then_some(self.value)
    }
}
