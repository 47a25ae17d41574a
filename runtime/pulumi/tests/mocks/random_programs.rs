//! Random programs that mix secret and plain outputs. None may leak a secret, mark a plain value, or be refused.
//!
//! The test keeps its own account of what came from a secret: such a text has a `!` in it, which every change keeps.

use fastrand::Rng;
use pulumi::mock::Mock;
use pulumi::{Asset, Context, InvokeOptions, Output, Result, Value, list, map};

use crate::{GROUP, THING, options, thing};

const WORDS: [&str; 4] = ["prod", "app", "west", "reader"];

/// The part of a program that one function or closure holds.
#[derive(Clone)]
struct Code {
    random: Rng,
    outputs: Vec<Output<String>>,
    /// The plain values that it was given.
    texts: Vec<String>,
    depth: usize,
}

impl Code {
    fn output(&mut self) -> Output<String> {
        self.random.choice(&self.outputs).unwrap().clone()
    }

    fn text(&mut self) -> String {
        let text = self.random.choice(&self.texts).unwrap().clone();
        self.change()(text)
    }

    fn change(&mut self) -> fn(String) -> String {
        let changes: [fn(String) -> String; 5] = [
            |text| text,
            |text| text.to_uppercase(),
            |text| text.chars().rev().collect(),
            |text| text.chars().map(|c| if c == '!' { "!".to_owned() } else { format!("{:x}", c as u32) }).collect(),
            |text| text.chars().filter(|c| *c == '!').take(1).collect(),
        ];
        self.random.choice(changes).unwrap()
    }

    /// It is made of the same words as the plain values.
    fn name(&mut self) -> String {
        format!("{}-{}", self.random.choice(WORDS).unwrap(), self.random.u64(..))
    }

    fn input(&mut self) -> Value {
        match self.random.usize(..7) {
            0 => Value::new(self.text()),
            1 => Value::new([(self.text(), true)]),
            2 => Value::new(list![self.output(), self.text()]),
            3 => Value::new(map! { "inner" => map! { "text" => self.text(), "output" => self.output() } }),
            4 => Value::new(Asset::text(self.text())),
            5 => Value::new(pulumi::to_json(list![self.text(), self.output()])),
            _ => Value::new(self.output()),
        }
    }

    fn inner(&mut self) -> Self {
        Self { random: self.random.fork(), depth: self.depth + 1, ..self.clone() }
    }

    fn run(mut self, ctx: &Context) -> Result<Output<String>> {
        for _ in 0..self.random.usize(2..7) {
            let output = self.step(ctx)?;
            self.outputs.push(output);
        }
        Ok(self.output())
    }

    fn step(&mut self, ctx: &Context) -> Result<Output<String>> {
        let (name, first, second) = (self.name(), self.output(), self.output());
        let inputs = map! { "any" => self.input(), "text" => self.text(), "output" => &first };
        Ok(match self.random.usize(..if self.depth < 3 { 13 } else { 9 }) {
            0 => first.map(self.change()),
            1 => pulumi::format!("{}/{}", first, self.text()),
            2 => first.zip(second).map(|(first, second)| second + &first),
            3 => thing(ctx, &name, inputs).output(self.random.choice(["text", "output"]).unwrap()),
            4 => ctx.read(THING, name, "id", inputs, options()).output("text"),
            5 => ctx.register_remote(GROUP, name, inputs, options()).output("output"),
            6 => ctx.invoke("test:index:echo", inputs, InvokeOptions::new()).get("text").cast(),
            7 => {
                ctx.info(format!("log of {name}"));
                ctx.export(name, self.input());
                first
            }
            8 => {
                let ((output, resolver), change) = (ctx.deferred(), self.change());
                first.map(move |text| resolver.resolve(change(text)));
                output
            }
            9 => ctx.component_with(GROUP, name, inputs, options(), |ctx| self.inner().run(ctx))?,
            _ => {
                let mut inner = self.inner();
                first.zip(second).apply(ctx, move |ctx, (first, second)| {
                    inner.texts.extend([first, second]);
                    inner.run(ctx)
                })
            }
        })
    }
}

#[test]
fn no_program_leaks_or_is_refused() {
    let mut marked = 0;
    for (seed, with_secrets) in (0..200).map(|seed| (seed, seed % 10 != 0)) {
        let mock = Mock::new().secret_config("key", "from!config").on_invoke(|call| Ok(call.arguments.clone()));
        let deployment = mock.run(|ctx| {
            let mut outputs = WORDS.map(pulumi::output).to_vec();
            if with_secrets {
                outputs.extend([pulumi::secret("hunter!2"), ctx.config().require_secret("key")?]);
            }
            let code =
                Code { random: Rng::with_seed(seed), outputs, texts: WORDS.map(String::from).to_vec(), depth: 0 };
            ctx.export("last", code.run(ctx)?);
            Ok(())
        });
        let deployment = deployment.unwrap_or_else(|failure| panic!("seed {seed}: {failure}"));
        // `Debug` shows what is not marked.
        let shown = format!("{deployment:?}");
        assert!(!shown.contains('!'), "seed {seed} leaks: {shown}");
        assert!(with_secrets || !shown.contains("[secret]"), "seed {seed} has no secret: {shown}");
        assert!(deployment.logs.iter().all(|log| !log.message.contains("[secret]")), "seed {seed} garbles: {shown}");
        marked +=
            deployment.resources.iter().filter(|it| it.inputs["text"].revealed().to_string().contains('!')).count();
    }
    assert!(marked > 50, "only {marked} resources were given a secret as plain text");
}
