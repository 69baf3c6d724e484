//! Several inputs as one module.

#![allow(clippy::unwrap_used, reason = "this is how a test fails")]

use ptx::{Error, ErrorKind, Gpu, Module};

fn link(bodies: &[&str]) -> Result<Module, Error> {
    let header = ".version 8.0\n.target sm_80\n.address_size 64\n";
    let texts: Vec<_> = bodies
        .iter()
        .map(|body| format!("{header}{body}"))
        .collect();
    let inputs = ["first", "second", "third"].into_iter().zip(&texts);
    Module::link(
        &inputs
            .map(|(name, text)| (name, text.as_bytes()))
            .collect::<Vec<_>>(),
    )
}

fn ir(module: &Module) -> String {
    module
        .lower_standalone(&Gpu::from_name("gfx1100").unwrap())
        .unwrap()
}

fn variables(module: &Module) -> Vec<(&str, usize)> {
    let variables = module.interface().variables.iter();
    variables.map(|it| (&*it.name, it.size)).collect()
}

const CALLER: &str = ".extern .func (.reg .b32 r) f();
    .visible .entry k() { .reg .b32 x; call (x), f; }";

fn returning(linkage: &str, value: u32) -> String {
    format!("{linkage} .func (.reg .b32 r) f() {{ add.u32 r, 1, {value}; }}")
}

#[test]
fn a_visible_function_replaces_a_weak_one_and_an_internal_one_is_not_seen() {
    let (weak, visible) = (returning(".weak", 1111), returning(".visible", 2222));
    for order in [[CALLER, &weak, &visible], [&visible, CALLER, &weak]] {
        let ir = ir(&link(&order).unwrap());
        assert!(ir.contains("2222") && !ir.contains("1111"), "{ir}");
    }
    let error = link(&[CALLER, &returning("", 1)]).err().unwrap();
    assert!(
        error
            .to_string()
            .starts_with("first, line 5, column 40: `f` is never defined"),
        "{error}"
    );
}

#[test]
fn clashing_definitions_are_faults() {
    let visible = returning(".visible", 1);
    let error = link(&[&visible, &visible]).err().unwrap();
    assert!(error.to_string().starts_with("second, line 4,"), "{error}");
    let error = link(&[CALLER, ".visible .func f() {}"]).err().unwrap();
    assert!(error.message().contains("does not match"), "{error}");
}

#[test]
fn an_undefined_name_matters_only_within_reach_of_a_kernel() {
    assert!(link(&[".extern .func g(); .visible .func f() { call g; } .entry k() {}"]).is_ok());
    let text = format!(".version 8.0\n.target sm_80\n{CALLER}");
    assert!(Module::check("alone", text.as_bytes()).is_ok());
    assert!(Module::parse(text.as_bytes()).is_err());

    let module =
        link(&[".extern .func cudaLaunchDevice(); .entry k() { call cudaLaunchDevice; }"]).unwrap();
    let reason = module.interface().kernels[0].unsupported.as_ref();
    assert_eq!(reason.map(Error::kind), Some(ErrorKind::Unsupported));
}

#[test]
fn variables_are_shared_or_kept_apart_by_their_linkage() {
    let module = link(&[
        ".extern .global .u32 a; .global .u8 own; .common .global .u8 c[2]; .global .u64 p = a;",
        ".visible .global .u32 a = 7; .visible .global .u16 own; .common .global .u8 c[9];",
    ])
    .unwrap();
    let found = variables(&module);
    assert_eq!(found[1..], [("p", 8), ("a", 4), ("own", 2), ("c", 9)]);
    assert_ne!(found[0].0, "own");
    assert_eq!(
        module.interface().variables[1].initial_bytes(&[10, 20, 30, 40, 50]),
        30_u64.to_le_bytes()
    );
}

#[test]
fn a_function_has_one_address_in_every_input() {
    let taking = |name| format!(".weak .func f() {{}} .global .u64 {name} = f;");
    let module = link(&[&taking("a"), &taking("b")]).unwrap();
    assert_ne!(module.interface().variables[0].initial_bytes(&[]), [0; 8]);
    assert_eq!(
        module.interface().variables[0].initial_bytes(&[]),
        module.interface().variables[1].initial_bytes(&[])
    );
}
