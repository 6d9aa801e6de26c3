//! Default instances. They are in one table, by type, since a `static` for each message would cost build time and could
//! not serve a generic one. An instance is made on first use, and stays.

use super::api::Message;
use alloc::boxed::Box;
use core::any::{Any, TypeId};
use core::hash::{Hash, Hasher};
use once_cell::race::OnceBox;

/// A message that has a [`default_instance`](Message::default_instance). It is the bound for generic code that calls
/// that.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no default instance",
    note = "one instance serves all threads for ever, so the type must be `Send` and `Sync`, and `'static` if it has type parameters",
    note = "`Message::empty()` makes a new one of any type"
)]
pub trait DefaultInstance: Message {
    #[doc(hidden)]
    fn instance<'a>() -> &'a Self;
}

#[diagnostic::do_not_recommend]
impl<M: Message<Instances: Instances<M>>> DefaultInstance for M {
    #[inline]
    fn instance<'a>() -> &'a Self {
        M::Instances::get()
    }
}

/// Lends the default instance of `M`. A message with lifetimes implements it, and lends that of its `'static` form.
pub trait Instances<M> {
    /// The instance.
    fn get<'a>() -> &'a M;
}

/// Lends the instances of `'static` types.
pub struct Table;

impl<M: Message + Send + Sync + 'static> Instances<M> for Table {
    #[inline]
    fn get<'a>() -> &'a M {
        find(TypeId::of::<M>(), || Box::new(M::empty())).downcast_ref().expect("an entry is of its own type")
    }
}

type Instance = dyn Any + Send + Sync;

struct Entry {
    id: TypeId,
    instance: Box<Instance>,
    next: OnceBox<Entry>,
}

static BUCKETS: [OnceBox<Entry>; 256] = [const { OnceBox::new() }; 256];

#[inline]
fn find(id: TypeId, make: fn() -> Box<Instance>) -> &'static Instance {
    let mut bucket = Bucket(0);
    id.hash(&mut bucket);
    let mut link = &BUCKETS[usize::from(bucket.0)];
    loop {
        // If another thread fills the link first, its entry may be of another type.
        let entry = link.get_or_init(|| Box::new(Entry { id, instance: make(), next: OnceBox::new() }));
        if entry.id == id {
            return &*entry.instance;
        }
        link = &entry.next;
    }
}

/// Folds a `TypeId`, which is a hash already, into a byte.
struct Bucket(u8);

impl Hasher for Bucket {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |all, byte| all ^ byte);
    }

    fn finish(&self) -> u64 {
        self.0.into()
    }
}
