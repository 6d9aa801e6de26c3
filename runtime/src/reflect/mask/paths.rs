//! A `FieldMask` as a set of paths: making one, checking it against a type, and combining two.
//!
//! Paths are ordered name by name, so those under a path come straight after it. Nothing recurses along a path. The
//! path `*` is above all others.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::cmp::Ordering;
use core::convert::Infallible;
use core::fmt;
use core::str::FromStr;

use crate::reflect::{FieldDescriptor, FieldKey, MessageDescriptor, ReflectError, ReflectErrorKind};
use crate::well_known::FieldMask;
use crate::wire::context::Limits;

/// The path that selects the whole message.
pub(super) const ALL: &str = "*";

/// How many messages deep a path that is made here may go. Each level adds paths that are longer than the last, so the
/// size of a mask grows with the square of this.
pub(super) const MAX_NESTING: usize = Limits::DEFAULT.depth;

impl FieldMask {
    /// A mask of these paths, as they are given.
    ///
    /// ```
    /// use tagwire::well_known::FieldMask;
    ///
    /// let mask = FieldMask::new(["disk.size", "name"]).union(&FieldMask::new(["disk"]));
    /// assert_eq!(mask.to_string(), "disk,name");
    /// assert!(mask.covers("disk.kind"));
    /// ```
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { paths: paths.into_iter().map(|path| path.as_ref().into()).collect(), ..Self::default() }
    }

    /// A mask of every field of a type.
    pub fn all_fields(message: MessageDescriptor<'_>) -> Self {
        Self::new(message.fields().map(|field| field.name()))
    }

    /// A mask of the fields with these numbers.
    ///
    /// # Errors
    ///
    /// If the type has no field with one of them.
    pub fn from_field_numbers(
        message: MessageDescriptor<'_>,
        numbers: impl IntoIterator<Item = u32>,
    ) -> Result<Self, ReflectError> {
        let names = numbers.into_iter().map(|number| Ok(number.field_of(message)?.name()));
        names.collect::<Result<Vec<_>, _>>().map(Self::new)
    }

    /// Checks that each path names a field of `message`, or is `*`, which selects the whole message.
    ///
    /// ```
    /// use tagwire::Message;
    /// use tagwire::well_known::{Api, FieldMask};
    ///
    /// FieldMask::new(["source_context.file_name"]).validate(Api::descriptor())?;
    /// assert!(FieldMask::new(["methods.name"]).validate(Api::descriptor()).is_err());
    /// # Ok::<(), tagwire::reflect::ReflectError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a name is not a field's, or a path goes on past a field that is not a single message.
    pub fn validate(&self, message: MessageDescriptor<'_>) -> Result<(), ReflectError> {
        self.paths.iter().filter(|path| *path != ALL).try_for_each(|path| resolve(message, path).map(drop))
    }

    /// Whether `path`, or a path above it, is in the mask.
    pub fn covers(&self, path: &str) -> bool {
        self.paths.iter().any(|own| is_within(path, own))
    }

    /// The same selection in its shortest form: sorted, and without paths that others cover.
    #[must_use]
    pub fn normalized(&self) -> Self {
        Self::new(normalize(&self.paths))
    }

    /// What either mask selects, normalized.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self::new(normalize(self.paths.iter().chain(&other.paths)))
    }

    /// What both masks select, normalized.
    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        let (ours, theirs) = (normalize(&self.paths), normalize(&other.paths));
        let both = ours.iter().filter(|path| is_covered(path, &theirs));
        Self::new(normalize(both.chain(theirs.iter().filter(|path| is_covered(path, &ours)))))
    }

    /// What this mask selects of `message` and `other` does not, normalized. Taking `disk.size` from `disk` leaves the
    /// other fields of `disk`.
    ///
    /// ```
    /// use tagwire::Message;
    /// use tagwire::well_known::{Api, FieldMask};
    ///
    /// let writable = FieldMask::new(["name", "version"]).subtract(&FieldMask::new(["name"]), Api::descriptor())?;
    /// assert_eq!(writable.paths, ["version"]);
    /// # Ok::<(), tagwire::reflect::ReflectError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If either mask fails to [`validate`](Self::validate), or a path that is taken out of a selected message goes
    /// more than 100 messages deep.
    pub fn subtract(&self, other: &Self, message: MessageDescriptor<'_>) -> Result<Self, ReflectError> {
        other.validate(message)?;
        self.validate(message)?;
        let removed = normalize(&other.paths);
        let (mut pending, mut kept) = (self.normalized().paths, vec![]);
        while let Some(path) = pending.pop() {
            let next = removed.get(removed.partition_point(|removed| order(removed, &path).is_le()));
            if is_covered(&path, &removed) {
                continue;
            } else if !next.is_some_and(|removed| is_within(removed, &path)) {
                kept.push(path);
            } else if path == ALL {
                pending.extend(Self::all_fields(message).paths);
            } else if path.split('.').count() <= MAX_NESTING {
                let fields = resolve(message, &path)?.into_iter().flat_map(MessageDescriptor::fields);
                pending.extend(fields.map(|field| format!("{path}.{}", field.name())));
            } else {
                let reason = format!("a path to subtract goes more than {MAX_NESTING} messages deep");
                return Err(ReflectError::new(ReflectErrorKind::Limit, reason).in_field(&message.name_in_package()));
            }
        }
        Ok(Self::new(normalize(&kept)))
    }
}

