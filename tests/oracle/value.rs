//! The types other than halves, and the casts between them.

macro_rules! values {
    ($($variant:ident $number:ident),*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Type { Bool, $($variant),* }

        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Value { Bool(bool), $($variant($number)),* }

        impl Type {
            pub const ALL: [Type; 11] = [Type::Bool, $(Type::$variant),*];

            pub fn name(self) -> &'static str {
                match self {
                    Type::Bool => "bool",
                    $(Type::$variant => stringify!($number)),*
                }
            }

            /// `whole as T`, which wraps.
            pub fn of_whole(self, whole: i128) -> Value {
                match self {
                    Type::Bool => Value::Bool(whole != 0),
                    $(Type::$variant => Value::$variant(whole as $number)),*
                }
            }

            /// `real as T`, which saturates.
            pub fn of_real(self, real: f64) -> Value {
                match self {
                    Type::Bool => Value::Bool(real != 0.0),
                    $(Type::$variant => Value::$variant(real as $number)),*
                }
            }
        }

        impl Value {
            pub fn type_of(self) -> Type {
                match self {
                    Value::Bool(_) => Type::Bool,
                    $(Value::$variant(_) => Type::$variant),*
                }
            }

            /// Exact for bool and the integers.
            pub fn whole(self) -> i128 {
                match self {
                    Value::Bool(value) => value.into(),
                    $(Value::$variant(value) => value as i128),*
                }
            }

            /// Exact for the floats.
            pub fn real(self) -> f64 {
                match self {
                    Value::Bool(value) => value.into(),
                    $(Value::$variant(value) => value as f64),*
                }
            }
        }

        $(impl From<$number> for Value {
            fn from(value: $number) -> Self {
                Value::$variant(value)
            }
        })*
    };
}

values!(I8 i8, I16 i16, I32 i32, I64 i64, U8 u8, U16 u16, U32 u32, U64 u64, F32 f32, F64 f64);

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Value::Bool(value)
    }
}

impl Type {
    pub fn is_float(self) -> bool {
        matches!(self, Type::F32 | Type::F64)
    }

    pub fn is_integer(self) -> bool {
        self != Type::Bool && !self.is_float()
    }

    /// Minus infinity, the least integer, or false.
    pub fn lowest(self) -> Value {
        if self == Type::Bool { Value::Bool(false) } else { self.of_real(f64::NEG_INFINITY) }
    }

    /// Infinity, the greatest integer, or true.
    pub fn highest(self) -> Value {
        self.of_real(f64::INFINITY)
    }
}

impl Value {
    pub fn cast(self, to: Type) -> Value {
        if self.type_of().is_float() { to.of_real(self.real()) } else { to.of_whole(self.whole()) }
    }

    /// Whether it is nonzero, as NaN is.
    pub fn is_true(self) -> bool {
        self.real() != 0.0
    }

    /// Equality, except that NaN is the same as NaN.
    pub fn same_as(self, other: Value) -> bool {
        let both_nan = self.real().is_nan() && other.real().is_nan();
        self == other || (both_nan && self.type_of() == other.type_of())
    }
}
