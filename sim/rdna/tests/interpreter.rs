//! The interpreter alone, on hand-made machine code. What instructions compute is tested in
//! `sim/hsa/tests`, where LLVM is at hand to assemble them.

use Generation::{Rdna2, Rdna3, Rdna4};
use sim_rdna::{
    Access, AddressSpace, Backing, Cause, Code, CodeSpace, Counts, Dispatch, Fault, Generation,
    KernelDescriptor, Machine,
};
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

const ENTRY: u64 = 0x1000;
const S_ENDPGM: u32 = 0xbfb0_0000;
const S_BRANCH_TO_ITSELF: u32 = 0xbfa0_ffff;
const VOP3: u32 = 0xd400_0000;

/// Runs one wave, which finds `argument` in `s[0:1]`.
fn run(
    generation: Generation,
    memory: &AddressSpace,
    words: &[u32],
    argument: u64,
    cancel: &AtomicBool,
) -> Result<Counts, Fault> {
    let code = Code::new(
        generation,
        ENTRY,
        &words
            .iter()
            .flat_map(|word| word.to_le_bytes())
            .collect::<Vec<_>>(),
    );
    let space = CodeSpace::default();
    space.add(code);
    let mut descriptor = [0; KernelDescriptor::SIZE];
    let (argument_pointer, wave32) = (1u16 << 3, 1 << 10);
    descriptor[56..58].copy_from_slice(&(argument_pointer | wave32).to_le_bytes());
    let dispatch = Dispatch {
        kernel: KernelDescriptor::parse(ENTRY, &descriptor),
        grid_size: [32, 1, 1],
        group_size: [32, 1, 1],
        lds_bytes: 512,
        drops_stray_lds_writes: false,
        scratch_bytes: 64,
        arguments: argument,
        packet_address: 0,
        queue_address: 0,
        id: 0,
    };
    dispatch.run(&Machine {
        generation,
        compute_units: 2,
        code: &space,
        memory,
        threads: 1,
        cancel,
        interrupt: &|| {},
    })
}

fn cause_of(words: &[u32]) -> Option<Cause> {
    cause_on(Rdna3, words)
}

fn cause_on(generation: Generation, words: &[u32]) -> Option<Cause> {
    run(
        generation,
        &AddressSpace::default(),
        words,
        0,
        &false.into(),
    )
    .err()
    .map(|fault| fault.cause)
}

/// An instruction with plain operands.
fn encode(generation: Generation, encoding: &str, opcode: u32, mnemonic: &str) -> Vec<u32> {
    let (v0, v1, v2) = (256, 257, 258);
    let vector_sources = match mnemonic {
        "writelane_b32" => 0,
        _ if mnemonic.contains("lane") => v0,
        _ if mnemonic.contains("cndmask") || mnemonic.contains("_ci_") => v0 | v1 << 9,
        _ => v0 | v1 << 9 | v2 << 18,
    };
    // The immediates name the MODE register, the interrupt message and the constant clock.
    let channels = if mnemonic.ends_with("cmpswap") { 3 } else { 1 };
    match encoding {
        "sop1" if mnemonic == "barrier_signal" => vec![0xbe80_0000 | opcode << 8 | 193],
        "sop1" if mnemonic.starts_with("movrels") => vec![0xbe80_0000 | opcode << 8],
        "vop3p" if mnemonic.starts_with("dot2") => {
            vec![0xcc00_0000 | opcode << 16, vector_sources | 3 << 27]
        }
        "ds" if mnemonic.starts_with("gws") => vec![0xd802_0000 | opcode << 18, 0],
        "flat" if generation == Rdna2 => vec![0xdc00_8000 | opcode << 18, 0],
        "smem" if generation == Rdna4 => vec![0xf400_0000 | opcode << 13, 0],
        "flat" if generation == Rdna4 => vec![0xee00_0000 | opcode << 14, 0, 0],
        "mubuf" if generation == Rdna4 => vec![0xc400_0000 | opcode << 14, 0, 0],
        "mimg" if generation == Rdna4 => vec![0xd000_0000 | opcode << 14 | channels << 22, 0, 0],
        "sop1" => vec![0xbe80_0000 | opcode << 8 | 131],
        "sop2" => vec![0x8000_0000 | opcode << 23],
        "sopc" => vec![0xbf00_0000 | opcode << 16],
        "sopk" => vec![0xb000_0000 | opcode << 23 | 1],
        "sopp" => vec![0xbf80_0000 | opcode << 16 | 1],
        "smem" => vec![0xf400_0000 | opcode << 18, 0],
        "vop3" => vec![VOP3 | opcode << 16, vector_sources],
        "vop3p" => vec![0xcc00_0000 | opcode << 16, vector_sources],
        "vopd" => vec![0xc800_0000 | opcode << 17, 0],
        "ds" => vec![0xd800_0000 | opcode << 18, 0],
        "flat" => vec![0xdc02_0000 | opcode << 18, 0],
        "mubuf" => vec![0xe000_0000 | opcode << 18, 0],
        _ => vec![0xf000_0000 | opcode << 18 | channels << 8, 0],
    }
}