/// The paths, joined by commas. JSON has the same form, but with names in lowerCamelCase.
impl fmt::Display for FieldMask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.paths.join(","))
    }
}

/// Splits at commas, without the spaces around them. [`validate`](FieldMask::validate) checks the paths.
impl FromStr for FieldMask {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self::new(text.split(',').map(str::trim).filter(|path| !path.is_empty())))
    }
}

fn order(left: &str, right: &str) -> Ordering {
    (left != ALL).cmp(&(right != ALL)).then_with(|| left.split('.').cmp(right.split('.')))
}

/// Whether `path` is `outer` or under it.
fn is_within(path: &str, outer: &str) -> bool {
    outer == ALL || path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn is_covered(path: &str, normalized: &[&str]) -> bool {
    let before = &normalized[..normalized.partition_point(|outer| order(outer, path).is_le())];
    before.last().is_some_and(|outer| is_within(path, outer))
}

pub(super) fn normalize<'a>(paths: impl IntoIterator<Item = &'a (impl AsRef<str> + 'a)>) -> Vec<&'a str> {
    let mut paths: Vec<&str> = paths.into_iter().map(AsRef::as_ref).collect();
    paths.sort_unstable_by(|left, right| order(left, right));
    paths.dedup_by(|path, outer| is_within(path, outer));
    paths
}

/// The type of `field`, if a path can go on into it.
pub(super) fn inner_type(field: FieldDescriptor<'_>) -> Option<MessageDescriptor<'_>> {
    field.kind().as_message().filter(|_| !field.is_list() && !field.is_map())
}

/// Follows `path` from `root`, and gives the [`inner_type`] of the field where it ends.
fn resolve<'p>(root: MessageDescriptor<'p>, path: &str) -> Result<Option<MessageDescriptor<'p>>, ReflectError> {
    let fail = |kind, why: String| {
        ReflectError::new(kind, format_args!("invalid path {path:?}: {why}")).in_field(&root.name_in_package())
    };
    let (mut inside, mut last) = (Some(root), "");
    for name in path.split('.') {
        let message = inside.ok_or_else(|| {
            fail(ReflectErrorKind::WrongType, format!("`{last}` is not a single message, so a path must end there"))
        })?;
        let field = message
            .field_by_name(name)
            .ok_or_else(|| fail(ReflectErrorKind::NotFound, format!("{message:?} has no field {name:?}")))?;
        (inside, last) = (inner_type(field), name);
    }
    Ok(inside)
}
