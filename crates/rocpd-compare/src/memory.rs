//! Lists that grow with the run, for which too little memory is an error and not an abort.

use core_tensor::Result;
use core_tensor::support::reserve;

#[inline]
pub(crate) fn try_push<T>(list: &mut Vec<T>, item: T) -> Result<()> {
    if list.len() == list.capacity() {
        reserve(list, 1, "the profile's records")?;
    }
    list.push(item);
    Ok(())
}
