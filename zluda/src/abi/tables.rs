//! `cuGetExportTable`: our own table, through which `redshim doctor` reads the declarations, and
//! those of NVIDIA's runtime library.

use cuda_macros::Support;
use cuda_types::{SUPPORT_TABLE, SupportQuery};

use super::{In, Out};
use crate::error::Result;

pub fn export_table(table: Out<*const usize>, id: In<[u8; 16]>) -> Result {
    static OURS: SupportQuery = support;
    let (place, id) = (table.required()?, id.read("the table's id")?);
    if id == SUPPORT_TABLE {
        return place.set((&raw const OURS).cast());
    }
    table.set(std::ptr::null())?;
    #[cfg(feature = "runtime")]
    return place.set(crate::runtime::export_table(id)?);
    #[cfg(not(feature = "runtime"))]
    bail!(
        NOT_SUPPORTED,
        "NVIDIA's runtime library needs a driver built with the feature `runtime`"
    )
}

unsafe extern "C" fn support(
    symbol: *const u8,
    symbol_length: usize,
    is_absent: &mut bool,
    text: &mut *const u8,
    text_length: &mut usize,
) -> bool {
    // SAFETY: the launcher passes a string's address and length.
    let symbol = unsafe { std::slice::from_raw_parts(symbol, symbol_length) };
    let Some(entry) = crate::table::entries().find(|entry| entry.symbol.as_bytes() == symbol)
    else {
        return false;
    };
    let words = match entry.support {
        Support::Full => "",
        Support::Partial(words) | Support::Absent(words) => words,
    };
    *is_absent = matches!(entry.support, Support::Absent(_));
    (*text, *text_length) = (words.as_ptr(), words.len());
    true
}
