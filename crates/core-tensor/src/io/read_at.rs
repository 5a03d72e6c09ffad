//! Reading one file from several threads.

use std::fs::File;
use std::io;

/// Fills `buffer` with the bytes of `file` that start at `offset`. Any number of threads may do so
/// on one `File` at once.
///
/// ```
/// let file = std::fs::File::open("tests/fixtures/files/version1.npy")?;
/// let mut magic = [0; 5];
/// core_tensor::io::read_exact_at(&file, &mut magic, 1)?;
/// assert_eq!(&magic, b"NUMPY");
/// # Ok::<(), core_tensor::Error>(())
/// ```
///
/// # Errors
/// `UnexpectedEof` if the file ends first, or what the operating system reports.
pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    #[cfg(unix)]
    {
        std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
    }
    #[cfg(windows)]
    {
        use std::os::windows::fs::FileExt;

        let mut filled = 0;
        while filled < buffer.len() {
            match file.seek_read(&mut buffer[filled..], offset + filled as u64)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                count => filled += count,
            }
        }
        Ok(())
    }
}
