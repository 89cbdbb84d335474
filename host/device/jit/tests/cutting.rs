//! What the compiler is given.

use super::*;

fn cut(name: &'static str, constants: &[(usize, u32)], shape: Shape) -> String {
    Jit::without_disk(Echo::default()).text(name, constants, shape)
}

#[test]
fn an_entry_point_comes_with_the_header_and_only_what_it_names() {
    let expected = ".version 7.0\n.target sm_75\n.address_size 64\n\
        .extern .shared .align 16 .b8 dynamic_shared[];\n\
        .visible .entry first_too()\n\n.maxntid 128, 1, 1\n.minnctapersm 4\n\
        {\n\tmov.u32 %r1, dynamic_shared;\n}\n.file\t1 \"/a;b/{c}.rs\"\n";
    assert_eq!(cut("first_too", &[], Shape { blocks_per_sm: 4, ..SHAPE }), expected);
}

#[test]
fn functions_prototypes_and_variables_are_followed() {
    let ptx = cut("first", &[], SHAPE);
    assert_eq!(ptx.matches("func_retval0) outer").count(), 2);
    for kept in [".func inner", "{generic(table_$_0)};", "= {1, 2, 3};", "[%rd1];\n}"] {
        assert!(ptx.contains(kept), "{kept} is not in {ptx}");
    }
    for dropped in ["first_too", "dynamic_shared", "minnctapersm", "debug"] {
        assert!(!ptx.contains(dropped), "{dropped} is in {ptx}");
    }
}

#[test]
fn constants_are_replaced_as_whole_words_in_callees_too() {
    let ptx = cut("first", &[(1, 10), (12, u32::MAX), (2, 30)], SHAPE);
    for line in ["%r1, 10;", "%r2, 4294967295;", "%r1, 30;"] {
        assert!(ptx.contains(line), "{line} is not in {ptx}");
    }
}

#[test]
fn an_entry_point_keeps_its_own_bounds() {
    assert!(cut("bounded", &[], SHAPE).contains("bounded()\n.maxntid 64, 1, 1\n{"));
}

#[test]
fn broken_modules_are_errors_that_say_why() {
    let jit = Jit::without_disk(Echo::default());
    for (ptx, name, cause) in [
        (MODULE, "outer", "no entry point named outer"),
        (MODULE, "hidden", "no entry point named hidden"),
        ("", "k", "no entry point"),
        (".version 7.0\n.entry k() { {}", "k", "line 2"),
        ("#include <é>;", "k", "line 1"),
        (".entry k() { mov.u32 %r1, SPEC_32; }", "k", "SPEC_32"),
    ] {
        let error =
            jit.kernel(ptx, (name, None), &[0; spec::COUNT], SHAPE).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn no_prefix_of_a_module_panics() {
    let jit = Jit::without_disk(Echo::default());
    let has_first =
        |&end: &usize| jit.kernel(&MODULE[..end], ("first", None), &[0; 32], SHAPE).is_ok();
    let shortest = (0..=MODULE.len()).filter(has_first).min().unwrap();
    assert!(MODULE[..shortest].ends_with("[%rd1];\n}"));
}

#[test]
fn each_operator_gets_its_own_entry_point() {
    let entry = |number: u32, operator| {
        let name = format!("reduce__{number}");
        let tag = warpblas_simt::tag::of_name(operator);
        format!(
            ".entry {name}(.param .b64 {name}_param_0) {{\n// for type {tag};\nld [{name}_param_0+{number}];\n}}\n"
        )
    };
    let ptx = &*(entry(1, "a::Sum") + &entry(2, "b::Sum")).leak();
    let jit = Jit::without_disk(Echo::default());
    let cut = |operator| jit.kernel(ptx, ("reduce", Some(operator)), &[0; spec::COUNT], SHAPE);
    for (operator, load) in [("b::Sum", "[reduce_param_0+2]"), ("a::Sum", "[reduce_param_0+1]")] {
        let text = cut(operator).unwrap();
        assert!(
            text.contains(".entry reduce(") && text.contains(load) && !text.contains("__"),
            "{text}"
        );
    }
    assert!(cut("c::Sum").unwrap_err().to_string().contains("no kernel reduce for `c::Sum`"));
}
