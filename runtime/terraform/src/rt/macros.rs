//! Macros for the trait impls that every block of a generated crate has. A large provider has 20,000 blocks, and the
//! impls written out would be a fifth of its source.

/// Makes `$name` the type of a block or object, with the getters of `$fields` and the static `$table`.
#[doc(hidden)]
#[macro_export]
macro_rules! __object {
    ($name:ident, $fields:ident, $table:ident = $shape:expr) => {
        // A static that other tables name, since the compiler evaluates a chain of constants by recursion, and gives
        // up at 128.
        #[allow(non_upper_case_globals)]
        pub(crate) static $table: $crate::rt::Shape = $shape;

        impl<Target: $crate::rt::Takes<Self>> $crate::rt::Fits<Target> for self::$name {}

        impl $crate::rt::Object for self::$name {
            type Fields<M: $crate::rt::Presence> = $fields<M>;
            const SHAPE: &'static $crate::rt::Shape = &$table;
            fn project<M: $crate::rt::Presence>(projection: $crate::rt::Projection<M>) -> $fields<M> {
                $fields(projection)
            }
        }
    };
}

/// Gives the argument struct `$name` its traits. It is written for the block `$block`, or for the resource of `$spec`.
#[doc(hidden)]
#[macro_export]
macro_rules! __arguments {
    ($name:ident, for $spec:ident $(,)?) => {
        $crate::__arguments!($name, $crate::rt::ResourceArgs, $spec.shape);
    };
    ($name:ident, $block:ty $(,)?) => {
        $crate::__arguments!($name, $block, <$block as $crate::rt::Object>::SHAPE);
    };
    ($name:ident, $type:ty, $shape:expr) => {
        impl<S> ::std::clone::Clone for $name<S> {
            fn clone(&self) -> Self {
                Self(self.0.clone())
            }
        }

        impl<S> $crate::rt::SingleValue for $name<S> {
            type Type = $type;
            type State = S;
            fn into_value(self) -> $crate::Value {
                self.0.into_object($shape)
            }
        }

        impl<S> ::std::fmt::Debug for $name<S> {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                self.0.show(::std::stringify!($name), $shape, f)
            }
        }
    };
}
