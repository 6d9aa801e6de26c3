//! Finds the changes to a schema after which data that was stored before, in binary, JSON or text, is misread, or
//! after which a service's clients fail.
//!
//! Types are paired by name, and also by the fields that hold them, so a type that was only renamed is followed. Both
//! sides are pools, whose descriptors have what their sets record of the Rust types.

mod enumeration;
mod field;
mod message;
mod service;
mod value;

use core::{fmt, ops::RangeInclusive};
use std::collections::{HashMap, HashSet, VecDeque};
use std::{string::String, vec::Vec};

use super::{Schema, SchemaError};
use crate::descriptor::error::cut;
use crate::descriptor::{DescriptorPool, Kind};

/// A change that breaks stored data, or that would let a later one do so unnoticed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BreakingChange {
    /// The full name of the field, value or type.
    pub element: String,
    /// What changed, and what to do about it.
    pub cause: String,
}

impl fmt::Display for BreakingChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.element, self.cause)
    }
}

impl Schema<'_> {
    /// The reasons why this schema cannot safely read what was written with `earlier`. It is empty if it can.
    ///
    /// Adding fields, values, types and methods is safe. So are renaming a type that a field holds, widening what a
    /// field accepts, renaming a field that keeps its old name as an `alias`, and removing a field whose number and
    /// name become reserved. What the Rust types refuse counts too, such as another length for an array.
    ///
    /// ```
    /// use tagwire::Message;
    /// use tagwire::reflect::{DescriptorPool, Schema};
    ///
    /// #[derive(Message)]
    /// #[message(name = "Key")]
    /// struct Before { #[field(1)] secret: Vec<u8> }
    ///
    /// #[derive(Message)]
    /// struct Key { #[field(1)] secret: Option<[u8; 32]> }
    ///
    /// let earlier = DescriptorPool::new(Schema::of::<Before>().to_descriptor_set()?)?;
    /// assert_eq!(Schema::of::<Key>().breaking_changes(&earlier)?[0].element, "Key.secret");
    /// # Ok::<(), tagwire::reflect::SchemaError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`to_descriptor_set`](Self::to_descriptor_set).
    pub fn breaking_changes(&self, earlier: &DescriptorPool) -> Result<Vec<BreakingChange>, SchemaError> {
        let now = self.to_pool()?;
        let mut check =
            Check { old: earlier, new: &now, queue: VecDeque::new(), paired: HashSet::new(), found: Vec::new() };
        check.run();
        Ok(check.found)
    }
}

struct Check<'p> {
    old: &'p DescriptorPool,
    new: &'p DescriptorPool,
    queue: VecDeque<(Kind<'p>, Kind<'p>)>,
    paired: HashSet<(Kind<'p>, Kind<'p>)>,
    found: Vec<BreakingChange>,
}

/// Whether it belongs to Google's package, whose changes between versions are not the user's.
fn is_official(package: &str) -> bool {
    package == "google.protobuf"
}

impl<'p> Check<'p> {
    fn report(&mut self, element: impl fmt::Display, cause: impl fmt::Display) {
        self.found.push(BreakingChange { element: cut(element, 1100), cause: cut(cause, 1500) });
    }

    fn pair(&mut self, old: Kind<'p>, new: Kind<'p>) {
        if self.paired.insert((old, new)) {
            self.queue.push_back((old, new));
        }
    }

    fn run(&mut self) {
        let (old, new) = (self.old, self.new);
        for message in old.messages() {
            let same = new.message(&message.full_name());
            same.into_iter().for_each(|same| self.pair(Kind::Message(message), Kind::Message(same)));
        }
        for enumeration in old.enums() {
            let same = new.enumeration(&enumeration.full_name());
            same.into_iter().for_each(|same| self.pair(Kind::Enum(enumeration), Kind::Enum(same)));
        }
        let mut extensions: HashMap<_, Vec<_>> = HashMap::new();
        old.extensions()
            .for_each(|extension| extensions.entry(extension.extendee()).or_default().push(extension.field()));
        old.services().for_each(|service| self.service(service));
        while let Some(pair) = self.queue.pop_front() {
            match pair {
                (Kind::Message(old), Kind::Message(new)) => {
                    self.message(old, new, extensions.get(&old).map_or(&[], |e| e))
                }
                (Kind::Enum(old), Kind::Enum(new)) => self.enumeration(old, new),
                _ => {}
            }
        }
        self.vanished_messages();
    }

    /// Reports the messages that are gone, unless they went with a field, which has been judged already.
    fn vanished_messages(&mut self) {
        let mut stack: Vec<_> = self.paired.iter().filter_map(|(old, _)| old.as_message()).collect();
        stack.extend(self.old.extensions().map(|extension| extension.holder()));
        // The messages of a method that is gone or has changed are in its report.
        let methods = self.old.services().flat_map(|service| service.methods());
        stack.extend(methods.flat_map(|method| [method.input(), method.output()]));
        let mut accounted: HashSet<_> = stack.iter().copied().collect();
        while let Some(message) = stack.pop() {
            stack.extend(
                message.fields().filter_map(|field| field.kind().as_message()).filter(|&m| accounted.insert(m)),
            );
        }
        for message in self.old.messages() {
            let holds_data = message.fields().len() > 0 || !message.extension_ranges().is_empty();
            if holds_data && !accounted.contains(&message) && !is_official(message.package()) {
                let cause =
                    "the message is gone; if it was renamed, keep its old name with `#[message(name = \"...\")]`";
                self.report(message.full_name(), cause);
            }
        }
    }

    /// Reports the reserved numbers that no longer are. One that is `used` has its own report.
    fn released(
        &mut self,
        owner: &str,
        old: Vec<RangeInclusive<i64>>,
        new: &[RangeInclusive<i64>],
        used: impl Fn(i64) -> bool,
    ) {
        for range in old {
            let kept = new.get(new.partition_point(|kept| kept.end() < range.start()));
            let free = kept.filter(|kept| kept.contains(range.start())).map_or(*range.start(), |kept| kept.end() + 1);
            if range.contains(&free) && !used(free) {
                self.report(owner, format_args!("the number {free} is no longer reserved; stored data may have it"));
            }
        }
    }
}