fn end_of(generation: Generation) -> u32 {
    if generation == Rdna2 {
        0xbf81_0000
    } else {
        S_ENDPGM
    }
}

#[test]
fn the_opcodes_that_are_refused_are_the_listed_ones() {
    let mut refused = BTreeSet::new();
    for (generation, table) in [
        (Rdna2, include_str!("../src/decode/rdna2.txt")),
        (Rdna3, include_str!("../src/decode/rdna3.txt")),
        (Rdna4, include_str!("../src/decode/rdna4.txt")),
    ] {
        for line in table.lines() {
            let mut words = line.split(' ');
            let (Some(encoding), Some(Ok(first))) =
                (words.next(), words.next().map(str::parse::<u32>))
            else {
                continue;
            };
            for (opcode, mnemonic) in (first..).zip(words) {
                // The second end serves as a literal, or as the target of a branch.
                let code = [
                    encode(generation, encoding, opcode, mnemonic),
                    vec![end_of(generation); 2],
                ]
                .concat();
                // That one waits for other waves.
                if mnemonic != "gws_barrier"
                    && let Some(Cause::UnknownInstruction { name, .. }) =
                        cause_on(generation, &code)
                {
                    refused.insert(name);
                }
            }
        }
    }
    let listed = include_str!("refused.txt")
        .lines()
        .filter(|line| !line.starts_with('#'));
    let listed: BTreeSet<_> = listed.map(String::from).collect();
    assert_eq!(
        refused.symmetric_difference(&listed).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn an_unknown_instruction_matters_only_when_it_is_reached() {
    let (s_nop, unknown) = (0xbf80_0000, VOP3 | 1023 << 16);
    assert_eq!(cause_of(&[S_ENDPGM, unknown, 7]), None);
    let fault = run(
        Rdna3,
        &AddressSpace::default(),
        &[s_nop, unknown, 7],
        0,
        &false.into(),
    )
    .unwrap_err();
    let cause = Cause::UnknownInstruction {
        name: "vop3 opcode 1023".into(),
        words: vec![unknown, 7],
    };
    assert_eq!((fault.cause, fault.pc), (cause, ENTRY + 4));
}

#[test]
fn running_off_the_end_of_the_code_is_a_fault() {
    assert_eq!(cause_of(&[0xbf80_0000]), Some(Cause::WildJump(ENTRY + 4)));
    assert!(matches!(
        cause_of(&[VOP3]),
        Some(Cause::UnknownInstruction { .. })
    ));
}

#[test]
fn an_endless_kernel_can_be_cancelled() {
    let (memory, cancel) = (AddressSpace::default(), AtomicBool::new(false));
    let result = std::thread::scope(|scope| {
        let running = scope.spawn(|| run(Rdna3, &memory, &[S_BRANCH_TO_ITSELF], 0, &cancel));
        std::thread::sleep(std::time::Duration::from_millis(20));
        cancel.store(true, Relaxed);
        running.join().unwrap()
    });
    assert_eq!(result.unwrap_err().cause, Cause::Cancelled);
}

#[test]
fn random_code_stays_within_its_memory() {
    const ENCODINGS: [u32; 17] = [
        0x00, 0x3f, 0x3e, 0x7f, 0x80, 0xb0, 0xbe, 0xc8, 0xcc, 0xd4, 0xd8, 0xdc, 0xe0, 0xf4, 0xc4,
        0xd0, 0xec,
    ];
    let words: Vec<_> = (0..3 * 1024).map(|_| AtomicU32::new(0)).collect();
    let start = words[1024].as_ptr() as u64;
    let (memory, mut random) = (AddressSpace::default(), fastrand::Rng::with_seed(3));
    // SAFETY: `words` outlives the address space.
    unsafe { memory.map(start..start + 4096, Access::Write, Backing::default()) };
    let mut finished = 0;
    for _ in 0..200_000 {
        let mut code: Vec<_> = (0..3)
            .map(|_| random.u32(..) & [!0, random.u32(..), 0xff][random.usize(..3)])
            .collect();
        code[0] = (ENCODINGS[random.usize(..ENCODINGS.len())] << 24)
            ^ (random.u32(..1 << 26) & [!0, random.u32(..)][random.usize(..2)]);
        // Random branches could loop for ever.
        if code.iter().any(|word| {
            matches!(word >> 23, 0x17f | 0x174 | 0x176) || word >> 17 & 0x7fff == 0x6c3b
        }) {
            continue;
        }
        let generation = [Rdna2, Rdna3, Rdna4][random.usize(..3)];
        code.extend([end_of(generation); 3]);
        finished += u32::from(
            run(
                generation,
                &memory,
                &code,
                start + random.u64(..4096),
                &false.into(),
            )
            .is_ok(),
        );
    }
    let touched = |part: &[AtomicU32]| part.iter().any(|word| word.load(Relaxed) != 0);
    assert_eq!(
        words.chunks(1024).map(touched).collect::<Vec<_>>(),
        [false, true, false]
    );
    assert!(finished > 10_000, "only {finished} programs were valid");
}

#[test]
fn overlapping_mappings_are_counted() {
    let bytes: Vec<_> = (0..16).map(|_| AtomicU32::new(0)).collect();
    let (start, memory) = (bytes.as_ptr() as u64, AddressSpace::default());
    let allows = |from, to: u64, access| {
        memory.with_view(|mut view| view.check(start + from, to - from, access).is_ok())
    };
    // SAFETY: `bytes` outlives the address space.
    unsafe {
        memory.map(start..start + 40, Access::Write, Backing::default());
        memory.map(start + 20..start + 60, Access::Read, Backing::default());
    }
    assert!(allows(0, 60, Access::Read) && allows(0, 40, Access::Write));
    assert!(!allows(0, 61, Access::Read) && !allows(0, 41, Access::Write));
    memory.unmap(start..start + 40, Access::Write);
    assert!(allows(20, 60, Access::Read));
    assert!(!allows(19, 60, Access::Read) && !allows(20, 21, Access::Write));
    assert!(!allows(20, u64::MAX, Access::Read));
}

#[test]
fn an_access_may_span_ranges_whose_memory_is_apart() {
    let words: Vec<_> = (0..4).map(AtomicU32::new).collect();
    let (host, memory) = (words.as_ptr() as u64, AddressSpace::default());
    for (address, word) in [(0x1000, 3), (0x1004, 1)] {
        let distance = (host + 4 * word).wrapping_sub(address);
        let backing = Backing {
            distance,
            is_across_pcie: false,
        };
        // SAFETY: `words` outlives the address space.
        unsafe { memory.map(address..address + 4, Access::Write, backing) };
    }
    let mut bytes = [0; 8];
    memory.with_view(|mut view| {
        view.read(0x1000, &mut bytes).unwrap();
        view.write(0x1002, &[0, 0, 9, 0]).unwrap();
        view.copy(0x1003, 0x1004, 2).unwrap();
        assert!(view.write(0x1002, &[7; 8]).is_err());
    });
    assert_eq!(bytes, [3, 0, 0, 0, 1, 0, 0, 0]);
    assert_eq!(
        words.iter().map(|it| it.load(Relaxed)).collect::<Vec<_>>(),
        [0, 0, 2, 3 | 9 << 24]
    );
}
