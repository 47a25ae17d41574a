//! Repairs that must come before parsing, because the damage changes how the Markdown is read.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use regex::{Captures, Regex};

/// The scheme of the autolink that carries a `ref` shortcode through the parser.
pub(super) const REF_SCHEME: &str = "schema-ref:";

enum With {
    Template(&'static str),
    Function(fn(&Captures<'_>) -> String),
}

/// Each repair is a literal that must be present, which spares most text the pattern; the pattern; and the result.
const REPAIRS: &[(&str, &str, With)] = &[
    // Line ends of Windows and of old Macs.
    ("\r", r"\r\n?", With::Template("\n")),
    // A name in each language's spelling. It may straddle a code span, so the parser cannot be left to find it.
    ("<span pulumi-lang", r#"(?s)<span pulumi-lang.*?">(.*?)</span>"#, With::Template("$1")),
    // A shortcode of Pulumi's site that links to an item. As an autolink, it passes the parser in one piece.
    ("{{%", r"\{\{% *ref +([^\x00- <>]+?) *%\}\}", With::Template("<schema-ref:$1>")),
    // That site's other shortcodes, such as `{{% examples %}}`, some of which lack a brace or their partner.
    ("{%", r"\{?\{% */?examples? *%\}\}?|\{\{%[^%\n]*%\}\}", With::Template("")),
    // A marker for line breaks that the bridge's generator left in import instructions.
    ("<break>", "<break>", With::Template("")),
    // `100%!,(MISSING)` for `100%,`: the text went through Go's `Sprintf` as a format string.
    ("(MISSING)", r"(?s)%!(.)\(MISSING\)([A-Z]|\n|\z)?", With::Function(restore_percent)),
    // A link that rewrapping split between its text and its address.
    ("]\n", r"\]\n *\((<?https?://)", With::Template("]($1")),
    // A link that rewrapping split inside its address.
    ("](http", r"(\]\(https?://[^ )\n]+)[ \n]([^ )\n\x22'(]+\))", With::Template("$1$2")),
    // `** Note **`, which the spaces inside the asterisks keep from being bold.
    ("** ", r"(?m)(^|\. )\*\* ([^*\n]+) \*\*", With::Template("$1**$2**")),
    // Indentation that came along from the Go source which held the text, and would be read as a code block.
    ("\n\t\t", r"(?m)^\t{2,}", With::Template("")),
    // Front matter that was left on from the Terraform provider's own page.
    ("\nsubcategory: ", r"(?s)\A[#+\- \n]*subcategory: .*?\n---\n+(?:# [^\n]*)?", With::Template("")),
    // Sentences that a generator appended would otherwise continue the last item of a list.
    ("* ", r"(?m)^( *\* .*)\n(Possible values are|Default value is|Each value may be)", With::Template("$1\n\n$2")),
    // Import instructions that lost their line breaks and colons.
    ("* ", r"(formats|forms|For example)((?: ?\* (?:`[^`\n]*`|[^ \n]+))+) ?", With::Function(restore_bullets)),
    // A heading of those instructions that ran into the paragraph after it.
    ("### Importing", r"(?m)^(### Importing (?:IAM [a-z]+|Audit Configs)) +([A-Z])", With::Template("$1\n\n$2")),
    // Two of their sentences that lost the colon and the space after it.
    ("identifiersthe", "identifiersthe", With::Template("identifiers: the")),
    ("**Custom Roles**I", r"(\*\*Custom Roles\*\*)I", With::Template("$1: I")),
];

static COMPILED: LazyLock<Vec<(Finder<'static>, Regex)>> =
    LazyLock::new(|| REPAIRS.iter().map(|(literal, pattern, _)| (Finder::new(literal), compile(pattern))).collect());

pub(super) fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant that tests have compiled")
}

pub(super) fn text(description: &str) -> Cow<'_, str> {
    // A leading comma or bracket is what remains of an annotation such as `(Optional, Beta), `.
    let mut text = Cow::Borrowed(description.trim_start_matches([',', ')', ' ', '\t', '\r', '\n']).trim_end());
    if !text.bytes().any(|byte| matches!(byte, b'\r' | b'<' | b'%' | b']' | b'*' | b'\t' | b'#'))
        && !text.contains("sthe")
    {
        return text;
    }
    for ((literal, pattern), (.., with)) in COMPILED.iter().zip(REPAIRS) {
        if literal.find(text.as_bytes()).is_none() {
            continue;
        }
        let repaired = match with {
            With::Template(template) => pattern.replace_all(&text, *template),
            With::Function(function) => pattern.replace_all(&text, function),
        };
        if let Cow::Owned(repaired) = repaired {
            text = Cow::Owned(repaired);
        }
    }
    text
}

/// Undoes Go's `Sprintf` on text that was no format string. It swallowed spaces and a full stop after the `%`, and
/// quoted the character after those.
fn restore_percent(damage: &Captures<'_>) -> String {
    let quoted = &damage[1];
    let next = damage.get(2).map(|next| next.as_str());
    let lost = match quoted {
        " " | "\n" if next.is_some() => ".",
        _ if quoted.starts_with(char::is_lowercase) => " ",
        _ => "",
    };
    format!("%{lost}{quoted}{}", next.unwrap_or_default())
}

fn restore_bullets(collapsed: &Captures<'_>) -> String {
    format!("{}:\n\n{}\n\n", &collapsed[1], collapsed[2].replace(" * ", "\n* "))
}
