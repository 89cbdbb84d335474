//! The one table of the API. Each row gives a symbol of the library and a line of the header.
//!
//! A row's name is a list of pieces: strings, and the variables of [`each!`]. A function's parameters are the
//! kinds in [`parameters`](crate::border::parameters), which have been checked by the time that its body runs.

/// Repeats rows for each of a family of types. In them, the variable is the type, and a piece of a name.
macro_rules! each {
    ($variable:ident in integers $($more:ident)* { $($rows:tt)* }) => {
        each!($variable in [INT8 INT16 INT32 INT64 UINT8 UINT16 UINT32 UINT64 $($more)*] { $($rows)* });
    };
    ($variable:ident in numbers $($more:ident)* { $($rows:tt)* }) => {
        each!($variable in integers FP32 FP64 $($more)* { $($rows)* });
    };
    ($variable:ident in built_ins $($more:ident)* { $($rows:tt)* }) => {
        each!($variable in numbers BOOL $($more)* { $($rows)* });
    };
    ($variable:ident in [$($member:ident)*] $rows:tt) => {$(
        #[allow(unused, reason = "a row need not use both the type and the name")]
        const _: () = {
            type $variable = $member;
            macro_rules! $variable { () => { stringify!($member) }; }
            const _: () = $rows;
        };
    )*};
}

macro_rules! piece {
    ($text:literal) => {
        $text
    };
    ($variable:ident) => {
        $variable!()
    };
}

macro_rules! name {
    ($($piece:tt)*) => { concat!($(piece!($piece)),*) };
}

/// The rows of functions.
macro_rules! functions {
    ($([$($piece:tt)*] ($($parameter:ident: $kind:ty),* $(,)?) $body:block)*) => {$(
        #[allow(non_snake_case, reason = "the parameters have the standard's names")]
        #[allow(unused_unsafe, unused_variables, reason = "each row is wrapped in the same way")]
        const _: () = {
            const NAME: &str = name!($($piece)*);

            #[unsafe(export_name = name!($($piece)*))]
            unsafe extern "C" fn exported(
                $($parameter: <$kind as Parameter>::Raw),*
            ) -> $crate::border::Code {
                // SAFETY: the standard says what each pointer points to, how long each array is and what a user's
                // function takes. A row passes that on.
                unsafe {
                    let first = None$(.or_else(|| Some(<$kind>::output($parameter))))*;
                    $crate::border::enter(NAME, first.flatten(), || {
                        $(let $parameter = <$kind>::take($parameter, stringify!($parameter))?;)*
                        $body
                    })
                }
            }

            #[cfg(test)]
            inventory::submit!($crate::table::header::Declaration::Function {
                name: NAME,
                parameters: || vec![$((<$kind>::c_type(), stringify!($parameter))),*],
            });
        };
    )*};
}

/// The rows of predefined objects. One that has a name in Rust is a `static` of that name.
macro_rules! objects {
    ($($class:ident [$($piece:tt)*] $(as $item:ident)? = $body:expr;)*) => {$(
        objects!(@one $class [$($piece)*] [$($item)?] $body);
    )*};
    (@one $class:ident $pieces:tt [] $body:expr) => {
        const _: () = { objects!(@one $class $pieces [OBJECT] $body); };
    };
    (@one $class:ident [$($piece:tt)*] [$item:ident] $body:expr) => {
        static $item: Object<<$class as ClassName>::Body> =
            Object::predefined($class::CLASS, name!($($piece)*), || $body);

        const _: () = {
            #[unsafe(export_name = name!($($piece)*))]
            static HANDLE: &Object<<$class as ClassName>::Body> = &$item;

            #[cfg(test)]
            inventory::submit!($crate::table::header::Declaration::Object {
                name: name!($($piece)*),
                class: $class::CLASS,
            });
        };
    };
}

#[cfg(test)]
mod header;
mod methods;
mod operations;
mod predefined;
mod types;

pub use types::domain_of;
