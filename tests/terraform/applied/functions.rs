//! Every function of the engine, called through its typed form.

use std::any::type_name;
use std::fs;

use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};
use terraform_random::terraform::functions::*;
use terraform_random::terraform::{self, Map, Ref, SetOf, Value, Variable, call_expanded, list, map};

use crate::Project;
use crate::language::{cases, evaluate};

/// A case whose Rust type says all that the expected value is.
#[track_caller]
fn typed<T: DeserializeOwned>(result: Ref<T>, expected: Json) -> (Value, Json) {
    assert!(!type_name::<T>().contains("Value"), "{result:?} is a {}", type_name::<T>());
    assert!(T::deserialize(&expected).is_ok(), "{expected} is no {}", type_name::<T>());
    (Value::new(result), expected)
}

macro_rules! typed {
    ($($result:expr => $expected:expr,)*) => { vec![$(typed($result, json!($expected))),*] };
}

#[test]
fn each_function_gives_the_value_and_the_type_that_rust_says() {
    let (project, path, text) = (Project::new(), "greeting.txt", "Hi ${name}");
    fs::write(project.path(path), text).unwrap();
    evaluate(&project, |stack| {
        let names = stack.variable("names", Variable::<Vec<String>>::new().default(["b", "a", "b"]));
        let zones = stack.variable("zones", Variable::<SetOf<String>>::new().default(["y", "x"]));
        let sizes = stack.variable("sizes", Variable::<Map<f64>>::new().default([("s", 1), ("l", 3)]));
        let none = stack.variable("none", Variable::<String>::new().optional());
        let (noon, later) = ("2030-01-02T12:00:00Z", "2030-01-02T13:30:00Z");
        let collections = typed![
            chunklist(names, 2) => json!([["b", "a"], ["b"]]),
            coalesce(list![none, "", "c"]) => "c",
            coalescelist([slice(names, 0, 0), names]) => ["b", "a", "b"],
            compact(list![none, "", "c"]) => ["c"],
            concat(list![names, ["c"]]) => ["b", "a", "b", "c"],
            concat(names.map(|name| [name])) => ["b", "a", "b"],
            contains(zones, "x") => true,
            csvdecode("k,v\n1,2") => json!([{ "k": "1", "v": "2" }]),
            distinct(names) => ["b", "a"],
            element(names, 4) => "a",
            ephemeralasnull(names.at(0)) => "b",
            flatten(names.map(|_| [zones])) => ["x", "y", "x", "y", "x", "y"],
            index(names, "a") => 1,
            keys(sizes) => ["l", "s"],
            length(zones) => 2,
            lookup(sizes, "m", 2) * 2 => 4,
            matchkeys([1, 2, 3], names, ["b"]) => [1, 3],
            merge(list![sizes, [("l", 4)]]) => json!({ "l": 4, "s": 1 }),
            nonsensitive(sensitive(names)) => ["b", "a", "b"],
            one(setsubtract(zones, ["x"])) => "y",
            reverse(zones) => ["y", "x"],
            setintersection(list![zones, ["x"]]) => ["x"],
            setproduct(list![zones, ["1"]]).map(|pair| pair.at(0)) => ["x", "y"],
            setunion([zones, toset(names)]) => ["a", "b", "x", "y"],
            sort(names) => ["a", "b", "b"],
            tolist(zones).at(0) => "x",
            tomap(sizes).get("l") => 3,
            transpose([("k", zones)]) => json!({ "x": ["k"], "y": ["k"] }),
            r#try(list![names.at(9), "none"]) => "none",
            values(sizes) => [3, 1],
            zipmap(tolist(zones), [true, false]) => json!({ "x": true, "y": false }),
        ];
        let scalars = typed![
            list![abs(-2), ceil(1.5), floor(1.5), log(8, 2), pow(2, 3), signum(-9)] => [2, 2, 1, 3, 8, -1],
            list![max(list![1, sizes.get("l")]), min(values(sizes)), sum([1, 2]), parseint("ff", 16)] => [3, 1, 3, 255],
            list![alltrue([true, false]), anytrue([true, false]), can(names.at(9))] => [false, true, false],
            list![tobool("true"), issensitive(names)] => [true, false],
            range([1, 6, 2]) => [1, 3, 5],
            tonumber(tostring(7)) => 7,
            list![startswith("ab", "a"), endswith("ab", "a"), strcontains("ab", "b")] => [true, false, true],
            list![upper("a"), lower("A"), title("a b"), strrev("ab"), chomp("a\n")] => ["A", "a", "A B", "ba", "a"],
            list![trim("-a-", "-"), trimprefix("-a-", "-"), trimsuffix("-a-", "-")] => ["a", "a-", "-a"],
            list![trimspace(" a "), indent(1, "a\nb"), substr("abc", 1, 1)] => ["a", "a\n b", "b"],
            list![join("+", split(",", "a,b")), replace("ab", "/[a]/", "c")] => ["a+b", "cb"],
            format("%s-%02d", list!["a", 1]) => "a-01",
            formatlist("%s%d", list![names, 1]) => ["b1", "a1", "b1"],
            templatestring(stack.local("template", text), [("name", "you")]) => "Hi you",
            list![jsonencode([1]), yamlencode([1]), urlencode("a b"), urldecode("a+b")] => ["[1]", "- 1\n", "a+b", "a b"],
            list![base64encode("a"), base64decode("YQ=="), base64gunzip(base64gzip("a"))] => ["YQ==", "a", "a"],
            list![textencodebase64("a", "UTF-16LE"), textdecodebase64("YQA=", "UTF-16LE")] => ["YQA=", "a"],
            list![cidrhost("10.0.0.0/8", 258), cidrnetmask("10.0.0.0/8")] => ["10.0.1.2", "255.0.0.0"],
            cidrsubnet("10.0.0.0/8", 8, 2) => "10.2.0.0/16",
            cidrsubnets("10.0.0.0/8", [8, 16]) => ["10.0.0.0/16", "10.1.0.0/24"],
            cidrcontains("10.0.0.0/8", "10.1.2.3") => true,
            list![timeadd(noon, "1h30m"), formatdate("YYYY", noon)] => [later, "2030"],
            list![timecmp(noon, later), length(timestamp()), length(plantimestamp()), length(uuid())] => [-1, 20, 20, 36],
            list![substr(bcrypt("a", 4), 0, 7), uuidv5("dns", "a.test")] => ["$2a$04$", "7600034a-3201-5b62-8e04-371b8013e2fa"],
        ];
        let files = typed![
            list![basename(abspath(path)), dirname("a/b"), basename(pathexpand("~"))] => [path, "a", "home"],
            list![file(path), base64decode(filebase64(path))] => [text, text],
            templatefile(path, [("name", names.at(0))]) => "Hi b",
            fileexists(terraform::format!("{}/{path}", terraform::path::module())) => true,
            fileset(terraform::path::root(), "*.txt") => [path],
            list![basename(terraform::path::cwd()), terraform::workspace()] => ["work", "default"],
            list![md5(text), filemd5(path)].map(|digest| substr(digest, 0, 8)) => ["9c6939f2", "9c6939f2"],
            list![sha1(text), filesha1(path)].map(|digest| substr(digest, 0, 8)) => ["c28b513e", "c28b513e"],
            list![sha256(text), filesha256(path)].map(|digest| substr(digest, 0, 8)) => ["44f766f1", "44f766f1"],
            list![sha512(text), filesha512(path)].map(|digest| substr(digest, 0, 8)) => ["5d94bb03", "5d94bb03"],
            list![base64sha256(text), filebase64sha256(path)].map(|digest| substr(digest, 0, 8)) => ["RPdm8WYq", "RPdm8WYq"],
            list![base64sha512(text), filebase64sha512(path)].map(|digest| substr(digest, 0, 8)) => ["XZS7A/Ul", "XZS7A/Ul"],
        ];
        let dynamic = cases![
            list![jsondecode("{\"a\": 1}"), yamldecode("a: 1")] => [{ "a": 1 }, { "a": 1 }],
            list![regex("(a)(b)", "ab"), regexall("[ab]", "ab")] => [["a", "b"], ["a", "b"]],
            merge(list![sizes, map! { "a" => "a", "b" => true }]) => { "a": "a", "b": true, "l": 3, "s": 1 },
            call_expanded("cidrhost", list!["10.0.0.0/8", 1]) => "10.0.0.1",
        ];
        [collections, scalars, files, dynamic].concat()
    });

    let mut written = fs::read_to_string(project.path("main.tf.json")).unwrap();
    project.write(|stack| stack.output("o", rsadecrypt("YQ==", "no key")));
    assert!(project.refusal(&[]).contains("Invalid value for \"privatekey\" parameter"));
    written += &fs::read_to_string(project.path("main.tf.json")).unwrap();

    let listed = testkit::succeed(project.0.command("tofu").args(["metadata", "functions", "-json"]));
    let listed: Json = serde_json::from_str(&listed).unwrap();
    let called: Vec<_> =
        written.split('(').filter_map(|text| text.rsplit(|c: char| !c.is_alphanumeric()).next()).collect();
    for name in listed["function_signatures"].as_object().unwrap().keys().filter(|name| !name.contains("::")) {
        assert!(called.contains(&name.as_str()), "no case calls `{name}`");
    }
}
