//! The parts of NVIDIA's driver that redshim lacks, and the way round each.

/// The starts of its files' names on Linux and Windows, its title, and the advice.
const ABSENT: [([&str; 2], &str, &str); 4] = [
    (
        ["libnvcuvid.so", "nvcuvid.dll"],
        "video decoder, NVDEC",
        "Decode on the CPU, or by VA-API or AMF. With ffmpeg, leave out `-hwaccel cuda` and the `_cuvid` codecs, and start the filters with `hwupload_cuda`",
    ),
    (
        ["libnvidia-encode.so", "nvencodeapi64.dll"],
        "video encoder, NVENC",
        "Encode on the CPU, or by VA-API or AMF. With ffmpeg, end the filters with `hwdownload`, and choose a codec such as `libx264`",
    ),
    (
        ["libnvoptix.so", "nvoptix.dll"],
        "ray tracer, OptiX",
        "Choose the program's plain CUDA renderer",
    ),
    (
        ["libnvidia-opticalflow.so", "nvofapi64.dll"],
        "optical flow engine",
        "Choose a method that runs on CUDA kernels or the CPU",
    ),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Absent {
    title: &'static str,
    pub advice: &'static str,
}

impl Absent {
    /// How the names of their files start on Linux.
    pub fn files() -> impl Iterator<Item = &'static str> {
        ABSENT.iter().map(|([linux, _], ..)| *linux)
    }

    pub fn named(file: &str) -> Option<Self> {
        let file = file.to_ascii_lowercase();
        let mut all = ABSENT
            .iter()
            .filter(|(starts, ..)| starts.iter().any(|start| file.starts_with(start)));
        all.next().map(|&(_, title, advice)| Self { title, advice })
    }
}

impl std::fmt::Display for Absent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "NVIDIA's {}, which redshim lacks and no update of a driver will bring",
            self.title
        )
    }
}
