//! The choice between an accelerator and the CPU.

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::path::Path;

use core_tensor::Error;

/// The control devices of NVIDIA's driver and of ROCm's.
const DRIVER_FILES: [&str; 2] = ["/dev/nvidiactl", "/dev/kfd"];
const DEVICE_LISTS: [&str; 2] = ["CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES"];

/// The device to train on. It prints as PyTorch's name for the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Device {
    /// `cpu`.
    Cpu,
    /// `cuda:0`, which is also PyTorch's name for the first ROCm device.
    Accelerator,
}

impl Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cpu => "cpu",
            Self::Accelerator => "cuda:0",
        })
    }
}

/// Chooses the accelerator if your tensor runtime says that one is `available`, and otherwise the
/// CPU.
///
/// ```
/// use field_data::{Device, select_device};
///
/// assert_eq!(select_device(true, false)?.to_string(), "cuda:0");
/// assert_eq!(select_device(false, false)?, Device::Cpu);
/// assert!(select_device(false, true).is_err());
/// # Ok::<(), field_data::Error>(())
/// ```
///
/// # Errors
/// `FailedCheck` if an accelerator is `required` and none is available.
pub fn select_device(available: bool, required: bool) -> crate::Result<Device> {
    if available {
        return Ok(Device::Accelerator);
    }
    if required {
        let message = "an accelerator is required, but none is visible";
        return Err(Error::failed_check(message).into());
    }
    Ok(Device::Cpu)
}

/// Returns whether this machine seems to have an accelerator. This is only a hint, since no driver
/// is loaded, so prefer your runtime's answer.
///
/// It is true if `/dev/nvidiactl` or `/dev/kfd` exists, unless `CUDA_VISIBLE_DEVICES` or
/// `HIP_VISIBLE_DEVICES` is empty or `-1`.
///
/// ```
/// let device = field_data::select_device(field_data::accelerator_hint(), false)?;
/// println!("training on {device}");
/// # Ok::<(), field_data::Error>(())
/// ```
pub fn accelerator_hint() -> bool {
    hint(
        |path| Path::new(path).exists(),
        |name| std::env::var_os(name),
    )
}

fn hint(exists: impl Fn(&str) -> bool, variable: impl Fn(&str) -> Option<OsString>) -> bool {
    let hides_all = |list: OsString| matches!(list.to_str().map(str::trim), Some("" | "-1"));
    DRIVER_FILES.into_iter().any(exists)
        && !DEVICE_LISTS.into_iter().filter_map(variable).any(hides_all)
}

#[cfg(test)]
mod tests {
    use super::hint;

    #[test]
    fn the_hint_needs_a_driver_and_a_visible_device() {
        let probe = |file: &str, name: &str, value: &str| {
            hint(
                |path| path == file,
                |asked| (asked == name).then(|| value.into()),
            )
        };
        assert!(probe("/dev/nvidiactl", "OTHER", ""));
        assert!(probe("/dev/kfd", "HIP_VISIBLE_DEVICES", "0,1"));
        assert!(!probe("/dev/null", "CUDA_VISIBLE_DEVICES", "0"));
        assert!(!probe("/dev/nvidiactl", "CUDA_VISIBLE_DEVICES", ""));
        assert!(!probe("/dev/kfd", "HIP_VISIBLE_DEVICES", "-1"));
    }
}
