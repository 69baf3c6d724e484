//! One binary serves HIP 6 and HIP 7, so all that it passes must mean the same to both, and
//! what they do differently must not show.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;

use xtask::stack::Stack;

use crate::support::*;

/// A C program that prints each constant, size and offset that the bindings hold.
fn probe() -> String {
    let bindings = fs::read_to_string(in_repository("hip_sys/src/hip/generated.rs")).unwrap();
    let (mut facts, mut owner) = (Vec::new(), None);
    for line in bindings
        .lines()
        .map(str::trim)
        .filter_map(|line| line.strip_prefix("pub "))
    {
        match line.split([' ', ':']).collect::<Vec<_>>()[..] {
            // It only counts the limits, and is never passed.
            ["const", "hipLimitRange", ..] => {}
            ["const", name, ..] => facts.push(name.to_owned()),
            ["struct" | "union", name, "{"]
                if name != "Functions" && !name.contains("__bindgen") =>
            {
                owner = Some(name)
            }
            ["struct" | "union" | "type", ..] => owner = None,
            // What is reserved may shrink as fields are added.
            [field, "", ..] if !field.starts_with('_') && !field.starts_with("reserved") => {
                let field = field.trim_end_matches('_');
                facts.extend(owner.iter().flat_map(|owner| {
                    [
                        format!("sizeof(struct {owner})"),
                        format!("offsetof(struct {owner}, {field})"),
                    ]
                }));
            }
            _ => {}
        }
    }
    let mut source = "#include <hip/hip_runtime_api.h>\n#include <stddef.h>\n#include <stdio.h>\nint main(void) {\n".to_owned();
    for fact in facts {
        writeln!(source, "printf(\"{fact} = %ld\\n\", (long)({fact}));").unwrap();
    }
    source + "}\n"
}

/// Those facts, and the prototype of each function that is bound, in one release's headers.
fn facts(stack: Stack) -> BTreeMap<String, String> {
    let folder = new_folder();
    fs::write(folder.path().join("probe.c"), probe()).unwrap();
    let flags = [
        "-D__HIP_PLATFORM_AMD__",
        "-w",
        "-aux-info",
        "prototypes",
        "probe.c",
        "-o",
        "probe",
        "-I",
    ];
    command("cc")
        .current_dir(&folder)
        .args(flags)
        .arg(stack.prefix().unwrap().join("include"))
        .succeeds();
    let values = command(folder.path().join("probe")).succeeds().out;
    let mut facts: BTreeMap<_, _> = values
        .lines()
        .map(|line| line.split_once(" = ").unwrap())
        .map(|(fact, value)| (fact.into(), value.into()))
        .collect();
    let prototypes = fs::read_to_string(folder.path().join("prototypes")).unwrap();
    let bound = fs::read_to_string(in_repository("hip_sys/src/hip/generated.bindgen")).unwrap();
    for function in bound
        .lines()
        .filter_map(|line| line.strip_prefix("--allowlist-function="))
    {
        let (_, rest) = prototypes.split_once(&format!("{function} (")).unwrap();
        // A pointer to const is passed as any other is.
        facts.insert(
            function.into(),
            rest.lines().next().unwrap().replace("const ", ""),
        );
    }
    facts
}

#[test]
fn every_layout_constant_and_prototype_is_the_same_in_both() {
    let (old, new) = (facts(Stack::Hip6_4), facts(Stack::Hip7));
    assert!(old.len() > 500, "{old:?}");
    let changed: Vec<_> = old
        .iter()
        .filter(|(fact, value)| new[*fact] != **value)
        .map(|(fact, value)| (fact, value, &new[fact]))
        .collect();
    assert!(changed.is_empty(), "{changed:#?}");
}

#[test]
fn a_fault_on_one_gpu_leaves_the_other_usable_on_each() {
    for (stack, lost) in [
        (None, "0"),
        (Some(Stack::Hip6_4), "1"),
        (Some(Stack::Hip7), "0"),
        (Some(Stack::Hip7), "1"),
    ] {
        let outcome = test_program("faulty_gpu.c")
            .arg(lost)
            .envs(stack.map(|stack| ("REDSHIM_ROCM", stack.prefix().unwrap())))
            .env("REDSHIM_SIM_GPUS", "2")
            .succeeds();
        assert_mentions(
            &outcome.log,
            &[&format!(
                "a kernel on device {lost} reached outside its memory"
            )],
        );
    }
}
