//! Field masks, as sets of paths and on messages.

use tagwire::reflect::ReflectErrorKind;
use tagwire::reflect::prelude::*;
use tagwire::well_known::{FieldMask, MergeOptions};
use tagwire::{Arena, DecodeOptions, Lazy, Message, UnknownValue, text};

use crate::borrowed_vector_types as borrowed;
use crate::case_types::{Holder, Known};
use crate::support::delimited;
use crate::vector_types::{Optionals, Tree};

fn mask(paths: &str) -> FieldMask {
    paths.parse().unwrap()
}

fn tree(input: &str) -> Tree {
    text::from_str(input).unwrap()
}

#[test]
fn masks_combine_as_sets() {
    assert_eq!(mask("b.c, a_b, a.x, a, b.c.d, a").normalized().paths, ["a", "a_b", "b.c"]);
    assert_eq!(mask("a.b,c").union(&mask("a,cd")).to_string(), "a,c,cd");
    assert_eq!(mask("a,b.c,d,e").intersection(&mask("a.x,a.y,b,dd,e")).to_string(), "a.x,a.y,b.c,e");
    assert!(mask("a").covers("a.b") && !mask("a").covers("ab") && !mask("a.b").covers("a"));

    let rest = mask("point,lists.ids,scalars.flag").subtract(&mask("point.x,scalars"), Holder::descriptor());
    assert_eq!(rest.unwrap().to_string(), "lists.ids,point.y");
    assert_eq!(FieldMask::all_fields(Holder::descriptor()), mask("point,scalars,lists"));
    assert_eq!(FieldMask::from_field_numbers(Holder::descriptor(), [3, 1]), Ok(mask("lists,point")));
    assert!(FieldMask::from_field_numbers(Holder::descriptor(), [4]).is_err());
}

