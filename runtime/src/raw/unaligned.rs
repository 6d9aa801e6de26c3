//! References to the fields of a packed struct.

/// A `T` at any address.
#[repr(C, packed)]
pub struct Unaligned<T>(pub T);

/// Lends a field of a packed struct as an [`Unaligned`]. The compiler does not check the borrow, so only the derive may
/// use this: it lends each field once, from a method whose result borrows the struct in the same way.
#[doc(hidden)]
#[macro_export]
macro_rules! __unaligned {
    (&mut $owner:tt . $field:tt) => {{
        let field = &raw mut $owner.$field;
        // SAFETY: the field is borrowed as described above, and the wrapper has its size and no alignment.
        unsafe { &mut *$crate::__private::Unaligned::cast(field) }
    }};
    (&$owner:tt . $field:tt) => {{
        let field = &raw const $owner.$field;
        // SAFETY: as above.
        unsafe { &*$crate::__private::Unaligned::cast(field.cast_mut()) }
    }};
}

impl<T> Unaligned<T> {
    /// The same address.
    #[inline]
    pub fn cast(field: *mut T) -> *mut Self {
        field.cast()
    }
}
