//! Macros for the one-line methods of reports and options, whose fields are private.

/// Methods that return the field of the same name, by reference or by copy as the type says.
macro_rules! getters {
    () => {};
    ($(#[$doc:meta])+ $field:ident: Option<&$target:ty>, $($rest:tt)*) => {
        $(#[$doc])+
        pub fn $field(&self) -> Option<&$target> {
            self.$field.as_deref()
        }
        getters!($($rest)*);
    };
    ($(#[$doc:meta])+ $field:ident: &$target:ty, $($rest:tt)*) => {
        $(#[$doc])+
        pub fn $field(&self) -> &$target {
            &self.$field
        }
        getters!($($rest)*);
    };
    ($(#[$doc:meta])+ $field:ident: $value:ty, $($rest:tt)*) => {
        $(#[$doc])+
        pub fn $field(&self) -> $value {
            self.$field
        }
        getters!($($rest)*);
    };
}

/// By-value methods that set the field of the same name, which may be an `Option` of the type.
macro_rules! setters {
    ($($(#[$doc:meta])+ $field:ident: $value:ty,)+) => {$(
        $(#[$doc])+
        #[must_use]
        pub fn $field(mut self, $field: $value) -> Self {
            self.$field = $field.into();
            self
        }
    )+};
}
