//! Arrays, textures and surfaces.

use crate::conformance::check_api;
use crate::support::*;

macro_rules! areas {
    ($($test:ident: $area:literal $packed_formats:literal,)*) => {$(
        #[test]
        fn $test() {
            check_api($area, $packed_formats);
        }
    )*};
}

areas! {
    arrays: "array" "cpu",
    format_80_as_packed_words: "format80" "gpu",
    objects: "texture" "cpu",
    references: "reference" "cpu",
    sampling: "sampling" "cpu",
    surfaces: "surface" "cpu",
}

#[test]
fn by_default_format_80_differs_only_in_refusing_asynchronous_copies() {
    let outcome = command(in_repository("tests/api/check"))
        .args([
            "--only", "format80", "--", LAUNCHER, "run", "--device", "sim", "--",
        ])
        .env("CUDA_HOME", &TOOLKIT.home)
        .outcome();
    assert_mentions(&outcome.out, &["[format80] 61 of 93 lines match"]);
    let same = [
        "channels",
        "descriptors",
        "handle_reuse",
        "texture",
        "surface",
    ];
    let differences = outcome
        .out
        .lines()
        .filter_map(|line| line.strip_prefix("format80: "));
    for line in differences {
        assert!(
            !same.iter().any(|case| line.starts_with(case)) && !line.contains(", sync,"),
            "{line}"
        );
    }
}

#[test]
fn objects_end_with_their_context_and_leave_nothing_behind() {
    on_simulator(program("tests/programs/texture_lifetimes.c")).succeeds();
}

/// Between them, these reach every intrinsic that the lowering has.
const INSTRUCTIONS: [&str; 13] = [
    "tex.1d.v4.s32.s32 {a, b, c, d}, [h, {a}]",
    "tex.grad.acube.v4.f32.f32 {a, b, c, d}, [h, {a, b, c, d}], {a, b, c, c}, {b, c, d, d}",
    "tex.level.3d.v2.f16x2.f32 {a, b}, [h, {a, b, c, d}], d, {c, d, a, a}",
    "tld4.g.2d.v4.f32.f32 {a, b, c, d}, [h, {a, b}]",
    "txq.channel_data_type.b32 c, [h]",
    "suld.b.a2d.v2.b16.trap {a, b}, [h, {a, b, c, d}]",
    "sust.b.3d.b8.clamp [h, {a, b, c, d}], {d}",
    "sust.p.1d.v2.b32.zero [h, {a}], {c, d}",
    "sured.b.add.2d.u32.trap [h, {a, b}], c",
    "sured.p.min.2d.b32.trap [h, {a, b}], c",
    "sured.p.max.2d.b32.trap [h, {a, b}], c",
    "sured.b.and.1d.b32.zero [h, {a}], c",
    "sured.b.or.1d.b32.zero [h, {a}], c",
];

#[test]
fn the_instructions_compile_for_other_generations() {
    let folder = new_folder();
    let source = folder.path().join("images.ptx");
    let text = format!(
        ".version 8.1\n.target sm_80\n.address_size 64\n.visible .entry images(.param .u64 data) {{
         .reg .b32 a, b, c, d; .reg .b64 h, p;
         ld.param.u64 p, [data]; ld.u64 h, [p+16]; ld.v4.b32 {{a, b, c, d}}, [p];
         {}; st.v4.b32 [p], {{a, b, c, d}}; }}",
        INSTRUCTIONS.join(";\nst.volatile.v4.b32 [p], {a, b, c, d};\n")
    );
    std::fs::write(&source, text).unwrap();
    for arch in ["gfx1030", "gfx1201"] {
        let output = folder.path().join(arch);
        command(LAUNCHER)
            .arg("compile")
            .arg(&source)
            .args(["--arch", arch, "-o"])
            .arg(&output)
            .succeeds();
        assert!(std::fs::read(output).unwrap().starts_with(b"\x7fELF"));
    }
}
