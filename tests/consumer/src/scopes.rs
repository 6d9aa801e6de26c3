//! The same declarations, in scopes where the usual names mean something else or nothing.

/// tagwire under another name.
pub mod renamed {
    sample!(proto);
}

/// tagwire reached only through a re-export.
pub mod re_exported {
    /// Stands for a framework that passes tagwire on to its users.
    pub mod facade {
        pub use proto as inner;
    }
    sample!(facade::inner);
}

/// No prelude at all.
pub mod no_prelude {
    #![no_implicit_prelude]
    use ::proto as inner;
    sample!(inner);
}

/// The names of the prelude, of crates and of tagwire's own items, all taken by the user.
#[allow(dead_code)]
pub mod shadowed_types {
    macro_rules! shadow {
        ($($name:ident)*) => { $(struct $name;)* };
    }
    shadow! {
        Result Option Box Vec String Default Some None Ok Err Clone Copy From Into IntoIterator Iterator Sized Send Sync
        Message Oneof Enumeration Open Field Value Context Reader Writer
    }
    mod alloc {}
    mod bool {}
    mod core {}
    mod std {}
    mod str {}
    mod tagwire {}
    sample!(proto);
}

/// Constants with the names that generated code might give its variables, which would make those into patterns.
#[allow(dead_code, non_upper_case_globals)]
pub mod shadowed_locals {
    macro_rules! shadow {
        ($($name:ident)*) => { $(const $name: () = ();)* };
    }
    shadow! {
        buf tag ctx cx value values len reader writer r w at index key message builder bytes number name source sink
        visitor edit op arena path entries this size total field
    }
    sample!(proto);
}
