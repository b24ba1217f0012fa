//! The format's elements. A name is looked up once, and is a small number from then on.

macro_rules! tags {
    ($($tag:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Tag {
            $($tag,)*
            Unknown,
        }

        impl Tag {
            pub fn named(name: &str) -> Self {
                match name {
                    $($name => Self::$tag,)*
                    _ => Self::Unknown,
                }
            }
        }
    };
}

tags! {
    Object3d = "OBJECT-3D",
    Surface = "surface",
    Mesh = "mesh",
    Part = "part",
    Skin = "skin",
    Bind = "bind",
    Clip = "clip",
    Channel = "channel",
    Scene = "scene",
    Root = "root",
    Image = "image",
    ImageFlag = "imageflag",
    Material = "material",
    Model = "model",
    Rotation = "rotation",
    Scale = "scale",
    Shear = "shear",
    MorphWeight = "morphweight",
    Camera = "camera",
    Light = "light",
    Coordinate = "coordinate",
    Normal = "normal",
    Texture = "texture",
    Colour = "colour",
    Triangle = "triangle",
    Line = "line",
    Point = "point",
    Joint = "joint",
    Weight = "weight",
    Morph = "morph",
    Time = "time",
    Value = "value",
    Before = "before",
    After = "after",
}
