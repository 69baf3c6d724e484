//! Copies that touch pageable memory only when their stream gets to them, as those of graphs and
//! batches do. HIP's callback thread moves the bytes, so the call does not wait.

use super::route::in_pieces;
use super::{Extent, Linear, Route, Side};
use crate::core::memory::Residence;
use crate::error::Result;

pub fn copy(route: Route, dst: &Side, src: &Side, extent: Extent) -> Result {
    let on_host = |to: Linear, from: Linear, extent| {
        route
            .queue
            .call_back(move || to.copy_on_host(&from, extent))
    };
    match (dst, src) {
        (Side::Linear(to), Side::Linear(from))
            if to.residence.is_host() && from.residence.is_host() =>
        {
            on_host(*to, *from, extent)
        }
        (_, Side::Linear(from)) if from.residence == Residence::Pageable => {
            in_pieces(extent, |at, piece| {
                let (_loan, staged) = route.ordered_temporary(Residence::Pinned, piece)?;
                on_host(staged, from.at(at), piece)?;
                route.copy(&dst.at(at), &Side::Linear(staged), piece)
            })
        }
        (Side::Linear(to), _) if to.residence == Residence::Pageable => {
            in_pieces(extent, |at, piece| {
                let (_loan, staged) = route.ordered_temporary(Residence::Pinned, piece)?;
                route.copy(&Side::Linear(staged), &src.at(at), piece)?;
                on_host(to.at(at), staged, piece)
            })
        }
        _ => route.copy(dst, src, extent),
    }
}