#[test]
fn validation_names_the_path_and_the_fault() {
    let validate = |path: &str| FieldMask::new([path]).validate(Tree::descriptor()).map_err(|error| error.to_string());
    assert_eq!(validate("child.branch.named"), Ok(()));
    assert_eq!(validate("child.x").unwrap_err(), r#"Tree: invalid path "child.x": vectors.Tree has no field "x""#);
    for path in ["", "child.", "pick", "value.x", "children.value", "named.a", "child.*", "*.value"] {
        assert!(validate(path).is_err(), "{path}");
    }
}

#[test]
fn merging_copies_scalars_and_merges_or_replaces_the_rest() {
    let source = tree("label: 'new' child { value: 1 } ids: 2 far: true");
    let target = tree("value: 7 label: 'old' child { label: 'kept' } ids: 1 branch { value: 3 far: true }");
    let merged = |paths: &str, options| {
        let mut target = target.clone();
        mask(paths).merge_with(&source, &mut target, options).unwrap();
        target
    };
    let (all, options) = ("value,label,child,ids,branch", MergeOptions::new());
    let branch = "branch { value: 3 far: true }";
    assert_eq!(
        merged(all, options),
        tree(&format!("label: 'new' child {{ value: 1 label: 'kept' }} ids: [1, 2] {branch}"))
    );
    assert_eq!(merged(all, options.replace_message_fields(true)), tree("label: 'new' child { value: 1 } ids: [1, 2]"));
    assert_eq!(merged("ids", options.replace_repeated_fields(true)).ids, [2]);
    // A path into a message that only the target has clears, and one into a message that neither has creates nothing.
    assert_eq!(merged("branch.value", options).branch(), &tree("far: true"));
    assert_eq!(merged("child.child.value", options), target);
}

#[test]
fn a_bad_mask_or_type_changes_nothing() {
    let mut target = tree("value: 1");
    assert_eq!(mask("value,zzz").merge(&tree(""), &mut target).unwrap_err().kind(), ReflectErrorKind::NotFound);
    assert_eq!(mask("").merge(&Holder::default(), &mut target).unwrap_err().kind(), ReflectErrorKind::WrongType);
    assert!(mask("zzz").project(&mut target).is_err());
    assert!(FieldMask::difference(&target, &Holder::default()).is_err());
    assert_eq!(target, tree("value: 1"));
}

#[test]
fn projection_keeps_only_what_is_selected_in_every_sort_of_message() {
    let mut whole = tree("value: 1 label: 'a' child { value: 2 label: 'b' } children { value: 3 }");
    whole.unknown.push(99, UnknownValue::Varint(1));
    let (selection, bytes) = (mask("child.label,children,branch.value,label"), whole.encode_to_vec());
    let expected = tree("label: 'a' child { label: 'b' } children { value: 3 }").encode_to_vec();

    let arena = Arena::new();
    let mut lent = borrowed::Tree::decode_in(&bytes, &arena).unwrap();
    let mut dynamic = DynamicMessage::decode(Tree::descriptor(), &bytes).unwrap();
    selection.project(&mut whole).unwrap();
    selection.project(&mut lent.in_arena(&arena)).unwrap();
    selection.project(&mut dynamic).unwrap();
    assert_eq!([whole.encode_to_vec(), lent.encode_to_vec(), dynamic.encode_to_vec()], [&expected[..]; 3]);
    mask("").project(&mut whole).unwrap();
    assert_eq!(whole, Tree::default());
}

#[test]
fn the_difference_is_the_mask_that_updates() {
    let old = tree("value: 1 label: 'a' child { value: 2 far: true } ids: 1 word: 'w' named { key: 'k' }");
    let new = tree("label: 'a' child { value: 3 far: true child {} } ids: [1, 2] number: 0 named { key: 'k' }");
    let changed = FieldMask::difference(&old, &new).unwrap();
    assert_eq!(changed.to_string(), "child.child,child.value,ids,number,value,word");
    let mut updated = old.clone();
    changed.replace(&new, &mut updated).unwrap();
    assert_eq!(updated, new);
    assert_eq!(FieldMask::difference(&old, &DynamicMessage::from_message(&old).unwrap()), Ok(mask("")));
}

#[test]
fn the_difference_takes_well_known_types_whole_and_floats_by_their_bits() {
    let known = |input| text::from_str::<Known>(input).unwrap();
    let changed = FieldMask::difference(&known("at { seconds: 1 nanos: 2 }"), &known("at { seconds: 1 nanos: 3 }"));
    assert_eq!(changed, Ok(mask("at")));
    let floats = |input| text::from_str::<Optionals>(input).unwrap();
    let changed = FieldMask::difference(&floats("float: nan double: 0"), &floats("float: nan double: -0"));
    assert_eq!(changed, Ok(mask("double")));
}

#[test]
fn a_very_long_path_takes_no_stack() {
    let (long, mut target) = (FieldMask::new(["child.".repeat(200_000) + "value"]), tree("child { value: 1 }"));
    long.merge(&tree("child { }"), &mut target).unwrap();
    long.project(&mut target).unwrap();
    assert_eq!(target, tree("child { }"));
}

#[test]
fn a_star_is_above_every_path() {
    let (star, holder) = (mask("*"), Holder::descriptor());
    assert_eq!(star.validate(holder), Ok(()));
    assert!(star.covers("point.x") && star.covers("*") && !mask("point").covers("*"));
    assert_eq!(mask("!,a,*").normalized(), star);
    assert_eq!(star.intersection(&mask("b,a.c")), mask("a.c,b"));
    assert_eq!(star.subtract(&mask("point.x,lists"), holder), Ok(mask("point.y,scalars")));
    assert_eq!(star.subtract(&mask(""), holder), Ok(mask("*")));
    assert_eq!(mask("point").subtract(&star, holder), Ok(mask("")));
    assert_eq!(star.subtract(&star, holder), Ok(mask("")));

    let mut whole = tree("value: 1 ids: 1");
    whole.unknown.push(99, UnknownValue::Varint(1));
    let mut target = whole.clone();
    star.project(&mut target).unwrap();
    assert_eq!(target, whole);
    star.merge(&whole, &mut target).unwrap();
    assert_eq!(target, Tree::decode(&whole.encode_to_vec().repeat(2)).unwrap());
    assert_eq!(FieldMask::difference(&whole, &tree("value: 1 ids: 1")), Ok(star));
}

#[test]
fn an_update_with_no_paths_replaces_what_is_set() {
    let sent = tree("label: 'new' child { value: 1 } ids: 2 branch { }");
    for absent in [None, Some(&mask(""))] {
        let mut stored = tree("value: 7 label: 'old' child { value: 2 label: 'kept' } ids: 1 word: 'w'");
        FieldMask::update(absent, &sent, &mut stored).unwrap();
        assert_eq!(stored, tree("value: 7 label: 'new' child { value: 1 label: 'kept' } ids: 2 branch { }"));
    }
    let known = |input| text::from_str::<Known>(input).unwrap();
    let mut stored = known("at { seconds: 1 nanos: 2 }");
    FieldMask::update(None, &known("at { seconds: 3 }"), &mut stored).unwrap();
    assert_eq!(stored.encode_to_vec(), known("at { seconds: 3 }").encode_to_vec());
}

#[test]
fn subtraction_goes_as_deep_as_decoding_does() {
    let rest = |levels| mask("*").subtract(&mask(&("child.".repeat(levels) + "value")), Tree::descriptor());
    assert_eq!(rest(100).unwrap().paths.len(), 101 * (Tree::descriptor().fields().len() - 1));
    assert_eq!(rest(101).unwrap_err().kind(), ReflectErrorKind::Limit);
    assert_eq!(rest(200_000).unwrap_err().kind(), ReflectErrorKind::Limit);
}

#[test]
fn a_mask_changes_nothing_when_lazy_values_run_out_of_memory() {
    #[derive(Message, Clone, Debug, PartialEq)]
    struct Large(#[field(1, name = "pad")] Option<[u8; 1024]>);

    #[derive(Message, Clone, Debug, PartialEq)]
    struct Node {
        #[field(1)]
        s: String,
        #[field(2)]
        a: Option<Lazy<Node>>,
        #[field(3)]
        b: Option<Lazy<Node>>,
        #[field(4)]
        large: Vec<Large>,
    }

    // Either half fits in the memory, but not both.
    let half = delimited(4, b"").repeat(100);
    let node = |s: &[u8], half: &[u8]| [delimited(1, s), delimited(2, half), delimited(3, half)].concat();
    let (old, new) = (node(b"old", &half), node(b"new", &delimited(1, b"inner")));
    let (old, source) = (node(b"old", &old), Node::decode(&node(b"new", &new)).unwrap());
    let target = || DecodeOptions::new().max_memory(150_000).decode::<Node>(&old).unwrap();
    type Call<'a> = &'a dyn Fn(&mut Node) -> Result<(), ReflectError>;
    let calls: [Call<'_>; 5] = [
        &|target| mask("s, a.a.s, b.a.s").replace(&source, target),
        &|target| mask("s, a").merge(&source, target),
        &|target| mask("*").merge(&source, target),
        &|target| mask("a.a.large, a.b.large").project(target),
        &|target| mask("s, a.a.s, a.b.s").replace(&Node::empty(), target),
    ];
    for call in calls {
        let mut target = target();
        assert_eq!(call(&mut target).unwrap_err().kind(), ReflectErrorKind::Limit);
        assert_eq!(target.encode_to_vec(), old);
    }

    let mut target = target();
    mask("a.a.s").replace(&source, &mut target).unwrap();
    assert_eq!(target.a.unwrap().get().unwrap().a.as_ref().unwrap().get().unwrap().s, "inner");
    assert!(target.b.unwrap().encoded().is_some());
}
