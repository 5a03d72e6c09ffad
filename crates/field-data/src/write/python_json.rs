//! Makes serde_json spell floats and keys as Python does.
//!
//! A `Formatter` cannot do it: serde_json turns a NaN into `null` before the formatter sees it. So
//! this wraps the serializer, and in turn every value and compound that passes through.

use core_tensor::io::PythonFloat;
use serde::ser::{self, Error as _, Serialize, Serializer};
use serde_json::value::RawValue;

/// A value, a serializer, or one of its compounds.
pub(super) struct AsPython<T> {
    inner: T,
    is_key: bool,
}

impl<T> AsPython<T> {
    pub(super) fn value(inner: T) -> Self {
        Self {
            inner,
            is_key: false,
        }
    }

    fn around<U>(&self, inner: U) -> AsPython<U> {
        AsPython {
            inner,
            is_key: self.is_key,
        }
    }
}

impl<T: Serialize + ?Sized> Serialize for AsPython<&T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.inner.serialize(self.around(serializer))
    }
}

macro_rules! forward_scalars {
    ($($method:ident($($name:ident: $type:ty),*);)*) => {$(
        fn $method(self, $($name: $type),*) -> Result<S::Ok, S::Error> {
            self.inner.$method($($name),*)
        }
    )*};
}

macro_rules! forward_wrappers {
    ($($method:ident($($name:ident: $type:ty),*);)*) => {$(
        fn $method<T: Serialize + ?Sized>(self, $($name: $type,)* value: &T) -> Result<S::Ok, S::Error> {
            let value = self.around(value);
            self.inner.$method($($name,)* &value)
        }
    )*};
}

macro_rules! forward_compounds {
    ($($method:ident($($name:ident: $type:ty),*) -> $compound:ident;)*) => {$(
        type $compound = AsPython<S::$compound>;

        fn $method(self, $($name: $type),*) -> Result<Self::$compound, S::Error> {
            self.inner.$method($($name),*).map(AsPython::value)
        }
    )*};
}

type Name = &'static str;

impl<S: Serializer> Serializer for AsPython<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_f64(self, value: f64) -> Result<S::Ok, S::Error> {
        let spelling = PythonFloat(value).to_string();
        if self.is_key || !value.is_finite() {
            return self.inner.serialize_str(&spelling);
        }
        RawValue::from_string(spelling)
            .map_err(S::Error::custom)?
            .serialize(self.inner)
    }

    fn serialize_f32(self, value: f32) -> Result<S::Ok, S::Error> {
        self.serialize_f64(value.into())
    }

    fn serialize_none(self) -> Result<S::Ok, S::Error> {
        self.serialize_unit()
    }

    fn serialize_unit(self) -> Result<S::Ok, S::Error> {
        if self.is_key {
            self.inner.serialize_str("null")
        } else {
            self.inner.serialize_unit()
        }
    }

    forward_scalars! {
        serialize_bool(value: bool);
        serialize_i8(value: i8);
        serialize_i16(value: i16);
        serialize_i32(value: i32);
        serialize_i64(value: i64);
        serialize_i128(value: i128);
        serialize_u8(value: u8);
        serialize_u16(value: u16);
        serialize_u32(value: u32);
        serialize_u64(value: u64);
        serialize_u128(value: u128);
        serialize_char(value: char);
        serialize_str(value: &str);
        serialize_bytes(value: &[u8]);
        serialize_unit_struct(name: Name);
        serialize_unit_variant(name: Name, index: u32, variant: Name);
    }

    forward_wrappers! {
        serialize_some();
        serialize_newtype_struct(name: Name);
        serialize_newtype_variant(name: Name, index: u32, variant: Name);
    }

    forward_compounds! {
        serialize_seq(len: Option<usize>) -> SerializeSeq;
        serialize_tuple(len: usize) -> SerializeTuple;
        serialize_tuple_struct(name: Name, len: usize) -> SerializeTupleStruct;
        serialize_tuple_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeTupleVariant;
        serialize_map(len: Option<usize>) -> SerializeMap;
        serialize_struct(name: Name, len: usize) -> SerializeStruct;
        serialize_struct_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeStructVariant;
    }
}

macro_rules! wrap_members {
    ($($compound:ident::$method:ident($($name:ident: $type:ty),*);)*) => {$(
        impl<C: ser::$compound> ser::$compound for AsPython<C> {
            type Ok = C::Ok;
            type Error = C::Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: $type,)* value: &T) -> Result<(), C::Error> {
                self.inner.$method($($name,)* &AsPython::value(value))
            }

            fn end(self) -> Result<C::Ok, C::Error> {
                self.inner.end()
            }
        }
    )*};
}

wrap_members! {
    SerializeSeq::serialize_element();
    SerializeTuple::serialize_element();
    SerializeTupleStruct::serialize_field();
    SerializeTupleVariant::serialize_field();
    SerializeStruct::serialize_field(key: Name);
    SerializeStructVariant::serialize_field(key: Name);
}

impl<C: ser::SerializeMap> ser::SerializeMap for AsPython<C> {
    type Ok = C::Ok;
    type Error = C::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), C::Error> {
        self.inner.serialize_key(&AsPython {
            inner: key,
            is_key: true,
        })
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), C::Error> {
        self.inner.serialize_value(&AsPython::value(value))
    }

    fn end(self) -> Result<C::Ok, C::Error> {
        self.inner.end()
    }
}
