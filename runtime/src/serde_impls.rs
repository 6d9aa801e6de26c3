//! What `#[message(serde)]` expands to. The runtime decides, as only it knows whether its feature is on.

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_serde {
    ([$($generics:tt)*] [$($type:tt)*] [$($predicates:tt)*]) => {
        #[automatically_derived]
        impl<$($generics)*> $crate::__private::serde::Serialize for $($type)*
        where
            Self: $crate::reflect::Reflect,
            $($predicates)*
        {
            fn serialize<__S>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error>
            where
                __S: $crate::__private::serde::Serializer,
            {
                $crate::json::PrintOptions::new().serialize(self, serializer)
            }
        }

        #[automatically_derived]
        impl<'__serde, $($generics)*> $crate::__private::serde::Deserialize<'__serde> for $($type)*
        where
            Self: for<'__text> $crate::json::FromJson<'__text>,
            $($predicates)*
        {
            fn deserialize<__D>(deserializer: __D) -> ::core::result::Result<Self, __D::Error>
            where
                __D: $crate::__private::serde::Deserializer<'__serde>,
            {
                $crate::json::ParseOptions::new().deserialize(deserializer)
            }
        }
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_serde {
    ($($input:tt)*) => {
        ::core::compile_error!("`#[message(serde)]` needs the feature `serde` of tagwire: add it in Cargo.toml");
    };
}
