//! The private tables' ids and lengths, and the functions that refuse a slot.

use cuda_types::CUresult;

use crate::api::arguments::Driver;
use crate::error::Report;

/// More than any table has, so that a runtime that reads past the end still finds a function.
pub const SLOTS: usize = 100;

/// A table's name is ours, and its id is the 16 bytes in memory order.
#[derive(Clone, Copy)]
pub enum Table {
    Core,
    Callbacks,
    Thread,
    Storage,
    Checks,
    Handshake,
    Tools,
}

pub struct Layout {
    pub id: u128,
    /// The count of slots, which slot 0 holds in bytes. `None` if that slot is a function too.
    pub length: Option<usize>,
    pub stubs: fn() -> [usize; SLOTS],
}

macro_rules! layouts {
    ($($table:ident $id:literal $length:expr;)*) => {
        [$(Layout { id: $id, length: $length, stubs: stubs::<{ Table::$table as usize }> }),*]
    };
}

/// In the order of [`Table`].
pub const LAYOUTS: [Layout; 7] = layouts! {
    Core      0x6bd5fb6c_5bf4e74a_8987d939_12fd9df9 Some(13);
    Callbacks 0xa094798c_2e742e74_93f20800_200c0a66 Some(7);
    Thread    0x42d85a81_23f6cb47_8298f6e7_8a3aecdc Some(3);
    Storage   0xc693336e_1121df11_a8c368f3_55d89593 None;
    Checks    0x263e8860_7cd26143_92f6bbd5_006dfa7e Some(4);
    Handshake 0xd4082055_bde6704b_8d34ba12_3c66e1f2 Some(3);
    Tools     0x21318c60_97143248_8ca641ff_7324c8f2 Some(93);
};

/// For each slot a function of its own, so that the log can say which was called.
fn stubs<const TABLE: usize>() -> [usize; SLOTS] {
    extern "C" fn stub<const TABLE: usize, const TENS: usize, const UNITS: usize>() -> CUresult {
        refuse(TABLE, TENS * 10 + UNITS)
    }
    macro_rules! grid {
        ($digits:tt) => { grid!(@rows $digits $digits) };
        (@rows [$($tens:tt)*] $units:tt) => { [$(grid!(@row $tens $units)),*] };
        (@row $tens:tt [$($units:tt)*]) => { [$(stub::<TABLE, $tens, $units> as *const ()),*] };
    }
    let grid = grid!([0 1 2 3 4 5 6 7 8 9]);
    std::array::from_fn(|slot| grid[slot / 10][slot % 10] as usize)
}

#[inline(never)]
fn refuse(table: usize, slot: usize) -> CUresult {
    let body = || {
        let error = error!(
            NOT_SUPPORTED,
            "one of NVIDIA's libraries calls slot {slot} of the private table {:032x}, which \
             redshim does not implement",
            LAYOUTS[table].id
        );
        Err(error.reported(Report::EachText))
    };
    edge::enter::<Driver>("private call", false, |_| {}, body)
}
