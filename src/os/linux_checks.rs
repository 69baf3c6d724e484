//! What `redshim doctor` needs to know about a Linux machine.

use std::collections::BTreeSet;
use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::doctor::Finding;
use crate::run::Device;

pub const SYSTEM_FOLDERS: [&str; 4] = [
    "/usr/lib/x86_64-linux-gnu",
    "/usr/lib64",
    "/usr/lib",
    "/usr/lib/wsl/lib",
];

pub const RIVAL_ADVICE: &str = "Start programs with `redshim run`, which outranks it. Add --audit \
    for one that opens it by its path.";

pub fn system_name() -> String {
    let read = |path| fs::read_to_string(path).unwrap_or_default();
    let (about, kernel) = (read("/etc/os-release"), read("/proc/sys/kernel/osrelease"));
    let name = about
        .lines()
        .find_map(|line| line.strip_prefix("PRETTY_NAME="));
    format!(
        "{}, kernel {}",
        name.unwrap_or("Linux").trim_matches('"'),
        kernel.trim()
    )
}

/// Whether the kernel's compute driver has a GPU, and this machine or container its device.
pub fn has_amd_gpu() -> bool {
    Path::new("/dev/kfd").exists() && !render_nodes(Path::new("/")).is_empty()
}

/// The device file of each GPU that the compute driver lists. It lists CPUs too, with no SIMD units.
fn render_nodes(root: &Path) -> Vec<PathBuf> {
    let nodes = fs::read_dir(root.join("sys/class/kfd/kfd/topology/nodes"));
    let device = |node: fs::DirEntry| {
        let text = fs::read_to_string(node.path().join("properties")).ok()?;
        let property = |name| text.lines().find_map(|line| line.strip_prefix(name));
        property("simd_count ").filter(|&count| count != "0")?;
        Some(root.join(format!("dev/dri/renderD{}", property("drm_render_minor ")?)))
    };
    nodes
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(device)
        .collect()
}

pub fn gpu_access(device: Device) -> Vec<Finding> {
    access_under(Path::new("/"), device)
}

fn access_under(root: &Path, device: Device) -> Vec<Finding> {
    const CHECK: &str = "permissions";
    // Without a GPU, only one who asks for it is let down.
    let lack = |detail: &str, fix| match device {
        Device::Amd => Finding::fault(CHECK, detail, fix),
        _ => Finding::warning(CHECK, detail, fix),
    };
    let mut files = render_nodes(root);
    if files.is_empty() {
        let detail = "there is no AMD GPU: the kernel lists none behind /dev/kfd, so programs can run only on the simulator";
        return vec![lack(
            detail,
            "If this machine has a Radeon, load its driver: `sudo modprobe amdgpu`.",
        )];
    }
    files.insert(0, root.join("dev/kfd"));
    let check = |path: &PathBuf| {
        let name = path.display();
        match File::options().read(true).write(true).open(path) {
            Ok(_) => Finding::ok(CHECK, format!("{name} can be opened")),
            Err(_) if !path.exists() => lack(
                &format!("{name} is missing"),
                "In a container, add `--device /dev/kfd --device /dev/dri`.",
            ),
            Err(cause) => Finding::fault(
                CHECK,
                format!("cannot open {name}: {cause}"),
                "Join its group with `sudo usermod -aG render,video $USER`, and log in again.",
            ),
        }
    };
    files.iter().map(check).collect()
}

fn library_path() -> Vec<PathBuf> {
    let folders = env::var_os("LD_LIBRARY_PATH").filter(|folders| !folders.is_empty());
    folders.iter().flat_map(env::split_paths).collect()
}

/// Each libcuda that the dynamic loader would find by itself.
pub fn other_drivers() -> BTreeSet<PathBuf> {
    let listing = ["/sbin/ldconfig", "ldconfig"]
        .iter()
        .find_map(|tool| Command::new(tool).arg("-p").output().ok());
    let listing = listing.map(|output| output.stdout).unwrap_or_default();
    let listing = String::from_utf8_lossy(&listing);
    let preloads = env::var("LD_PRELOAD").unwrap_or_default();
    let named = listing
        .lines()
        .filter_map(|line| Some(line.split_once(" => ")?.1))
        .chain(preloads.split([' ', ':']));
    let folders = library_path()
        .into_iter()
        .chain(SYSTEM_FOLDERS.map(PathBuf::from));
    let searched =
        folders.flat_map(|folder| [super::DRIVER, "libcuda.so"].map(|name| folder.join(name)));
    let all = named
        .filter(|path| path.contains("/libcuda.so"))
        .map(PathBuf::from)
        .chain(searched);
    all.filter_map(|path| path.canonicalize().ok())
        .filter(|path| path.is_file())
        .collect()
}

/// Where a program gets a library from, unless that is one of the system's folders.
pub fn own_library(name: &str, user: &Path, search_path: &str) -> Option<PathBuf> {
    if name.contains('/') {
        return Some(PathBuf::from(name)).filter(|path| path.is_file());
    }
    let origin = user
        .canonicalize()
        .ok()?
        .parent()?
        .to_string_lossy()
        .into_owned();
    let listed = search_path.split_terminator(':');
    let listed = listed.map(|folder| {
        folder
            .replace("${ORIGIN}", "$ORIGIN")
            .replace("$ORIGIN", &origin)
            .into()
    });
    let folders = listed.chain(library_path());
    folders
        .map(|folder: PathBuf| folder.join(name))
        .find(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doctor::Status;

    #[test]
    fn each_device_file_is_judged_with_its_fix() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path();
        assert_eq!(access_under(root, Device::Auto)[0].status, Status::Warning);
        assert_eq!(access_under(root, Device::Amd)[0].status, Status::Fault);

        for (node, simds, minor) in [(0, 0, 0), (1, 192, 128)] {
            let node = root.join(format!("sys/class/kfd/kfd/topology/nodes/{node}"));
            fs::create_dir_all(&node).unwrap();
            fs::write(
                node.join("properties"),
                format!("simd_count {simds}\ndrm_render_minor {minor}\n"),
            )
            .unwrap();
        }
        // Not even root can open a folder for writing.
        fs::create_dir_all(root.join("dev/dri/renderD128")).unwrap();
        let [kfd, render] = &access_under(root, Device::Amd)[..] else {
            panic!()
        };
        assert!(kfd.fix.as_ref().unwrap().contains("--device /dev/kfd"));
        assert!(
            render.detail.contains("renderD128")
                && render.fix.as_ref().unwrap().contains("usermod")
        );

        fs::write(root.join("dev/kfd"), "").unwrap();
        assert_eq!(access_under(root, Device::Amd)[0].status, Status::Ok);
    }
}
