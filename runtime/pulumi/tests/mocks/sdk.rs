//! A small SDK in the shapes that the generator emits, so that the runtime is tested without it.

use pulumi::rt::{self, Holds, Literal, Nested, Rule, Rules, Scalar, Shaped};

pub static PACKAGE: rt::Package =
    rt::Package { name: "mill", version: Some("1.2.3"), download_url: None, parameterization: None };

pub mod missing {
    #[allow(non_camel_case_types)]
    pub struct grit;
}

#[derive(Clone)]
pub struct StoneArgs<S = (rt::Set,)>(rt::Props<S>);

impl StoneArgs<(missing::grit,)> {
    pub fn new() -> Self {
        Self(rt::Props::new())
    }
}

impl<A> StoneArgs<(A,)> {
    pub fn grit(self, value: impl rt::IntoInput<i64>) -> StoneArgs<(rt::Set,)> {
        StoneArgs(rt::require(self.0, "grit", value))
    }

    pub fn maker_mark(self, value: impl rt::IntoOptional<String>) -> Self {
        Self(rt::set(self.0, "makerMark", value))
    }
}

impl<S: rt::Complete> rt::SingleValue for StoneArgs<S> {
    type Kind = StoneArgs;

    fn into_value(self) -> rt::Value {
        self.0.into_value()
    }
}

static STONE_RULES: Rules = Rules(&[("face", Rule::Default(Literal::String("flat"))), ("makerMark", Rule::Secret)]);

impl Shaped for StoneArgs {
    fn shape() -> rt::Shape {
        &[("grit", "grit", Holds::Scalar), ("makerMark", "maker_mark", Holds::Secret(&Holds::Scalar))]
    }
}

#[derive(Clone)]
pub struct Stone {
    pub grit: i64,
    pub maker_mark: Option<String>,
    deviations: rt::Deviations,
}

impl rt::Object for Stone {
    type Fields<M> = StoneFields<M>;

    fn read(from: &mut rt::Reader<'_>) -> Self {
        Self { grit: from.get("grit"), maker_mark: from.get("makerMark"), deviations: from.deviations() }
    }

    fn fields(&self) -> rt::View<'_> {
        rt::view(StoneArgs::shape(), &self.deviations, &[&self.grit, &self.maker_mark])
    }

    fn project<M>(projection: rt::Projection<M>) -> StoneFields<M> {
        StoneFields(projection)
    }
}

impl rt::SingleValue for Stone {
    type Kind = StoneArgs;

    fn into_value(self) -> rt::Value {
        rt::Data::encode(&self)
    }
}

impl PartialEq for Stone {
    fn eq(&self, other: &Self) -> bool {
        rt::equal(self, other)
    }
}

impl rt::fmt::Debug for Stone {
    fn fmt(&self, f: &mut rt::fmt::Formatter<'_>) -> rt::fmt::Result {
        rt::debug(self, f)
    }
}

pub struct StoneFields<M>(rt::Projection<M>);

impl<M: rt::Presence> StoneFields<M> {
    pub fn grit(&self) -> rt::Output<M::Of<i64>> {
        self.0.get("grit")
    }

    pub fn maker_mark(&self) -> rt::Output<Option<String>> {
        self.0.get("makerMark")
    }
}

pub struct MillArgs(rt::Props<()>);

macro_rules! setters {
    ($($name:ident $key:literal $slot:ty,)*) => {$(
        pub fn $name(self, value: impl rt::IntoOptional<$slot>) -> Self {
            Self(rt::set(self.0, $key, value))
        }
    )*};
}

impl MillArgs {
    pub fn new() -> Self {
        Self(rt::Props::new())
    }

    setters! {
        label "label" String,
        sails "sails" i64,
        speed "speed" f64,
        pin "pin" String,
        tags "tags" rt::Map<String>,
        owners "owners" Vec<String>,
        runner "runnerStone" StoneArgs,
        spares "spares" Vec<StoneArgs>,
        extra "extra" rt::Value,
        neighbour "neighbour" Mill,
    }

    pub fn add_spares<V: rt::IntoInput<StoneArgs>>(self, build: impl FnOnce(StoneArgs<(missing::grit,)>) -> V) -> Self {
        Self(rt::push(self.0, "spares", build(StoneArgs::new())))
    }
}

impl Shaped for MillArgs {
    fn shape() -> rt::Shape {
        &[
            ("extra", "extra", Holds::Anything),
            ("label", "label", Holds::Scalar),
            ("neighbour", "neighbour", Holds::Anything),
            ("owners", "owners", Holds::List(&Holds::Scalar)),
            ("pin", "pin", Holds::Secret(&Holds::Scalar)),
            ("runnerStone", "runner", Holds::Object(StoneArgs::shape)),
            ("sails", "sails", Holds::Scalar),
            ("spares", "spares", Holds::List(&Holds::Object(StoneArgs::shape))),
            ("speed", "speed", Holds::Scalar),
            ("tags", "tags", Holds::Map(&Holds::Scalar)),
        ]
    }
}

