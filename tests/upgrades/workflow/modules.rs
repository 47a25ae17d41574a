//! Terraform modules in the manifest: from a folder, a git repository or a registry.
#![cfg(unix)]

use std::{env, fs};

use serde_json::json;
use testkit::tools::CONDA;
use testkit::{succeed, tree};

use super::pages::generated;
use super::registry::Server;
use super::{User, assert_has};

const FIRST: &str =
    "variable \"cidr\" {\n  type = string\n}\nvariable \"zones\" {\n  type = number\n  default = 2\n}\n";

/// It changes a default, and has the caller pass a provider.
fn second() -> String {
    let provider = "random = { source = \"hashicorp/random\", configuration_aliases = [random.other] }";
    format!("{}terraform {{\n  required_providers {{\n    {provider}\n  }}\n}}\n", FIRST.replace('2', "3"))
}

#[test]
fn a_folder_is_bound_searched_and_compared_with_a_revision() {
    let user = User::new("module-folder");
    user.write("infra/modules/network/variables.tf", FIRST);
    user.write("infra/modules/network/examples/main.tf", "not read");
    user.write("infra/cratewright.toml", "");
    user.write("src/main.rs", "use terraform_network::Network;");
    assert_has(
        &user.run("add module:infra/modules/network --used-by src --manifest infra/cratewright.toml"),
        &["terraform-network = {"],
    );
    assert_has(
        &user.read("infra/cratewright.toml"),
        &["[packages.terraform-network]\nsource = \"module:./modules/network\""],
    );
    user.commit();

    // The crate does not depend on where the repository is, or on where in it the command runs.
    user.git("clone --quiet . ../clone");
    succeed(user.cratewright("codegen --check").current_dir(user.dir.join("clone/infra/modules")));
    let run = |arguments: &str| succeed(user.cratewright(arguments).current_dir(user.path("infra")));
    assert_has(&run("search cidr"), &["use terraform_network::{Network, NetworkArgs};"]);

    user.write("infra/modules/network/variables.tf", second());
    assert_has(&user.refused(1, "codegen --check --manifest infra/cratewright.toml"), &["cratewright.lock"]);
    user.empty_cache();
    let staged = user.git("ls-files --stage");
    let expected = run("diff ../../clone/infra/modules/network modules/network");
    assert_has(&expected, &["zones", "default"]);
    assert_eq!([run("diff"), run("update")], [expected.clone(), expected]);
    assert_eq!(user.git("ls-files --stage"), staged);
    run("codegen --check");
}

#[test]
fn mistakes_are_named() {
    let user = User::new("module-mistakes");
    user.write("a/net/main.tf", FIRST);
    user.write("b/net/main.tf", FIRST);
    user.write("broken/main.tf", "\nvariable {");
    user.write("empty/README.md", "");
    let untagged = user.release("untagged", "stable", &[("main.tf", FIRST)]);
    user.run("add module:a/net");
    for (arguments, expected) in [
        ("add module:", "needs an address"),
        ("add module:./absent", "absent: cannot read it"),
        ("add module:./empty", "empty: this is no Terraform module"),
        ("add module:./broken", "broken/main.tf: line 2"),
        ("add module:./b/net", "`--name` adds another"),
        ("add module:./b/net --name 2nd", "cannot name a package"),
        ("add clay --name other", "takes no `--name`"),
        (&format!("add module:{untagged}"), "no tag for any release"),
        (&format!("add module:{untagged}//absent?ref=stable"), "cannot read it"),
        ("generate empty --out sdks", "empty: this folder has neither"),
    ] {
        assert_has(&user.refused(2, arguments), &[expected]);
    }
    assert_has(&user.run("add module:./b/net --name other-net"), &["terraform-other-net = {"]);
}

#[test]
fn a_repository_is_pinned_by_its_tags_whatever_their_form() {
    let user = User::new("module-git");
    for (repository, prefix, wanted) in [("a", "v", "@1.0.0"), ("b", "", "@1.0.0"), ("c", "net/v", "?ref=net/v1.0.0")] {
        let release =
            |version, text: &str| user.release(repository, &format!("{prefix}{version}"), &[("net/main.tf", text)]);
        let url = release("1.0.0", FIRST);
        release("1.10.0", &second());
        release("2.0.0-rc.1", "");
        user.run(&format!("add module:git::{url}//net{wanted} --name {repository}"));
        assert_has(&generated(&user), &[&format!("\"git::{url}//net?ref={prefix}1.0.0\"")]);
        user.commit();
        assert_has(&user.run(&format!("update {repository}")), &["1.0.0 to 1.10.0", "zones"]);
        assert_has(&generated(&user), &[&format!("\"git::{url}//net?ref={prefix}1.10.0\"")]);
        user.empty_cache();
        assert_has(&user.run("diff"), &["1.0.0 to 1.10.0", "zones"]);
    }
}

