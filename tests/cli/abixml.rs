//! libabigail's XML in the forms of the versions that are not installed, and when it is damaged.

use crate::support::sandbox::{Outcome, Sandbox};

fn dump(corpus_attributes: &str, body: &str) -> Outcome {
    let sandbox = Sandbox::empty();
    let symbols = "<elf-function-symbols>
        <elf-symbol name='f' type='func-type' binding='global-binding' is-defined='yes'/>
        </elf-function-symbols>";
    sandbox.write(
        "t.abi",
        format!("<abi-corpus {corpus_attributes}>\n{symbols}\n{body}</abi-corpus>\n"),
    );
    sandbox.run("symgate dump t.abi")
}

fn member(name: &str, offset: u32) -> String {
    format!(
        "<data-member layout-offset-in-bits='{offset}'>
        <var-decl name='{name}' type-id='u'/></data-member>"
    )
}

/// A unit in which `f` takes `struct s`, which has these members.
fn unit(members: &[String]) -> String {
    format!(
        "<abi-instr address-size='64' language='LANG_C99'>
        <type-decl name='unsigned int' size-in-bits='32' id='u'/>
        <class-decl name='s' size-in-bits='64' is-struct='yes' id='s'>{}</class-decl>
        <function-decl name='f' elf-symbol-id='f'>
        <parameter type-id='s' name='p'/><return type-id='u'/></function-decl></abi-instr>",
        members.concat()
    )
}

#[test]
fn version_1_counts_bit_fields_from_the_top_of_their_unit() {
    let members = [member("whole", 0), member("three", 29), member("five", 24)];
    dump("", &unit(&members))
        .says("{offset: 4, bit: 0, width: 3, name: three")
        .says("{offset: 4, bit: 3, width: 5, name: five");
}

#[test]
fn version_3_has_its_types_apart_and_names_without_blanks() {
    let body = "<abi-types>
        <type-decl name='void' id='v'/>
        <namespace-decl name='n'>
        <class-decl name='Box&lt;longunsignedint&gt;' size-in-bits='8' id='b'/></namespace-decl>
        <reference-type-def kind='lvalue' type-id='b' id='r'/>
        <function-type id='t'><parameter type-id='r'/><return type-id='v'/></function-type>
        </abi-types>
        <abi-instr address-size='32' language='LANG_C_plus_plus_14'>
        <function-decl name='f' type-id='t' elf-symbol-id='f'/></abi-instr>";
    dump("version='3.0' architecture='elf-intel-80386'", body)
        .says("target: i386")
        .says("fn(&struct n::Box<unsigned long>)");
}

#[test]
fn what_cannot_be_read_whole_is_refused_with_its_line() {
    let sound = unit(&[member("a", 0)]);
    for (body, error) in [
        (
            sound.replace("name='a' type-id='u'", "name='a' type-id='x'"),
            "t.abi:8: no type has this",
        ),
        (sound.replace("bits='64'", "bits='many'"), "t.abi:7: the XML is cut or malformed"),
        (sound.replace("</class-decl>", ""), "t.abi:10: the XML is cut or malformed"),
    ] {
        let outcome = dump("version='2.1'", &body);
        assert_eq!(outcome.status, 2);
        outcome.says(error);
    }
    dump("version='4.0'", &sound).says("version 4 of libabigail's XML is not known");
}
