//! Long chains, which must not recurse when they resolve, fail or are dropped.

use pulumi::mock::Mock;
use pulumi::{Output, map};

use crate::{deploy, refuse, thing};

const LENGTH: i64 = 10_000;

fn chain(start: Output<i64>) -> Output<i64> {
    (0..LENGTH).fold(start, |output, step| if step % 2 == 0 { output.map(|n| n + 1) } else { pulumi::unsecret(output) })
}

#[test]
fn a_chain_of_outputs_resolves() {
    let deployment = deploy(|ctx| {
        let (start, resolver) = ctx.deferred::<i64>();
        ctx.export("closures", chain(start.clone()));
        ctx.export("marks", (0..LENGTH).fold(start, |output, _| pulumi::unsecret(output)));
        resolver.resolve(0);
        Ok(())
    });
    assert_eq!(deployment.exports, pulumi::Value::new([("closures", LENGTH / 2), ("marks", 0)]));
}

#[test]
fn a_chain_of_outputs_fails_with_one_short_message() {
    let failure = refuse(Mock::new(), |ctx| {
        let (start, _resolver) = ctx.deferred();
        ctx.export("end", chain(start));
        Ok(())
    });
    assert!(failure.to_string().len() < 200, "{failure}");
}

#[test]
fn a_fold_over_a_chain_of_references_keeps_every_dependency() {
    let deployment = deploy(|ctx| {
        let (mut last, mut all) = (thing(ctx, "0", map! {}), pulumi::output(0_i64));
        for index in 1..LENGTH {
            last = thing(ctx, &index.to_string(), map! { "previous" => last });
            all = all.zip(last.id()).cast::<pulumi::Value>().at(0).cast();
        }
        thing(ctx, "end", map! { "all" => all });
        Ok(())
    });
    assert_eq!(deployment.resource("end").dependencies.len() as i64, LENGTH - 1);
}

/// With work for each pair of a secret and a string, this takes minutes.
#[test]
fn a_closure_over_many_secrets_passes_on_many_strings() {
    let deployment = deploy(|ctx| {
        let secrets: Vec<_> = (0..LENGTH).map(|index| pulumi::secret(format!("secret-{index}"))).collect();
        pulumi::all(secrets).apply(ctx, |ctx, secrets| {
            for (index, secret) in secrets.into_iter().enumerate() {
                pulumi::secret(true).apply(ctx, move |ctx, _| {
                    ctx.debug(format!("exporting {secret}"));
                    ctx.export(format!("export-{index}"), secret.to_uppercase());
                    Ok(())
                });
            }
            Ok(())
        });
        Ok(())
    });
    assert_eq!(deployment.exports.as_map().unwrap().values().filter(|value| value.is_secret()).count() as i64, LENGTH);
    assert!(deployment.logs.iter().all(|log| log.message == "exporting [secret]"));
}
