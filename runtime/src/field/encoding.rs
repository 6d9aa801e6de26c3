//! The encodings: one type for each combination of a field's options. They have no values, and only choose codecs.

use core::marker::PhantomData;

/// A type's own encoding `E`, as opposed to [`With`] an adapter.
pub struct As<E>(PhantomData<E>);
/// No option.
pub enum Plain {}
/// No option, on a field that has a `Cow<'static, _>`. That cannot borrow from the input, and its type does not say so.
pub enum StaticCow {}
/// `sint`.
pub enum Sint {}
/// `fixed`.
pub enum Fixed {}
/// `group`.
pub enum Group {}
/// `with = A`, whose protobuf side has encoding `E`. The compiler infers how deep `N` the adapter's type lies.
pub struct With<A: ?Sized, E, N = Here>(PhantomData<(E, N, A)>);
/// The adapter is for this type.
pub enum Here {}
/// The adapter is for something in this `Option`, list or map.
pub struct Inside<N>(PhantomData<N>);
/// `required`.
pub struct Required<E>(PhantomData<E>);
/// `default` on a bare field, whose value `D` makes.
pub struct Defaulted<D, E>(PhantomData<(D, E)>);
/// `unpacked`.
pub struct Unpacked<E>(PhantomData<E>);
/// `key` or `key_with`, which give a map's keys the encoding `K`. Its values have `E`.
pub struct Keyed<K, E>(PhantomData<(K, E)>);
/// `E` on a field whose type is a type parameter, which may stand for any shape.
pub struct Parameter<E>(PhantomData<E>);
/// `E` on a pointer to a type parameter, which is always one value.
pub struct ToParameter<E>(PhantomData<E>);
/// `E` on another type that has a type parameter. Generic code cannot tell a `u8` apart, so a `Vec` is a list even of
/// those.
pub struct OfParameter<E>(PhantomData<E>);

/// The encoding of a field with no options.
pub type Unmarked = As<Plain>;

/// [`Plain`] and [`StaticCow`], which are the same to every type but `Cow`.
pub trait NoOption: 'static {}

impl NoOption for Plain {}
impl NoOption for StaticCow {}

/// The encoding of a value.
pub trait Encoding {
    /// That of the keys, in a map of such values.
    type Key;
}

impl Encoding for As<StaticCow> {
    type Key = Self;
}

macro_rules! plain_keys {
    ($($encoding:ty),*) => {$(
        impl Encoding for As<$encoding> {
            type Key = Unmarked;
        }
    )*};
}

plain_keys!(Plain, Sint, Fixed, Group);

impl<A: ?Sized, E, N> Encoding for With<A, E, N> {
    type Key = Unmarked;
}

/// The encoding of an `Option`, a list or a map that is inside another shape.
pub trait Nests {
    /// That of its values.
    type Inner;
}

impl<E> Nests for As<E> {
    type Inner = Self;
}

impl<A: ?Sized, E, N> Nests for With<A, E, Inside<N>> {
    type Inner = With<A, E, N>;
}
