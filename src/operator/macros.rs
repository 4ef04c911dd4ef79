//! The two shapes that repeat: a kind, and a closed set of strings.

/// Declares a kind. kube's `CustomResource` derive cannot decode an object without `spec`, which the schemas
/// allow, and one such object would fail the list that every watch starts with.
macro_rules! kind {
    (
        $(#[$doc:meta])*
        $name:ident { spec: $spec:ty $(, $status:ident: $status_type:ty)? }
        $scope:ident, $group:expr, $version:literal, $kind:literal, $plural:literal
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, schemars::JsonSchema)]
        #[non_exhaustive]
        pub struct $name {
            /// The object's name, labels and the like.
            #[serde(default)]
            #[schemars(skip)]
            pub metadata: kube::core::ObjectMeta,
            /// What is wanted.
            #[serde(default)]
            #[schemars(!default)]
            pub spec: $spec,
            $(
                /// What was last observed.
                pub $status: Option<$status_type>,
            )?
        }

        impl $name {
            /// An object with nothing but a name and a spec.
            pub fn new(name: &str, spec: $spec) -> Self {
                let metadata = kube::core::ObjectMeta { name: Some(name.to_owned()), ..Default::default() };
                Self { metadata, spec $(, $status: None)? }
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeMap;

                let mut object = serializer.serialize_map(None)?;
                object.serialize_entry("apiVersion", &<Self as kube::Resource>::api_version(&()))?;
                object.serialize_entry("kind", $kind)?;
                object.serialize_entry("metadata", &self.metadata)?;
                // An absent spec decodes as the default, which is seldom valid when written out.
                if self.spec != <$spec>::default() {
                    object.serialize_entry("spec", &self.spec)?;
                }
                $(if let Some(status) = &self.$status {
                    object.serialize_entry("status", status)?;
                })?
                object.end()
            }
        }

        impl kube::Resource for $name {
            type DynamicType = ();
            type Scope = kube::core::$scope;

            fn kind(_: &()) -> std::borrow::Cow<'_, str> {
                $kind.into()
            }

            fn group(_: &()) -> std::borrow::Cow<'_, str> {
                $group.into()
            }

            fn version(_: &()) -> std::borrow::Cow<'_, str> {
                $version.into()
            }

            fn plural(_: &()) -> std::borrow::Cow<'_, str> {
                $plural.into()
            }

            fn meta(&self) -> &kube::core::ObjectMeta {
                &self.metadata
            }

            fn meta_mut(&mut self) -> &mut kube::core::ObjectMeta {
                &mut self.metadata
            }
        }
    };
}

/// Declares a closed set of strings. The first is the `Default`.
macro_rules! string_enum {
    (
        $(#[$doc:meta])*
        $name:ident { $first:ident = $first_text:literal $(, $variant:ident = $text:literal)* $(,)? }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[non_exhaustive]
        pub enum $name {
            #[doc = concat!("`", $first_text, "`")]
            #[default]
            #[serde(rename = $first_text)]
            $first,
            $(
                #[doc = concat!("`", $text, "`")]
                #[serde(rename = $text)]
                $variant,
            )*
        }

        impl $name {
            /// The value as a manifest spells it.
            pub fn as_str(self) -> &'static str {
                match self {
                    Self::$first => $first_text,
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str(self.as_str())
            }
        }
    };
}
