//! Rust's cudarc: a kernel compiled by NVRTC, run on two streams that share a buffer.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};

const SOURCE: &str = r#"
extern "C" __global__ void scale_add(int *values, int count, int factor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] = values[i] * factor + i;
}"#;
const COUNT: i32 = 3000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let context = CudaContext::new(0)?;
    let module = context.load_module(cudarc::nvrtc::compile_ptx(SOURCE)?)?;
    let kernel = module.load_function("scale_add")?;
    let (first, second) = (context.default_stream(), context.new_stream()?);
    let mut values = first.clone_htod(&vec![1; COUNT as usize])?;
    for (stream, factor) in [(&first, 2), (&second, 3)] {
        let mut launch = stream.launch_builder(&kernel);
        launch.arg(&mut values).arg(&COUNT).arg(&factor);
        // SAFETY: those are the kernel's parameters.
        unsafe { launch.launch(LaunchConfig::for_num_elems(COUNT as u32)) }?;
    }
    let expected: Vec<_> = (0..COUNT).map(|i| (2 + i) * 3 + i).collect();
    assert_eq!(first.clone_dtoh(&values)?, expected);
    println!("two_streams: right");
    Ok(())
}