static MILL_SECRETS: Rules = Rules(&[
    ("pin", Rule::Secret),
    ("runnerStone", Rule::Nested(Nested::Object(&STONE_RULES))),
    ("spares", Rule::Nested(Nested::List(&Nested::Object(&STONE_RULES)))),
]);

static MILL: rt::ResourceSpec = rt::ResourceSpec {
    package: &PACKAGE,
    token: "mill:grain/windMill:WindMill",
    kind: rt::Kind::Custom,
    inputs: &Rules(&[
        ("model", Rule::Const(Literal::String("smock"))),
        ("sails", Rule::Env(Scalar::Integer, &["MILL_SAILS", "SAILS"])),
        ("sails", Rule::Default(Literal::Integer(4))),
        ("pin", Rule::Secret),
        ("runnerStone", Rule::Nested(Nested::Object(&STONE_RULES))),
        ("spares", Rule::Nested(Nested::List(&Nested::Object(&STONE_RULES)))),
    ]),
    outputs: &MILL_SECRETS,
    state: &MILL_SECRETS,
    aliases: &["mill:index:Mill"],
    replace_on_changes: &["runnerStone.grit"],
    token_suffix: None,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Mill(rt::Resource);

impl Mill {
    pub fn new(ctx: &rt::Context, name: &str, args: MillArgs) -> Self {
        Self::new_with(ctx, name, args, rt::ResourceOptions::new())
    }

    pub fn new_with(ctx: &rt::Context, name: &str, args: MillArgs, options: rt::ResourceOptions) -> Self {
        Self(rt::register(ctx, &MILL, MillArgs::shape, name, args.0, options))
    }

    pub fn get(ctx: &rt::Context, name: &str, id: impl rt::IntoInput<String>, state: MillArgs) -> Self {
        Self(rt::read(ctx, &MILL, MillArgs::shape, name, id, state.0, rt::ResourceOptions::new()))
    }

    pub fn id(&self) -> rt::Output<String> {
        self.0.id()
    }

    pub fn label(&self) -> rt::Output<Option<String>> {
        self.0.output("label")
    }

    pub fn sails(&self) -> rt::Output<i64> {
        self.0.output("sails")
    }

    pub fn runner(&self) -> rt::Output<Option<Stone>> {
        self.0.output("runnerStone")
    }

    pub fn spares(&self) -> rt::Output<Vec<Stone>> {
        self.0.output("spares")
    }

    pub fn neighbour(&self) -> rt::Output<Mill> {
        self.0.output("neighbour")
    }

    pub fn weigh(&self, ctx: &rt::Context, args: MillArgs) -> rt::Output<f64> {
        static SPEC: rt::FunctionSpec =
            function("mill:grain/windMill:WindMill/weigh", &Rules(&[]), rt::Returns::Single);
        rt::call(ctx, &self.0, &SPEC, MillArgs::shape, args.0)
    }
}

impl rt::TypedResource for Mill {
    const SPEC: &'static rt::ResourceSpec = &MILL;

    fn wrap(resource: rt::Resource) -> Self {
        Self(resource)
    }
}

impl rt::SingleValue for Mill {
    type Kind = Mill;

    fn into_value(self) -> rt::Value {
        self.0.into_value()
    }
}

impl rt::Data for Mill {
    fn decode(value: &rt::Value) -> rt::Result<Self> {
        rt::decode_resource(value)
    }

    fn encode(&self) -> rt::Value {
        self.0.clone().into_value()
    }

    fn placeholder() -> Self {
        Self(rt::Resource::placeholder())
    }
}

const fn function(token: &'static str, outputs: &'static Rules, result: rt::Returns) -> rt::FunctionSpec {
    rt::FunctionSpec { package: &PACKAGE, token, inputs: &Rules(&[]), outputs, result }
}

static GET_STONE: rt::FunctionSpec = function("mill:grain:getStone", &STONE_RULES, rt::Returns::Object);

pub fn get_stone(ctx: &rt::Context, args: MillArgs, options: rt::InvokeOptions) -> rt::Output<Stone> {
    rt::invoke(ctx, &GET_STONE, args.0, options)
}

pub fn get_stone_blocking(ctx: &rt::Context, args: MillArgs) -> rt::Result<Stone> {
    rt::invoke_blocking(ctx, &GET_STONE, args.0, rt::InvokeOptions::new())
}

/// A resource of a package that another plugin serves.
pub fn bridged(ctx: &rt::Context, name: &str) -> rt::Resource {
    static PACKAGE: rt::Package = rt::Package {
        name: "dice",
        version: Some("2.0.0"),
        download_url: None,
        parameterization: Some(rt::Parameterization {
            base_name: "bridge",
            base_version: "1.0.0",
            parameter: b"\x00dice",
            extension: false,
        }),
    };
    static SPEC: rt::ResourceSpec = rt::ResourceSpec::new(&PACKAGE, "dice:index:Roll", rt::Kind::Custom);
    rt::register(ctx, &SPEC, || &[], name, rt::Props::<()>::new(), rt::ResourceOptions::new())
}