/// Git's own setting for mirrors takes the place of a host that wants a password.
#[test]
fn a_password_in_the_address_reaches_neither_the_crate_nor_a_report() {
    let user = User::new("module-password");
    user.release("net", "v1.0.0", &[("main.tf", FIRST)]);
    user.release("net", "v1.1.0", &[("main.tf", &second())]);
    user.git(&format!("config --global url.file://{}/.insteadOf https://me:SECRET@git.test/", user.dir.display()));
    let run = |arguments| testkit::printed(&user.cratewright(arguments).output().unwrap());
    let added = run("add module:git::https://me:SECRET@git.test/net?ref=v1.0.0");
    assert_has(&added, &["without the credentials in its address", "terraform-net = {"]);
    user.commit();
    let updated = run("update --format json");
    assert_has(&updated, &["zones"]);
    assert_has(&generated(&user), &["\"git::https://git.test/net?ref=v1.1.0\""]);
    for text in [added, updated, run("diff --format markdown"), generated(&user)] {
        assert!(!text.contains("SECRET"), "{text}");
    }
}

#[test]
fn a_branch_is_held_by_the_lock_file_until_it_is_updated() {
    let user = User::new("module-branch");
    let url = user.release("terraform-acme-net", "old", &[("main.tf", FIRST)]);
    assert_has(&user.run(&format!("add module:{url}?ref=main")), &["terraform-acme-net = {"]);
    user.release("terraform-acme-net", "new", &[("main.tf", &second())]);
    user.run("codegen --check");
    assert_has(&user.run("update"), &["zones"]);
}

#[test]
fn a_registry_is_asked_through_either_engine() {
    let Some(tools) = testkit::tools() else { return };
    let user = User::new("module-registry");
    let (registry, path) = (Server::start(), "/modules/acme/vpc/aws");
    for (version, text) in [("1.0.0", FIRST), ("1.1.0", &second())] {
        let url = user.release("vpc", version, &[("main.tf", text)]);
        registry.set(
            &format!("{path}/{version}/download"),
            super::registry::Reply::Module(format!("git::{url}?ref={version}")),
        );
    }
    let versions = json!([{ "version": "1.0.0" }, { "version": "1.1.0" }]);
    registry.set_json(&format!("{path}/versions"), &json!({ "modules": [{ "versions": versions }] }));
    // This takes the place of discovering the host's services, so its name is never looked up.
    let host =
        format!("host \"registry.test\" {{\n  services = {{ \"modules.v1\" = \"{}/modules/\" }}\n}}\n", registry.url);
    user.write("../engine.rc", host);

    let mut made = Vec::new();
    for engine in [CONDA.dir().join("bin/tofu"), tools.other_engine("terraform")] {
        let bin = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(&engine, bin.path().join(engine.file_name().unwrap())).unwrap();
        let usual = env::var_os("PATH").unwrap();
        let usual = env::split_paths(&usual).filter(|dir| !dir.join("tofu").exists());
        let path = env::join_paths([bin.path().to_owned()].into_iter().chain(usual)).unwrap();
        let command = |arguments: &str| {
            let mut command = user.cratewright(arguments);
            command.env("PATH", &path).env("TF_CLI_CONFIG_FILE", user.dir.join("engine.rc"));
            command.env("CHECKPOINT_DISABLE", "1");
            command
        };
        assert_has(&succeed(&mut command("add module:registry.test/acme/vpc/aws@1.0.0")), &["terraform-aws-vpc = {"]);
        assert_has(&generated(&user), &["\"registry.test/acme/vpc/aws\"", "\"1.0.0\""]);
        assert_has(&succeed(&mut command("update")), &["1.0.0 to 1.1.0", "zones"]);
        assert_has(&testkit::fail(&mut command("update aws-vpc@9.0.0")), &["module:registry.test/acme/vpc/aws@9.0.0"]);
        registry.requests();
        user.run("codegen --check");
        assert_eq!(registry.requests(), [""; 0]);
        made.push((user.read("cratewright.lock"), tree(&user.path("generated"))));
        user.empty_cache();
        fs::remove_file(user.path("cratewright.toml")).unwrap();
        fs::remove_file(user.path("cratewright.lock")).unwrap();
    }
    assert!(made[0] == made[1], "the engines give different crates");
}
