"""The Example messages that fill most TFRecord files."""

from labrun.formats.schema import Field, message_classes

(
    BytesList,
    FloatList,
    Int64List,
    Feature,
    Features,
    FeatureList,
    FeatureLists,
    Example,
    SequenceExample,
) = message_classes(
    BytesList=[Field(1, "value", "bytes", repeated=True)],
    FloatList=[Field(1, "value", "float", repeated=True)],
    Int64List=[Field(1, "value", "int64", repeated=True)],
    Feature=[
        Field(1, "bytes_list", "BytesList", oneof="kind"),
        Field(2, "float_list", "FloatList", oneof="kind"),
        Field(3, "int64_list", "Int64List", oneof="kind"),
    ],
    Features=[Field(1, "feature", "Feature", keyed_by="string")],
    FeatureList=[Field(1, "feature", "Feature", repeated=True)],
    FeatureLists=[Field(1, "feature_list", "FeatureList", keyed_by="string")],
    Example=[Field(1, "features", "Features")],
    SequenceExample=[Field(1, "context", "Features"), Field(2, "feature_lists", "FeatureLists")],
)
